#ifndef METAMORPH_SRC_CHECK_DISCOVERY_DERIVED_CHECK_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_DERIVED_CHECK_H_

#include <span>

#include "check/discovery/session.h"
#include "check/outcome.h"

namespace metamorph::internal {

struct DerivedCheckOutcome {
  CheckOutcome outcome;
  std::optional<std::size_t> failing_claim_index;  // Unless it holds, or no one claim is at fault.
};

// Runs the check that the emitted test will run, with a fresh seed. A statistical one searches
// `search_factor` times as many inputs.
DerivedCheckOutcome RunDerivedCheck(DiscoverySession& session, const Transformation& transformation,
                                    std::span<const PartClaim> claims, bool statistical,
                                    std::int64_t search_factor = 1);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_DERIVED_CHECK_H_
