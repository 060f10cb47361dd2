#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "inference/fixed_sample/column_tests.h"
#include "inference/fixed_sample/method_estimates.h"
#include "inference/fixed_sample/method_selection.h"
#include "metamorph/stats.h"

namespace metamorph::internal::fixed_sample {
namespace {

using Values = std::vector<double>;

double ComputePValue(Method method, const Values& x, const Values& y, int direction, double ties) {
  const stats::Options options{.alternative = GetAlternative(direction), .tie_tolerance = ties};
  switch (method) {
    case Method::kWelch:
      return stats::WelchTTest(x, y, options).p_value;
    case Method::kStudent:
      return stats::StudentTTest(x, y, options).p_value;
    case Method::kPairedT:
      return stats::PairedTTest(x, y, options).p_value;
    case Method::kRankSum:
      return stats::RankSumTest(x, y, options).p_value;
    case Method::kSignedRank:
      return stats::SignedRankTest(x, y, options).p_value;
    case Method::kMood:
      return stats::MoodTest(x, y, options).p_value;
    case Method::kBrownForsythe:
      return stats::BrownForsytheTest(x, y, options).p_value;
    case Method::kF:
      return stats::FTest(x, y, options).p_value;
    case Method::kKolmogorovSmirnov:
      return stats::KolmogorovSmirnovTest(x, y, options).p_value;
  }
  throw std::invalid_argument("Using names an unknown method");
}

Values MapValues(Values values, double scale, double shift) {
  for (double& value : values) value = scale * value + shift;
  return values;
}

// Scores whose mean is at the edge of the tolerance around theirs.
Values MoveMeanToToleranceEdge(const Values& scores, double within, double relative,
                               int direction) {
  const double mean = ComputeMean(scores);
  if (relative * std::abs(mean) <= within) return MapValues(scores, 1, direction * within);
  return MapValues(scores, 1 + direction * std::copysign(relative, mean), 0);
}

// Subtracting a centre leaves a rounding error that no longer shows in the size of a value.
double GetRoundingRatio(const Sample& sample) {
  return std::max(1e-9, 16 * GetRelativeRoundingTolerance(sample.column.epsilon));
}

PValues TestVariance(const Sample& sample, Method method) {
  const RunScores scores = ComputeVarianceScores(sample);
  const double ties = GetRoundingRatio(sample) * sample.observed.variance;
  return ComputePValues(sample.claim.order, sample.HasTolerance(), [&](int direction) {
    const Values edge =
        MoveMeanToToleranceEdge(scores.expected, sample.GetAbsoluteTolerance() / sample.unit,
                                sample.GetRelativeTolerance(), direction);
    return ComputePValue(method, scores.observed, edge, direction, ties);
  });
}

// A claim about the variance alone allows the arms to differ in location.
PValues TestVarianceRatio(const Sample& sample, Method method) {
  const auto centred = [](Values values) {
    const double median = SelectQuantile(values, 0.5);
    return MapValues(values, 1, -median);
  };
  const Values expected = centred(sample.expected.values);
  const Values observed = centred(sample.observed.values);
  const double ties = GetRoundingRatio(sample) * std::sqrt(sample.observed.variance);
  return ComputePValues(sample.claim.order, sample.HasTolerance(), [&](int direction) {
    const double ratio = sample.claim.scale * (1 + direction * sample.GetRelativeTolerance());
    if (ratio <= 0) return 1.0;
    return ComputePValue(method, observed, MapValues(expected, std::sqrt(ratio), 0), direction,
                         ties);
  });
}

PValues TestSpread(const Sample& sample, Method method) {
  const double ties = GetTieTolerance(sample);
  return ComputePValues(Order::kEqual, sample.GetRelativeTolerance() > 0, [&](int direction) {
    const double ratio = 1 + direction * sample.GetRelativeTolerance();
    if (ratio <= 0) return 1.0;
    return ComputePValue(method, sample.observed.GetOriginalValues(),
                         MapValues(sample.expected.GetOriginalValues(), ratio, 0), direction, ties);
  });
}

PValues TestLocation(const Sample& sample, Method method) {
  const bool of_mean = sample.claim.statistic == Statistic::kMean;
  const RunScores scores = of_mean ? ComputeMeanScores(sample) : RunScores{};
  const Values& observed = of_mean ? scores.observed : sample.observed.GetOriginalValues();
  const double ties = GetTieTolerance(sample);
  return ComputePValues(sample.claim.order, sample.HasTolerance(), [&](int direction) {
    Values edge = of_mean ? MoveMeanToToleranceEdge(scores.expected, sample.GetAbsoluteTolerance(),
                                                    sample.GetRelativeTolerance(), direction)
                          : MoveToToleranceEdge(sample, direction);
    // An unusually large pair has a rounding error to match.
    for (std::size_t i = 0; IsPaired(method) && i < edge.size(); ++i) {
      const double difference = std::abs(edge[i] - observed[i]);
      if (std::isfinite(difference) && difference <= sample.GetRoundingTolerance(edge[i]))
        edge[i] = observed[i];
    }
    return ComputePValue(method, observed, edge, direction, ties);
  });
}

}  // namespace

bool HasInfinity(const Sample& sample) {
  const auto infinite = [](double value) { return std::isinf(value); };
  return std::ranges::any_of(sample.expected.GetOriginalValues(), infinite) ||
         std::ranges::any_of(sample.observed.GetOriginalValues(), infinite);
}

Values MoveToToleranceEdge(const Sample& sample, int direction) {
  Values edge = sample.expected.GetOriginalValues();
  if (!sample.HasTolerance()) return edge;
  for (double& value : edge) {
    if (std::isinf(value)) continue;
    value += direction * sample.GetTolerance(value);
  }
  return edge;
}

double GetTieTolerance(const Sample& sample) {
  Values sizes = sample.expected.values;
  for (double& size : sizes) size = std::abs(size);
  return sample.GetRoundingTolerance(SelectQuantile(sizes, 0.75) + sample.GetAbsoluteTolerance());
}

TestResult TestNumbers(const Sample& sample, Method method) {
  TestResult result;
  if (sample.claim.statistic == Statistic::kVariance) {
    result.p_values = (IsTTest(method) ? TestVariance : TestVarianceRatio)(sample, method);
  } else {
    result.p_values = (IsSpreadTest(method) ? TestSpread : TestLocation)(sample, method);
  }
  result.estimate = EstimateForMethod(sample, method);
  result.estimate.method = method;
  return result;
}

double ComputeMinPValue(Method method, const Claim& claim, std::int64_t runs) {
  // Two values are always equally far from their centre, which shows no variation in spread.
  const bool of_distances =
      IsTTest(method) ? claim.statistic == Statistic::kVariance : method == Method::kBrownForsythe;
  if (runs < (of_distances ? 3 : 2)) return 1;
  // Every rank test reaches the smallest double before 2,000 runs.
  if (!AcceptsInfinities(method) || runs > 2000) return 0;
  const Values zeros(static_cast<std::size_t>(runs), 0);
  Values extremes(zeros.size(), 1);
  if (method == Method::kMood) std::fill_n(extremes.begin(), runs / 2, -1);
  return ComputePValue(method, extremes, zeros, claim.order == Order::kEqual ? 0 : 1, 0);
}

}  // namespace metamorph::internal::fixed_sample
