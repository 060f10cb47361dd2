#include "inference/sequential/moment_scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "inference/sequential/mean_comparison.h"

namespace metamorph::internal::sequential {
namespace {

// Squared deviations have a coefficient of variation of 1.41 in normal outputs. Above this value
// the margin of the variance widens, since the variance is then much harder to estimate.
constexpr double kNearNormalVariation = 1.75;

// Without this limit, one outlier would make the margin uncertain for ever. Calibrated.
constexpr double kMaxMarginVariation = 3;

// A tolerance may overflow in the unit of tiny values. This one accepts any normalized difference.
constexpr double kMaxNormalizedTolerance = 1e290;

bool IsBareEquality(const Claim& claim) {
  return claim.statistic == Statistic::kDistribution && claim.order == Order::kEqual;
}

// The source's statistic, from scale * source + shift. A scale of 0 leaves only the reference.
double RecoverSource(double expected, double scale, double shift, double reference_value) {
  return scale == 0 ? reference_value : (expected - shift) / scale;
}

EProcess SummarizeSourceReference(const ColumnSummary& summary) {
  EProcess moments;
  for (const double value : summary.arm(kExpected).reference) {
    if (std::isfinite(value)) moments.Add(value);
  }
  return moments;
}

// Bounds of the values of both arms, if the declared range applies to single runs.
std::optional<std::pair<double, double>> GetDeclaredBounds(const ColumnSummary& summary) {
  if (!summary.column().range || summary.claim().pooled) return std::nullopt;
  const auto [low, high] = *summary.column().range;
  const auto bounds = std::minmax({low, high, summary.MapSource(low), summary.MapSource(high)});
  // MappedBy may leave the range.
  const ArmSummary& expected = summary.arm(kExpected);
  if (expected.low < bounds.first || expected.high > bounds.second) return std::nullopt;
  return std::isfinite(bounds.second - bounds.first) ? std::optional(bounds) : std::nullopt;
}

// If an arm is random but has never varied, the size of an outcome that may not have occurred yet:
// the width of the declared range, or else 1 for a whole number, or else the magnitude of the
// constant.
double GetUnseenStep(const ColumnSummary& summary) {
  double step = 0;
  for (const std::size_t index : kArms) {
    const ArmSummary& arm = summary.arm(index);
    if (!arm.uses_generator || arm.HasVaried()) continue;
    const auto bounds = GetDeclaredBounds(summary);
    step = std::max(step, bounds         ? bounds->second - bounds->first
                          : arm.is_whole ? 1
                                         : std::abs(arm.low));
  }
  return step;
}

// A search tends to select inputs whose known mean or variance comes from rare runs, such as an
// option that is far out of the money.
double GetRareOutcomeStep(const ColumnSummary& summary) {
  const bool is_unseen = summary.claim().IsKnown() && !summary.column().range &&
                         summary.arm(kObserved).IsNearlyConstant();
  return is_unseen ? summary.column().range_at_other_inputs : 0;
}

class MeanScore final : public Score {
 public:
  explicit MeanScore(const ColumnSummary& summary) : summary_(summary) {}

  void Update(const Batch& batch) override {
    Claim claim = summary_.claim();
    if (claim.within)
      claim.within = std::min(*claim.within / summary_.unit(), kMaxNormalizedTolerance);
    comparison_.SetClaim(claim, summary_.arm(kExpected).origin / summary_.unit());
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      comparison_.Add(batch.mean_terms[kExpected][run], batch.mean_terms[kObserved][run]);
      variance_terms_.Add(batch.variance_terms[kExpected][run] +
                          batch.variance_terms[kObserved][run]);
    }
  }

  void Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const override {
    const MeanTest test = MakeTest(margin);
    Evidence& mean = evidence.emplace_back(comparison_.Evaluate(test));
    mean.is_exact = GetDeclaredBounds(summary_).has_value();
    const Claim& claim = summary_.claim();
    mean.claimed_change =
        comparison_.MeasureChange(claim.scale, claim.shift / summary_.unit(), test);
  }

  std::optional<ColumnEstimate> Describe(const Margin& margin, std::size_t) const override {
    Estimate estimate = comparison_.Describe(Measure::kMean, MakeTest(margin));
    ScaleEstimate(summary_.unit(), estimate);
    const Claim& claim = summary_.claim();
    estimate.source =
        RecoverSource(estimate.expected, claim.scale, claim.shift,
                      claim.scale == 0 ? SummarizeSourceReference(summary_).GetMean() : 0);
    const double step =
        std::max({GetCountStep(true), GetRareOutcomeStep(summary_), GetUnseenStep(summary_)});
    estimate.detectable =
        std::max(estimate.detectable, margin.absolute ? 0 : step * margin.GetMinShare());
    return ColumnEstimate{.estimate = estimate};
  }

