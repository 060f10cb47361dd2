#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"
#include "stats/distributions.h"
#include "stats/exact_ranks.h"
#include "stats/ties.h"

namespace metamorph::stats {
namespace {

// Counts are doubles throughout: the cube of a large tie overflows any integer.
double ComputeMidRank(double preceding_count, double tie_size) {
  return preceding_count + (tie_size + 1) / 2;
}

std::int64_t DoubleRank(double rank) { return std::llround(2 * rank); }

void AppendScores(Scores& scores, double rank, double tie_size) {
  scores.insert(scores.end(), static_cast<std::size_t>(tie_size), DoubleRank(rank));
}

PValueMethod GetPValueMethod(bool exact) {
  return exact ? PValueMethod::kExact : PValueMethod::kAsymptotic;
}

// The variance of a mean of n values, from their sum and the sum of their squares.
double ComputeVarianceOfMean(double sum, double sum_of_squares, double n) {
  return n > 1 ? std::max(0.0, sum_of_squares - sum * sum / n) / (n - 1) / n : kInfinity;
}

Interval ComputeProbabilityInterval(double probability, double variance, const Options& options) {
  if (std::isinf(variance)) return {0, 1};
  const TailProbabilities noncoverage = ComputeIntervalTails(options);
  const double half_width =
      std::sqrt(variance) * ComputeNormalCritical(std::max(noncoverage.lower, noncoverage.upper));
  return {noncoverage.lower > 0 ? std::clamp(probability - half_width, 0.0, 1.0) : 0,
          noncoverage.upper > 0 ? std::clamp(probability + half_width, 0.0, 1.0) : 1};
}

}  // namespace

EstimateResult RankSumTest(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("RankSumTest", options);
  const bool exact = UsesExactRankSum(validator, x, y, options);
  const double n = GetSampleSize(x);
  const double m = GetSampleSize(y);
  const double centre = (n + m + 1) / 2;
  double x_ranked_count = 0, y_ranked_count = 0;
  double u = 0;
  double rank_squares = 0;
  double x_squares = 0, y_squares = 0;  // Of each value's placement in the other sample.
  Scores scores;
  PooledOrder(validator, x, y, options).ForEachTie([&](double x_count, double y_count) {
    const double rank = ComputeMidRank(x_ranked_count + y_ranked_count, x_count + y_count);
    const double y_below = y_ranked_count + y_count / 2;
    const double x_below = x_ranked_count + x_count / 2;
    u += x_count * y_below;
    x_squares += x_count * y_below * y_below;
    y_squares += y_count * x_below * x_below;
    rank_squares += (x_count + y_count) * (rank - centre) * (rank - centre);
    if (exact) AppendScores(scores, rank, x_count + y_count);
    x_ranked_count += x_count;
    y_ranked_count += y_count;
  });
  const TailProbabilities tails =
      exact ? ComputeRankSumTails(std::move(scores), x.size(), DoubleRank(u + n * (n + 1) / 2))
            : ComputeNormalTails(u - n * m / 2, n * m / ((n + m) * (n + m - 1)) * rank_squares,
                                 options.continuity);
  const double probability = u / (n * m);
  const double variance = ComputeVarianceOfMean(u, x_squares, n) / (m * m) +
                          ComputeVarianceOfMean(n * m - u, y_squares, m) / (n * n);
  return {{u, tails.ComputePValue(options.alternative), GetPValueMethod(exact)},
          probability,
          ComputeProbabilityInterval(probability, variance, options)};
}

SignedRankResult SignedRankTest(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("SignedRankTest", options);
  const ValueRange data_range = validator.ValidatePairs(x, y, 1, Infinities::kAllowed);
  const bool exact = UsesExactSignedRank(validator, x, options);
  const SignedOrder order = OrderDifferences(x, y, data_range, options);
  double ranked_count = options.zeros == Zeros::kDrop ? 0 : order.zeros;
  double positive = 0, negative = 0;
  double sum_of_squares = 0;
  Scores scores;
  for (const SignedTie& tie : order.ties) {
    const double tie_size = tie.positive + tie.negative;
    const double rank = ComputeMidRank(ranked_count, tie_size);
    positive += tie.positive * rank;
    negative += tie.negative * rank;
    sum_of_squares += tie_size * rank * rank;
    if (exact) AppendScores(scores, rank, tie_size);
    ranked_count += tie_size;
  }
  double split_rank_sum = 0;
  if (options.zeros == Zeros::kSplit) {
    // The usual approximation counts split zeros in the variance, though their sign cannot vary.
    const double rank = ComputeMidRank(0, order.zeros);
    split_rank_sum = order.zeros * rank / 2;
    sum_of_squares += order.zeros * rank * rank;
  }
  const TailProbabilities tails =
      exact ? ComputeSignedRankTails(std::move(scores), DoubleRank(positive))
            : ComputeNormalTails((positive - negative) / 2, sum_of_squares / 4, options.continuity);
  const double p_value = order.ties.empty() ? 1 : tails.ComputePValue(options.alternative);
  return {{positive + split_rank_sum, p_value, GetPValueMethod(exact)}, negative + split_rank_sum};
}

FriedmanResult FriedmanTest(const Table& treatments, const Options& options) {
  const ArgumentValidator validator("FriedmanTest", options);
  const std::size_t k = treatments.size();
  if (k < 2) validator.ThrowInvalidArgument("there must be at least 2 treatments");
  const std::size_t block_count = treatments[0].size();
  ValueRange data_range;
  for (std::size_t t = 0; t < k; ++t) {
    const std::string name = "treatments[" + std::to_string(t) + "]";
    if (treatments[t].size() != block_count) {
      validator.ThrowInvalidArgument(name + " has " + std::to_string(treatments[t].size()) +
                                     " blocks, but treatments[0] has " +
                                     std::to_string(block_count));
    }
    data_range = data_range.MergeWith(
        validator.ValidateSample(name, treatments[t], 2, Infinities::kAllowed));
  }

  const TieRule rule(data_range, options);
  const double centre = ComputeMidRank(0, static_cast<double>(k));
  std::vector<double> deviation_from_null(k);  // Rank sum minus its expectation.
  double sum_of_squares = 0;
  std::vector<std::pair<double, std::size_t>> block(k);
  for (std::size_t b = 0; b < block_count; ++b) {
    for (std::size_t t = 0; t < k; ++t) block[t] = {treatments[t][b], t};
    std::ranges::sort(block, {}, &std::pair<double, std::size_t>::first);
    for (std::size_t first = 0, end = 0; first < k; first = end) {
      while (end < k && rule.AreTied(block[first].first, block[end].first)) ++end;
      const double rank =
          ComputeMidRank(static_cast<double>(first), static_cast<double>(end - first));
      for (std::size_t i = first; i < end; ++i) {
        deviation_from_null[block[i].second] += rank - centre;
        sum_of_squares += (rank - centre) * (rank - centre);
      }
    }
  }

  FriedmanResult result;
  result.df = static_cast<double>(k - 1);
  for (const double sum : deviation_from_null) {
    if (sum_of_squares > 0) result.statistic += result.df * sum * sum / sum_of_squares;
    result.mean_ranks.push_back(centre + sum / static_cast<double>(block_count));
  }
  result.p_value = ComputeChiSquareTail(result.statistic, result.df);
  result.method = PValueMethod::kAsymptotic;
  return result;
}

}  // namespace metamorph::stats
