#include "inference/probability_bins.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "stats/distributions.h"

namespace metamorph::internal {
namespace {

// The range of a score limits its lambda. The tail tests cover the values beyond this one.
constexpr double kMaxNormalScore = 3.5;
constexpr std::array<int, kTailBinCount> kTailExponents = {30, 24, 20, 16, 14, 12,
                                                           11, 10, 9,  8,  7,  6};

// The standard normal density at the quantile of `probability`.
double ComputeDensityAtQuantile(double probability) {
  const double tail = std::min(probability, 1 - probability);
  if (tail == 0) return 0;
  const double quantile = stats::ComputeNormalCritical(tail);
  return std::exp(-quantile * quantile / 2) / std::sqrt(2 * std::numbers::pi);
}

ProbabilityBins MakeProbabilityBins() {
  ProbabilityBins bins;
  for (std::size_t i = 1; i <= kProbabilityBinCount / 2; ++i) {
    bins.edges[i] =
        i <= kTailBinCount ? std::ldexp(1.0, -kTailExponents[i - 1]) : bins.edges[i - 1] + 1.0 / 64;
    bins.edges[kProbabilityBinCount - i] = 1 - bins.edges[i];
  }
  bins.edges.back() = 1;
  for (std::size_t bin = 0; bin < kProbabilityBinCount; ++bin) {
    const double low = bins.edges[bin];
    const double high = bins.edges[bin + 1];
    bins.probabilities[bin] = high - low;
    const double normal_score =
        std::clamp((ComputeDensityAtQuantile(low) - ComputeDensityAtQuantile(high)) / (high - low),
                   -kMaxNormalScore, kMaxNormalScore);
    bins.normal_scores[bin] = normal_score;
    bins.squared_normal_scores[bin] = normal_score * normal_score;
    bins.ranks[bin] = low + high - 1;
    bins.squared_ranks[bin] = bins.ranks[bin] * bins.ranks[bin];
  }
  bins.squared_normal_scores = bins.Center(bins.squared_normal_scores);
  bins.squared_ranks = bins.Center(bins.squared_ranks);
  return bins;
}

}  // namespace

BinValues ProbabilityBins::Center(BinValues values) const {
  const double mean = std::inner_product(values.begin(), values.end(), probabilities.begin(), 0.0);
  for (double& value : values) value -= mean;
  return values;
}

const ProbabilityBins& GetProbabilityBins() {
  static const ProbabilityBins kBins = MakeProbabilityBins();
  return kBins;
}

}  // namespace metamorph::internal
