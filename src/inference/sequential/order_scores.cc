#include "inference/sequential/order_scores.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>

#include "inference/sequential/mean_comparison.h"
#include "inference/sequential/partition.h"

namespace metamorph::internal::sequential {
namespace {

// It compares each arm of a run with the other arm of the next run, which is independent of it
// under any coupling. A rank among earlier values would be biased where the shapes of the arms
// differ.
class SuperiorityScore final : public Score {
 public:
  explicit SuperiorityScore(const ColumnSummary& summary) : summary_(summary) {}

  void Update(const Batch& batch) override {
    for (std::size_t run = 1; run < batch.GetRunCount() && tolerance_; run += 2) {
      for (std::size_t side = 0; side < kDirections.size(); ++side) {
        if (!IsTested(summary_.claim().order, kDirections[side])) continue;
        sign_sum_ = pair_count_ = 0;
        AddPairs(batch.arms[kExpected].GetRun(run - 1), batch.arms[kObserved].GetRun(run), side);
        AddPairs(batch.arms[kExpected].GetRun(run), batch.arms[kObserved].GetRun(run - 1), side);
        signs_[side].Add(ratios_[side].AddRun(sign_sum_ / 2, pair_count_ / 2));
      }
    }
    if (batch.should_refit) tolerance_ = summary_.tolerance();
  }

  void Evaluate(const Margin&, std::vector<Evidence>& evidence) const override {
    const int forbidden = -Direction(summary_.claim().order);
    Evidence& rank = evidence.emplace_back();
    rank.log_e_value = GetSigns(forbidden).ComputeLogEValue(forbidden, 1);
    rank.z_score = GetSigns(forbidden).ComputeZScore(forbidden);
    rank.change_log_e_value = GetSigns(-forbidden).ComputeLogEValue(-forbidden, 1);
  }

  std::optional<ColumnEstimate> Describe(const Margin&, std::size_t) const override {
    const Measurement sign = GetSigns(-Direction(summary_.claim().order)).MeasureMean();
    return ColumnEstimate{.estimate = MakeEstimate(Measure::kRank, 0.5, 0.5 + sign.value / 2,
                                                   {sign.value / 2, sign.standard_error / 2})};
  }

 private:
  const EProcess& GetSigns(int direction) const { return signs_[direction > 0 ? 0 : 1]; }

  // Adds the sign of observed - expected over all pairs of values.
  void AddPairs(std::span<const double> expected, std::span<const double> observed,
                std::size_t side) {
    sorted_.assign(observed.begin(), observed.end());
    std::ranges::sort(sorted_);
    for (const double value : expected) {
      const double edge = tolerance_->MoveToEdge(value, kDirections[side]);
      const double rounding = tolerance_->GetRounding(edge);
      sign_sum_ += static_cast<double>(
          (sorted_.end() - std::ranges::upper_bound(sorted_, edge + rounding)) -
          (std::ranges::lower_bound(sorted_, edge - rounding) - sorted_.begin()));
    }
    pair_count_ += static_cast<double>(expected.size() * observed.size());
  }

  const ColumnSummary& summary_;
  std::optional<ValueTolerance> tolerance_;
  std::array<EProcess, 2> signs_;  // At the upper and the lower edge of the tolerance.
  std::array<RunningRatio, 2> ratios_;
  std::vector<double> sorted_;
  double sign_sum_ = 0;
  double pair_count_ = 0;
};

// Two quantiles differ exactly if some cut has more than the level's share of one arm at or below
// it, and less than that share of the other. Unlike a sample quantile, these shares are stable on
// lattices and across gaps. An indicator's difference alone may not reject: equal quantiles do not
// make the shares equal at an estimated cut.
class QuantileScore final : public Score {
 public:
  explicit QuantileScore(const ColumnSummary& summary) : summary_(summary) {
    const Claim& claim = summary.claim();
    // A negative scale reverses the order of the source values.
    levels_ = {claim.scale < 0 ? 1 - claim.quantile : claim.quantile, claim.quantile};
    for (const int direction : kDirections) {
      if (!IsTested(claim.order, direction)) continue;
      for (const int side : kDirections)
        moving_cuts_.push_back({.direction = direction, .side = side});
    }
  }

