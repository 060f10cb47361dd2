#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"

namespace metamorph::stats {

std::vector<double> Holm(Sample p_values) {
  const ArgumentValidator validator("Holm");
  const ValueRange range = validator.ValidateSample("p_values", p_values, 0, Infinities::kRejected);
  if (range.low < 0 || range.high > 1)
    validator.ThrowInvalidArgument("p_values must be in [0, 1], but one is " +
                                   FormatArgument(range.low < 0 ? range.low : range.high));
  std::vector<std::pair<double, std::size_t>> ascending;
  ascending.reserve(p_values.size());
  for (const double p_value : p_values) ascending.emplace_back(p_value, ascending.size());
  std::ranges::sort(ascending);

  std::vector<double> adjusted(p_values.size());
  double remaining_count = GetSampleSize(p_values);
  double running_max = 0;
  for (const auto& [p_value, index] : ascending) {
    running_max = std::max(running_max, std::min(1.0, p_value * remaining_count--));
    adjusted[index] = running_max;
  }
  return adjusted;
}

}  // namespace metamorph::stats
