target_sources(metamorph_core PRIVATE count_tests.cc fixed_sample_test.cc method_estimates.cc
               method_selection.cc number_tests.cc sample.cc)
