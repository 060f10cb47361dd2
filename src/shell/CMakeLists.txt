target_sources(metamorph_core PRIVATE call_text.cc choices.cc print_code.cc claim.cc components.cc error.cc oracle.cc plan.cc print.cc
               run_result.cc transformations.cc)
