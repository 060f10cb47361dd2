# OpenCV 5, the first with the module geometry, has HOG in a contrib module.
set(hog_module objdetect)
if(TARGET opencv_geometry)
  set(hog_module xobjdetect)
endif()

set(found FALSE)
if(TARGET metamorph::opencv AND TARGET metamorph::eigen AND TARGET csv_file)
  metamorph_find_opencv(found imgcodecs ${hog_module})
endif()
if(NOT found)
  message(STATUS "Skipping the plant sample: it needs Eigen, libcsv and OpenCV, "
                 "with its modules imgcodecs and ${hog_module}")
  return()
endif()

add_library(plants STATIC data_set.cc descriptors.cc synthetic_leaves.cc guo_study.cc identifiers.cc)
metamorph_own_code(plants)
target_include_directories(plants PUBLIC .)
target_link_libraries(plants PUBLIC metamorph::opencv Eigen3::Eigen opencv_imgcodecs
                      PRIVATE csv_file opencv_${hog_module})

metamorph_add_suite(plant_identification_test LABEL plant_identification LINK plants
                    SOURCES plants_test.cc data_set_test.cc)
add_exercises(plant_identification PLANTED_BUG LINK plants)

add_executable(study_plants main.cc)
metamorph_own_code(study_plants)
target_link_libraries(study_plants PRIVATE plants)
