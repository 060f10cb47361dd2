#include "cli/mutate/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace metamorph::mutate {

double ComputeMaxNorm(std::span<const double> values) {
  double max_norm = 0;
  for (const double value : values) max_norm = std::max(max_norm, std::abs(value));
  return max_norm;
}

double ComputeSensitivity(std::span<const double> original, std::span<const double> mutant,
                          bool elementwise) {
  if (original.size() != mutant.size()) return kErrorSensitivity;
  const double max_norm = ComputeMaxNorm(original);
  double sensitivity = 0;
  for (std::size_t i = 0; i < original.size(); ++i) {
    if (std::isnan(mutant[i])) return kErrorSensitivity;
    if (mutant[i] == original[i]) continue;
    const double scale = elementwise ? std::abs(original[i]) : max_norm;
    sensitivity = std::max(sensitivity, std::abs(mutant[i] - original[i]) / scale);
  }
  return std::min(sensitivity, std::numeric_limits<double>::max());
}

std::optional<std::string> ValidateReferenceOutput(std::span<const double> original) {
  if (!std::ranges::all_of(original, [](double value) { return std::isfinite(value); })) {
    return "the original is not finite";
  }
  if (ComputeMaxNorm(original) == 0) return "the original is zero";
  return std::nullopt;
}

double GetMaxSensitivity(std::span<const double> sensitivities) {
  const bool has_error = std::ranges::any_of(
      sensitivities, [](double sensitivity) { return std::isnan(sensitivity); });
  return has_error ? kErrorSensitivity : ComputeMaxNorm(sensitivities);
}

SensitivityClass ClassifySensitivity(double sensitivity) {
  if (std::isnan(sensitivity)) return SensitivityClass::kErrorSensitivity;
  return sensitivity == 0  ? SensitivityClass::kEquivalent
         : sensitivity < 1 ? SensitivityClass::kSilent
                           : SensitivityClass::kLarge;
}

std::optional<double> ComputeDetectionRate(std::span<const double> max_sensitivities,
                                           double tolerance) {
  const auto non_equivalent_count =
      std::ranges::count_if(max_sensitivities, [](double sensitivity) { return sensitivity != 0; });
  if (non_equivalent_count == 0) return std::nullopt;
  const auto detected_count = std::ranges::count_if(max_sensitivities, [&](double sensitivity) {
    return sensitivity != 0 && (std::isnan(sensitivity) || sensitivity >= tolerance);
  });
  return static_cast<double>(detected_count) / static_cast<double>(non_equivalent_count);
}

std::vector<SelectedSet> ComputeGreedySetCover(std::vector<std::vector<std::size_t>> sets) {
  std::vector<SelectedSet> selected_sets;
  while (true) {
    const auto best = std::ranges::max_element(sets, {}, [](auto& set) { return set.size(); });
    if (best == sets.end() || best->empty()) return selected_sets;
    selected_sets.push_back({static_cast<std::size_t>(best - sets.begin()), best->size()});
    std::vector<std::size_t> covered_items = *best;
    std::ranges::sort(covered_items);
    for (auto& set : sets) {
      std::erase_if(
          set, [&](std::size_t item) { return std::ranges::binary_search(covered_items, item); });
    }
  }
}

}  // namespace metamorph::mutate
