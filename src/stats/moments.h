#ifndef METAMORPH_SRC_STATS_MOMENTS_H_
#define METAMORPH_SRC_STATS_MOMENTS_H_

// Means and standard deviations that are accurate at any offset and scale, and t-tests on them.

#include <cmath>
#include <cstddef>
#include <optional>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"
#include "stats/sum.h"

namespace metamorph::stats {

// A power of two to divide values by, so that their squares neither overflow nor underflow.
double ChooseScaleUnit(ValueRange range);

// The mean is (origin + offset) * unit. The terms are stored separately because their sum would
// round away the difference between two means near 1e15.
struct Moments {
  double n = 0;
  double origin = 0;
  double offset = 0;
  double sd = 0;
  double unit = 1;

  Moments ConvertToUnit(double new_unit) const;
};

// A sample that is `constant` but for rounding gets a standard deviation of exactly zero.
Moments ComputeMoments(Sample sample, ValueRange range, bool constant);

// The moments of value(i), usually in one pass. Returns nullopt unless the standard deviation is in
// (2^-300, 2^300) and exceeds `tolerance` plus the rounding error.
template <class Value>
std::optional<Moments> TryComputeMomentsFast(std::size_t count, Value value, double tolerance) {
  if (count < 2) return std::nullopt;
  const auto n = static_cast<double>(count);
  double origin = value(0);
  for (int pass = 0; pass < 2; ++pass) {
    const auto deviation = [=](std::size_t i) { return value(i) - origin; };
    const auto [sum, sum_of_squares] = ComputeTwoSums(
        count, deviation, [=](std::size_t i) { return deviation(i) * deviation(i); });
    const double offset = sum / n;
    // An origin far from the mean would cause catastrophic cancellation in the variance.
    if (sum * offset > 0.95 * sum_of_squares) {
      origin += offset;
      continue;
    }
    const double sd = std::sqrt((sum_of_squares - sum * offset) / (n - 1));
    if (!(sd > tolerance + 1e-12 * std::abs(origin) && sd > 0x1p-300 && sd < 0x1p300)) break;
    return Moments{n, origin, offset, sd, 1};
  }
  return std::nullopt;
}

std::optional<Moments> TryComputeMomentsFast(Sample sample, const Options& options);

enum class Variances { kEqual, kUnequal };

// The t-test of two independent means. Constant samples within `tolerance` are equal.
TTestResult CompareMeans(Moments x, Moments y, Variances variances, double tolerance,
                         const Options& options);

// The t-test of one mean against zero.
TTestResult CompareWithZero(const Moments& x, double tolerance, const Options& options);

}  // namespace metamorph::stats

#endif  // METAMORPH_SRC_STATS_MOMENTS_H_
