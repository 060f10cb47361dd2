#include "inference/screening.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "inference/known_screening.h"

namespace metamorph::internal {
namespace {

// The variance of paired differences is taken as at least this share of a score's own variance.
// Otherwise, under shared seeds, a negligible but consistent shift would rank with a large one.
constexpr double kMinVarianceShare = 0.2;
// The skewness of a few normal values seldom exceeds this.
constexpr double kChanceSkewness = 0.75;
// Bounds on the cost. Above the first, only adjacent components are paired.
constexpr std::size_t kMaxFullyPairedColumnCount = 16;
constexpr std::size_t kMaxScoredCategoryCount = 32;

// The expected values, and then the observed ones.
using ArmPair = std::array<std::vector<double>, 2>;

double ComputeAverage(std::span<const double> values) {
  return values.empty() ? 0
                        : std::accumulate(values.begin(), values.end(), 0.0) /
                              static_cast<double>(values.size());
}

// Mid-ranks among both arms, scaled to (-0.5, 0.5). Values within `relative_tolerance` tie.
ArmPair ComputeCenteredRanks(ArmPair arms, double relative_tolerance) {
  std::vector<double*> order;
  for (auto& arm : arms) {
    for (double& value : arm) order.push_back(&value);
  }
  std::ranges::sort(order, {}, [](const double* value) { return *value; });
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    const double first = *order[begin];
    const double limit = std::isinf(first) ? first : first + relative_tolerance * std::abs(first);
    while (end < order.size() && *order[end] <= limit) ++end;
    const double rank =
        static_cast<double>(begin + end) / static_cast<double>(2 * order.size()) - 0.5;
    for (std::size_t i = begin; i < end; ++i) *order[i] = rank;
  }
  return arms;
}

bool IsUnboundedMoment(const Column& column) {
  const Claim& claim = column.claim;
  return (claim.statistic == Statistic::kMean && column.range != std::pair(0.0, 1.0)) ||
         (claim.statistic == Statistic::kVariance && claim.IsKnown());
}

bool HasConstantMoments(const Column& column) {
  return IsUnboundedMoment(column) && std::ranges::all_of(column.arms, [](const Series& arm) {
           return !arm.values.empty() &&
                  std::ranges::count(arm.values, arm.values.front()) == std::ssize(arm.values);
         });
}

// A small sample from a skewed distribution usually lacks its large values, so its mean lies on the
// side opposite to its skewness. The discount has the form of Johnson's (1978) correction of the
// t-statistic. The arguments are the means of d, d^2 and d^3.
double ComputeSkewnessDiscount(double mean, double square_mean, double cube_mean) {
  const double variance = square_mean - mean * mean;
  if (!(variance > 1e-9 * square_mean)) return 1;
  const double skewness =
      (cube_mean - mean * (3 * variance + mean * mean)) / std::pow(variance, 1.5);
  const double excess = (mean > 0 ? -skewness : skewness) - kChanceSkewness;
  return 1 / (1 + std::max(0.0, excess) * std::min(1.0, std::abs(mean) / std::sqrt(variance)));
}

// Accumulates the best of several scores of one column.
class ScoreMaximum {
 public:
  explicit ScoreMaximum(ScreeningScore& best) : best_(best) {}

  // Compares the run means of function(value). `direction` is the sign of a violation; 0 for both.
  template <class Function>
  void Add(const Column& column, const ArmPair& arms, Function function, int direction,
           double weight = 1, double penalty = 0) {
    const std::size_t run_count = column.source().GetRunCount();
    std::array<double, 2> averages{};
    ArmPair scores = arms;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      for (double& value : scores[arm]) value = function(value);
      averages[arm] = ComputeAverage(scores[arm]);
    }
    const double center = (averages[0] + averages[1]) / 2;
    double sum = 0;
    double squared_differences = 0;
    double cubed_differences = 0;
    double squared_deviations = 0;
    for (std::size_t run = 0; run < run_count; ++run) {
      std::array<double, 2> deviations{};
      for (std::size_t arm = 0; arm < 2; ++arm) {
        const std::span<const double> values = column.arms[arm].GetRun(run);
        if (values.empty()) continue;
        deviations[arm] =
            ComputeAverage({scores[arm].data() + (values.data() - column.arms[arm].values.data()),
                            values.size()}) -
            center;
        squared_deviations += deviations[arm] * deviations[arm] / 2;
      }
      sum += deviations[1] - deviations[0];
      const double square = (deviations[1] - deviations[0]) * (deviations[1] - deviations[0]);
      squared_differences += square;
      cubed_differences += square * (deviations[1] - deviations[0]);
    }
    const auto count = static_cast<double>(run_count);
    if (IsUnboundedMoment(column))
      weight *= ComputeSkewnessDiscount(sum / count, squared_differences / count,
                                        cubed_differences / count);
    sum = direction == 0 ? std::abs(sum) : direction * sum;
    const bool varies = squared_deviations > 0;
    const double z =
        (varies ? weight * sum /
                      std::sqrt(squared_differences + kMinVarianceShare * squared_deviations)
                : 0) -
        penalty;
    if (!(z > best_.z)) return;
    // Within the arms, so without the part of the deviations that is the difference itself.
    const double variance =
        std::max(squared_deviations - sum * sum / (4 * count), 0.01 * squared_deviations) / count;
    best_ = {z, varies ? sum / count / std::sqrt(variance) : 0};
  }

