target_sources(metamorph_core PRIVATE claim_text.cc decision_text.cc error_text.cc findings.cc
               mismatch_text.cc result.cc search_text.cc run_event_text.cc study_lookup.cc study_text.cc text.cc)
add_subdirectory(discovery)
