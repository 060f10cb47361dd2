target_sources(metamorph_core PRIVATE bin_score.cc claim_comparison.cc column_comparison.cc
               column_summary.cc distribution_score.cc e_process.cc located_sample.cc joint_comparison.cc joint_scores.cc moment_scores.cc
               mean_comparison.cc order_scores.cc share_scores.cc partition.cc sequential_test.cc stopping_rule.cc)
target_link_libraries(metamorph_core PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>
                      $<BUILD_INTERFACE:nanoflann::nanoflann>)