 private:
  // The effect of a count of 1, if a random arm has only whole numbers; otherwise 0.
  double GetCountStep(bool include_varied) const {
    // Against a known value, a step of 1 in a real number would make the verdict depend on the
    // unit.
    if (summary_.claim().IsKnown() && summary_.column().epsilon > 0) return 0;
    double step = 0;
    for (const std::size_t index : kArms) {
      const ArmSummary& arm = summary_.arm(index);
      if (!arm.is_whole || !(arm.HasVaried() ? include_varied : arm.uses_generator)) continue;
      step = std::max(step, index == kExpected ? std::abs(summary_.claim().scale) : 1);
    }
    return step;
  }

  MeanTest MakeTest(const Margin& margin) const {
    const double unit = summary_.unit();
    MeanTest test{.margin = margin.absolute ? *margin.absolute / unit
                                            : margin.detect * summary_.GetStandardDeviation(),
                  .offset = summary_.tolerance().GetRounding(summary_.GetMean(kExpected)) / unit,
                  .can_reject = !IsBareEquality(summary_.claim())};
    if (!margin.absolute && variance_terms_.GetMean() > 0) {
      // A standard deviation has half the relative error of the variance.
      test.margin_variation = std::min(kMaxMarginVariation, variance_terms_.GetStandardDeviation() /
                                                                variance_terms_.GetMean() / 2);
    }
    const auto bounds = GetDeclaredBounds(summary_);
    if (summary_.claim().statistic == Statistic::kMean) {
      // A count of 1 in fewer runs than are promised to be seen may explain a small difference.
      const double share = margin.absolute ? 0 : margin.GetMinShare() / unit;
      test.min_bound = GetCountStep(true) / unit;
      const double min_margin = std::max(GetCountStep(true), GetRareOutcomeStep(summary_)) * share;
      if (min_margin > test.margin) test.margin_variation *= test.margin / min_margin;
      test.margin = std::max(test.margin, min_margin);
      if (!bounds)
        test.rejection_offset +=
            std::max(GetCountStep(false), GetRareOutcomeStep(summary_)) * share;
    }
    if (bounds) {
      const double origin = summary_.arm(kExpected).origin;
      test.min_bound =
          comparison_.GetBound((bounds->first - origin) / unit, (bounds->second - origin) / unit);
    }
    return test;
  }

  const ColumnSummary& summary_;
  MeanComparison comparison_;
  EProcess variance_terms_;  // For their moments only.
};

class VarianceScore final : public Score {
 public:
  explicit VarianceScore(const ColumnSummary& summary)
      : summary_(summary), is_claimed_(summary.claim().statistic == Statistic::kVariance) {}

  void Update(const Batch& batch) override {
    Claim claim = summary_.claim();
    if (!is_claimed_) {
      // Within becomes an offset, and a relative change of scale acts on the variance twice.
      claim.within.reset();
      if (claim.within_relative) *claim.within_relative *= 2 + *claim.within_relative;
    }
    if (claim.within) claim.within = std::min(Normalize(*claim.within), kMaxNormalizedTolerance);
    comparison_.SetClaim(claim);
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      comparison_.Add(MapTerm(batch.variance_terms[kExpected][run]),
                      batch.variance_terms[kObserved][run]);
    }
    if (!is_claimed_ || !GetDeclaredBounds(summary_)) return;
    // Half the squared difference of two runs is unbiased, with no estimate of the mean.
    exact_comparison_.SetClaim(claim);
    for (std::size_t run = 1; run < batch.GetRunCount(); run += 2) {
      const auto compute_term = [&](std::size_t arm) {
        const std::vector<double>& terms = batch.mean_terms[arm];
        return (terms[run] - terms[run - 1]) * (terms[run] - terms[run - 1]) / 2;
      };
      exact_comparison_.Add(MapTerm(compute_term(kExpected)), compute_term(kObserved));
    }
  }

