#include "stats/ties.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace metamorph::stats {
namespace {

constexpr double kRelativeRoundingTolerance = 4 * std::numeric_limits<double>::epsilon();

bool IsExactInteger(double value) {
  return std::abs(value) <= 0x1p53 && value == std::floor(value);
}

ValueRange ValidateBothSamples(const ArgumentValidator& validator, Sample x, Sample y) {
  const ValueRange x_range = validator.ValidateSample("x", x, 1, Infinities::kAllowed);
  return x_range.MergeWith(validator.ValidateSample("y", y, 1, Infinities::kAllowed));
}

}  // namespace

TieRule::TieRule(ValueRange data_range, const Options& options) {
  if (options.tie_tolerance) {
    absolute_ = *options.tie_tolerance;
    return;
  }
  // A difference of a few ulps is rounding error if the data vary on a far larger scale, or not at
  // all. Otherwise, as in 1e15 plus a small count, the last bits are significant.
  const double rounding = kRelativeRoundingTolerance * data_range.GetMaxMagnitude();
  const bool constant = data_range.GetWidth() <= rounding &&
                        !(IsExactInteger(data_range.low) && IsExactInteger(data_range.high));
  if (constant || data_range.GetWidth() > 1e6 * rounding) relative_ = kRelativeRoundingTolerance;
}

std::vector<double> SortCopy(Sample sample) {
  std::vector<double> sorted(sample.begin(), sample.end());
  boost::sort::pdqsort_branchless(sorted.begin(), sorted.end());
  return sorted;
}

PooledOrder::PooledOrder(const ArgumentValidator& validator, Sample x, Sample y,
                         const Options& options)
    : rule_(ValidateBothSamples(validator, x, y), options), x_(SortCopy(x)), y_(SortCopy(y)) {}

SignedOrder OrderDifferences(Sample x, Sample y, ValueRange data_range, const Options& options) {
  struct Difference {
    double size;
    double signed_tolerance;  // Carries the difference's sign, to keep the sorted items small.
  };
  const TieRule rule(data_range, options);
  const double scale =
      std::isinf(data_range.GetWidth()) ? 0.5 : 1;  // So that no difference overflows.
  std::vector<Difference> differences;
  differences.reserve(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (rule.AreTied(x[i], y[i])) continue;
    const double difference = scale * x[i] - scale * y[i];
    const double tolerance = scale * rule.GetDifferenceTolerance(x[i], y[i]);
    differences.push_back({std::abs(difference), std::copysign(tolerance, difference)});
  }
  boost::sort::pdqsort_branchless(differences.begin(), differences.end(),
                                  [](const auto& a, const auto& b) { return a.size < b.size; });

  SignedOrder order{.zeros = static_cast<double>(x.size() - differences.size()), .ties = {}};
  order.ties.reserve(differences.size());
  double first = -kInfinity;
  double tolerance = 0;
  for (const auto& [size, signed_tolerance] : differences) {
    tolerance = std::max(tolerance, std::abs(signed_tolerance));
    if (size != first && size - first > tolerance) {
      order.ties.emplace_back();
      first = size;
      tolerance = std::abs(signed_tolerance);
    }
    const double negative = std::signbit(signed_tolerance) ? 1 : 0;
    order.ties.back().negative += negative;
    order.ties.back().positive += 1 - negative;
  }
  return order;
}

}  // namespace metamorph::stats
