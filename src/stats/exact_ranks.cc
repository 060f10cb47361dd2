#include "stats/exact_ranks.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <utility>

namespace metamorph::stats {
namespace {

constexpr std::size_t kMaxAutoExactSize = 50;

std::size_t ToIndex(std::int64_t value) { return static_cast<std::size_t>(value); }

// Unrolled by four, so that compilers vectorize it at any common optimization level.
void AddElementwise(double* destination, const double* source, std::int64_t count) {
  std::int64_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const double a = destination[i] + source[i];
    const double b = destination[i + 1] + source[i + 1];
    const double c = destination[i + 2] + source[i + 2];
    const double d = destination[i + 3] + source[i + 3];
    destination[i] = a;
    destination[i + 1] = b;
    destination[i + 2] = c;
    destination[i + 3] = d;
  }
  for (; i < count; ++i) destination[i] += source[i];
}

// Divides the scores by their greatest common divisor, which halves the work if there are no ties.
std::int64_t DivideByGcd(Scores& scores) {
  std::int64_t divisor = 0;
  for (const std::int64_t score : scores) divisor = std::gcd(divisor, score);
  if (divisor == 0) return 1;
  for (std::int64_t& score : scores) score /= divisor;
  return divisor;
}

std::int64_t SumScores(const Scores& scores) {
  return std::accumulate(scores.begin(), scores.end(), std::int64_t{0});
}

// If the sum was `mirrored`, the tails are swapped.
TailProbabilities MakeTailProbabilities(double below, double at_most, bool mirrored) {
  return mirrored ? TailProbabilities{1 - below, at_most} : TailProbabilities{at_most, 1 - below};
}

// counts[k][s] is the number of subsets of k scores whose sum is min_sums[k] + s.
struct SubsetSumTable {
  SubsetSumTable(std::span<const std::int64_t> scores, std::size_t max_subset_size)
      : min_sums(scores.size() + 1), counts(std::min(max_subset_size, scores.size()) + 1) {
    std::partial_sum(scores.begin(), scores.end(), min_sums.begin() + 1);
    for (std::size_t k = 0; k < counts.size(); ++k) {
      counts[k].resize(ToIndex(min_sums.back() - min_sums[scores.size() - k] - min_sums[k] + 1));
    }
    counts[0][0] = 1;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      for (std::size_t k = std::min(i + 1, counts.size() - 1); k > 0; --k) {
        const std::int64_t sum_count = min_sums[i] - min_sums[i + 1 - k] - min_sums[k - 1] + 1;
        AddElementwise(counts[k].data() + (scores[i] - scores[k - 1]), counts[k - 1].data(),
                       sum_count);
      }
    }
  }

  Scores min_sums;
  std::vector<std::vector<double>> counts;
};

// The sum of a[i] * b[j] over i + j <= upper_limit.
double CountPairsUpTo(const std::vector<double>& a, const std::vector<double>& b,
                      std::int64_t upper_limit) {
  double counts = 0;
  double b_cumulative = 0;
  for (std::int64_t i = std::min(upper_limit, std::ssize(a) - 1), j = 0; i >= 0; --i) {
    for (; j <= upper_limit - i && j < std::ssize(b); ++j) b_cumulative += b[ToIndex(j)];
    counts += a[ToIndex(i)] * b_cumulative;
  }
  return counts;
}

double ComputeBinomialCoefficient(std::size_t count, std::size_t subset_size) {
  double counts = 1;
  for (std::size_t k = 1; k <= subset_size; ++k) {
    counts = counts * static_cast<double>(count - subset_size + k) / static_cast<double>(k);
  }
  return counts;
}

bool UsesExactMethod(const ArgumentValidator& validator, const Options& options, std::size_t size,
                     bool is_within_limit, const char* limit) {
  if (options.method == PValueMethod::kAuto) return size <= kMaxAutoExactSize;
  if (options.method == PValueMethod::kExact && !is_within_limit) {
    validator.ThrowInvalidArgument(std::string("the exact method is limited to ") + limit +
                                   "; use kAsymptotic");
  }
  return options.method == PValueMethod::kExact;
}

}  // namespace

