#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"
#include "stats/distributions.h"
#include "stats/moments.h"
#include "stats/ties.h"

namespace metamorph::stats {
namespace {

struct MiddleValues {
  double below = 0;
  double above = 0;
};

// The order statistics at `rank` and, if `has_even_size`, at rank - 1. Reorders `values`.
MiddleValues SelectMiddleValues(std::vector<double>& values, std::size_t rank, bool has_even_size) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), middle, values.end());
  return {has_even_size ? *std::max_element(values.begin(), middle) : *middle, *middle};
}

// A subsample brackets the median, so that only the values inside the bracket are copied and
// searched (Floyd and Rivest, 1975).
MiddleValues FindMiddleValues(Sample sample) {
  const std::size_t rank = sample.size() / 2;
  const bool has_even_size = sample.size() % 2 == 0;
  constexpr std::size_t kSubsampleSize = 1024;
  std::vector<double> candidates;
  if (sample.size() >= 8 * kSubsampleSize) {
    for (std::size_t i = 0; i < kSubsampleSize; ++i)
      candidates.push_back(sample[i * sample.size() / kSubsampleSize]);
    const double low = SelectMiddleValues(candidates, kSubsampleSize / 2 - 56, false).above;
    const double high = SelectMiddleValues(candidates, kSubsampleSize / 2 + 56, false).above;
    candidates.resize(sample.size() / 4);
    std::size_t below = 0;
    std::size_t between = 0;
    for (std::size_t i = 0; i < sample.size() && between < candidates.size(); ++i) {
      candidates[between] = sample[i];
      const std::size_t is_below = sample[i] < low ? 1 : 0;
      const std::size_t is_not_above = sample[i] <= high ? 1 : 0;
      below += is_below;
      between += is_not_above - is_below;
    }
    if (between < candidates.size() && below < rank && rank < below + between) {
      candidates.resize(between);
      return SelectMiddleValues(candidates, rank - below, has_even_size);
    }
  }
  candidates.assign(sample.begin(), sample.end());
  return SelectMiddleValues(candidates, rank, has_even_size);
}

// The moments of the absolute deviations from the median.
Moments ComputeAbsoluteDeviationMoments(Sample sample, ValueRange range, double tolerance) {
  const double unit = ChooseScaleUnit(range);
  const double scale = 1 / unit;
  const MiddleValues middle = FindMiddleValues(sample);
  // The median itself may lie between two doubles, so measure from the upper middle value.
  const double above = middle.above * scale;
  const double half_gap = (above - middle.below * scale) / 2;
  const auto distance = [=](std::size_t i) {
    return std::abs((sample[i] * scale - above) + half_gap);
  };
  const auto compute_robust_moments = [&] {
    std::vector<double> values(sample.size());
    ValueRange distances;
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = distance(i);
      distances = distances.MergeWith({values[i], values[i]});
    }
    const bool constant = values.size() == 2 || distances.GetWidth() <= tolerance * scale;
    return ComputeMoments(values, distances, constant).ConvertToUnit(1);
  };
  const auto fast_moments = TryComputeMomentsFast(sample.size(), distance, tolerance * scale);
  Moments moments = fast_moments ? *fast_moments : compute_robust_moments();
  moments.unit = unit;
  return moments;
}

}  // namespace

TestResult MoodTest(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("MoodTest", options);
  const PooledOrder order(validator, x, y, options);
  const double total = GetSampleSize(x) + GetSampleSize(y);
  if (total < 3)
    validator.ThrowInvalidArgument("x and y need at least 3 values in total, but have " +
                                   FormatArgument(total));
  double ranked_count = 0;
  double deviation_from_null = 0;
  double sum_of_squares = 0;
  order.ForEachTie([&](double x_count, double y_count) {
    const double tie_size = x_count + y_count;
    const double twice_off_centre = 2 * ranked_count + tie_size - total;
    // 12 times the group's mean squared centred rank, minus that of all ranks. It is an integer, so
    // constant scores give a variance of exactly zero.
    const double score =
        3 * twice_off_centre * twice_off_centre - (total - tie_size) * (total + tie_size);
    deviation_from_null += x_count * score;
    sum_of_squares += tie_size * score * score;
    ranked_count += tie_size;
  });
  const double variance =
      GetSampleSize(x) * GetSampleSize(y) / (total * (total - 1)) * sum_of_squares;
  return {
      variance > 0 ? deviation_from_null / std::sqrt(variance) : 0,
      ComputeNormalTails(deviation_from_null, variance, false).ComputePValue(options.alternative),
      PValueMethod::kAsymptotic};
}

FTestResult BrownForsytheTest(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("BrownForsytheTest", options);
  const ValueRange x_range = validator.ValidateSample("x", x, 2, Infinities::kRejected);
  const ValueRange y_range = validator.ValidateSample("y", y, 2, Infinities::kRejected);
  // The test is location-invariant, so each sample has its own tie tolerance.
  const double x_tolerance = TieRule(x_range, options).GetTolerance(x_range.GetMaxMagnitude());
  const double y_tolerance = TieRule(y_range, options).GetTolerance(y_range.GetMaxMagnitude());
  const TTestResult t =
      CompareMeans(ComputeAbsoluteDeviationMoments(x, x_range, x_tolerance),
                   ComputeAbsoluteDeviationMoments(y, y_range, y_tolerance), Variances::kEqual,
                   std::max(x_tolerance, y_tolerance), options);
  if (std::isinf(t.statistic)) {
    validator.ThrowInvalidArgument(
        "within each sample all values are equally far from the median, so the within-sample "
        "variance is 0 and F is undefined");
  }
  return {
      {{t.statistic * t.statistic, t.p_value, PValueMethod::kAsymptotic}, t.estimate, t.interval},
      1,
      t.df};
}

FTestResult FTest(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("FTest", options);
  const auto compute_moments = [&](std::string_view name, Sample sample) {
    if (const auto fast_moments = TryComputeMomentsFast(sample, options)) return *fast_moments;
    const ValueRange range = validator.ValidateSample(name, sample, 2, Infinities::kRejected);
    return ComputeMoments(sample, range, TieRule(range, options).IsConstant(range));
  };
  const Moments x_moments = compute_moments("x", x);
  const Moments y_moments = compute_moments("y", y);
  const double x_df = x_moments.n - 1;
  const double y_df = y_moments.n - 1;
  if (x_moments.sd == 0 && y_moments.sd == 0) return {{{1, 1}, 1, {0, kInfinity}}, x_df, y_df};

  const double sd_ratio = std::ldexp(x_moments.sd / y_moments.sd,
                                     std::ilogb(x_moments.unit) - std::ilogb(y_moments.unit));
  const double ratio = sd_ratio * sd_ratio;
  const TailProbabilities tails{ComputeFTail(1 / ratio, y_df, x_df),
                                ComputeFTail(ratio, x_df, y_df)};
  const TailProbabilities noncoverage = ComputeIntervalTails(options);
  const Interval interval{
      noncoverage.lower > 0 ? ratio / ComputeFCritical(noncoverage.lower, x_df, y_df) : 0,
      noncoverage.upper > 0 ? ratio * ComputeFCritical(noncoverage.upper, y_df, x_df) : kInfinity};
  return {{{ratio, tails.ComputePValue(options.alternative)}, ratio, interval}, x_df, y_df};
}

}  // namespace metamorph::stats