  void Update(const Batch& batch) override {
    if (epoch_count_ > 0) {
      for (Cut& cut : moving_cuts_) AddRuns(batch, cut);
      for (Cut& cut : fixed_cuts_) AddRuns(batch, cut);
    }
    if (batch.should_refit) Refit(batch);
  }

  void Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const override {
    const Claim& claim = summary_.claim();
    Evidence& quantile = evidence.emplace_back();
    quantile.is_primary = true;
    quantile.weight = 1.0 / kMaxEpochCount / (claim.order == Order::kEqual ? 4 : 2);
    if (epoch_count_ == 0) return;
    for (const Cut& cut : fixed_cuts_) {
      const double log_e_value =
          std::min(cut.surpluses[kExpected].ComputeLogEValue(cut.direction, 1),
                   cut.surpluses[kObserved].ComputeLogEValue(-cut.direction, 1));
      if (IsForbidden(claim.order, cut.direction)) {
        quantile.log_e_value = std::max(quantile.log_e_value, log_e_value);
      } else {
        quantile.change_log_e_value =
            std::max(quantile.change_log_e_value, log_e_value - std::log(fixed_cuts_.size() / 2));
      }
    }
    const double share = GetCrossingShare(margin);
    for (const Cut& cut : moving_cuts_) {
      // A wider margin may save runs, but must not rule out a change of Detect. Outliers can
      // inflate the standard deviation, so the share is halved for that.
      const bool is_forbidden = IsForbidden(claim.order, cut.direction);
      const Exclusion exclusion =
          Exclude(cut, is_forbidden ? std::max(share, GetMinCrossingShare(margin))
                                    : std::max(share / 2, GetMinCrossingShare(margin) / 10));
      Exclusion& weakest =
          is_forbidden ? quantile.GetExclusion(cut.direction) : quantile.change_exclusion;
      if (exclusion.log_e_value <= weakest.log_e_value) weakest = exclusion;
    }
    quantile.claimed_change =
        MeasureClaimedChange(quantiles_[kExpected], claim.scale, claim.shift, GetTolerance(),
                             std::min(GetShift(margin), GetMaxShareWidth(margin)));
  }

  std::optional<ColumnEstimate> Describe(const Margin& margin, std::size_t) const override {
    if (epoch_count_ == 0) return std::nullopt;
    PerArm<std::vector<double>> values = {summary_.arm(kExpected).reference,
                                          summary_.arm(kObserved).reference};
    const double source = SelectQuantile(values[kExpected], levels_[kObserved]);
    for (double& value : values[kExpected]) value = summary_.MapSource(value);
    Estimate estimate = MakeUnpairedEstimate(Measure::kQuantile, MeasureArm(values, kExpected),
                                             MeasureArm(values, kObserved));
    estimate.quantile = levels_[kObserved];
    estimate.source = source;
    const double share = std::max(GetCrossingShare(margin), GetMinCrossingShare(margin));
    const std::size_t arm = summary_.claim().IsKnown() ? kObserved : kExpected;
    const double high = SelectQuantile(values[arm], levels_[arm] + share / 2);
    const double low = SelectQuantile(values[arm], levels_[arm] - share / 2);
    estimate.detectable = GetTolerance() + std::max(GetShift(margin), Subtract(high, low));
    return ColumnEstimate{.estimate = estimate};
  }

 private:
  // The reference sample doubles between epochs, and has at most 2^20 values.
  static constexpr int kMaxEpochCount = 24;
  // A cut stays in use until the number of runs has grown about 8-fold.
  static constexpr std::size_t kLiveEpochCount = 3;

  // Runs count toward a pass once the reference sample has this many values beyond the quantile.
  static constexpr double kMinTailCount = 4;
  // Under Detect(Absolute(x)), the share margin of a lattice is this part of the widest one.
  static constexpr double kLatticeMarginRatio = 0.2;

  struct Cut {
    int direction = 0;  // Of the difference that it tests.
    int side = 0;       // +1 if it lies just above the pooled quantile, -1 if just below.
    double value = 0;
    ValueTolerance tolerance{};
    PerArm<RunningRatio> ratios{};
    PerArm<EProcess> surpluses{};  // The share at or below the cut, minus the level.
    EProcess difference{};         // The expected arm's surplus minus the observed arm's.
  };

