#ifndef METAMORPH_SRC_FORMAT_CLAIM_TEXT_H_
#define METAMORPH_SRC_FORMAT_CLAIM_TEXT_H_

// A check's claim as text.

#include <string>

#include "metamorph/internal/plan.h"

namespace metamorph::internal {

// Such as "adding 2 to beds should decrease mean_stay".
// With several follow-ups, a failure names the one in `arm_index`.
std::string FormatClaim(const Plan& plan, std::size_t arm_index = kSourceArm);

// "the median", "the 0.9 quantile".
std::string FormatQuantileName(double quantile);
// " (within 0.5)", or nothing if the claim has no explicit tolerance.
std::string FormatTolerance(const ClaimEntry& entry);
// "more than ", "at most " and so on; empty for equality.
const char* FormatOrder(Order order);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_CLAIM_TEXT_H_
