#include "inference/sequential/column_summary.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <iterator>
#include <limits>
#include <utility>

namespace metamorph::internal::sequential {
namespace {

constexpr double kDoubleEpsilon = std::numeric_limits<double>::epsilon();
// Values tie within this many units in the last place, or within this share of the spread.
constexpr double kTieUlps = 4;
constexpr double kTieSpreadRatio = 1e-6;
// An arm whose range is within this many epsilons of its magnitude is constant: 1e-12 for a double.
constexpr double kConstantRangeEpsilons = 4500;
// A column with no larger value may consist of rounding errors alone.
constexpr double kTinyMagnitude = 1e-9;
// Bounds a normalized value, so that its square and the sums of squares stay finite.
constexpr double kMaxNormalizedValue = 1e140;
// A long Pooled batch adds this many values to the reference sample, which so spans many runs.
constexpr double kReferenceValuesPerRun = 16;
// The rounding tolerance follows the range, so it is refitted when that grows by this factor.
constexpr double kRefitRangeRatio = 1000;

}  // namespace

ColumnSummary::ColumnSummary(const Column& column, std::size_t reference_capacity)
    : reference_capacity_(reference_capacity) {
  column_.claim = column.claim;
  column_.claim_index = column.claim_index;
  column_.range_at_other_inputs = column.range_at_other_inputs;
  column_.range = column.range;
  tolerance_.claim = &column_.claim;
  tolerance_.is_tolerant = claim().GetTolerance(1) > 0;
}

Batch ColumnSummary::ConsumeRuns(Column& column) {
  // An empty Pooled batch does not show the type of its values, so these may change.
  column_.epsilon = column.epsilon;
  column_.range = column.range;
  column_.categorical = column.categorical;
  if (column_.categories.size() != column.categories.size()) column_.categories = column.categories;
  const bool is_mapped = claim().statistic != Statistic::kVariance && !column.categorical;
  scale_ = is_mapped ? claim().scale : 1;
  shift_ = is_mapped ? claim().shift : 0;

  Batch batch;
  for (const std::size_t arm : kArms) {
    arms_[arm].uses_generator = column.arms[arm].uses_generator;
    batch.arms[arm].values.swap(column.arms[arm].values);
    batch.arms[arm].ends.swap(column.arms[arm].ends);
    batch.arms[arm].probabilities.swap(column.arms[arm].probabilities);
  }
  run_count_ += static_cast<double>(batch.GetRunCount());
  for (const std::size_t arm : kArms) UpdateRangeAndReference(arm, batch.arms[arm]);
  ChooseOriginAndUnit(batch);
  for (const std::size_t arm : kArms) UpdateMoments(arm, batch);

  const std::size_t size =
      std::min(arms_[kExpected].reference.size(), arms_[kObserved].reference.size());
  batch.should_refit =
      size > 0 &&
      ((size > fitted_size_ && size >= std::min(2 * fitted_size_, reference_capacity_)) ||
       GetFiniteRange() > kRefitRangeRatio * fitted_range_);
  if (batch.should_refit) {
    fitted_size_ = size;
    fitted_range_ = GetFiniteRange();
    Refit(batch);
  }
  return batch;
}

void ColumnSummary::UpdateRangeAndReference(std::size_t arm_index, Series& series) {
  ArmSummary& arm = arms_[arm_index];
  std::vector<double>& values = series.values;
  const double mean_length =
      (arm.mean.total_count() + static_cast<double>(values.size())) / run_count_;
  const auto stride = static_cast<std::size_t>(std::ceil(mean_length / kReferenceValuesPerRun));
  std::size_t& index = arm.next_reference_index;
  for (; index < values.size() && arm.reference.size() < reference_capacity_;
       index += stride > 1 ? 1 + thinning_engine_() % (2 * stride - 1) : 1) {
    arm.reference.push_back(values[index]);
  }
  index -= std::min(index, values.size());

  if (!values.empty() && !arm.reference.empty())
    arm.other_value_count +=
        static_cast<double>(std::ssize(values) - std::ranges::count(values, arm.reference.front()));
  arm.is_whole = arm.is_whole && std::ranges::all_of(values, [](double value) {
                   return value == std::floor(value);
                 });
  for (double& value : values) {
    if (arm_index == kExpected) value = MapSource(value);
    if (value >= arm.finite_low && value <= arm.finite_high) continue;
    arm.low = std::min(arm.low, value);
    arm.high = std::max(arm.high, value);
    if (std::isinf(value)) continue;
    arm.finite_low = std::min(arm.finite_low, value);
    arm.finite_high = std::max(arm.finite_high, value);
  }
}

void ColumnSummary::ChooseOriginAndUnit(const Batch& batch) {
  if (has_unit_) return;
  // Only variances can be compared about different origins.
  const bool has_common_origin = claim().statistic != Statistic::kVariance;
  double max_distance = 0;
  for (const std::size_t index : kArms) {
    ArmSummary& arm = arms_[index];
    std::vector<double> finite_values = batch.arms[index].values;
    std::erase_if(finite_values, [](double value) { return std::isinf(value); });
    if (finite_values.empty()) continue;
    if (has_common_origin ? !has_origin_ : !arm.HasValues()) {
      arm.origin = SelectQuantile(finite_values, 0.5);
      if (has_common_origin) arms_[kExpected].origin = arms_[kObserved].origin = arm.origin;
      has_origin_ = true;
    }
    max_distance =
        std::max({max_distance, arm.finite_high - arm.origin, arm.origin - arm.finite_low});
  }
  // Until a value differs from the origin, all normalized values are 0 in any unit.
  has_unit_ = max_distance > 0;
  if (max_distance > 1e30 || (has_unit_ && max_distance < 1e-30)) {
    unit_ = std::ldexp(1.0, std::clamp(std::ilogb(max_distance), -1000, 1000));
  }
}

void ColumnSummary::UpdateMoments(std::size_t arm_index, Batch& batch) {
  ArmSummary& arm = arms_[arm_index];
  // An infinity counts as the extreme finite value under an order, and otherwise as the origin.
  double low = arm.origin;
  double high = arm.origin;
  for (const ArmSummary& each : arms_) {
    if (claim().order == Order::kEqual) break;
    low = std::min(low, each.finite_low);
    high = std::max(high, each.finite_high);
  }
  const auto normalize = [=, origin = arm.origin, factor = 1 / unit_](double value) {
    if (std::isinf(value)) value = value > 0 ? high : low;
    return std::clamp((value - origin) * factor, -kMaxNormalizedValue, kMaxNormalizedValue);
  };
  const std::size_t run_count = batch.GetRunCount();
  batch.mean_terms[arm_index].resize(run_count);
  batch.variance_terms[arm_index].resize(run_count);
  for (std::size_t run = 0; run < run_count; ++run) {
    const std::span<const double> values = batch.arms[arm_index].GetRun(run);
    const double center =
        arm.HasValues() || values.empty() ? arm.mean.ratio() : normalize(values.front());
    double sum = 0;
    double deviation_sum = 0;
    double square_sum = 0;
    for (const double value : values) {
      const double normalized = normalize(value);
      sum += normalized;
      deviation_sum += normalized - center;
      square_sum += (normalized - center) * (normalized - center);
    }
    const auto length = static_cast<double>(values.size());
    arm.squared_length_sum += length * length;
    batch.mean_terms[arm_index][run] = arm.mean.AddRun(sum, length);
    // The run's increment of the sum of squared deviations from the mean (Welford, 1962).
    square_sum -= deviation_sum * (deviation_sum / std::max(1.0, arm.mean.total_count()));
    batch.variance_terms[arm_index][run] = arm.variance.AddRun(std::max(0.0, square_sum), length);
  }
}

void ColumnSummary::Refit(Batch& batch) {
  for (const std::size_t arm : kArms) {
    std::vector<double>& sorted = batch.sorted_reference[arm] = arms_[arm].reference;
    for (double& value : sorted) value = arm == kExpected ? MapSource(value) : value;
    boost::sort::pdqsort_branchless(sorted.begin(), sorted.end());
  }
  const double standard_error = std::sqrt(arms_[kExpected].variance.ratio() / run_count_) * unit_;
  tolerance_.typical_magnitude = std::abs(GetMean(kExpected)) + 3 * standard_error;

  const double magnitude = std::max(GetMaxMagnitude(), std::abs(shift_));
  const bool is_rounded = claim().mapped || scale_ != std::round(scale_) ||
                          shift_ != std::round(shift_) || magnitude > 1 / kDoubleEpsilon;
  const double epsilon =
      column_.categorical ? 0 : std::max(column_.epsilon, is_rounded ? kDoubleEpsilon : 0);
  // A tolerance is added in floating point, even to integers.
  tolerance_.ulp_ratio = kTieUlps * std::max(epsilon, tolerance_.is_tolerant ? kDoubleEpsilon : 0);
  tolerance_.absolute_rounding =
      tolerance_.ulp_ratio * (std::abs(shift_) + claim().within.value_or(0));
  if (epsilon == 0) return;

  const double relative_tolerance = GetRelativeRoundingTolerance(epsilon);
  const double constant_range = std::min(kConstantRangeEpsilons * epsilon, relative_tolerance);
  const bool is_constant = std::ranges::all_of(arms_, [&](const ArmSummary& arm) {
    return arm.finite_high - arm.finite_low <= constant_range * magnitude;
  });
  // Cancellation leaves residuals near 0 in proportion to the other values. The upper limits keep
  // huge values, such as sentinels, from making all the small ones equal.
  tolerance_.absolute_rounding +=
      std::min(relative_tolerance * GetFiniteRange(), std::sqrt(epsilon));
  if (is_constant) tolerance_.absolute_rounding += relative_tolerance * magnitude;

  // The spread is the interquartile range of the distinct values, in which a sentinel counts once.
  std::vector<double> distinct;
  std::ranges::merge(batch.sorted_reference[kExpected], batch.sorted_reference[kObserved],
                     std::back_inserter(distinct));
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  std::erase_if(distinct, [](double value) { return std::isinf(value); });
  const std::size_t quarter = distinct.size() / 4;
  tolerance_.spread =
      distinct.empty() ? 0 : distinct[distinct.size() - 1 - quarter] - distinct[quarter];
  tolerance_.spread_ratio = std::max(kTieSpreadRatio, relative_tolerance);
}

double ColumnSummary::GetStandardDeviation() const {
  if (claim().IsKnown()) return std::sqrt(arms_[kObserved].variance.ratio());
  return std::sqrt((arms_[kExpected].variance.ratio() + arms_[kObserved].variance.ratio()) / 2);
}

double ColumnSummary::GetEffectiveRunCount() const {
  double run_count = run_count_;
  for (const ArmSummary& arm : arms_) {
    const double value_count = arm.mean.total_count();
    run_count =
        std::min(run_count, value_count * (value_count / std::max(1.0, arm.squared_length_sum)));
  }
  return run_count;
}

double ColumnSummary::GetFiniteRange() const {
  return std::max(0.0, std::max(arms_[kExpected].finite_high, arms_[kObserved].finite_high) -
                           std::min(arms_[kExpected].finite_low, arms_[kObserved].finite_low));
}

double ColumnSummary::GetMaxMagnitude() const {
  double magnitude = 0;
  for (const ArmSummary& arm : arms_) {
    magnitude = std::max({magnitude, -arm.finite_low, arm.finite_high});
  }
  return magnitude;
}

bool ColumnSummary::IsTiny() const {
  // A known distribution gives the scale of the values.
  return claim().reference != Reference::kDistribution && GetMaxMagnitude() > 0 &&
         GetMaxMagnitude() < kTinyMagnitude;
}

bool ColumnSummary::EndsTinyValues(const Column& column) const {
  const auto is_large = [](double value) {
    return std::isfinite(value) && std::abs(value) >= kTinyMagnitude;
  };
  return IsTiny() && (std::ranges::any_of(column.follow_up().values, is_large) ||
                      std::ranges::any_of(column.source().values, [&](double value) {
                        return is_large(MapSource(value));
                      }));
}

}  // namespace metamorph::internal::sequential
