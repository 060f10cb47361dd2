// Hodges-Lehmann estimates: order statistics of all pairwise differences or averages. There may be
// 1e12 of those, so they are counted and never stored.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"
#include "stats/distributions.h"
#include "stats/exact_ranks.h"
#include "stats/ties.h"

namespace metamorph::stats {
namespace {

// Returns the number of pairwise values that are at most the argument.
using CumulativeCounter = std::function<double(double)>;

// Maps the bits of a double to an integer of the same order. It is its own inverse.
std::int64_t ToOrderedBits(std::int64_t bits) { return bits < 0 ? bits ^ INT64_MAX : bits; }

double FindKthSmallest(const CumulativeCounter& count, double k) {
  std::int64_t low = ToOrderedBits(std::bit_cast<std::int64_t>(-kInfinity));
  std::int64_t high = ToOrderedBits(std::bit_cast<std::int64_t>(kInfinity));
  while (low < high) {
    const std::int64_t middle = std::midpoint(low, high);
    if (count(std::bit_cast<double>(ToOrderedBits(middle))) >= k) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return std::bit_cast<double>(ToOrderedBits(low)) + 0.0;  // The sum turns -0 into 0.
}

// The null distribution of the statistic without ties, which is symmetric on [0, pair_count].
struct NullDistribution {
  double pair_count = 0;
  double variance = 0;
  std::vector<double> probabilities = {};  // Empty for the normal approximation.

  // The number of lowest values whose total probability is at most `tail`.
  double CountValuesInLowerTail(double tail) const {
    if (probabilities.empty()) {
      const double count =
          std::floor(pair_count / 2 + 0.5 - ComputeNormalCritical(tail) * std::sqrt(variance));
      return std::clamp(count, 0.0, pair_count);
    }
    std::vector<double> sums(probabilities.size());
    std::partial_sum(probabilities.begin(), probabilities.end(), sums.begin());
    return static_cast<double>(std::ranges::upper_bound(sums, tail * (1 + 1e-12)) - sums.begin());
  }
};

Shift EstimateShift(const CumulativeCounter& count, const NullDistribution& null_distribution,
                    const Options& options) {
  const TailProbabilities noncoverage = ComputeIntervalTails(options);
  const double k =
      null_distribution.CountValuesInLowerTail(std::max(noncoverage.lower, noncoverage.upper));
  const double middle = (null_distribution.pair_count + 1) / 2;
  return {std::midpoint(FindKthSmallest(count, std::floor(middle)),
                        FindKthSmallest(count, std::ceil(middle))),
          {noncoverage.lower > 0 ? FindKthSmallest(count, k) : -kInfinity,
           noncoverage.upper > 0 ? FindKthSmallest(count, null_distribution.pair_count + 1 - k)
                                 : kInfinity}};
}

Scores MakeRanks(std::size_t count) {
  Scores ranks(count);
  std::iota(ranks.begin(), ranks.end(), 1);
  return ranks;
}

}  // namespace

Shift RankSumShift(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("RankSumShift", options);
  validator.ValidateSample("x", x, 1, Infinities::kRejected);
  validator.ValidateSample("y", y, 1, Infinities::kRejected);
  const double pair_count = GetSampleSize(x) * GetSampleSize(y);
  NullDistribution null_distribution{pair_count,
                                     pair_count * (GetSampleSize(x) + GetSampleSize(y) + 1) / 12};
  if (UsesExactRankSum(validator, x, y, options)) {
    null_distribution.probabilities =
        ComputeRankSumPmf(MakeRanks(x.size() + y.size()), std::min(x.size(), y.size()));
  }
  const auto count = [xs = SortCopy(x), ys = SortCopy(y)](double upper_limit) {
    double count_at_most = 0;
    std::size_t i = 0;
    for (const double subtracted : ys) {
      while (i < xs.size() && xs[i] - subtracted <= upper_limit) ++i;
      count_at_most += static_cast<double>(i);
    }
    return count_at_most;
  };
  return EstimateShift(count, null_distribution, options);
}

Shift SignedRankShift(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("SignedRankShift", options);
  validator.ValidatePairs(x, y, 1, Infinities::kRejected);
  const double pair_count = GetSampleSize(x) * (GetSampleSize(x) + 1) / 2;
  NullDistribution null_distribution{pair_count, pair_count * (2 * GetSampleSize(x) + 1) / 12};
  if (UsesExactSignedRank(validator, x, options)) {
    null_distribution.probabilities =
        ComputeSignedRankPmf(MakeRanks(x.size()), std::llround(pair_count));
  }
  std::vector<double> halves(x.size());
  std::ranges::transform(x, y, halves.begin(), [](double a, double b) { return a / 2 - b / 2; });
  const auto count = [sorted = SortCopy(halves)](double upper_limit) {
    double count_at_most = 0;
    for (std::size_t i = 0, end = sorted.size(); i < end; ++i) {
      while (end > i && sorted[i] + sorted[end - 1] > upper_limit) --end;
      count_at_most += static_cast<double>(end - i);
    }
    return count_at_most;
  };
  return EstimateShift(count, null_distribution, options);
}

}  // namespace metamorph::stats
