#ifndef METAMORPH_SRC_FORMAT_FINDINGS_H_
#define METAMORPH_SRC_FORMAT_FINDINGS_H_

#include "check/outcome.h"
#include "check/settings.h"
#include "metamorph/result.h"

namespace metamorph::internal {

// Fills in all but the seed, the replay command and the duration, which depend on the test.
Findings MakeFindings(const Plan& plan, const Settings& settings, CheckOutcome outcome);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_FINDINGS_H_
