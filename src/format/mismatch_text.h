#ifndef METAMORPH_SRC_FORMAT_MISMATCH_TEXT_H_
#define METAMORPH_SRC_FORMAT_MISMATCH_TEXT_H_

#include "check/outcome.h"
#include "metamorph/result.h"

namespace metamorph::internal {

// Adds the expected and observed values to `findings.example`, and sets the advice if there is any.
void DescribeMismatch(const ClaimEntry& entry, const PerRunFailure& failure, Findings& findings);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_MISMATCH_TEXT_H_
