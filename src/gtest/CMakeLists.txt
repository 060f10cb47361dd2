metamorph_add_library(metamorph assertion.cc assertion_capture.cc baselines.cc cluster.cc discovery_in_test.cc
                      environment.cc identity.cc launch.cc progress.cc records.cc run_in_test.cc run_monitor.cc
                      selection_validator.cc)
target_link_libraries(metamorph_metamorph PUBLIC metamorph::core GTest::gtest
                      PRIVATE $<BUILD_INTERFACE:metamorph_boost>)
