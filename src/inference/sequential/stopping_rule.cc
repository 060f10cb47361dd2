#include "inference/sequential/stopping_rule.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace metamorph::internal::sequential {

namespace {

// An e-value delays a pass if it exceeds this, times a Bonferroni factor beyond the statistics of
// one number, times the growth below. Calibrated: see "Constants" in docs/statistics.md.
constexpr double kDelayLogEValue = -0.5;
constexpr double kSingleColumnWeight = 1.0 / 32;
// Per 1 / Detect^2 runs. A difference of Detect grows 5 times as fast, and chance falls behind.
constexpr double kMinGrowthRate = 0.05;
// A margin and a lambda that are estimated from n runs overstate a log e-value L by about
// kPlugInBias L^2 / n. Calibrated.
constexpr double kPlugInBias = 5;
// A log e-value overshoots its threshold between looks by 0.58 standard deviations of one step
// (Siegmund, 1985). This part of it is credited. Calibrated.
constexpr double kOvershootCredit = 0.45;

constexpr int kOptimalityExponent = 2;  // Calibrated.
// The share of the significance level that is reserved for scores that replace discarded ones.
constexpr double kRestartWeight = 1.0 / 16;
// Roughly bounds the probability that a failure also names a statistic that does not differ.
constexpr double kFalseBlameProbability = 0.005;

bool HasEquivalenceTest(const Evidence& evidence) {
  return std::ranges::any_of(evidence.exclusions,
                             [](const Exclusion& each) { return each.log_e_value < kInfinity; });
}

// With both directions forbidden and optimal lambdas, this is Wald's test of equal means against an
// equal mixture of a rise and a fall. Otherwise the two error probabilities may add up.
bool PassesEquivalenceTest(const Evidence& evidence, const Look& look) {
  const auto [weaker, stronger] = std::minmax(
      evidence.exclusions[0], evidence.exclusions[1],
      [](const Exclusion& a, const Exclusion& b) { return a.log_e_value < b.log_e_value; });
  // Both credits vanish as a lambda falls short of the optimum.
  const auto get_optimality = [](const Exclusion& each) {
    return std::pow(each.lambda_ratio, kOptimalityExponent);
  };
  const double step_deviation =
      std::min(1.0, weaker.effect_size * std::sqrt(kLookSpacing * look.run_count));
  const double log_e_value =
      weaker.log_e_value + kOvershootCredit * step_deviation * get_optimality(weaker) +
      std::log1p(std::min(get_optimality(weaker), get_optimality(stronger))) -
      (stronger.log_e_value < kInfinity
           ? std::log1p(std::exp(weaker.log_e_value - stronger.log_e_value))
           : 0);
  const double threshold = -std::log1p(-look.power);
  return log_e_value >= threshold * (1 + kPlugInBias * threshold / look.effective_run_count);
}

}  // namespace

void StoppingRule::AddScore(std::unique_ptr<Score> score, double weight) {
  scores_.push_back({std::move(score), weight});
}

void StoppingRule::Update(const Batch& batch) {
  for (const WeightedScore& each : scores_) each.score->Update(batch);
}

template <class Visitor>
void StoppingRule::VisitEvidence(const Margin& margin, Visitor visit) const {
  std::vector<Evidence> evidence;
  evidence.reserve(has_passed_.size());
  const double restart_weight = restart_count_ == 0
                                    ? 1 - kRestartWeight
                                    : kRestartWeight / (restart_count_ * (restart_count_ + 1));
  for (const auto& [score, weight] : scores_) {
    const std::size_t begin = evidence.size();
    score->Evaluate(margin, evidence);
    for (std::size_t index = begin; index < evidence.size(); ++index) {
      evidence[index].weight *= weight * restart_weight * weight_;
      visit(*score, index - begin, evidence[index], index);
    }
  }
}

bool StoppingRule::IsSignificant(const Evidence& evidence) const {
  return evidence.log_e_value > 0 &&
         evidence.log_e_value + std::log(evidence.weight) >= -std::log(alpha_);
}

