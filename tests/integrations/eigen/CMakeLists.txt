if(TARGET metamorph::eigen)
  metamorph_add_test(eigen_test LABEL eigen SOURCES eigen_test.cc LINK metamorph::eigen)
endif()
