#include "inference/estimates.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace metamorph::internal {

Estimate MakeEstimate(Measure measure, double expected, double observed, Measurement difference) {
  Estimate estimate;
  estimate.measure = measure;
  estimate.source = estimate.expected = expected;
  estimate.observed = observed;
  const double half_width = kIntervalZScore * difference.standard_error;
  const bool is_bounded = std::isfinite(difference.value) && std::isfinite(half_width);
  estimate.low = is_bounded ? difference.value - half_width : -kInfinity;
  estimate.high = is_bounded ? difference.value + half_width : kInfinity;
  return estimate;
}

Estimate MakeUnpairedEstimate(Measure measure, Measurement expected, Measurement observed) {
  return MakeEstimate(measure, expected.value, observed.value,
                      {Subtract(observed.value, expected.value),
                       std::hypot(expected.standard_error, observed.standard_error)});
}

void ScaleEstimate(double factor, Estimate& estimate) {
  for (double* field : {&estimate.source, &estimate.expected, &estimate.observed, &estimate.low,
                        &estimate.high, &estimate.detectable}) {
    *field *= factor;
  }
}

double SelectQuantile(std::vector<double>& values, double level) {
  const auto count = static_cast<double>(values.size());
  // The subtraction keeps a product such as 0.1 * 30 from rounding up to the next rank.
  const double rank = std::clamp(std::ceil(level * count - 1e-9), 1.0, count);
  const auto selected = values.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
  std::nth_element(values.begin(), selected, values.end());
  return *selected;
}

// The error comes from the order statistics that form a 95% confidence interval.
Measurement MeasureQuantile(std::vector<double> values, double level, double sample_size) {
  const double half_width = kIntervalZScore * std::sqrt(level * (1 - level) / sample_size);
  const double high = SelectQuantile(values, level + half_width);
  const double low = SelectQuantile(values, level - half_width);
  return {SelectQuantile(values, level), Subtract(high, low) / (2 * kIntervalZScore)};
}

Measurement MeasureShare(double count, double sample_size) {
  // One more of each outcome keeps the error positive at a share of 0 or 1 (Agresti and Caffo).
  const double adjusted = (count + 1) / (sample_size + 2);
  return {count / sample_size, std::sqrt(adjusted * (1 - adjusted) / (sample_size + 2))};
}

}  // namespace metamorph::internal