bool UsesExactRankSum(const ArgumentValidator& validator, Sample x, Sample y,
                      const Options& options) {
  return UsesExactMethod(validator, options, std::max(x.size(), y.size()),
                         GetSampleSize(x) * GetSampleSize(y) <= 40'000,
                         "sizes whose product is at most 40,000");
}

bool UsesExactSignedRank(const ArgumentValidator& validator, Sample x, const Options& options) {
  return UsesExactMethod(validator, options, x.size(), x.size() <= 1000, "1,000 pairs");
}

std::vector<double> ComputeRankSumPmf(const Scores& scores, std::size_t subset_size) {
  std::vector<double> probabilities =
      std::move(SubsetSumTable(scores, subset_size).counts[subset_size]);
  const double subset_count = ComputeBinomialCoefficient(scores.size(), subset_size);
  for (double& probability : probabilities) probability /= subset_count;
  return probabilities;
}

std::vector<double> ComputeSignedRankPmf(const Scores& scores, std::int64_t upper_limit) {
  std::vector<double> probabilities(ToIndex(upper_limit + 1));
  probabilities[0] = std::ldexp(1.0, -static_cast<int>(scores.size()));
  std::int64_t max_reachable_sum = 0;
  for (const std::int64_t score : scores) {
    max_reachable_sum = std::min(max_reachable_sum + score, upper_limit);
    for (std::int64_t s = max_reachable_sum; s >= score; --s)
      probabilities[ToIndex(s)] += probabilities[ToIndex(s - score)];
  }
  return probabilities;
}

TailProbabilities ComputeRankSumTails(Scores scores, std::size_t subset_size, std::int64_t sum) {
  sum /= DivideByGcd(scores);
  const std::int64_t total = SumScores(scores);
  // Compute the smaller tail of the smaller sample. Each reflection swaps the tails.
  bool mirrored = 2 * subset_size > scores.size();
  if (mirrored) {
    subset_size = scores.size() - subset_size;
    sum = total - sum;
  }
  if (sum * std::ssize(scores) > total * static_cast<std::int64_t>(subset_size)) {
    mirrored = !mirrored;
    std::ranges::reverse(scores);
    for (std::int64_t& score : scores) score = -score;
    sum = -sum;
  }
  // The cost is O(n^4), so the two halves are tabulated separately and then convolved.
  const std::span<const std::int64_t> all_scores = scores;
  const SubsetSumTable low(all_scores.first(all_scores.size() / 2), subset_size);
  const SubsetSumTable high(all_scores.subspan(all_scores.size() / 2), subset_size);
  double below = 0;
  double at_most = 0;
  for (std::size_t k = 0; k < low.counts.size(); ++k) {
    const std::size_t remainder = subset_size - k;
    const std::int64_t upper_limit = sum - low.min_sums[k] - high.min_sums[remainder];
    below += CountPairsUpTo(low.counts[k], high.counts[remainder], upper_limit - 1);
    at_most += CountPairsUpTo(low.counts[k], high.counts[remainder], upper_limit);
  }
  const double subset_count = ComputeBinomialCoefficient(scores.size(), subset_size);
  return MakeTailProbabilities(below / subset_count, at_most / subset_count, mirrored);
}

TailProbabilities ComputeSignedRankTails(Scores scores, std::int64_t sum) {
  sum /= DivideByGcd(scores);
  const std::int64_t remainder = SumScores(scores) - sum;
  const std::vector<double> probabilities = ComputeSignedRankPmf(scores, std::min(sum, remainder));
  const double below = std::accumulate(probabilities.begin(), probabilities.end() - 1, 0.0);
  return MakeTailProbabilities(below, below + probabilities.back(), remainder < sum);
}

}  // namespace metamorph::stats
