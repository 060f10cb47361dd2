target_sources(metamorph_core PRIVATE catalog.cc constant.cc derived_check.cc evidence.cc hypotheses.cc
               input_cases.cc joint_scalings.cc linear_algebra.cc output_map.cc output_parts.cc
               pair_sampler.cc per_run_phase.cc redundancy.cc run_discovery.cc session.cc
               statistical_phase.cc transformation.cc)
