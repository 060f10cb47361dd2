#ifndef METAMORPH_SRC_CHECK_BASELINE_H_
#define METAMORPH_SRC_CHECK_BASELINE_H_

// The stored runs that MatchesBaseline compares with, as plain data. src/record has their format.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "metamorph/internal/plan.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

// About 400 MB as a file.
inline constexpr std::int64_t kMaxBaselineValueCount = 20'000'000;

struct BaselineComponent {
  std::string name;
  Output values;                  // One for each run, or under Pooled those of all batches.
  std::vector<std::size_t> ends;  // As in Series.
};

struct BaselineInput {
  std::string text;
  std::uint64_t hash = 0;  // 0 if the input can only be printed.
  // Those of every MatchesBaseline claim, in order.
  std::vector<BaselineComponent> components = {};
};

struct Baseline {
  std::uint64_t seed = 0;  // Of the check: it determines the inputs and the seed of every run.
  std::int64_t run_count = 0;
  std::string units = {};  // From ListDurationUnits.
  std::vector<BaselineInput> inputs = {};
};

// The units of the durations in the parts that a baseline stores, such as "wait: ms, stay: min".
std::string ListDurationUnits(const Plan& plan);

// Returns the stored input at `position`. Throws unless that is `prepared`. `path` is for errors.
const BaselineInput& FindBaselineInput(const Baseline& baseline, const std::string& path,
                                       std::int64_t position, const RunResult& prepared);

// Throws unless the result has the stored components.
void ValidateBaselineShape(const Plan& plan, const BaselineInput& stored, const std::string& path,
                           const RunResult& result);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_BASELINE_H_
