target_sources(metamorph_core PRIVATE code_layout.cc phrases.cc summary.cc test_code.cc)
