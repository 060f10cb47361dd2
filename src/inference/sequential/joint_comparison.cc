#include "inference/sequential/joint_comparison.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace metamorph::internal::sequential {
namespace {

// Shorter outputs are seldom sequences, and their few pairs need no pooling by lag.
constexpr std::size_t kMinSequenceLength = 8;
constexpr std::size_t kMaxScatterPointCount = 256;

}  // namespace

bool JointComparison::IsApplicable(const Claim& claim, std::size_t column_count) {
  return column_count > 1 && claim.order == Order::kEqual &&
         claim.statistic == Statistic::kDistribution && claim.GetTolerance(1) == 0 &&
         !claim.marginals && !claim.pooled && !claim.IsKnown();
}

void JointComparison::AddScores(std::size_t column_count) {
  const bool has_pairs = column_count <= kMaxPairwiseComponentCount;
  const bool has_lags = column_count >= kMinSequenceLength;
  const double weight = has_pairs && has_lags ? 1.0 / 3 : 1.0 / 2;
  if (has_pairs) rule_.AddScore(MakeCorrelationScore(column_count), weight);
  if (has_lags) {
    auto score = MakeAutocorrelationScore(column_count);
    autocorrelation_ = score.get();
    rule_.AddScore(std::move(score), weight);
  }
  rule_.AddScore(MakeNeighborScore(column_count), weight);
}

void JointComparison::Update(std::span<const Column> columns,
                             std::span<const ColumnComparison> tests) {
  const std::size_t width = columns.size();
  bool is_refitting = tests.front().summary().run_count() == 0;
  for (std::size_t index = 0; index < width; ++index) {
    is_refitting = is_refitting || (!columns[index].retired &&
                                    tests[index].summary().EndsTinyValues(columns[index]));
  }
  if (is_refitting && rule_.HasScores()) rule_.DiscardScores();
  if (!rule_.HasScores()) AddScores(width);
  if (is_refitting) {
    run_count_ = 0;
    return;
  }

  const std::size_t run_count = columns.front().source().values.size();
  Batch batch;
  for (const std::size_t arm : kArms) {
    Series& ranks = batch.arms[arm];
    ranks.values.resize(run_count * width);
    for (std::size_t run = 1; run <= run_count; ++run) ranks.ends.push_back(run * width);
    for (std::size_t index = 0; index < width; ++index) {
      const std::vector<double>& values = columns[index].arms[arm].values;
      for (std::size_t run = 0; run < run_count; ++run) {
        ranks.values[run * width + index] = tests[index].GetRank(arm, values[run]);
      }
    }
  }
  rule_.Update(batch);
  run_count_ += static_cast<double>(run_count);
}

std::optional<DependencePlot> JointComparison::MakePlot(
    const ColumnEstimate& estimate, std::span<const ColumnComparison> tests) const {
  DependencePlot plot;
  if (estimate.estimate.measure == Measure::kAutocorrelation) {
    plot.expected_by_lag = autocorrelation_->GetCorrelationsByLag(kExpected);
    plot.observed_by_lag = autocorrelation_->GetCorrelationsByLag(kObserved);
    return plot;
  }
  if (!estimate.other_column) return std::nullopt;
  const ColumnSummary& x = tests[estimate.column].summary();
  const ColumnSummary& y = tests[*estimate.other_column].summary();
  const auto sample = [&](std::size_t arm, std::vector<double>& xs, std::vector<double>& ys) {
    const std::size_t count =
        std::min({x.arm(arm).reference.size(), y.arm(arm).reference.size(), kMaxScatterPointCount});
    for (std::size_t run = 0; run < count; ++run) {
      const auto get_value = [&](const ColumnSummary& summary) {
        const double value = summary.arm(arm).reference[run];
        return arm == kExpected ? summary.MapSource(value) : value;
      };
      if (std::isinf(get_value(x)) || std::isinf(get_value(y))) continue;
      xs.push_back(get_value(x));
      ys.push_back(get_value(y));
    }
  };
  sample(kExpected, plot.expected_x, plot.expected_y);
  sample(kObserved, plot.observed_x, plot.observed_y);
  return plot;
}

}  // namespace metamorph::internal::sequential
