#ifndef METAMORPH_SRC_CHECK_FAILURE_ANALYSIS_H_
#define METAMORPH_SRC_CHECK_FAILURE_ANALYSIS_H_

#include <cstdint>

#include "check/context.h"
#include "check/outcome.h"

namespace metamorph::internal {

// For a violation that a search found: locates the failing region, and replaces the input with a
// simpler one if the sequential test confirms that on fresh seeds. Apart from that test, it takes
// at most `run_budget` runs. The verdict does not change.
void AnalyzeFailure(const Plan& plan, const Context& context, std::int64_t run_budget,
                    CheckOutcome& outcome);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_FAILURE_ANALYSIS_H_
