target_sources(metamorph_core PRIVATE run_study.cc summary.cc validate.cc)
