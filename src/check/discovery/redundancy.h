#ifndef METAMORPH_SRC_CHECK_DISCOVERY_REDUNDANCY_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_REDUNDANCY_H_

#include "check/discovery/session.h"

namespace metamorph::internal {

// Marks each per-run claim that simpler ones imply. A relation under one scale or shift stands for
// that under the others, although it implies them only if it holds for every factor or amount.
void MarkImpliedClaims(DiscoverySession& session);

// Whether the per-run claims, and the statistical ones that are confirmed so far, say as much.
bool IsStatisticalClaimImplied(const DiscoverySession& session,
                               const TransformationCandidate& candidate, const PartClaim& claim);

// If swapping two members changes nothing, the claims on the first stand for those on the second.
void RemoveMirroredStatisticalClaims(DiscoverySession& session);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_REDUNDANCY_H_
