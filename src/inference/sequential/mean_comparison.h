#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_MEAN_COMPARISON_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_MEAN_COMPARISON_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "inference/sequential/score.h"

namespace metamorph::internal::sequential {

// For Evidence::claimed_change. `expected` measures scale * source + shift.
Measurement MeasureClaimedChange(Measurement expected, double scale, double shift, double tolerance,
                                 double margin);

struct MeanTest {
  double margin = 0;
  double change_margin = margin;  // For ruling out the change of a strict order.
  double margin_variation = 0;    // See EProcess::ExcludeMargin.
  double offset = 0;              // Accepted in addition to the claim's tolerance.
  double rejection_offset = offset;
  double min_bound = 0;  // Raises the observed range of the terms, as the bound of a difference.
  bool can_reject = true;
};

// Compares the means of two paired streams of terms under a claim's order and tolerance.
class MeanComparison {
 public:
  // A term is (statistic - origin) / unit. `claim.within` must be in that unit too.
  void SetClaim(const Claim& claim, double scaled_origin = 0) {
    claim_ = claim;
    origin_ = scaled_origin;
    const std::size_t edge_count = claim.within_relative > 0.0 ? 3 : claim.within > 0.0 ? 1 : 0;
    for (std::vector<EProcess>& edges : edges_) edges.resize(edge_count);
  }

  void Add(double expected, double observed, double repeat_count = 1) {
    if (repeat_count == 0) return;
    low_ = std::min({low_, expected, observed});
    high_ = std::max({high_, expected, observed});
    terms_[kExpected].Add(expected, repeat_count);
    terms_[kObserved].Add(observed, repeat_count);
    difference_.Add(observed - expected, repeat_count);
    if (edges_[0].empty()) return;
    // The tolerance is the greatest of these linear functions of the mean, so a difference exceeds
    // it only if it exceeds each. A linear function can be applied run by run without bias.
    const double relative = claim_.within_relative.value_or(0) * (expected + origin_);
    const std::array tolerances = {claim_.within.value_or(0), relative, -relative};
    for (std::size_t i = 0; i < edges_[0].size(); ++i) {
      edges_[0][i].Add(observed - expected - tolerances[i], repeat_count);
      edges_[1][i].Add(observed - expected + tolerances[i], repeat_count);
    }
  }

  Evidence Evaluate(const MeanTest& test) const;

  Estimate Describe(Measure measure, const MeanTest& test) const {
    Estimate estimate =
        MakeEstimate(measure, origin_ + terms_[kExpected].GetMean(),
                     origin_ + terms_[kObserved].GetMean(), difference_.MeasureMean());
    estimate.detectable = GetTolerance() + test.offset + test.margin;
    return estimate;
  }

  Measurement MeasureChange(double scale, double shift, const MeanTest& test) const {
    Measurement expected = terms_[kExpected].MeasureMean();
    expected.value += origin_;
    return MeasureClaimedChange(expected, scale, shift, GetTolerance() + test.offset, test.margin);
  }

  const EProcess& terms(std::size_t arm) const { return terms_[arm]; }
  // The greatest |d| if all terms lie in [low, high].
  double GetBound(double low, double high) const {
    return high - low + claim_.GetTolerance(std::max(-(low + origin_), high + origin_));
  }

 private:
  double GetTolerance() const { return claim_.GetTolerance(origin_ + terms_[kExpected].GetMean()); }
  std::span<const EProcess> GetEdges(int direction) const {
    if (edges_[0].empty()) return {&difference_, 1};
    return edges_[direction > 0 ? 0 : 1];
  }

  Claim claim_;
  double origin_ = 0;
  double low_ = kInfinity;
  double high_ = -kInfinity;
  PerArm<EProcess> terms_;
  EProcess difference_;
  std::array<std::vector<EProcess>, 2> edges_;  // The differences beyond the upper and lower edges.
};

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_MEAN_COMPARISON_H_
