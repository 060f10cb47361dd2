// Fisher's test and the binomial test.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"
#include "stats/distributions.h"

namespace metamorph::stats {
namespace {

// Outcomes as likely as the observed one must be included despite rounding. The tolerance is
// relative, since an absolute one would put a lower bound on the p-value.
constexpr double kLikelihoodTieFactor = 1 + 1e-10;

// The first integer in [low, end) that satisfies a monotone predicate, or `end`.
template <class Predicate>
double FindPartitionPoint(double low, double end, Predicate predicate) {
  while (low < end) {
    const double middle = low + std::floor((end - low) / 2);
    if (predicate(middle)) {
      end = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// The tables with the margins of {{a, b}, {c, d}}. Table k has a + k in its first cell.
// Boost's hypergeometric distribution has no odds ratio, and only 32-bit counts.
struct NoncentralHypergeometric {
  double a, b, c, d;

  NoncentralHypergeometric SwapColumns() const { return {b, a, d, c}; }

  // Calls visit(k, weight) outward from the mode, whose weight is 1, until the weights fall below
  // `min_weight`. Ratios of adjacent terms need no factorials, which avoids overflow and
  // cancellation.
  template <class Visit>
  void ForEachTable(double odds, double min_weight, Visit visit) const {
    const auto next_ratio = [&](double k) {
      return odds * (b - k) * (c - k) / ((a + k + 1) * (d + k + 1));
    };
    const auto previous_ratio = [&](double k) {
      return (a + k) * (d + k) / (odds * (b - k + 1) * (c - k + 1));
    };
    const double mode = FindPartitionPoint(-std::min(a, d), std::min(b, c),
                                           [&](double k) { return next_ratio(k) < 1; });
    double k = mode;
    double weight = 1;
    while (weight > min_weight) {
      visit(k, weight);
      weight *= next_ratio(k++);
    }
    k = mode;
    weight = previous_ratio(k--);
    while (weight > min_weight) {
      visit(k, weight);
      weight *= previous_ratio(k--);
    }
  }

  // The total probability of the tables for which is_selected(k, weight) is true.
  template <class Predicate>
  double ComputeProbability(double odds, double min_weight, Predicate is_selected) const {
    double selected_weight = 0;
    double total_weight = 0;
    ForEachTable(odds, min_weight, [&](double k, double weight) {
      total_weight += weight;
      if (is_selected(k, weight)) selected_weight += weight;
    });
    return selected_weight / total_weight;
  }

  double ComputePValue(Alternative alternative) const {
    constexpr double kMinWeight = std::numeric_limits<double>::min();
    double observed = 0;
    ForEachTable(1, kMinWeight,
                 [&](double k, double weight) { observed = k == 0 ? weight : observed; });
    return ComputeProbability(1, std::max(kMinWeight, observed * 1e-20),
                              [&](double k, double weight) {
                                if (alternative == Alternative::kTwoSided)
                                  return weight <= observed * kLikelihoodTieFactor;
                                return alternative == Alternative::kLess ? k <= 0 : k >= 0;
                              });
  }

  // The odds ratio at which P(first cell >= a) equals `tail`.
  double ComputeOddsRatioLowerBound(double tail) const {
    if (tail == 0 || a == 0 || d == 0) return 0;
    // Woolf's approximate bound is the initial estimate.
    const double standard_error =
        std::sqrt(1 / (a + 0.5) + 1 / (b + 0.5) + 1 / (c + 0.5) + 1 / (d + 0.5));
    const double centre = std::log((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5)));
    const auto deviation_from_null = [&](double log_odds) {
      return ComputeProbability(std::exp(log_odds), tail * 1e-16,
                                [](double k, double) { return k >= 0; }) -
             tail;
    };
    return std::exp(FindRootOfIncreasing(deviation_from_null,
                                         centre - ComputeNormalCritical(tail) * standard_error,
                                         standard_error / 8));
  }
};

double ComputeTwoSidedBinomialPValue(double k, double n, double p) {
  const double mean = n * p;
  if (k == mean) return 1;
  const double observed = ComputeBinomialPmf(k, n, p) * kLikelihoodTieFactor;
  const auto is_as_extreme = [&](double other) {
    return ComputeBinomialPmf(other, n, p) <= observed;
  };
  if (k < mean) {
    return ComputeBinomialCdf(k, n, p) +
           ComputeBinomialUpperTail(FindPartitionPoint(std::ceil(mean), n + 1, is_as_extreme), n,
                                    p);
  }
  const double first_more_likely =
      FindPartitionPoint(0, std::floor(mean) + 1, [&](double j) { return !is_as_extreme(j); });
  return ComputeBinomialCdf(first_more_likely - 1, n, p) + ComputeBinomialUpperTail(k, n, p);
}

}  // namespace

EstimateResult FisherExactTest(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("FisherExactTest", options);
  if (x.size() != 2 || y.size() != 2) {
    validator.ThrowInvalidArgument(
        "x and y must be the rows of a 2 x 2 table; for a larger one use ChiSquareTest");
  }
  const double total = validator.ValidateCounts("x", x, 2) + validator.ValidateCounts("y", y, 2);
  if (total == 0) validator.ThrowInvalidArgument("the total count is 0, but must be positive");
  if (total > 1e12)
    validator.ThrowInvalidArgument("the total count must be at most 1e12, but is " +
                                   FormatArgument(total) + "; use ChiSquareTest");
  const NoncentralHypergeometric distribution{x[0], x[1], y[0], y[1]};
  const double odds = x[0] * y[1] == x[1] * y[0] ? 1 : x[0] * y[1] / (x[1] * y[0]);
  const TailProbabilities noncoverage = ComputeIntervalTails(options);
  return {{odds, distribution.ComputePValue(options.alternative)},
          odds,
          {distribution.ComputeOddsRatioLowerBound(noncoverage.lower),
           1 / distribution.SwapColumns().ComputeOddsRatioLowerBound(noncoverage.upper)}};
}

EstimateResult BinomialTest(std::int64_t successes, std::int64_t trials, double probability,
                            const Options& options) {
  const ArgumentValidator validator("BinomialTest", options);
  if (trials < 1 || trials > 1'000'000'000'000)
    validator.ThrowInvalidArgument("trials must be in [1, 1e12], but is " + std::to_string(trials));
  if (successes < 0 || successes > trials)
    validator.ThrowInvalidArgument("successes must be in [0, " + std::to_string(trials) +
                                   "], but is " + std::to_string(successes));
  if (!(probability >= 0 && probability <= 1))
    validator.ThrowInvalidArgument("probability must be in [0, 1], but is " +
                                   FormatArgument(probability));
  const auto k = static_cast<double>(successes);
  const auto n = static_cast<double>(trials);
  const double p_value = options.alternative == Alternative::kTwoSided
                             ? std::min(1.0, ComputeTwoSidedBinomialPValue(k, n, probability))
                         : options.alternative == Alternative::kLess
                             ? ComputeBinomialCdf(k, n, probability)
                             : ComputeBinomialUpperTail(k, n, probability);
  const TailProbabilities noncoverage = ComputeIntervalTails(options);
  return {{k, p_value},
          k / n,
          {ComputeBinomialLowerBound(k, n, noncoverage.lower),
           ComputeBinomialUpperBound(k, n, noncoverage.upper)}};
}

}  // namespace metamorph::stats
