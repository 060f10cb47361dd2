#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_JOINT_COMPARISON_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_JOINT_COMPARISON_H_

#include <cstddef>
#include <optional>
#include <span>

#include "inference/sequential/column_comparison.h"
#include "inference/sequential/joint_scores.h"
#include "inference/sequential/stopping_rule.h"

namespace metamorph::internal::sequential {

// Compares the dependence between the columns of one bare equality.
class JointComparison {
 public:
  static bool IsApplicable(const Claim& claim, std::size_t column_count);

  // `weight` is its share of Alpha.
  JointComparison(const TestParameters& parameters, double weight)
      : rule_(parameters.alpha, weight) {}

  // Must precede the update of `tests`, so that the ranks are fitted on earlier runs only.
  void Update(std::span<const Column> columns, std::span<const ColumnComparison> tests);

  StoppingRule& rule() { return rule_; }
  const StoppingRule& rule() const { return rule_; }
  double run_count() const { return run_count_; }
  // The columns of `estimate` are indices into `tests`.
  std::optional<DependencePlot> MakePlot(const ColumnEstimate& estimate,
                                         std::span<const ColumnComparison> tests) const;

 private:
  void AddScores(std::size_t column_count);

  StoppingRule rule_;
  const AutocorrelationScore* autocorrelation_ = nullptr;
  double run_count_ = 0;
};

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_JOINT_COMPARISON_H_
