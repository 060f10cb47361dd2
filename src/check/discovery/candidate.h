#ifndef METAMORPH_SRC_CHECK_DISCOVERY_CANDIDATE_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_CANDIDATE_H_

// A transformation, with all that a discovery has learned about it.

#include <deque>
#include <vector>

#include "check/discovery/evidence.h"
#include "check/discovery/transformation.h"
#include "metamorph/internal/error.h"

namespace metamorph::internal {

// Why the follow-up inputs of a transformation are invalid.
enum class DropReason { kNone, kRejectedByAssume, kError, kTimeout, kNotFinite };

struct TransformationCandidate {
  struct PartState {
    // Whether its per-run claim belongs in a test.
    bool IsSelected() const { return evidence.HasClaim() && !is_implied; }

    PairEvidence evidence;
    bool is_implied = false;
  };

  bool IsDropped() const { return drop_reason != DropReason::kNone; }

  Transformation transformation;
  DropReason drop_reason = DropReason::kNone;
  CheckError error = {};  // With kError and kTimeout.
  bool changes_input = false;
  std::vector<PartState> parts = {};  // By part index; empty until it is screened, and if dropped.
  std::vector<PartClaim> statistical_claims = {};  // Confirmed.
};

// A deque, so that pointers to its elements stay valid as it grows.
using CandidateList = std::deque<TransformationCandidate>;

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_CANDIDATE_H_
