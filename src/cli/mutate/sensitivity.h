#ifndef METAMORPH_SRC_CLI_MUTATE_SENSITIVITY_H_
#define METAMORPH_SRC_CLI_MUTATE_SENSITIVITY_H_

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Mutation sensitivity, after Hook and Kelly (2009).
namespace metamorph::mutate {

inline constexpr double kErrorSensitivity = std::numeric_limits<double>::quiet_NaN();

// S = max |mutant - original| / max |original|, or the largest such ratio of single elements.
// An error (a NaN, or another size) gives NaN, and an infinite change the largest double.
double ComputeSensitivity(std::span<const double> original, std::span<const double> mutant,
                          bool elementwise);

// Returns the reason if S cannot be measured against `original`.
std::optional<std::string> ValidateReferenceOutput(std::span<const double> original);

double ComputeMaxNorm(std::span<const double> values);

// The largest S of one mutant, or NaN if any is.
double GetMaxSensitivity(std::span<const double> sensitivities);

enum class SensitivityClass { kEquivalent, kSilent, kLarge, kErrorSensitivity };
inline constexpr std::array<std::string_view, 4> kSensitivityClassNames = {"equivalent", "silent",
                                                                           "large", "error"};
SensitivityClass ClassifySensitivity(double sensitivity);

// The fraction of the non-equivalent mutants that an oracle with the relative `tolerance` detects.
// Empty if all mutants are equivalent.
std::optional<double> ComputeDetectionRate(std::span<const double> max_sensitivities,
                                           double tolerance);

struct SelectedSet {
  std::size_t index;
  std::size_t added_count;
};

// Repeatedly selects the set with the most uncovered items, and the lowest index on a tie, until
// the union of `sets` is covered. The cover need not be minimal.
std::vector<SelectedSet> ComputeGreedySetCover(std::vector<std::vector<std::size_t>> sets);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_SENSITIVITY_H_
