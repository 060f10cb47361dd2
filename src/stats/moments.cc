#include "stats/moments.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "stats/distributions.h"

namespace metamorph::stats {
namespace {

// `difference` and `standard_error` are in multiples of `unit`; `tolerance` is absolute.
TTestResult ComputeTTest(double difference, double standard_error, double df, double unit,
                         double tolerance, const Options& options) {
  TTestResult result;
  result.df = df;
  result.estimate = difference * unit;
  result.standard_error = standard_error * unit;
  if (standard_error > 0 || std::abs(difference) > tolerance / unit) {
    result.statistic = difference / standard_error;
    const double upper_tail = ComputeStudentTail(std::abs(result.statistic), df);
    const TailProbabilities tails = difference > 0 ? TailProbabilities{1 - upper_tail, upper_tail}
                                                   : TailProbabilities{upper_tail, 1 - upper_tail};
    result.p_value = tails.ComputePValue(options.alternative);
  }
  const TailProbabilities noncoverage = ComputeIntervalTails(options);
  const double half_width =
      standard_error * ComputeStudentCritical(std::max(noncoverage.lower, noncoverage.upper), df);
  result.interval = {noncoverage.lower > 0 ? (difference - half_width) * unit : -kInfinity,
                     noncoverage.upper > 0 ? (difference + half_width) * unit : kInfinity};
  return result;
}

}  // namespace

double ChooseScaleUnit(ValueRange range) {
  const double magnitude = range.GetMaxMagnitude();
  if (magnitude > 0x1p-300 && magnitude < 0x1p300) return 1;
  // An all-zero sample gets the smallest unit, so that the other sample determines the common one.
  return std::ldexp(1.0, std::max(std::ilogb(magnitude), -1022));
}

Moments Moments::ConvertToUnit(double new_unit) const {
  const double factor = unit / new_unit;
  return {n, origin * factor, offset * factor, sd * factor, new_unit};
}

Moments ComputeMoments(Sample sample, ValueRange range, bool constant) {
  const double n = GetSampleSize(sample);
  const double unit = ChooseScaleUnit(range);
  const double scale = 1 / unit;
  const double origin = sample[0] * scale;
  const double offset =
      ComputeSum(sample.size(), [=](std::size_t i) { return sample[i] * scale - origin; }) / n;
  if (constant) return {n, origin, offset, 0, unit};
  const double sum_of_squares = ComputeSum(sample.size(), [=](std::size_t i) {
    const double deviation = (sample[i] * scale - origin) - offset;
    return deviation * deviation;
  });
  return {n, origin, offset, std::sqrt(sum_of_squares / (n - 1)), unit};
}

std::optional<Moments> TryComputeMomentsFast(Sample sample, const Options& options) {
  return TryComputeMomentsFast(
      sample.size(), [sample](std::size_t i) { return sample[i]; },
      options.tie_tolerance.value_or(0));
}

TTestResult CompareMeans(Moments x, Moments y, Variances variances, double tolerance,
                         const Options& options) {
  const double unit = std::max(x.unit, y.unit);
  x = x.ConvertToUnit(unit);
  y = y.ConvertToUnit(unit);
  const double difference = (x.origin - y.origin) + (x.offset - y.offset);
  double df = x.n + y.n - 2;
  if (variances == Variances::kEqual) {
    const double pooled = std::hypot(x.sd * std::sqrt(x.n - 1), y.sd * std::sqrt(y.n - 1));
    return ComputeTTest(difference, pooled * std::sqrt((1 / x.n + 1 / y.n) / df), df, unit,
                        tolerance, options);
  }
  const double x_standard_error = x.sd / std::sqrt(x.n);
  const double y_standard_error = y.sd / std::sqrt(y.n);
  const double standard_error = std::hypot(x_standard_error, y_standard_error);
  // Uses fractions of the variance, since its square may overflow or underflow.
  if (standard_error > 0) {
    df = 1 / (std::pow(x_standard_error / standard_error, 4) / (x.n - 1) +
              std::pow(y_standard_error / standard_error, 4) / (y.n - 1));
  }
  TTestResult result = ComputeTTest(difference, standard_error, df, unit, tolerance, options);
  result.method = PValueMethod::kAsymptotic;
  return result;
}

TTestResult CompareWithZero(const Moments& x, double tolerance, const Options& options) {
  return ComputeTTest(x.origin + x.offset, x.sd / std::sqrt(x.n), x.n - 1, x.unit, tolerance,
                      options);
}

}  // namespace metamorph::stats