  void AddRuns(const Batch& batch, Cut& cut) const {
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      PerArm<double> surpluses{};
      for (const std::size_t arm : kArms) {
        const std::span<const double> values = batch.arms[arm].GetRun(run);
        const auto count = std::ranges::count_if(values, [&](double value) {
          return (arm == kExpected ? cut.tolerance.MoveToEdge(value, cut.direction) : value) <=
                 cut.value;
        });
        const auto length = static_cast<double>(values.size());
        surpluses[arm] = static_cast<double>(count) - levels_[arm] * length;
        if (summary_.claim().pooled)
          surpluses[arm] = cut.ratios[arm].AddRun(surpluses[arm], length);
        cut.surpluses[arm].Add(surpluses[arm]);
      }
      cut.difference.Add(surpluses[kExpected] - surpluses[kObserved]);
    }
  }

  // The cuts for a pass follow the estimate. Those for a rejection must stay fixed.
  void Refit(const Batch& batch) {
    sorted_ = batch.sorted_reference;
    for (const std::size_t arm : kArms) quantiles_[arm] = MeasureArm(sorted_, arm);
    ValueTolerance tolerance = summary_.tolerance();
    const double expected = quantiles_[kExpected].value;
    tolerance.typical_magnitude = std::isinf(expected) ? 0 : std::abs(expected);
    for (Cut& cut : moving_cuts_) {
      if (!are_cuts_accurate_) cut = {.direction = cut.direction, .side = cut.side};
      cut.tolerance = tolerance;
      cut.value = PlaceCut(FindPooledQuantile(tolerance, cut.direction), cut.side, tolerance);
      if (epoch_count_ >= kMaxEpochCount) continue;
      fixed_cuts_.push_back({cut.direction, cut.side, cut.value, tolerance});
      if (fixed_cuts_.size() > kLiveEpochCount * moving_cuts_.size()) fixed_cuts_.pop_front();
    }
    ++epoch_count_;
    const auto size =
        static_cast<double>(std::min(sorted_[kExpected].size(), sorted_[kObserved].size()));
    are_cuts_accurate_ = LimitShare(1) * size >= kMinTailCount || summary_.IsReferenceFull();
  }

  // The least value at which the two surpluses have a sum of at least 0. If any cut separates the
  // quantiles, one next to this value does so best.
  double FindPooledQuantile(const ValueTolerance& tolerance, int direction) const {
    PerArm<std::vector<double>> values = sorted_;
    for (double& value : values[kExpected]) value = tolerance.MoveToEdge(value, direction);
    if (!std::ranges::is_sorted(values[kExpected])) std::ranges::sort(values[kExpected]);
    const auto is_below = [&](double cut) {
      return GetShareUpTo(values[kExpected], cut) + GetShareUpTo(values[kObserved], cut) <
             levels_[kExpected] + levels_[kObserved];
    };
    double quantile = kInfinity;
    for (const std::vector<double>& arm : values) {
      const auto found = std::ranges::partition_point(arm, is_below);
      if (found != arm.end()) quantile = std::min(quantile, *found);
    }
    return quantile;
  }

  // A difference is ruled out at a cut if the shares are close, or if one arm's quantile is on the
  // wrong side of the cut to produce it.
  Exclusion Exclude(const Cut& cut, double share) const {
    if (!are_cuts_accurate_) return {.log_e_value = -kInfinity};
    const double variation = 1 / std::sqrt(share);  // The share is estimated from a count.
    Exclusion paired = cut.difference.ExcludeMargin(cut.direction, share, 0, variation);
    if (cut.tolerance.is_tolerant) paired.lambda_ratio = 0;
    const std::size_t arm = cut.direction == cut.side ? kObserved : kExpected;
    // A known quantile has no error, so the observed arm has the whole margin and error
    // probability.
    if (summary_.claim().IsKnown())
      return cut.surpluses[arm].ExcludeMargin(-cut.side, share, 0, variation);
    Exclusion single = cut.surpluses[arm].ExcludeMargin(-cut.side, share / 2, 0, variation);
    single.log_e_value -= std::log(2);
    single.lambda_ratio = 0;
    return single.log_e_value > paired.log_e_value ? single : paired;
  }

