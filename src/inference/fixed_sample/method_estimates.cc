#include "inference/fixed_sample/method_estimates.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "inference/fixed_sample/column_tests.h"
#include "inference/fixed_sample/method_selection.h"
#include "metamorph/stats.h"
#include "stats/argument_validator.h"

namespace metamorph::internal::fixed_sample {
namespace {

Estimate MakeScaledEstimate(Measure measure, Measurement expected, Measurement observed,
                            double unit) {
  Estimate estimate = MakeUnpairedEstimate(measure, expected, observed);
  ScaleEstimate(unit, estimate);
  return estimate;
}

Measurement MeasureArmQuantile(const std::vector<double>& values, double level) {
  return MeasureQuantile(values, level, static_cast<double>(values.size()));
}

Measurement MeasureSpread(const std::vector<double>& values) {
  const Measurement low = MeasureArmQuantile(values, 0.25);
  const Measurement high = MeasureArmQuantile(values, 0.75);
  // The quartiles have a correlation of 1/3.
  return {Subtract(high.value, low.value),
          std::hypot(low.standard_error, high.standard_error) * std::sqrt(2.0 / 3)};
}

Estimate EstimateSpread(const Sample& sample) {
  Estimate estimate =
      MakeScaledEstimate(Measure::kSpread, MeasureSpread(sample.expected.GetOriginalValues()),
                         MeasureSpread(sample.observed.GetOriginalValues()), sample.unit);
  estimate.source = MeasureSpread(sample.column.source().values).value;
  return estimate;
}

Estimate EstimateRank(const Sample& sample) {
  const auto ranks = stats::RankSumTest(
      sample.observed.GetOriginalValues(), sample.expected.GetOriginalValues(),
      {.method = stats::PValueMethod::kAsymptotic, .tie_tolerance = GetTieTolerance(sample)});
  Estimate estimate = MakeScaledEstimate(Measure::kRank, {0.5}, {ranks.estimate}, 1);
  estimate.low = ranks.interval.low - 0.5;
  estimate.high = ranks.interval.high - 0.5;
  return estimate;
}

Estimate EstimateMoment(Measure measure, const Claim& claim, const RunScores& scores, bool paired) {
  const auto to_output_unit = [&](double value) {
    return scores.power == 1 ? value * scores.unit : value * scores.unit * scores.unit;
  };
  const stats::Interval interval =
      (paired ? stats::PairedTTest : stats::WelchTTest)(scores.observed, scores.expected, {})
          .interval;
  Estimate estimate;
  estimate.measure = measure;
  estimate.source = to_output_unit(scores.source);
  estimate.expected = to_output_unit(ComputeMean(scores.expected));
  estimate.observed = to_output_unit(ComputeMean(scores.observed));
  estimate.low = to_output_unit(interval.low);
  estimate.high = to_output_unit(interval.high);
  estimate.detectable = claim.GetTolerance(estimate.expected);
  return estimate;
}

// The Kolmogorov-Smirnov test has no parameter, so the most significant quantile describes it.
Estimate EstimateMostSignificantQuantile(const Sample& sample) {
  const auto compute_significance = [](const Estimate& estimate) {
    const double difference = std::abs(Subtract(estimate.observed, estimate.expected));
    return difference > 0 ? difference / (estimate.high - estimate.low) : 0;
  };
  Estimate best = EstimateQuantile(sample, 0.5);
  for (const double level : {0.25, 0.75, 0.1, 0.9}) {
    Estimate other = EstimateQuantile(sample, level);
    if (compute_significance(other) > compute_significance(best)) best = std::move(other);
  }
  return best;
}

std::vector<double> ComputeSquaredDeviations(const SampleArm& arm) {
  const double correction = arm.count() / std::max(1.0, arm.count() - 1);
  return arm.ComputeRunScores([&](std::size_t i) {
    return correction * (arm.values[i] - arm.mean) * (arm.values[i] - arm.mean);
  });
}

}  // namespace

RunScores ComputeMeanScores(const Sample& sample) {
  const auto values = [](const SampleArm& arm) {
    return arm.ComputeRunScores([&](std::size_t i) { return arm.values[i]; });
  };
  const std::vector<double>& raw = sample.column.source().values;
  double source = 0;
  for (const double value : raw) source += value / sample.unit / static_cast<double>(raw.size());
  return {values(sample.expected), values(sample.observed), source, sample.unit, 1};
}

RunScores ComputeVarianceScores(const Sample& sample) {
  RunScores scores{ComputeSquaredDeviations(sample.expected),
                   ComputeSquaredDeviations(sample.observed), 0, sample.unit, 2};
  scores.source = ComputeMean(scores.expected);
  const Claim& claim = sample.claim;
  if (claim.statistic == Statistic::kVariance) {
    const double shift = claim.shift / sample.unit / sample.unit;
    for (double& score : scores.expected) score = claim.scale * score + shift;
  } else if (claim.scale != 0) {
    scores.source /= claim.scale * claim.scale;
  }
  return scores;
}

Estimate EstimateForMethod(const Sample& sample, Method method) {
  const Claim& claim = sample.claim;
  if (HasInfinity(sample) && !IsSpreadTest(method)) return EstimateRank(sample);
  if (method == Method::kKolmogorovSmirnov) return EstimateMostSignificantQuantile(sample);
  if (method == Method::kRankSum && claim.statistic != Statistic::kMean) {
    return EstimateRank(sample);
  }
  if (claim.statistic == Statistic::kVariance) {
    return EstimateMoment(Measure::kVariance, claim, ComputeVarianceScores(sample),
                          IsPaired(method));
  }
  // The tolerance of a bare relation is for a shift, and means nothing to its spread.
  if (method == Method::kF) {
    return EstimateMoment(Measure::kVariance, {}, ComputeVarianceScores(sample), false);
  }
  if (IsSpreadTest(method)) return EstimateSpread(sample);
  return EstimateMoment(Measure::kMean, claim, ComputeMeanScores(sample), IsPaired(method));
}

Estimate EstimateQuantile(const Sample& sample, double level) {
  Estimate estimate = MakeScaledEstimate(
      Measure::kQuantile, MeasureArmQuantile(sample.expected.GetOriginalValues(), level),
      MeasureArmQuantile(sample.observed.GetOriginalValues(), level), sample.unit);
  estimate.quantile = level;
  estimate.source = MeasureArmQuantile(sample.column.source().values, level).value;
  estimate.detectable = sample.claim.GetTolerance(estimate.expected);
  return estimate;
}

Estimate EstimateShare(double expected, double observed, double runs) {
  return MakeUnpairedEstimate(Measure::kShare, MeasureShare(expected, runs),
                              MeasureShare(observed, runs));
}

}  // namespace metamorph::internal::fixed_sample
