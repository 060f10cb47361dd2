#include "inference/known_screening.h"

#include <algorithm>
#include <cmath>

#include <numeric>

#include "inference/probability_bins.h"
#include "inference/sequential/e_process.h"

namespace metamorph::internal {
namespace {

// The normal scores and their squares have known means and variances.
void ScoreProbabilities(const Series& series, int edge, ScreeningScore& best) {
  constexpr double kOutsideSupportScore = 100;
  const ProbabilityBins& bins = GetProbabilityBins();
  double location = 0;
  double square_sum = 0;
  for (const ProbabilityInterval& interval : series.probabilities) {
    if (!interval.is_in_support) best = {kOutsideSupportScore, std::max(1.0, best.effect_size)};
    bins.VisitOverlap(SelectEnd(interval, edge), [&](std::size_t bin, double weight) {
      location += weight * bins.normal_scores[bin];
      square_sum += weight * bins.normal_scores[bin] * bins.normal_scores[bin];
    });
  }
  const auto count = static_cast<double>(series.values.size());
  // The root of the likelihood ratio statistic, which unlike the variance is unbounded below too.
  const double variance = square_sum / count;
  const double spread = std::sqrt(std::max(0.0, variance - 1 - std::log(variance)));
  const double effect_size = edge != 0
                                 ? edge * location / count
                                 : std::max(std::abs(location) / count, kSecondaryWeight * spread);
  if (effect_size * std::sqrt(count) > best.z) best = {effect_size * std::sqrt(count), effect_size};
}

// The signed root of the likelihood ratio statistic, for a share beyond `probability` in
// `direction`.
void ScoreShare(double share, double probability, int direction, double count,
                ScreeningScore& best) {
  const double divergence =
      sequential::ComputeShareDivergence(share, std::clamp(probability, 1e-12, 1 - 1e-12));
  const double effect_size =
      std::copysign(std::sqrt(2 * std::max(0.0, divergence)), direction * (share - probability));
  if (effect_size * std::sqrt(count) > best.z) best = {effect_size * std::sqrt(count), effect_size};
}

void ScoreKnownValue(const Column& column, int direction, ScreeningScore& best) {
  const Claim& claim = column.claim;
  const std::vector<double>& values = column.follow_up().values;
  const auto count = static_cast<double>(values.size());
  const double known = column.source().values.front();
  const double edge =
      known + direction * (claim.GetTolerance(known) +
                           GetRelativeRoundingTolerance(column.epsilon) * std::abs(known));
  if (claim.statistic == Statistic::kMean)
    return ScoreShare(std::reduce(values.begin(), values.end()) / count, edge, direction, count,
                      best);
  const auto beyond_count =
      std::ranges::count_if(values, [&](double value) { return direction * (value - edge) > 0; });
  ScoreShare(static_cast<double>(beyond_count) / count,
             direction > 0 ? 1 - claim.quantile : claim.quantile, 1, count, best);
}

}  // namespace

bool HasKnownProbabilities(const Column& column) {
  const Claim& claim = column.claim;
  return claim.IsKnown() && claim.statistic != Statistic::kVariance &&
         (claim.statistic != Statistic::kMean || column.range == std::pair(0.0, 1.0));
}

ScreeningScore ScoreKnownProbabilities(const Column& column) {
  const Claim& claim = column.claim;
  ScreeningScore best;
  for (const int direction : {-1, 1}) {
    if (claim.reference == Reference::kDistribution) {
      ScoreProbabilities(column.follow_up(), claim.HasExplicitTolerance() ? direction : 0, best);
    } else if (direction != Direction(claim.order)) {
      ScoreKnownValue(column, direction, best);
    }
  }
  return best;
}

}  // namespace metamorph::internal
