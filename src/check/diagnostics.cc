#include "check/diagnostics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "metamorph/internal/experiment.h"

namespace metamorph::internal {
namespace {

std::vector<double> ComputeSketchQuantiles(const Series& series, double scale, double shift) {
  constexpr std::size_t kStepCount = 64;
  std::vector<double> values;
  for (std::size_t i = 0; i < std::min(series.values.size(), kSketchValueCount); ++i) {
    const double value = scale * series.values[i] + shift;
    if (std::isfinite(value)) values.push_back(value);
  }
  if (values.empty()) return {};
  std::ranges::sort(values);
  std::vector<double> quantiles(kStepCount + 1);
  for (std::size_t step = 0; step <= kStepCount; ++step) {
    quantiles[step] = values[(step * (values.size() - 1) + kStepCount / 2) / kStepCount];
  }
  return quantiles;
}

// Searches outwards from `start`, since a user's function may be undefined far from the outputs.
double InvertCdf(const KnownDistribution& distribution, double level, double start, double step) {
  constexpr int kMaxDoublingCount = 200;
  constexpr int kBisectionCount = 8;
  const int direction = EvaluateCdf(distribution, start) < level ? 1 : -1;
  // NaN counts as beyond the quantile.
  const auto is_short = [&](double x) {
    return direction > 0 ? EvaluateCdf(distribution, x) < level
                         : EvaluateCdf(distribution, x) >= level;
  };
  for (int i = 0; i < kMaxDoublingCount && is_short(start + direction * step); ++i, step *= 2)
    start += direction * step;
  for (int i = 0; i < kBisectionCount || (distribution.is_discrete && step > 0.5); ++i) {
    step /= 2;
    if (is_short(start + direction * step)) start += direction * step;
  }
  const double upper_end = direction > 0 ? start + step : start;
  return distribution.is_discrete ? std::floor(upper_end) : upper_end;
}

// At the levels of a sketch's `observed` quantiles of `value_count` values.
std::vector<double> ComputeKnownQuantiles(const KnownDistribution& distribution,
                                          const std::vector<double>& observed,
                                          std::size_t value_count) {
  const std::size_t step_count = observed.size() - 1;
  std::vector<double> quantiles;
  quantiles.reserve(observed.size());
  for (std::size_t step = 0; step <= step_count; ++step) {
    const std::size_t rank = (step * (value_count - 1) + step_count / 2) / step_count;
    const double gap =
        observed[std::min(step + 1, step_count)] - observed[step == 0 ? 0 : step - 1];
    const double quantile = InvertCdf(
        distribution, (static_cast<double>(rank) + 0.5) / static_cast<double>(value_count),
        observed[step], gap > 0 ? gap : std::max(1e-3 * std::abs(observed[step]), 1e-9));
    quantiles.push_back(quantiles.empty() ? quantile : std::max(quantile, quantiles.back()));
  }
  return quantiles;
}

// The lag-1 autocorrelation of the signs about the median, which is robust to heavy tails.
bool HasSignAutocorrelation(const std::vector<double>& values) {
  constexpr std::size_t kMinValueCount = 16;
  if (values.size() < kMinValueCount) return false;
  std::vector<double> signs = values;
  const auto middle = signs.begin() + std::ssize(signs) / 2;
  std::ranges::nth_element(signs, middle);
  const double median = *middle;
  std::ranges::transform(values, signs.begin(),
                         [&](double x) { return (x > median) - (x < median); });
  const auto count = static_cast<double>(signs.size());
  const double mean = std::reduce(signs.begin(), signs.end()) / count;
  for (double& sign : signs) sign -= mean;
  const double variance = std::inner_product(signs.begin(), signs.end(), signs.begin(), 0.0);
  // Too few values differ from the median for the normal approximation.
  if (variance < std::min(count / 4, 50.0)) return false;
  const double lagged = std::inner_product(signs.begin() + 1, signs.end(), signs.begin(), 0.0);
  return std::abs(std::atanh(lagged / variance)) * std::sqrt(count - 3) > 4.5;
}

}  // namespace

std::optional<Sketch> MakeSketch(const Column& column, const std::string& name, double offset) {
  if (column.categorical || column.claim.reference == Reference::kValue) return std::nullopt;
  const Claim& claim = column.claim;
  const bool variance = claim.statistic == Statistic::kVariance;
  Sketch sketch{
      name,
      ComputeSketchQuantiles(column.source(), variance ? std::sqrt(claim.scale) : claim.scale,
                             offset + (variance ? 0 : claim.shift)),
      ComputeSketchQuantiles(column.follow_up(), 1, offset)};
  if (sketch.expected.empty() || sketch.observed.empty()) return std::nullopt;
  return sketch;
}

// The distribution function is the user's code, so it runs where the subject does.
void AddKnownQuantiles(const Plan& plan, Executor& executor, const Column& column,
                       std::size_t component_index, std::optional<Sketch>& sketch) {
  const Oracle& oracle = (*plan.statistical_experiment->oracles())[column.claim_index];
  const auto compute = [&](const RunRequest&, RunResult& out) {
    for (const double quantile : ComputeKnownQuantiles(
             oracle.distributions[oracle.is_per_component ? component_index : 0], sketch->observed,
             std::min(column.follow_up().values.size(), kSketchValueCount)))
      out.claims[0].arms[0].Add(quantile, Cell::Kind::kDouble);
  };
  RunResult result;
  executor.ExecuteIsolated({{1, 1}, {}, compute, {}}, {0, kNoRunIndex}, result);
  if (result.error) return sketch.reset();
  std::ranges::transform(result.claims[0].arms[0].cells, sketch->expected.begin(), &Cell::value);
}

std::vector<double> FindArmMeans(const Plan& plan, const Decision& decision,
                                 const ColumnTable& table) {
  const std::size_t front = decision.estimates.front().column;
  std::vector<double> means = table.GetTermMeans(front);
  if (!means.empty() || plan.follow_up_count == 1) return means;
  const auto get_position = [&](std::size_t column) {
    return std::pair(table.column(column).claim_index % plan.GetClaimCountPerFollowUp(),
                     table.GetComponentIndex(column));
  };
  means.assign(plan.follow_up_count + 1, std::numeric_limits<double>::quiet_NaN());
  for (const auto& entry : decision.estimates) {
    const Estimate& estimate = entry.estimate;
    if (estimate.measure != Measure::kMean || get_position(entry.column) != get_position(front))
      continue;
    means[static_cast<std::size_t>(estimate.follow_up) + kFirstFollowUpArm] = estimate.observed;
    if (entry.column == front && !table.column(front).claim.mapped)
      means[kSourceArm] = estimate.source;
  }
  if (std::ranges::any_of(means, [](double mean) { return std::isnan(mean); })) means.clear();
  return means;
}

bool IsAutocorrelated(const Column& column) {
  return !column.claim.pooled &&
         std::ranges::any_of(column.arms, HasSignAutocorrelation, &Series::values);
}

}  // namespace metamorph::internal
