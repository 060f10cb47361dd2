#ifndef METAMORPH_SRC_CHECK_DISCOVERY_STATISTICAL_PHASE_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_STATISTICAL_PHASE_H_

#include "check/discovery/session.h"

namespace metamorph::internal {

// Finds and confirms the relations that hold in distribution, for each random part that has no
// per-run equality. Call it once the per-run claims are confirmed.
void FindStatisticalClaims(DiscoverySession& session);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_STATISTICAL_PHASE_H_
