include(${PROJECT_SOURCE_DIR}/cmake/FindOpenCVModules.cmake)
metamorph_find_opencv(found core imgproc)
if(NOT found)
  message(STATUS "Skipping metamorph::opencv: it needs OpenCV's modules core and imgproc")
  return()
endif()

metamorph_add_library(opencv background.cc contexts.cc traits.cc)
target_link_libraries(metamorph_opencv PUBLIC metamorph::metamorph opencv_core opencv_imgproc)
