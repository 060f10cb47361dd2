target_sources(metamorph_core PRIVATE budget_scheduler.cc calibrated_run.cc candidate_sampler.cc choice_analysis.cc distribution_probe.cc failure_analysis.cc search.cc case_counter.cc column_table.cc
               diagnostics.cc output_comparator.cc number_converter.cc per_run.cc probes.cc relation_evaluator.cc rounding_floor.cc
               run_check.cc sampler.cc selected_run.cc settings.cc statistical.cc baseline.cc violation_rate.cc)
add_subdirectory(study)
add_subdirectory(discovery)
