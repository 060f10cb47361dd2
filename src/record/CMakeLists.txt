target_sources(metamorph_core PRIVATE baseline_file.cc json_codec.cc reader.cc writer.cc)
