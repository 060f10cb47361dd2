#ifndef METAMORPH_SRC_CHECK_DISCOVERY_PER_RUN_PHASE_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_PER_RUN_PHASE_H_

// Finds and confirms the relations that hold in every run.

#include <cstdint>
#include <span>
#include <vector>

#include "check/discovery/session.h"

namespace metamorph::internal {

// The numbers of some runs, by candidate and part. Nothing if the shapes of a pair differ.
using PairTable = std::vector<std::vector<std::optional<std::vector<ValuePair>>>>;

PairTable CollectPairs(DiscoverySession& session, std::span<const InputCase> cases,
                       std::span<TransformationCandidate* const> candidates);

// Clears the claims of the dropped candidates, and returns those that now have other edits to try.
std::vector<TransformationCandidate*> SwitchToFallbacks(
    const std::vector<TransformationCandidate*>& candidates);

// Fits claims to a few runs of each candidate. One that is dropped tries its fallback edits.
void ScreenCandidates(DiscoverySession& session, std::vector<TransformationCandidate*> candidates);

// Tests each claim that no other implies on fresh inputs, corners of the ranges, and the neighbors
// of the inputs that came closest to refuting it. It uses at most `budget_share` of the time left.
void ConfirmPerRunClaims(DiscoverySession& session, double budget_share);

// Locates the regions in which some of the refuted claims fail.
void LocateCounterexamples(DiscoverySession& session);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_PER_RUN_PHASE_H_