  void Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const override {
    MeanTest test = MakeTest(margin);
    Evidence& variance = evidence.emplace_back(comparison_.Evaluate(test));
    variance.is_exact = false;
    variance.claimed_change = comparison_.MeasureChange(GetScale(), Normalize(GetShift()), test);
    if (const auto bounds = GetDeclaredBounds(summary_); bounds && is_claimed_) {
      const double width = (bounds->second - bounds->first) / summary_.unit();
      const double max_term = width * width / 2;
      const auto [low, high] = std::minmax({0.0, max_term, MapTerm(0), MapTerm(max_term)});
      test.min_bound = exact_comparison_.GetBound(low, high);
      variance.log_e_value = exact_comparison_.Evaluate(test).log_e_value;
      variance.is_exact = true;
    }
  }

  std::optional<ColumnEstimate> Describe(const Margin& margin, std::size_t) const override {
    Estimate estimate = comparison_.Describe(Measure::kVariance, MakeTest(margin));
    // The unit is applied in two steps, since its square may not be representable.
    ScaleEstimate(summary_.unit(), estimate);
    ScaleEstimate(summary_.unit(), estimate);
    const double deviation =
        GetScale() == 0 ? SummarizeSourceReference(summary_).GetStandardDeviation() : 0;
    estimate.source =
        RecoverSource(estimate.expected, GetScale(), GetShift(), deviation * deviation);
    const double step = margin.absolute ? 0 : GetUnseenStep(summary_);
    estimate.detectable = std::max(estimate.detectable, step * step * margin.GetMinShare());
    return ColumnEstimate{.estimate = estimate};
  }

 private:
  double Normalize(double variance) const { return variance / summary_.unit() / summary_.unit(); }
  // The expected variance is GetScale() times that of the source, plus GetShift().
  double GetScale() const { return std::pow(summary_.claim().scale, is_claimed_ ? 1 : 2); }
  double GetShift() const { return is_claimed_ ? summary_.claim().shift : 0; }
  double MapTerm(double term) const {
    return is_claimed_ ? summary_.claim().scale * term + Normalize(GetShift()) : term;
  }

  MeanTest MakeTest(const Margin& margin) const {
    double variance_sum = 0;
    double squared_variation = 0;
    double min_variance = kInfinity;
    for (const std::size_t arm : kArms) {
      const EProcess& terms = comparison_.terms(arm);
      variance_sum += terms.GetMean();
      min_variance = std::min(min_variance, summary_.arm(arm).variance.ratio());
      if (terms.GetMean() <= 0) continue;
      squared_variation += std::pow(terms.GetStandardDeviation() / terms.GetMean(), 2) /
                           (summary_.claim().IsKnown() ? 1 : 2);
    }
    // Values that each move by up to `shift` change the standard deviation by up to `shift`.
    const double shift = (summary_.tolerance().GetRounding(summary_.GetMean(kObserved)) +
                          (is_claimed_ ? 0 : summary_.claim().within.value_or(0))) /
                         summary_.unit();
    const double ratio = std::pow(1 + margin.detect, 2);
    MeanTest test{
        .margin = (ratio - 1) / (ratio + 1) * std::max(0.0, variance_sum),
        .offset = std::min(shift * (2 * std::sqrt(min_variance) + shift), kMaxNormalizedTolerance),
        .min_bound = summary_.claim().pooled ? 0 : variance_sum,
        .can_reject = is_claimed_};
    if (is_claimed_ && margin.absolute) {
      test.margin = test.change_margin = Normalize(*margin.absolute);
    } else {
      // Under a bare equality the rank scores cover the spread of heavy tails, so it widens faster.
      const double excess = squared_variation / (kNearNormalVariation * kNearNormalVariation);
      test.margin *= std::max(1.0, is_claimed_ ? std::sqrt(excess) : excess);
      const double rare_variance =
          Normalize(std::pow(GetRareOutcomeStep(summary_), 2)) * margin.GetMinShare();
      test.margin = std::max(test.margin, rare_variance);
      test.rejection_offset += rare_variance;
    }
    return test;
  }

  const ColumnSummary& summary_;
  const bool is_claimed_;
  MeanComparison comparison_;
  MeanComparison exact_comparison_;
};

}  // namespace

std::unique_ptr<Score> MakeMeanScore(const ColumnSummary& summary) {
  return std::make_unique<MeanScore>(summary);
}

std::unique_ptr<Score> MakeVarianceScore(const ColumnSummary& summary) {
  return std::make_unique<VarianceScore>(summary);
}

}  // namespace metamorph::internal::sequential
