#ifndef METAMORPH_SRC_STATS_EXACT_RANKS_H_
#define METAMORPH_SRC_STATS_EXACT_RANKS_H_

// Permutation distributions of sums of ranks. Only positive numbers are ever added, in doubles, so
// nothing overflows and a tail of 1e-300 is as precise as one of 0.1.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"
#include "stats/distributions.h"

namespace metamorph::stats {

// Integers in ascending order: mid-ranks multiplied by 2.
using Scores = std::vector<std::int64_t>;

// Whether the options and sample sizes select the exact distribution. Throws above the size limit.
bool UsesExactRankSum(const ArgumentValidator& validator, Sample x, Sample y,
                      const Options& options);
bool UsesExactSignedRank(const ArgumentValidator& validator, Sample x, const Options& options);

// Element s is the probability that a random subset of `subset_size` scores sums to s more than the
// smallest such subset.
std::vector<double> ComputeRankSumPmf(const Scores& scores, std::size_t subset_size);
// Element s is P(sum = s) when each score is included independently with probability 1/2.
std::vector<double> ComputeSignedRankPmf(const Scores& scores, std::int64_t upper_limit);

TailProbabilities ComputeRankSumTails(Scores scores, std::size_t subset_size, std::int64_t sum);
TailProbabilities ComputeSignedRankTails(Scores scores, std::int64_t sum);

}  // namespace metamorph::stats

#endif  // METAMORPH_SRC_STATS_EXACT_RANKS_H_