 private:
  ScreeningScore& best_;
};

// Deviations from each arm's own mean, squared. Their mean is the unbiased variance.
void SquareDeviations(std::vector<double>& values) {
  const double mean = ComputeAverage(values);
  const double correction = 1 + 1 / std::max(1.0, static_cast<double>(values.size()) - 1);
  for (double& value : values) value = correction * (value - mean) * (value - mean);
}

// The values whose statistic the claim compares. `edge` moves the expected ones by the tolerance.
ArmPair MapValues(const Column& column, const Claim& claim, int edge) {
  ArmPair arms = {column.source().values, column.follow_up().values};
  if (claim.statistic == Statistic::kVariance) std::ranges::for_each(arms, SquareDeviations);
  for (double& value : arms[0]) {
    value = (claim.scale == 0 ? 0 : claim.scale * value) + claim.shift;
    if (edge != 0 && std::isfinite(value)) value += edge * claim.GetTolerance(value);
  }
  return arms;
}

bool ComparesWholeDistribution(const Column& column, const Claim& claim) {
  return !column.categorical && !claim.IsKnown() && claim.statistic == Statistic::kDistribution &&
         claim.order == Order::kEqual && !claim.HasExplicitTolerance();
}

void ScoreNumbers(const Column& column, const Claim& claim, int direction, int edge,
                  ScoreMaximum& maximum) {
  const double rounding_tolerance = GetRelativeRoundingTolerance(column.epsilon);
  ArmPair arms = MapValues(column, claim, edge);
  if (claim.statistic == Statistic::kMean || claim.statistic == Statistic::kVariance) {
    double magnitude = 0;
    for (const auto& arm : arms) {
      for (const double value : arm) magnitude = std::max(magnitude, std::abs(value));
    }
    // Scaled so that squares do not overflow, and rounded so that constants that differ by rounding
    // tie.
    const double step = std::max(rounding_tolerance, 0x1p-53);
    return maximum.Add(
        column, arms,
        [&](double value) { return magnitude > 0 ? std::round(value / magnitude / step) : 0; },
        direction);
  }
  const ArmPair ranks = ComputeCenteredRanks(std::move(arms), rounding_tolerance);
  if (claim.statistic == Statistic::kQuantile) {
    return maximum.Add(
        column, ranks, [&](double rank) { return rank + 0.5 > claim.quantile ? 1.0 : 0.0; },
        direction);
  }
  maximum.Add(column, ranks, std::identity(), direction);
  if (!ComparesWholeDistribution(column, claim)) return;
  maximum.Add(column, ranks, [](double rank) { return rank * rank; }, 0, kSecondaryWeight);
  for (const double frequency : {3, 4}) {
    maximum.Add(
        column, ranks,
        [&](double rank) { return std::cos(frequency * std::numbers::pi * (rank + 0.5)); }, 0,
        kSecondaryWeight * kSecondaryWeight);
  }
}

void ScoreColumn(const Column& column, const Claim& claim, ScreeningScore& best) {
  if (column.source().values.empty() || column.follow_up().values.empty()) return;
  if (HasKnownProbabilities(column)) {
    best = std::max(best, ScoreKnownProbabilities(column),
                    [](const auto& a, const auto& b) { return a.z < b.z; });
    return;
  }
  ScoreMaximum maximum(best);
  if (column.categorical) {
    for (std::size_t i = 0; i < std::min(column.categories.size(), kMaxScoredCategoryCount); ++i) {
      maximum.Add(
          column, {column.source().values, column.follow_up().values},
          [i](double value) { return value == static_cast<double>(i) ? 1.0 : 0.0; }, 0);
    }
    return;
  }
  const int direction = -Direction(claim.order);
  if (!claim.HasExplicitTolerance()) return ScoreNumbers(column, claim, direction, 0, maximum);
  for (const int edge : {-1, 1}) {
    if (edge != -direction) ScoreNumbers(column, claim, edge, edge, maximum);
  }
}