  static double GetShareUpTo(const std::vector<double>& sorted, double cut) {
    return static_cast<double>(std::ranges::upper_bound(sorted, cut) - sorted.begin()) /
           static_cast<double>(sorted.size());
  }

  Measurement MeasureArm(const PerArm<std::vector<double>>& values, std::size_t arm) const {
    const double run_count = std::max(1.0, summary_.GetEffectiveRunCount());
    return MeasureQuantile(values[arm], levels_[arm],
                           std::min(run_count, static_cast<double>(values[arm].size())));
  }

  double GetTolerance() const {
    const ValueTolerance& tolerance = moving_cuts_.front().tolerance;
    return summary_.claim().GetTolerance(tolerance.typical_magnitude) +
           tolerance.GetRounding(tolerance.typical_magnitude);
  }

  double GetShift(const Margin& margin) const {
    return margin.absolute.value_or(margin.detect * summary_.GetStandardDeviation() *
                                    summary_.unit());
  }

  // The width of the widest share margin. Under heavy tails it is far below GetShift.
  double GetMaxShareWidth(const Margin& margin) const {
    const std::vector<double>& sorted = sorted_[kExpected];
    const auto get_value = [&](int side) {
      const double level = levels_[kExpected] + side * margin.detect * GetIndicatorDeviation() / 2;
      return sorted[static_cast<std::size_t>(std::clamp(level, 0.0, 1.0) *
                                             static_cast<double>(sorted.size() - 1))];
    };
    return Subtract(get_value(1), get_value(-1));
  }

  double GetIndicatorDeviation() const {
    return std::sqrt(levels_[kObserved] * (1 - levels_[kObserved]));
  }

  // Where values are sparse, as in a far tail, a shift moves too few of them to be affordable.
  double GetMinCrossingShare(const Margin& margin) const {
    return LimitShare(GetIndicatorDeviation() * margin.detect / (margin.absolute ? 50 : 2));
  }

  double LimitShare(double share) const {
    return std::max(1e-9, std::min({share, levels_[kObserved], 1 - levels_[kObserved]}));
  }

  // The share of the values that a shift by the margin moves across the quantile: the harmonic mean
  // of the shares within that distance on either side. Ties count half on each.
  double GetCrossingShare(const Margin& margin) const {
    const double shift = GetShift(margin);
    double share = 0;
    double tied_share = 0;
    for (const std::size_t arm : {summary_.claim().IsKnown() ? kObserved : kExpected, kObserved}) {
      const auto get_share = [&](double offset, int side) {
        return GetShareUpTo(sorted_[arm],
                            PlaceCut(quantiles_[arm].value + offset, side, summary_.tolerance()));
      };
      const double middle = (get_share(0, -1) + get_share(0, 1)) / 2;
      const double below = middle - get_share(-shift, -1);
      const double above = get_share(shift, 1) - middle;
      share += below * above / (below + above);
      tied_share +=
          get_share(0, 1) - get_share(0, -1) - 1 / static_cast<double>(sorted_[arm].size());
    }
    // On a lattice any shift moves a whole atom, which may lie on one side of the level only.
    const bool is_lattice = tied_share > share;
    const double max_detect =
        margin.detect * (margin.absolute && is_lattice ? kLatticeMarginRatio : 1);
    return LimitShare(std::min(share, max_detect * GetIndicatorDeviation()));
  }

  const ColumnSummary& summary_;
  PerArm<double> levels_{};
  PerArm<std::vector<double>> sorted_;
  PerArm<Measurement> quantiles_;
  std::vector<Cut> moving_cuts_;
  std::deque<Cut> fixed_cuts_;
  int epoch_count_ = 0;
  bool are_cuts_accurate_ = false;
};

}  // namespace

std::unique_ptr<Score> MakeSuperiorityScore(const ColumnSummary& summary) {
  return std::make_unique<SuperiorityScore>(summary);
}

std::unique_ptr<Score> MakeQuantileScore(const ColumnSummary& summary) {
  return std::make_unique<QuantileScore>(summary);
}

}  // namespace metamorph::internal::sequential
