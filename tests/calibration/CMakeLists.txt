add_library(metamorph_calibration STATIC faults.cc scenarios.cc shapes.cc simulation.cc
            true_relations.cc vectors.cc)
metamorph_own_code(metamorph_calibration)
target_include_directories(metamorph_calibration PUBLIC ${PROJECT_SOURCE_DIR}/src
                           ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(metamorph_calibration PUBLIC metamorph::core PRIVATE Boost::headers)

metamorph_add_benchmark(calibrate SOURCES calibrate.cc LINK metamorph_calibration)
metamorph_add_test(calibration_test LABEL calibration SOURCES calibration_test.cc
                   LINK metamorph_calibration)
