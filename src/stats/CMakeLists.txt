target_sources(metamorph_core PRIVATE
               argument_validator.cc chi_square.cc distributions.cc exact_counts.cc exact_ranks.cc holm.cc
               kolmogorov_smirnov.cc moments.cc rank_tests.cc shift.cc spread_tests.cc t_tests.cc
               ties.cc)
