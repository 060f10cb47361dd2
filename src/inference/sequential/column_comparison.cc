#include "inference/sequential/column_comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "inference/sample_size.h"
#include "inference/sequential/distribution_score.h"
#include "inference/sequential/moment_scores.h"
#include "inference/sequential/order_scores.h"
#include "inference/sequential/share_scores.h"

namespace metamorph::internal::sequential {
namespace {

// The reference samples of all columns hold about this many values per arm: 32 MB in all.
constexpr std::size_t kTotalReferenceCapacity = std::size_t{1} << 21;
// Enough for the outer tail scores, and for their cuts to be accurate.
constexpr std::size_t kMinReferenceCapacity = 256;
constexpr std::size_t kMaxReferenceCapacity = 4096;
// The cuts of a quantile must be more accurate than the margin.
constexpr std::size_t kMaxQuantileReferenceCapacity = std::size_t{1} << 20;

// The waiting period shows any outcome of 1 run in this many, except with probability Alpha. It
// is shorter for a coarse Detect, and where it would take more than kMaxWaitingValueCount values.
constexpr double kMaxRarity = 1000;
constexpr double kMinRarity = 100;
constexpr double kMaxWaitingValueCount = 8e6;

// Against a known share, a pass needs runs in which the rarer outcome is expected this often, and
// at least the second count.
constexpr double kMinRarerOutcomeCount = 20;
constexpr double kMinKnownShareRunCount = 100;

// With Detect(Absolute(x)), the minimum run count is that of a Detect of at most these values.
constexpr double kQuantileDetect = 0.5;
constexpr double kMaxVarianceDetect = 0.3;  // A variance lies mostly in the rarer runs.

}  // namespace

double GetMaxWaitingRunCount(const TestParameters& parameters) {
  return std::ceil(-kMaxRarity * std::log(parameters.alpha));
}

ColumnComparison::ColumnComparison(const Column& column, const TestParameters& parameters,
                                   double weight, std::size_t column_count)
    : parameters_(&parameters),
      reference_capacity_(std::clamp(kTotalReferenceCapacity / column_count, kMinReferenceCapacity,
                                     column.claim.statistic == Statistic::kQuantile
                                         ? kMaxQuantileReferenceCapacity
                                         : kMaxReferenceCapacity)),
      summary_(std::make_unique<ColumnSummary>(column, reference_capacity_)),
      rule_(parameters.alpha, weight) {}

void ColumnComparison::AddScores() {
  const ColumnSummary& summary = *summary_;
  const Claim& claim = summary.claim();
  const auto add_bin_score = [&](int direction, double weight) {
    std::optional<double> final_lambda;
    const std::optional<std::int64_t> final_run_count = GetFinalRunCount(*parameters_, claim);
    if (final_run_count && !summary.column().categorical && !claim.pooled)
      final_lambda = ComputeFinalLambda(parameters_->alpha, static_cast<double>(*final_run_count));
    auto score = std::make_unique<BinScore>(summary, direction, final_lambda);
    bin_score_ = score.get();
    rule_.AddScore(std::move(score), weight);
  };
  const bool is_tolerant = summary.tolerance().is_tolerant;
  if (summary.column().categorical) {
    if (!is_tolerant) add_bin_score(0, 0.25);
    rule_.AddScore(MakeCategoryScore(summary), 0.75);
  } else if (claim.reference == Reference::kDistribution) {
    rule_.AddScore(MakeDistributionScore(summary, is_tolerant ? 1 : 0), is_tolerant ? 0.5 : 1);
    if (is_tolerant) rule_.AddScore(MakeDistributionScore(summary, -1), 0.5);
  } else if (claim.statistic == Statistic::kMean) {
    rule_.AddScore(MakeMeanScore(summary), 1);
  } else if (claim.statistic == Statistic::kVariance) {
    rule_.AddScore(MakeVarianceScore(summary), 1);
  } else if (claim.statistic == Statistic::kQuantile) {
    rule_.AddScore(MakeQuantileScore(summary), 1);
  } else if (claim.order != Order::kEqual) {
    rule_.AddScore(MakeMeanScore(summary), 0.45);
    rule_.AddScore(MakeSuperiorityScore(summary), 0.45);
    rule_.AddScore(MakeInfinityScore(summary), 0.1);
  } else {
    rule_.AddScore(MakeMeanScore(summary), 0);
    rule_.AddScore(MakeVarianceScore(summary), 0);
    rule_.AddScore(MakeInfinityScore(summary), 0.1);
    add_bin_score(is_tolerant ? 1 : 0, is_tolerant ? 0.45 : 0.9);
    if (is_tolerant) add_bin_score(-1, 0.45);
  }
}

void ColumnComparison::Update(Column& column) {
  // The evidence so far may rest on differences that now count as rounding.
  if (summary_->EndsTinyValues(column)) {
    rule_.DiscardScores();
    summary_ = std::make_unique<ColumnSummary>(column, reference_capacity_);
  }
  const Batch batch = summary_->ConsumeRuns(column);
  // The type of a Pooled column is unknown until it has a value.
  if (!rule_.HasScores() &&
      (summary_->arm(kExpected).HasValues() || summary_->arm(kObserved).HasValues()))
    AddScores();
  rule_.Update(batch);
  if (IsStrict(column.claim.order)) CountIdenticalPairs(batch);
}

void ColumnComparison::CountIdenticalPairs(const Batch& batch) {
  const auto is_tie = [&](double a, double b) {
    return std::abs(Subtract(a, b)) <= summary_->tolerance().GetRounding(a);
  };
  for (std::size_t run = 0; run < batch.GetRunCount() && !have_pairs_differed_; ++run) {
    have_pairs_differed_ = !std::ranges::equal(batch.arms[kExpected].GetRun(run),
                                               batch.arms[kObserved].GetRun(run), is_tie);
    // Boyer and Moore's vote finds the most frequent output if it has a majority.
    const std::span<const double> values = batch.arms[kExpected].GetRun(run);
    const double value = values.empty() ? 0 : std::ranges::max(values);
    if (majority_lead_ == 0) majority_value_ = value;
    const bool is_majority = is_tie(value, majority_value_);
    majority_lead_ += is_majority ? 1 : -1;
    // A run that starts a new vote is not at an output with a majority either.
    identical_pair_count_ += !is_majority || majority_lead_ == 1 ? 1 : 0;
  }
}

std::optional<double> ColumnComparison::GetIdenticalPairCount() const {
  if (have_pairs_differed_ || parameters_->independent_seeds) return std::nullopt;
  return identical_pair_count_;
}

double ColumnComparison::GetRank(std::size_t arm, double value) const {
  const Partition& partition = bin_score_->partition();
  return 2 * partition.GetLevel(
                 partition.FindBin(arm == kExpected ? summary_->MapSource(value) : value)) -
         1;
}

double ColumnComparison::MeasureDistanceFromSource(std::size_t arm) const {
  std::array samples = {summary_->arm(kExpected).reference, summary_->arm(arm).reference};
  for (double& value : samples[1]) value = arm == kExpected ? summary_->MapSource(value) : value;
  for (std::vector<double>& sample : samples) std::ranges::sort(sample);
  const auto get_share_up_to = [](const std::vector<double>& sample, double cut) {
    return static_cast<double>(std::ranges::upper_bound(sample, cut) - sample.begin()) /
           static_cast<double>(sample.size());
  };
  const ValueTolerance& tolerance = summary_->tolerance();
  double distance = 0;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    for (const double value : samples[index]) {
      const double cut = PlaceCut(tolerance.MoveToEdge(value, 1), 1, tolerance);
      distance = std::max(distance, get_share_up_to(samples[index], value) -
                                        get_share_up_to(samples[1 - index], cut));
    }
  }
  return distance;
}

