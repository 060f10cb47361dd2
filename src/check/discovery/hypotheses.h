#ifndef METAMORPH_SRC_CHECK_DISCOVERY_HYPOTHESES_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_HYPOTHESES_H_

// Claims about the distribution of one part of the output, and the evidence against them.

#include <span>
#include <utility>
#include <vector>

#include "check/discovery/evidence.h"

namespace metamorph::internal {

// The runs of one number of the output, on one input. Run i of both arms has the same seed.
struct PairedSample {
  std::vector<double> source;
  std::vector<double> follow_up;
};

// By input, and then by number.
using PartSamples = std::vector<std::vector<PairedSample>>;

// Accumulates the evidence against one claim, as scores on the scale of a standard normal value.
class ClaimRefuter {
 public:
  explicit ClaimRefuter(PartClaim claim) : claim_(std::move(claim)) {}

  // Whether the score of one input is above `threshold`, or that of all the fresh runs so far.
  bool Refutes(const PartSamples& samples, double threshold);

  const PartClaim& claim() const { return claim_; }
  // By input, of the last samples.
  const std::vector<double>& scores() const { return scores_; }

 private:
  PartClaim claim_;
  std::vector<double> scores_;
  // For each number, of its statistic and of its variance. A score has the weight sqrt(runs).
  std::vector<double> pooled_sums_;
  double pooled_run_count_ = 0;
};

struct ProposedClaims {
  std::vector<PartClaim> plausible;
  std::vector<PartClaim> regional;  // Clearly false on a few inputs, and plausible on the others.
};

// `per_run_claim` is the weak order that holds in every run, if there is one.
ProposedClaims ProposeClaims(std::size_t part_index, const OutputPart& part,
                             const PartSamples& samples, bool tries_orders,
                             const std::optional<PartClaim>& per_run_claim);

// The strongest of the plausible claims about one part, without those that they imply.
std::vector<PartClaim> SelectStrongestClaims(std::span<const PartClaim> claims);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_HYPOTHESES_H_
