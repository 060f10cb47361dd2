#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_COLUMN_COMPARISON_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_COLUMN_COMPARISON_H_

#include <cstddef>
#include <memory>
#include <optional>

#include "inference/sequential/bin_score.h"
#include "inference/sequential/column_summary.h"
#include "inference/sequential/stopping_rule.h"

namespace metamorph::internal::sequential {

// The longest waiting period.
double GetMaxWaitingRunCount(const TestParameters& parameters);

// Selects the scores for one column's claim, and derives its margin and its minimum run counts.
class ColumnComparison {
 public:
  // `weight` is the column's share of Alpha.
  ColumnComparison(const Column& column, const TestParameters& parameters, double weight,
                   std::size_t column_count);

  // Consumes the column's runs.
  void Update(Column& column);
  // The margin is `margin_scale` times that of Detect. The minimum run count is that of Detect
  // times `run_count_scale`, and is tripled if `is_rare_event`.
  Look MakeLook(double margin_scale, double run_count_scale, bool is_rare_event) const;

  const ColumnSummary& summary() const { return *summary_; }
  StoppingRule& rule() { return rule_; }
  const StoppingRule& rule() const { return rule_; }
  // The mid-rank of a value of an arm among earlier values, in [-1, 1]. For a bare equality only.
  double GetRank(std::size_t arm, double value) const;

  // Detect, in the standard deviations of this column.
  Margin GetMargin() const;
  double GetMinRunCount(double detect_scale, bool is_rare_event) const;
  // The run count from which a provisional rejection is final.
  double GetWaitingRunCount() const;
  // The pairs of runs that are not at the most frequent output, while no pair has differed.
  std::optional<double> GetIdenticalPairCount() const;
  // The Kolmogorov-Smirnov distance of an arm's reference sample from the unmapped source's, beyond
  // rounding and the tolerance. It measures a change where the moments of heavy tails cannot.
  double MeasureDistanceFromSource(std::size_t arm) const;
  // The distance that equal distributions exceed with `probability`, after at least these runs.
  double GetChanceDistance(double probability, double run_count) const;

 private:
  void AddScores();
  void CountIdenticalPairs(const Batch& batch);

  const TestParameters* parameters_;
  std::size_t reference_capacity_;
  std::unique_ptr<ColumnSummary> summary_;
  StoppingRule rule_;
  const BinScore* bin_score_ = nullptr;

  bool have_pairs_differed_ = false;
  double identical_pair_count_ = 0;
  double majority_value_ = 0;
  double majority_lead_ = 0;
};

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_COLUMN_COMPARISON_H_