// The Dvoretzky-Kiefer-Wolfowitz bound for each arm, which holds under any coupling.
double ColumnComparison::GetChanceDistance(double probability, double run_count) const {
  const double sample_size = std::min(run_count, static_cast<double>(reference_capacity_));
  return 2 * std::sqrt(std::log(4 / probability) / (2 * sample_size));
}

Margin ColumnComparison::GetMargin() const {
  if (!parameters_->detect_absolute) return {parameters_->detect, std::nullopt};
  const double absolute = *parameters_->detect_absolute;
  // A share or a count can change by `absolute` through steps of 1 in that share of the runs.
  const double step_detect = std::min(1.0, std::sqrt(2 * absolute));
  if (summary_->column().categorical) return {step_detect, absolute};
  if (summary_->claim().statistic == Statistic::kQuantile) return {kQuantileDetect, absolute};
  double deviation = summary_->GetStandardDeviation();
  double max_detect = summary_->column().epsilon == 0 ? step_detect : 1;
  if (summary_->claim().statistic == Statistic::kVariance) {
    deviation *= std::sqrt(2.0) * deviation * summary_->unit();
    max_detect = std::min(max_detect, kMaxVarianceDetect);
  }
  const double detect =
      deviation > 0 ? absolute / summary_->unit() / deviation : parameters_->detect;
  return {std::clamp(detect, std::min(1e-9, max_detect), max_detect), absolute};
}

double ColumnComparison::GetMinRunCount(double detect_scale, bool is_rare_event) const {
  if (!summary_->HasValues()) return kInfinity;
  if (parameters_->fixed_run_count) return static_cast<double>(*parameters_->fixed_run_count);
  // After these runs, a fault in the least share that is promised has occurred with probability
  // Power.
  double run_count =
      std::ceil(-std::log1p(-parameters_->power) / GetMargin().Scale(detect_scale).GetMinShare());
  // An output of 0 or 1 has no rare outcome of another size.
  const Claim& claim = summary_->claim();
  const double share = summary_->arm(kExpected).low;
  if (claim.reference == Reference::kValue && claim.statistic == Statistic::kMean &&
      !claim.pooled && summary_->column().range == std::pair(0.0, 1.0) &&
      summary_->arm(kObserved).is_whole && share > 0 && share < 1) {
    run_count = std::min(run_count, std::max(kMinKnownShareRunCount,
                                             kMinRarerOutcomeCount / std::min(share, 1 - share)));
  }
  return std::ceil(run_count * (is_rare_event ? 3 : 1) *
                   (summary_->run_count() / summary_->GetEffectiveRunCount()));
}

double ColumnComparison::GetWaitingRunCount() const {
  const double log_level = -std::log(parameters_->alpha);
  const double values_per_run =
      (summary_->arm(kExpected).mean.total_count() + summary_->arm(kObserved).mean.total_count()) /
      summary_->run_count();
  const double rarity =
      std::min(5 / GetMargin().GetMinShare(), kMaxWaitingValueCount / values_per_run / log_level);
  return std::ceil(std::clamp(rarity, kMinRarity, kMaxRarity) * log_level);
}

Look ColumnComparison::MakeLook(double margin_scale, double run_count_scale,
                                bool is_rare_event) const {
  return {.margin = GetMargin().Scale(margin_scale),
          .run_count = summary_->run_count(),
          .effective_run_count = summary_->GetEffectiveRunCount(),
          .is_exact = !summary_->claim().pooled && !summary_->IsTiny(),
          .may_pass = summary_->run_count() >= GetMinRunCount(run_count_scale, is_rare_event),
          .power = parameters_->power};
}

}  // namespace metamorph::internal::sequential
