#include "inference/sample_size.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "stats/distributions.h"

namespace metamorph::internal {
namespace {

// The first look only fits the scores.
constexpr double kUnscoredRunCount = 16;
// Minus the log of the share of Alpha that the deciding e-value has, with its mixture's loss: for
// the rank at the final lambda, and for any other statistic.
constexpr double kFinalRankLogCost = 1.7;
constexpr double kMixtureLogCost = 7;
// Of the difference of two independent ranks.
constexpr double kRankDifferenceVariance = 1.0 / 6;

}  // namespace

std::optional<std::int64_t> GetFinalRunCount(const TestParameters& parameters, const Claim& claim) {
  if (claim.reference != Reference::kBaseline) return parameters.fixed_run_count;
  return std::min(parameters.stored_run_count,
                  parameters.fixed_run_count.value_or(parameters.stored_run_count));
}

// A run of samples that do not overlap adds more than 1/4 to the log e-value.
std::int64_t GetMinFinalRunCount(double alpha) {
  return std::llround(kUnscoredRunCount + 4 * (kMixtureLogCost - std::log(alpha)));
}

// The normal approximation, with Guenther's (1981) correction for the estimated variance.
std::int64_t ComputeBaselineRunCount(const TestParameters& parameters) {
  const double critical = stats::ComputeNormalCritical(parameters.alpha / 2);
  const double z = critical + stats::ComputeNormalCritical(1 - parameters.power);
  const double run_count = 2 * std::pow(z / parameters.detect, 2) + critical * critical / 4;
  return std::max(static_cast<std::int64_t>(std::ceil(std::min(run_count, 1e18))),
                  GetMinFinalRunCount(parameters.alpha));
}

double ComputeFinalLambda(double alpha, double run_count) {
  return std::min(0.9, std::sqrt(2 * (kFinalRankLogCost - std::log(alpha)) /
                                 (run_count * kRankDifferenceVariance)));
}

// At best a log e-value is z^2 / 2. Half of the error probability is left to an earlier pass.
double ComputeDetectableShift(const TestParameters& parameters, const Claim& claim, double weight,
                              double run_count) {
  const bool has_final_rank = !claim.IsKnown() && claim.statistic == Statistic::kDistribution;
  const double log_threshold =
      (has_final_rank ? kFinalRankLogCost : kMixtureLogCost) - std::log(parameters.alpha * weight);
  const double z =
      std::sqrt(2 * log_threshold) + stats::ComputeNormalCritical((1 - parameters.power) / 2);
  // The mean difference of ranks that this takes, and the shift that gives it.
  const double variance = kRankDifferenceVariance / (claim.IsKnown() ? 2 : 1);
  const double difference = z * std::sqrt(variance / (run_count - kUnscoredRunCount));
  // The bound on lambda limits the growth of the e-value in a small sample.
  const double bounded_difference = std::max(
      difference, difference / 2 + log_threshold / (0.9 * (run_count - kUnscoredRunCount)));
  return std::numbers::sqrt2 *
         stats::ComputeNormalCritical(std::max(1e-6, 0.5 - bounded_difference));
}

}  // namespace metamorph::internal
