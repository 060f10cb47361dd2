#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"
#include "stats/moments.h"
#include "stats/ties.h"

namespace metamorph::stats {
namespace {

TTestResult RunIndependentTTest(const ArgumentValidator& validator, Sample x, Sample y,
                                Variances variances, const Options& options) {
  const auto x_moments = TryComputeMomentsFast(x, options);
  const auto y_moments = TryComputeMomentsFast(y, options);
  if (x_moments && y_moments) return CompareMeans(*x_moments, *y_moments, variances, 0, options);
  const ValueRange x_range = validator.ValidateSample("x", x, 2, Infinities::kRejected);
  const ValueRange y_range = validator.ValidateSample("y", y, 2, Infinities::kRejected);
  const ValueRange pooled_range = x_range.MergeWith(y_range);
  const TieRule rule(pooled_range, options);
  // If one sample varies, rounding error in the other is negligible.
  const bool constant = rule.IsConstant(x_range) && rule.IsConstant(y_range);
  return CompareMeans(ComputeMoments(x, x_range, constant), ComputeMoments(y, y_range, constant),
                      variances, rule.GetTolerance(pooled_range.GetMaxMagnitude()), options);
}

// The rounding error of a difference depends on its operands, not on its own magnitude.
std::optional<Moments> TryComputeDifferenceMomentsFast(Sample x, Sample y, const Options& options) {
  if (x.size() != y.size()) return std::nullopt;
  const auto difference = [=](std::size_t i) { return x[i] - y[i]; };
  const auto tolerance = [&](std::size_t i) {
    return options.tie_tolerance.value_or(0) + 1e-12 * (std::abs(x[i]) + std::abs(y[i]));
  };
  for (std::size_t i = 1; i < x.size(); ++i) {
    if (std::abs(difference(i) - difference(0)) > tolerance(i) + tolerance(0)) {
      return TryComputeMomentsFast(x.size(), difference, 0);
    }
  }
  return std::nullopt;
}

}  // namespace

TTestResult WelchTTest(Sample x, Sample y, const Options& options) {
  return RunIndependentTTest(ArgumentValidator("WelchTTest", options), x, y, Variances::kUnequal,
                             options);
}

TTestResult StudentTTest(Sample x, Sample y, const Options& options) {
  return RunIndependentTTest(ArgumentValidator("StudentTTest", options), x, y, Variances::kEqual,
                             options);
}

TTestResult PairedTTest(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("PairedTTest", options);
  if (const auto fast_moments = TryComputeDifferenceMomentsFast(x, y, options)) {
    return CompareWithZero(*fast_moments, 0, options);
  }
  const ValueRange data_range = validator.ValidatePairs(x, y, 2, Infinities::kRejected);
  const TieRule rule(data_range, options);
  const double scale =
      std::isinf(data_range.GetWidth()) ? 0.5 : 1;  // So that no difference overflows.
  std::vector<double> differences(x.size());
  ValueRange range;
  // The intersection of the differences' rounding intervals.
  double common_low = -kInfinity;
  double common_high = kInfinity;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double difference = scale * x[i] - scale * y[i];
    const double tolerance = scale * rule.GetDifferenceTolerance(x[i], y[i]);
    differences[i] = difference;
    range = range.MergeWith({difference, difference});
    common_low = std::max(common_low, difference - tolerance);
    common_high = std::min(common_high, difference + tolerance);
  }
  const bool constant = common_low <= common_high;
  const bool zero = common_low <= 0 && 0 <= common_high;
  TTestResult result =
      CompareWithZero(ComputeMoments(differences, range, constant), zero ? kInfinity : 0, options);
  result.estimate /= scale;
  result.standard_error /= scale;
  result.interval = {result.interval.low / scale, result.interval.high / scale};
  return result;
}

TTestResult OneSampleTTest(Sample x, double mean, const Options& options) {
  const ArgumentValidator validator("OneSampleTTest", options);
  if (!std::isfinite(mean))
    validator.ThrowInvalidArgument("mean must be finite, but is " + FormatArgument(mean));
  double tolerance = 0;
  const auto compute_robust_moments = [&] {
    const ValueRange range = validator.ValidateSample("x", x, 2, Infinities::kRejected);
    const ValueRange pooled_range = range.MergeWith({mean, mean});
    const TieRule rule(pooled_range, options);
    tolerance = rule.GetTolerance(pooled_range.GetMaxMagnitude());
    return ComputeMoments(x, range, rule.IsConstant(range));
  };
  const auto fast_moments = TryComputeMomentsFast(x, options);
  const Moments moments = fast_moments ? *fast_moments : compute_robust_moments();
  Moments deviation_from_null =
      moments.ConvertToUnit(std::max(moments.unit, ChooseScaleUnit({mean, mean})));
  deviation_from_null.origin -= mean / deviation_from_null.unit;
  TTestResult result = CompareWithZero(deviation_from_null, tolerance, options);
  result.estimate = (moments.origin + moments.offset) * moments.unit;
  result.interval = {result.interval.low + mean, result.interval.high + mean};
  return result;
}

}  // namespace metamorph::stats