const Status& StoppingRule::Evaluate(const Look& look) {
  margin_ = look.margin;
  margin_.may_pass = look.may_pass;
  status_ = {.is_equivalent = look.may_pass};
  const double delay_threshold =
      kDelayLogEValue + kMinGrowthRate * look.run_count * margin_.detect * margin_.detect;
  const double log_score_count = std::log(scores_.size());
  VisitEvidence(
      margin_, [&](const Score&, std::size_t, const Evidence& evidence, std::size_t index) {
        if (IsSignificant(evidence)) {
          // No later run can overturn an outcome of probability 0.
          const bool is_exact =
              (evidence.is_exact && look.is_exact) || evidence.log_e_value == kInfinity;
          (is_exact ? status_.has_exact_rejection : status_.has_provisional_rejection) = true;
        }
        const double log_e_value = std::max(evidence.log_e_value, evidence.in_sample_log_e_value);
        if (log_e_value > delay_threshold) {
          const double multiplicity = std::max(1.0, kSingleColumnWeight / evidence.weight);
          status_.is_growing |= log_e_value > delay_threshold + std::log(multiplicity);
        }
        if (index == has_passed_.size()) has_passed_.push_back(false);
        if (HasEquivalenceTest(evidence) && !has_passed_[index]) {
          has_passed_[index] = look.may_pass && PassesEquivalenceTest(evidence, look);
          status_.is_equivalent &= has_passed_[index];
          for (const Exclusion& each : evidence.exclusions) {
            status_.min_effect_size = std::min(status_.min_effect_size, each.effect_size);
          }
        }
        status_.change_log_e_value =
            std::max(status_.change_log_e_value, evidence.change_log_e_value - log_score_count);
        status_.optimistic_change_log_e_value = std::max(
            {status_.optimistic_change_log_e_value,
             evidence.optimistic_change_log_e_value - log_score_count, status_.change_log_e_value});
        status_.no_change_log_e_value =
            std::min(status_.no_change_log_e_value, evidence.change_exclusion.log_e_value);
        status_.min_effect_size =
            std::min(status_.min_effect_size, evidence.change_exclusion.effect_size);
        const auto [change, error] = evidence.claimed_change;
        status_.min_claimed_change =
            std::max(status_.min_claimed_change, change - kIntervalZScore * error);
        status_.max_claimed_change =
            std::max(status_.max_claimed_change, change + kIntervalZScore * error);
      });
  return status_;
}

void StoppingRule::DiscardScores() {
  ++restart_count_;
  scores_.clear();
  has_passed_.clear();
  status_ = {};
}

std::vector<RankedEstimate> StoppingRule::Describe(Blame blame) const {
  const auto statistic_count = static_cast<double>(has_passed_.size()) / weight_;
  const double min_z_score = std::sqrt(2 * std::log(statistic_count / kFalseBlameProbability));
  struct Selection {
    const Score* score;
    std::size_t index;
    bool is_primary;
    bool is_at_fault;
    double z_score;
  };
  std::vector<Selection> selections;
  VisitEvidence(margin_, [&](const Score& score, std::size_t index_in_score,
                             const Evidence& evidence, std::size_t index) {
    const bool is_at_fault =
        blame == Blame::kDifferences
            ? IsSignificant(evidence) || evidence.z_score >= min_z_score
            : blame == Blame::kOpenTests && HasEquivalenceTest(evidence) && !has_passed_[index];
    const Selection selection{&score, index_in_score, evidence.is_primary, is_at_fault,
                              evidence.z_score};
    if (evidence.is_primary ||
        (is_at_fault && (selections.empty() || selections.back().score != &score ||
                         selections.back().is_primary))) {
      selections.push_back(selection);
    } else if (is_at_fault && evidence.z_score > selections.back().z_score) {
      selections.back() = selection;
    }
  });
  std::vector<RankedEstimate> estimates;
  for (const Selection& selection : selections) {
    std::optional<ColumnEstimate> described = selection.score->Describe(margin_, selection.index);
    if (!described) continue;
    // Several statistics may be described by the share of one interval.
    const auto same =
        std::ranges::find(estimates, described->interval,
                          [](const RankedEstimate& each) { return each.estimate.interval; });
    if (described->interval && same != estimates.end()) {
      same->estimate.estimate.at_fault |= selection.is_at_fault;
      same->z_score = std::max(same->z_score, selection.z_score);
      continue;
    }
    Estimate& estimate = described->estimate;
    estimate.at_fault = selection.is_at_fault;
    // Without a completed equivalence test, only a difference outside the interval is caught.
    if (!selection.is_primary || (blame == Blame::kOpenTests && estimate.at_fault)) {
      estimate.detectable = std::max(estimate.detectable, estimate.high - estimate.low);
    }
    estimates.push_back({*std::move(described), selection.is_primary, selection.z_score});
  }
  return estimates;
}

}  // namespace metamorph::internal::sequential
