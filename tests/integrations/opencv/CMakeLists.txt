if(TARGET metamorph::opencv)
  metamorph_add_test(opencv_test LABEL opencv SOURCES opencv_test.cc LINK metamorph::opencv)
endif()
