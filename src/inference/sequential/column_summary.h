#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_COLUMN_SUMMARY_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_COLUMN_SUMMARY_H_

// The streaming state of a column that all its scores share.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

#include "inference/sequential/score.h"

namespace metamorph::internal::sequential {

// A ratio of two sums over runs, such as the mean of all Pooled values.
class RunningRatio {
 public:
  // Returns the run's pseudo-value, n * ratio(n) - (n - 1) * ratio(n - 1). The pseudo-values
  // average to the ratio and vary as it does, which keeps the run as the unit of evidence.
  double AddRun(double sum, double count) {
    ++run_count_;
    total_count_ += count;
    if (total_count_ == 0) return 0;
    const double step = (sum - ratio_ * count) / total_count_;
    const double pseudo_value = ratio_ + step * run_count_;
    ratio_ += step;
    return count == 1 && total_count_ == run_count_ ? sum : pseudo_value;
  }
  double ratio() const { return ratio_; }
  double total_count() const { return total_count_; }

 private:
  double run_count_ = 0;
  double total_count_ = 0;
  double ratio_ = 0;
};

// The differences that a claim accepts between single values, fitted on the reference sample.
struct ValueTolerance {
  // How far another value can be from `value` through rounding alone.
  double GetRounding(double value) const {
    if (std::isinf(value)) return 0;
    const double magnitude = std::abs(value);
    return ulp_ratio * magnitude + absolute_rounding +
           spread_ratio * std::min(spread, std::max(magnitude, 1.0));
  }
  // Moves an expected value by the claim's tolerance.
  double MoveToEdge(double value, int direction) const {
    if (!is_tolerant || std::isinf(value)) return value;
    return value + direction * claim->GetTolerance(std::max(std::abs(value), typical_magnitude));
  }

  const Claim* claim = nullptr;
  bool is_tolerant = false;
  // WithinRelative accepts a shift by its share of the mean, as well as a like change of scale.
  double typical_magnitude = 0;
  double ulp_ratio = 0;
  double absolute_rounding = 0;
  double spread_ratio = 0;
  double spread = 0;
};

struct ArmSummary {
  bool HasValues() const { return mean.total_count() > 0; }
  bool HasVaried() const { return HasValues() && low != high; }

  // Whether it is random, but has too few values other than its first to show their size.
  bool IsNearlyConstant() const { return uses_generator && other_value_count < 14; }

  // Of the values as the claim maps them. `finite_low` and `finite_high` leave out infinities.
  double low = kInfinity;
  double high = -kInfinity;
  double finite_low = kInfinity;
  double finite_high = -kInfinity;
  bool is_whole = true;  // Whether every raw value is a whole number.
  bool uses_generator = false;
  double other_value_count = 0;
  double origin = 0;  // The moments are of (value - origin) / unit, so an offset costs no digits.
  RunningRatio mean;
  RunningRatio variance;
  double squared_length_sum = 0;
  // The first raw values, thinned at random if batches are long. Scores are fitted on these.
  std::vector<double> reference;
  std::size_t next_reference_index = 0;
};

class ColumnSummary {
 public:
  ColumnSummary(const Column& column, std::size_t reference_capacity);
  ColumnSummary(const ColumnSummary&) = delete;
  ColumnSummary& operator=(const ColumnSummary&) = delete;

  // Moves the runs out of `column`.
  Batch ConsumeRuns(Column& column);

  // The column without its runs.
  const Column& column() const { return column_; }
  const Claim& claim() const { return column_.claim; }
  const ArmSummary& arm(std::size_t index) const { return arms_[index]; }
  const ValueTolerance& tolerance() const { return tolerance_; }
  double unit() const { return unit_; }  // A power of two that keeps squares representable.
  double run_count() const { return run_count_; }

  double MapSource(double value) const { return scale_ == 0 ? shift_ : scale_ * value + shift_; }
  double GetMean(std::size_t arm) const {
    return arms_[arm].origin + arms_[arm].mean.ratio() * unit_;
  }
  // Of both arms pooled, unless one is known, in units of unit().
  double GetStandardDeviation() const;
  // The run count, reduced where Pooled batches differ in length (Kish, 1965).
  double GetEffectiveRunCount() const;
  bool HasValues() const { return std::ranges::all_of(arms_, &ArmSummary::HasValues); }
  bool IsReferenceFull() const { return fitted_size_ == reference_capacity_; }
  // Whether every value may be rounding error around zero.
  bool IsTiny() const;
  // Whether `column` has a value that shows the earlier, tiny ones to be rounding error.
  bool EndsTinyValues(const Column& column) const;

 private:
  void UpdateRangeAndReference(std::size_t arm_index, Series& series);
  void ChooseOriginAndUnit(const Batch& batch);
  void UpdateMoments(std::size_t arm_index, Batch& batch);
  void Refit(Batch& batch);
  double GetFiniteRange() const;
  double GetMaxMagnitude() const;

  Column column_;
  // The map of the source values. Under Variance the claim maps the statistic instead.
  double scale_ = 1;
  double shift_ = 0;
  std::size_t reference_capacity_;
  PerArm<ArmSummary> arms_;
  ValueTolerance tolerance_;
  double unit_ = 1;
  bool has_origin_ = false;
  bool has_unit_ = false;
  double run_count_ = 0;
  std::size_t fitted_size_ = 0;
  double fitted_range_ = 0;
  std::minstd_rand thinning_engine_;
};

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_COLUMN_SUMMARY_H_
