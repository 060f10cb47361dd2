target_sources(metamorph_core PRIVATE estimates.cc)
metamorph_add_subdirectories()
target_sources(metamorph_core PRIVATE known_screening.cc probability_bins.cc sample_size.cc screening.cc)
