#ifndef METAMORPH_SRC_INFERENCE_PROBABILITY_BINS_H_
#define METAMORPH_SRC_INFERENCE_PROBABILITY_BINS_H_

// A fixed partition of the probabilities of a known distribution, and scores on it whose means
// under that distribution are exactly 0.

#include <algorithm>
#include <array>
#include <cstddef>

#include "metamorph/internal/claim.h"

namespace metamorph::internal {

// 62 bins of 1/64, and in each tail 12 that narrow down to 2^-30.
inline constexpr std::size_t kTailBinCount = 12;
inline constexpr std::size_t kProbabilityBinCount = 62 + 2 * kTailBinCount;

using BinValues = std::array<double, kProbabilityBinCount>;

struct ProbabilityBins {
  std::size_t FindBin(double probability) const {
    const auto* const above = std::upper_bound(edges.begin() + 1, edges.end() - 1, probability);
    return static_cast<std::size_t>(above - edges.begin()) - 1;
  }

  // Calls visit(bin, weight) for the bins that the interval overlaps. The weights have a sum of 1,
  // so a weighted score is its mean over a random point of the interval.
  template <class Visitor>
  void VisitOverlap(const ProbabilityInterval& interval, Visitor visit) const {
    std::size_t bin = FindBin(interval.lower);
    if (interval.upper <= edges[bin + 1]) return visit(bin, 1.0);
    const double inverse_width = 1 / (interval.upper - interval.lower);
    for (; bin < kProbabilityBinCount && edges[bin] < interval.upper; ++bin) {
      visit(bin, inverse_width * (std::min(interval.upper, edges[bin + 1]) -
                                  std::max(interval.lower, edges[bin])));
    }
  }

  // Subtracts the mean under the distribution.
  BinValues Center(BinValues values) const;

  std::array<double, kProbabilityBinCount + 1> edges{};
  BinValues probabilities{};
  BinValues normal_scores{};  // The standard normal quantile, clipped.
  BinValues squared_normal_scores{};
  BinValues ranks{};
  BinValues squared_ranks{};
};

const ProbabilityBins& GetProbabilityBins();

// With a tolerance, the end of the interval that least supports a difference in this direction.
constexpr ProbabilityInterval SelectEnd(const ProbabilityInterval& interval, int direction) {
  if (direction == 0) return interval;
  const double end = direction > 0 ? interval.lower : interval.upper;
  return {end, end, interval.is_in_support};
}

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_INFERENCE_PROBABILITY_BINS_H_
