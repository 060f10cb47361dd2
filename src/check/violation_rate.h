#ifndef METAMORPH_SRC_CHECK_VIOLATION_RATE_H_
#define METAMORPH_SRC_CHECK_VIOLATION_RATE_H_

// AllowViolations as a hypothesis: the probability that a generated input violates the relation is
// at most the allowed rate.

#include <cstdint>
#include <functional>

#include "check/settings.h"

namespace metamorph::internal {

// `run_until(count)` runs the first `count` generated inputs, and returns false after an error,
// which gives Verdict::kError. `is_violated` takes the index among the generated inputs.
Verdict TestViolationRate(const Settings& settings,
                          const std::function<bool(std::int64_t count)>& run_until,
                          const std::function<bool(std::int64_t index)>& is_violated);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_VIOLATION_RATE_H_
