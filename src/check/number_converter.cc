#include "check/number_converter.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace metamorph::internal {
namespace {

// A long double column gets a unit if its median's binary exponent is beyond this; double has 1023.
constexpr int kMaxUnscaledExponent = 700;
constexpr std::size_t kMaxTrackedValueCount = 4096;
// Merging fewer values than this share changes no statistic by a detectable amount.
constexpr double kMaxMergedShare = 0.005;

long double ComputeMedian(std::vector<long double> values) {
  if (values.empty()) return 0;
  const auto median = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, median);
  return *median;
}

}  // namespace

double NumberConverter::ConvertWide(long double number, Cell::Kind kind, std::size_t arm_index,
                                    std::size_t value_index) {
  if (!is_fitted_) {
    is_integer_ = is_integer_ && kind == Cell::Kind::kInteger;
    first_wide_values_.push_back({arm_index, value_index, number});
    return 0;
  }
  const long double exact = (number - (offsets_.empty() ? 0 : offsets_[arm_index])) / unit_;
  const auto value = static_cast<double>(exact);
  ++converted_count_;
  if (kind != Cell::Kind::kInteger) {
    has_overflow_ = has_overflow_ || (std::isinf(value) && !std::isinf(exact));
    if (exact != value && !std::isnormal(value)) ++merged_count_;
  } else if (const auto original = originals_.find(value); original != originals_.end()) {
    if (original->second != exact) ++merged_count_;
  } else if (std::abs(value) >= 0x1p53 && originals_.size() < kMaxTrackedValueCount) {
    originals_.emplace(value, exact);
  }
  return value;
}

void NumberConverter::ChooseUnit(const ArmValues& arms) {
  std::vector<long double> magnitudes;
  for (const auto& arm : arms) {
    for (const long double number : arm) {
      if (number != 0 && std::isfinite(number)) magnitudes.push_back(std::abs(number));
    }
  }
  if (magnitudes.empty()) return;
  const int exponent = std::ilogb(ComputeMedian(std::move(magnitudes)));
  if (std::abs(exponent) > kMaxUnscaledExponent) unit_ = std::ldexp(1.0L, exponent);
}

// Takes the offsets that keep the most values distinct. A median alone would not do: if it is a
// sentinel such as INT64_MAX, subtracting it merges all small values.
void NumberConverter::ChooseOffsets(const ArmValues& arms, ExactClaim& claim) {
  const auto count_distinct = [&arms](const std::vector<long double>& offsets) {
    std::set<double> values;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      for (const long double number : arms[arm])
        values.insert(static_cast<double>(number - offsets[arm]));
    }
    return values.size();
  };
  const bool is_variance = claim.statistic == Statistic::kVariance;
  // A shift that a double cannot add exactly becomes part of the follow-up's offset.
  const long double folded_shift =
      !is_variance && std::abs(claim.shift) >= 0x1p52 ? claim.shift : 0;
  std::size_t best_count =
      folded_shift != 0 ? 0 : count_distinct(std::vector<long double>(arms.size()));
  for (const long double source_offset : {0.0L, ComputeMedian(arms[kSourceArm])}) {
    std::vector<long double> offsets = {source_offset};
    for (std::size_t arm = kFirstFollowUpArm; arm < arms.size(); ++arm) {
      offsets.push_back(is_variance ? ComputeMedian(arms[arm])
                                    : claim.scale * source_offset + folded_shift);
    }
    if (const std::size_t count = count_distinct(offsets); count > best_count) {
      best_count = count;
      offsets_ = std::move(offsets);
    }
  }
  claim.shift -= folded_shift;
}

bool NumberConverter::FinishBatch(const ExactClaim& claim, bool may_change_unit, Column& column) {
  if (!std::exchange(is_fitted_, true) && !first_wide_values_.empty()) {
    ArmValues arms;
    for (const Series& series : column.arms)
      arms.emplace_back(series.values.begin(), series.values.end());
    for (const auto& [arm_index, value_index, number] : std::exchange(first_wide_values_, {}))
      arms[arm_index][value_index] = number;

    ExactClaim converted = claim;
    // A relative tolerance needs the values' own magnitude, and far exceeds their rounding error.
    if (is_integer_ && !claim.within_relative) ChooseOffsets(arms, converted);
    if (!is_integer_ && may_change_unit) ChooseUnit(arms);
    is_identity_ = offsets_.empty() && unit_ == 1;
    const long double claim_unit = claim.statistic == Statistic::kVariance ? unit_ * unit_ : unit_;
    if (converted.shift != 0) converted.shift /= claim_unit;
    if (converted.within > 0.0L) *converted.within /= claim_unit;
    column.claim = RoundClaim(converted);

    const Cell::Kind kind = is_integer_ ? Cell::Kind::kInteger : Cell::Kind::kLongDouble;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      for (std::size_t i = 0; i < arms[arm].size(); ++i)
        column.arms[arm].values[i] = ConvertWide(arms[arm][i], kind, arm, i);
    }
  }
  const bool has_merged_values =
      merged_count_ >
      1 + static_cast<std::int64_t>(kMaxMergedShare * static_cast<double>(converted_count_));
  return !has_overflow_ && !has_merged_values && std::isfinite(column.claim.scale) &&
         std::isfinite(column.claim.shift);
}

void NumberConverter::Restore(Estimate& estimate) const {
  const bool is_location =
      estimate.measure == Measure::kMean || estimate.measure == Measure::kQuantile;
  if (is_identity_ || !(is_location || estimate.measure == Measure::kVariance ||
                        estimate.measure == Measure::kSpread))
    return;
  const long double unit = estimate.measure == Measure::kVariance ? unit_ * unit_ : unit_;
  for (double* value : {&estimate.source, &estimate.expected, &estimate.observed, &estimate.low,
                        &estimate.high, &estimate.detectable}) {
    if (*value != 0) *value = static_cast<double>(*value * unit);
  }
  if (!is_location) return;
  estimate.source += GetOffset(kSourceArm);
  estimate.expected += GetOffset(kFirstFollowUpArm);
  estimate.observed += GetOffset(kFirstFollowUpArm);
}

}  // namespace metamorph::internal
