#ifndef METAMORPH_CLI_MUTATE_SCORE_H_
#define METAMORPH_CLI_MUTATE_SCORE_H_

// The mutation score, for the terminal summary and the report. Independent of Clang.

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "format/text.h"

namespace metamorph::mutate {

// The statuses of the Stryker schema. A mutant is pending until it has been evaluated.
enum class Status { kPending, kKilled, kTimeout, kSurvived, kNoCoverage, kCompileError, kIgnored };

inline constexpr std::array<std::string_view, 7> kStatusNames = {
    "Pending", "Killed", "Timeout", "Survived", "NoCoverage", "CompileError", "Ignored"};

inline std::string_view GetStatusName(Status status) {
  return kStatusNames.at(static_cast<std::size_t>(status));
}

inline Status ParseStatus(std::string_view name) {
  const auto found = std::ranges::find(kStatusNames, name);
  if (found == kStatusNames.end()) {
    throw std::runtime_error("\"" + std::string(name) + "\" is not a mutant status");
  }
  return static_cast<Status>(found - kStatusNames.begin());
}

class MutationScore {
 public:
  void AddMutant(Status status) { ++counts_.at(static_cast<std::size_t>(status)); }

  std::int64_t GetCount(Status status) const {
    return counts_.at(static_cast<std::size_t>(status));
  }
  std::int64_t detected_count() const {
    return GetCount(Status::kKilled) + GetCount(Status::kTimeout);
  }
  std::int64_t covered_count() const { return detected_count() + GetCount(Status::kSurvived); }
  // The denominator of the score.
  std::int64_t valid_count() const { return covered_count() + GetCount(Status::kNoCoverage); }
  std::int64_t excluded_count() const {
    return GetCount(Status::kCompileError) + GetCount(Status::kIgnored);
  }

  // False without valid mutants, as for a change that touches only comments.
  bool IsBelow(double min_percent) const {
    return 100 * static_cast<double>(detected_count()) <
           min_percent * static_cast<double>(valid_count());
  }

  // "2 of 4 mutants detected (50%)".
  std::string FormatScore() const { return FormatDetectedShare(valid_count(), "mutant"); }
  // "2 of 3 covered mutants detected (66.7%)".
  std::string FormatCoveredScore() const {
    return FormatDetectedShare(covered_count(), "covered mutant");
  }

 private:
  std::string FormatDetectedShare(std::int64_t total_count, const std::string& noun) const {
    if (total_count == 0) return "no " + noun + " to evaluate";
    const double share = static_cast<double>(detected_count()) / static_cast<double>(total_count);
    return internal::FormatInteger(detected_count()) + " of " +
           internal::FormatCount(total_count, noun) + " detected (" +
           internal::FormatPercent(share) + ")";
  }

  std::array<std::int64_t, kStatusNames.size()> counts_{};
};

}  // namespace metamorph::mutate

#endif  // METAMORPH_CLI_MUTATE_SCORE_H_