// The expected maximum of `count` standard normal values, roughly.
double ComputeMultiplicityPenalty(std::size_t count) {
  return std::sqrt(2 * std::log(static_cast<double>(std::max<std::size_t>(count, 1))));
}

// Compares the rank correlations of pairs of components.
void ScoreDependence(std::span<const Column> columns, ScreeningScore& best) {
  std::vector<const Column*> joint_columns;
  std::vector<ArmPair> ranks;
  for (const Column& column : columns) {
    const Claim& claim = column.claim;
    if (!ComparesWholeDistribution(column, claim) || claim.marginals || claim.pooled) continue;
    joint_columns.push_back(&column);
    ranks.push_back(ComputeCenteredRanks(MapValues(column, claim, 0),
                                         GetRelativeRoundingTolerance(column.epsilon)));
  }
  const std::size_t count = ranks.size();
  const std::size_t max_lag = count <= kMaxFullyPairedColumnCount ? count : 1;
  // The caller subtracts the penalty for `count` scores.
  const double penalty = ComputeMultiplicityPenalty(count * std::max<std::size_t>(max_lag / 2, 1)) -
                         ComputeMultiplicityPenalty(count);
  ScoreMaximum maximum(best);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = i + 1; j < count && j <= i + max_lag; ++j) {
      if (joint_columns[i]->claim_index != joint_columns[j]->claim_index) break;
      ArmPair products = ranks[i];
      for (std::size_t arm = 0; arm < 2; ++arm)
        std::ranges::transform(products[arm], ranks[j][arm], products[arm].begin(),
                               std::multiplies());
      maximum.Add(*joint_columns[i], products, std::identity(), 0, kSecondaryWeight, penalty);
    }
  }
}

}  // namespace

double ScoreConstantMoments(std::span<const Column> columns) {
  double score = 0;
  for (const Column& column : columns) {
    ScreeningScore own;
    if (HasConstantMoments(column)) ScoreColumn(column, column.claim, own);
    if (!(own.z > 0)) continue;
    const ArmPair arms = MapValues(column, column.claim, 0);
    score = std::max(score, std::abs(arms[1].front() - arms[0].front()));
  }
  return score;
}

ScreeningScore ScoreViolation(std::span<const Column> columns, bool skips_constant_moments) {
  ScreeningScore best;
  for (const Column& column : columns) {
    if (!skips_constant_moments || !HasConstantMoments(column))
      ScoreColumn(column, column.claim, best);
  }
  ScoreDependence(columns, best);
  best.z -= ComputeMultiplicityPenalty(columns.size());
  return best;
}

double ScoreOutliers(std::span<const Column> columns) {
  // With 4 normal values in each arm, the ratio exceeds the first in about 1 case in 10.
  constexpr double kTypicalRatio = 3;
  constexpr double kScorePerLogRatio = 1.5;
  double score = ScreeningScore().z;
  for (const Column& column : columns) {
    if (!ComparesWholeDistribution(column, column.claim) || column.source().values.empty())
      continue;
    const ArmPair arms = MapValues(column, column.claim, 0);
    std::vector<double> pooled = arms[0];
    pooled.insert(pooled.end(), arms[1].begin(), arms[1].end());
    const auto median = pooled.begin() + std::ssize(pooled) / 2;
    std::ranges::nth_element(pooled, median);
    std::array<double, 2> extents{};
    for (std::size_t arm = 0; arm < 2; ++arm) {
      for (const double value : arms[arm])
        extents[arm] = std::max(extents[arm], std::abs(value - *median));
    }
    const auto [smaller, larger] = std::ranges::minmax(extents);
    if (smaller > 0 && std::isfinite(larger))
      score = std::max(score, kScorePerLogRatio * std::log(larger / smaller / kTypicalRatio));
  }
  return score - ComputeMultiplicityPenalty(columns.size());
}

ScreeningScore ScoreChange(std::span<const Column> columns, std::size_t claim_index) {
  ScreeningScore best;
  for (const Column& column : columns) {
    if (column.claim_index != claim_index) continue;
    // A violation of this claim is the change that the original needs.
    Claim no_change = column.claim;
    no_change.scale = 1;
    no_change.shift = 0;
    if (IsStrict(no_change.order))
      no_change.order =
          Direction(no_change.order) > 0 ? Order::kDoesNotIncrease : Order::kDoesNotDecrease;
    ScoreColumn(column, no_change, best);
  }
  return best;
}

}  // namespace metamorph::internal
