metamorph_add_test(expectations_test LABEL check
                   SOURCES baselines_test.cc distributions_test.cc follow_ups_test.cc
                           known_values_test.cc violation_rate_test.cc)
target_compile_options(expectations_test PRIVATE -O0)
