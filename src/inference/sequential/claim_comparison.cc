#include "inference/sequential/claim_comparison.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>
#include <utility>

#include "inference/sample_size.h"

namespace metamorph::internal::sequential {
namespace {

// To tell a claimed change from none, the margin narrows to this share of Detect at most.
constexpr double kMinMarginScale = 0.1;
// In units of 1 / Detect^2: the runs that are spent on a change below Detect under a strict order.
constexpr double kMaxChangeSearchRuns = 400;
// Arms that nearly always differ one way may rarely differ far the other way. From this many runs
// on, the largest difference seen is taken as the bound.
constexpr double kMinOptimisticRunCount = 500;
// With an effect size e, a pass takes 9.3 / e^2 runs on average; see docs/performance.md.
constexpr double kExpectedRunFactor = 9.3;
// The slowest of n columns takes about 1 + 0.45 ln(n) times as long, by the same measurements.
constexpr double kRunGrowthPerLogColumn = 0.45;
// A log e-value of L takes 2 L / e^2 runs, or 4 times as many for a difference of half the margin.
constexpr double kSufficientRunFactor = 10;
// A column is undecided after this many times the sufficient runs.
constexpr double kRunLimitFactor = 10;
// The run limit assumes an effect size of at least this share of that for independent normal arms.
constexpr double kMinEffectSizeRatio = 0.2;

// The waiting period is at most this many times as long while an arm has had only a few rare
// outcomes.
constexpr double kRareOutcomeWaitingFactor = 16;

bool IsPassing(const Status& status, bool is_last_look) {
  return status.is_equivalent && !status.HasRejection() && (!status.is_growing || is_last_look);
}

double GetSufficientRunCount(const TestParameters& parameters, double effect_size) {
  return kSufficientRunFactor * std::log(2 / std::min(parameters.alpha, 1 - parameters.power)) /
         (effect_size * effect_size);
}

}  // namespace

ClaimComparison::ClaimComparison(std::span<const Column> columns, const TestParameters& parameters,
                                 double weight, std::size_t total_column_count)
    : parameters_(parameters),
      weight_(weight),
      has_passed_(columns.size()),
      is_seeking_change_(IsStrict(columns.front().claim.order)),
      must_resolve_change_(columns.front().must_resolve_change) {
  // The joint test, or the test for an ignored parameter, takes half of the claim's share.
  if (JointComparison::IsApplicable(columns.front().claim, columns.size()))
    joint_.emplace(parameters, weight / 2);
  const double column_weight =
      weight / static_cast<double>(columns.size()) / (joint_ || is_seeking_change_ ? 2 : 1);
  tests_.reserve(columns.size());
  for (const Column& column : columns)
    tests_.emplace_back(column, parameters, column_weight, total_column_count);
}

void ClaimComparison::Update(std::span<Column> columns) {
  if (joint_ && !has_joint_passed_) joint_->Update(columns, tests_);
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    has_passed_[index] =
        has_passed_[index] && !tests_[index].summary().EndsTinyValues(columns[index]);
    if (!has_passed_[index]) tests_[index].Update(columns[index]);
    for (Series& arm : columns[index].arms) {
      arm.values.clear();
      arm.ends.clear();
      arm.probabilities.clear();
    }
  }
}

std::optional<ClaimComparison::Outcome> ClaimComparison::Conclude(std::span<Column> columns,
                                                                  double run_count) {
  // A small sample of a skewed output often differs from its known mean, so the waiting period
  // applies. A baseline has no further runs, and its two sides are skewed alike.
  if (HasRejection())
    return summary(0).claim().IsKnown() ? std::nullopt
                                        : std::optional(ConfirmProvisionalRejection());
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    if (!summary(index).HasValues())
      return Outcome{Verdict::kError, Reason::kEmptyArm, index, kObserved};
  }
  const double weight = weight_ / static_cast<double>(tests_.size()) / (joint_ ? 2 : 1);
  detectable_shift_ = ComputeDetectableShift(parameters_, summary(0).claim(), weight, run_count);
  has_passed_.assign(tests_.size(), true);
  has_joint_passed_ = true;
  for (Column& column : columns) column.retired = true;
  return Outcome();
}

void ClaimComparison::Reopen() {
  if (detectable_shift_) return;
  has_passed_.assign(tests_.size(), false);
  for (ColumnComparison& test : tests_) test.rule().ReopenEquivalenceTests();
  if (joint_) joint_->rule().ReopenEquivalenceTests();
  has_joint_passed_ = false;
  resolving_column_.reset();
  has_measured_full_reference_ = false;
  resolution_.reset();
}

std::optional<ClaimComparison::Outcome> ClaimComparison::Evaluate(std::span<Column> columns,
                                                                  bool is_rare_event,
                                                                  bool is_last_look) {
  is_rare_event_ = is_rare_event;
  std::optional<Outcome> outcome;
  const auto keep_gravest = [&](const std::optional<Outcome>& other) {
    if (other && (!outcome || outcome->verdict == Verdict::kUndecided)) outcome = other;
  };
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    if (!has_passed_[index]) keep_gravest(EvaluateColumn(index, is_last_look));
  }
  if (is_seeking_change_) keep_gravest(SeekChange(is_last_look));
  for (std::size_t index = 0; index < tests_.size() && !is_seeking_change_ && !resolving_column_;
       ++index) {
    has_passed_[index] =
        has_passed_[index] || IsPassing(tests_[index].rule().status(), is_last_look);
  }
  if (joint_ && !has_joint_passed_) keep_gravest(EvaluateJoint(is_last_look));
  if (outcome) return outcome;

  const bool is_joint_open = joint_ && !has_joint_passed_;
  const auto have_all_passed = [&] {
    return !is_joint_open && std::ranges::all_of(has_passed_, std::identity());
  };
  if (must_resolve_change_ && !resolution_ && have_all_passed()) StartResolvingChange();
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    columns[index].retired = has_passed_[index] && !is_joint_open;
  }
  return have_all_passed() ? std::optional(Outcome()) : std::nullopt;
}

std::optional<ClaimComparison::Outcome> ClaimComparison::EvaluateColumn(std::size_t index,
                                                                        bool is_last_look) {
  ColumnComparison& test = tests_[index];
  const ColumnSummary& summary = test.summary();
  const Claim& claim = summary.claim();
  if (summary.column().categorical &&
      (claim.order != Order::kEqual || claim.statistic != Statistic::kDistribution)) {
    return Outcome{Verdict::kError, Reason::kUnorderedCategories, index};
  }
  if (!summary.HasValues()) {
    if (summary.run_count() < GetMaxWaitingRunCount(parameters_)) return std::nullopt;
    return Outcome{Verdict::kError, Reason::kEmptyArm, index,
                   summary.arm(kExpected).HasValues() ? kObserved : kExpected};
  }
  if (resolving_column_) {
    ResolveChange(test, is_last_look);
    has_passed_[index] = resolution_.has_value();
  } else {
    // A change is ruled out at Detect itself.
    test.rule().Evaluate(
        test.MakeLook(is_seeking_change_ ? 1 : GetPassScale(), GetPassScale(), is_rare_event_));
  }
  const Status& status = test.rule().status();
  if (status.has_exact_rejection) return Outcome{Verdict::kViolated, Reason::kDiffers};
  if (status.has_provisional_rejection) {
    const std::optional<std::size_t> arm = FindNearlyConstantArm();
    const bool has_rare_outcomes = arm && (summary.arm(*arm).HasVaried() || claim.IsKnown());
    if (summary.run_count() <
        test.GetWaitingRunCount() * (has_rare_outcomes ? kRareOutcomeWaitingFactor : 1))
      return std::nullopt;
    return ConfirmProvisionalRejection();
  }
  const double run_limit =
      std::max(kRunLimitFactor * GetSufficientRunCount(parameters_, GetEffectSize(index)),
               2 * test.GetMinRunCount(1, is_rare_event_));
  if (summary.run_count() < run_limit) return std::nullopt;
  return Outcome{Verdict::kUndecided, Reason::kInconclusive};
}

// A random arm that has hardly varied may owe all of its mean to outcomes that have not occurred.
std::optional<std::size_t> ClaimComparison::FindNearlyConstantArm() const {
  const Claim& claim = summary(0).claim();
  if (claim.statistic != Statistic::kMean &&
      !(claim.statistic == Statistic::kVariance && claim.IsKnown()))
    return std::nullopt;
  for (const std::size_t arm : kArms) {
    if (std::ranges::all_of(tests_, [arm](const ColumnComparison& test) {
          return test.summary().arm(arm).IsNearlyConstant();
        }))
      return arm;
  }
  return std::nullopt;
}

ClaimComparison::Outcome ClaimComparison::ConfirmProvisionalRejection() const {
  const std::optional<std::size_t> arm = FindNearlyConstantArm();
  if (!arm) return {Verdict::kViolated, Reason::kDiffers};
  return {.verdict = Verdict::kUndecided, .reason = Reason::kConstantArm, .arm_index = *arm};
}

std::optional<ClaimComparison::Outcome> ClaimComparison::EvaluateJoint(bool is_last_look) {
  const double detect = GetMinDetect();
  Look look = tests_.front().MakeLook(1, GetPassScale(), is_rare_event_);
  look.margin = {detect * GetPassScale(), std::nullopt};
  look.run_count = look.effective_run_count = joint_->run_count();
  look.is_exact = std::ranges::none_of(
      tests_, [](const ColumnComparison& test) { return test.summary().IsTiny(); });
  const Status& status = joint_->rule().Evaluate(look);
  if (status.has_exact_rejection ||
      (status.has_provisional_rejection && look.run_count >= tests_.front().GetWaitingRunCount())) {
    return Outcome{Verdict::kViolated, Reason::kDiffers};
  }
  has_joint_passed_ =
      IsPassing(status, is_last_look) && std::ranges::all_of(has_passed_, std::identity());
  if (look.run_count < kRunLimitFactor * GetSufficientRunCount(parameters_, detect / 2))
    return std::nullopt;
  return Outcome{Verdict::kUndecided, Reason::kInconclusive};
}

std::optional<ClaimComparison::Outcome> ClaimComparison::SeekChange(bool is_last_look) {
  const double detect = GetMinDetect();
  const double run_count = summary(0).run_count();
  const double log_level = std::log(2 / (parameters_.alpha * weight_));
  // A change in Margin::GetMinShare() of the runs shows in this many, except at that level.
  const double rare_change_run_count = 2 * log_level / (detect * detect);
  const bool has_seen_rare_runs =
      run_count >= std::max(kMinOptimisticRunCount, rare_change_run_count);
  const double search_run_count = kMaxChangeSearchRuns / (detect * detect);
  const double log_column_count = std::log(tests_.size());

  bool is_ruled_out = has_seen_rare_runs;
  bool are_pairs_identical = true;
  double identical_pair_count = 0;
  for (const ColumnComparison& test : tests_) {
    const Status& status = test.rule().status();
    const double log_e_value = has_seen_rare_runs || is_last_look
                                   ? status.optimistic_change_log_e_value
                                   : status.change_log_e_value;
    if (log_e_value >= log_column_count - std::log1p(-parameters_.power))
      is_seeking_change_ = false;
    // A change below Detect is still a change, so a sign of one is followed up.
    const bool has_sign_of_change = log_e_value > log_column_count && run_count < search_run_count;
    is_ruled_out = is_ruled_out && status.no_change_log_e_value >= log_level &&
                   !has_sign_of_change && !status.HasRejection() && !status.is_growing;
    are_pairs_identical = are_pairs_identical && test.GetIdenticalPairCount().has_value();
    identical_pair_count = std::max(identical_pair_count, test.GetIdenticalPairCount().value_or(0));
  }
  if (!is_seeking_change_) return std::nullopt;
  if (are_pairs_identical) {
    if (identical_pair_count >= rare_change_run_count)
      return Outcome{Verdict::kViolated, Reason::kNoChange};
    const bool is_within_reach =
        identical_pair_count / run_count * search_run_count >= rare_change_run_count;
    if (is_within_reach) return std::nullopt;
  }
  return is_ruled_out ? std::optional(Outcome{Verdict::kUndecided, Reason::kChangeNotFound})
                      : std::nullopt;
}

// Every column has passed. That rules out "no change" if some claimed change exceeds its margin.
void ClaimComparison::StartResolvingChange() {
  const auto best = std::ranges::max_element(tests_, {}, [](const ColumnComparison& test) {
    return std::pair(test.rule().status().min_claimed_change,
                     test.rule().status().max_claimed_change);
  });
  if (best->rule().status().min_claimed_change >= 1) {
    resolution_ = {.is_resolved = true};
    return;
  }
  resolving_column_ = static_cast<std::size_t>(best - tests_.begin());
  ResolveChange(*best, false);
  has_passed_[*resolving_column_] = resolution_.has_value();
}

// Narrows the margin to the lower confidence limit of the claimed change, unless the distribution
// of the follow-up visibly differs from that of the source.
void ClaimComparison::ResolveChange(ColumnComparison& test, bool is_last_look) {
  const double pass_scale = GetPassScale();
  const Status status = test.rule().Evaluate(test.MakeLook(1, pass_scale, is_rare_event_));
  const double low = status.min_claimed_change;
  const double high = status.max_claimed_change;
  if (status.HasRejection()) return;
  bool may_become_distant = false;
  if (test.summary().claim().statistic == Statistic::kDistribution) {
    const double probability = (1 - parameters_.power) / static_cast<double>(tests_.size());
    const double chance_distance =
        test.GetChanceDistance(probability, test.summary().GetEffectiveRunCount());
    const double min_chance_distance = test.GetChanceDistance(probability, kInfinity);
    // A full reference sample does not change, and sorting it at every look would be slow.
    if (!std::exchange(has_measured_full_reference_, chance_distance == min_chance_distance)) {
      if (test.MeasureDistanceFromSource(kObserved) > chance_distance) {
        resolution_ = {.is_resolved = true};
        return;
      }
      may_become_distant = !has_measured_full_reference_ &&
                           test.MeasureDistanceFromSource(kExpected) > min_chance_distance;
    }
  }
  if (low >= kMinMarginScale) {
    test.rule().ReopenEquivalenceTests();
    const Look look = test.MakeLook(std::min(low, pass_scale), pass_scale, is_rare_event_);
    if (IsPassing(test.rule().Evaluate(look), is_last_look)) resolution_ = {.is_resolved = true};
    return;
  }
  // A later input may do with fewer runs. A coarse pass must not give up sooner than Detect would.
  const double detect = test.GetMargin().detect;
  const bool can_defer =
      !parameters_.is_last_input &&
      (pass_scale == 1 || test.summary().run_count() >= 2 * kExpectedRunFactor / (detect * detect));
  if ((high - low >= kMinMarginScale || may_become_distant) && !can_defer) return;
  const double unit = parameters_.detect_absolute.value_or(parameters_.detect);
  resolution_ = {.required_detect = low > 0 ? unit * low : 0};
}

double ClaimComparison::GetPassScale() const {
  return parameters_.detect_absolute
             ? 1
             : std::max(1.0, parameters_.pass_detect.value_or(0) / parameters_.detect);
}

double ClaimComparison::GetMinDetect() const {
  return std::ranges::min(tests_ | std::views::transform([](const ColumnComparison& test) {
                            return test.GetMargin().detect;
                          }));
}

// A cautious effect size, for the run limit.
double ClaimComparison::GetEffectSize(std::size_t index) const {
  const double usual = tests_[index].GetMargin().detect / std::numbers::sqrt2;
  if (resolving_column_) return usual * kMinMarginScale;
  return std::clamp(tests_[index].rule().status().min_effect_size / GetPassScale(),
                    usual * kMinEffectSizeRatio, usual);
}

bool ClaimComparison::HasRejection(bool Status::* kind) const {
  return (joint_ && joint_->rule().status().*kind) ||
         std::ranges::any_of(
             tests_, [kind](const ColumnComparison& test) { return test.rule().status().*kind; });
}

void ClaimComparison::UpdateForecast(RunForecast& forecast) const {
  const double run_factor =
      kExpectedRunFactor * (1 + kRunGrowthPerLogColumn * std::log(tests_.size()));
  forecast.may_pass = forecast.may_pass || (joint_ && !has_joint_passed_ &&
                                            std::ranges::all_of(has_passed_, std::identity()));
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    if (has_passed_[index]) continue;
    const ColumnComparison& test = tests_[index];
    const Status& status = test.rule().status();
    const double run_count = test.summary().run_count();
    const double min_run_count = test.summary().HasValues() ? test.GetMinRunCount(1, is_rare_event_)
                                                            : GetMaxWaitingRunCount(parameters_);
    const double milestone =
        status.has_provisional_rejection ? test.GetWaitingRunCount() : min_run_count;
    if (milestone > run_count)
      forecast.until_milestone = std::min(forecast.until_milestone, milestone - run_count);
    forecast.may_pass = forecast.may_pass || run_count >= min_run_count;

    const double effect_size = std::max(status.min_effect_size, GetEffectSize(index));
    const double scale = status.has_provisional_rejection ? 1 : GetPassScale();
    const double expected =
        std::max(milestone / (scale * scale), run_factor / (effect_size * effect_size));
    forecast.expected = std::max(forecast.expected, expected - run_count);
    const double sufficient =
        std::max(milestone, GetSufficientRunCount(parameters_, GetEffectSize(index)));
    forecast.sufficient = std::max(forecast.sufficient, sufficient - run_count);
  }
}

std::vector<RankedEstimate> ClaimComparison::Describe(Blame blame,
                                                      bool blame_missing_change) const {
  std::vector<RankedEstimate> estimates;
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    std::vector<RankedEstimate> own = tests_[index].rule().Describe(blame);
    if (own.empty()) own.emplace_back();  // Its batches were all empty.
    if (blame_missing_change) own.front().estimate.estimate.at_fault = true;
    for (RankedEstimate& each : own) {
      each.estimate.column = index;
      estimates.push_back(std::move(each));
    }
  }
  if (joint_) std::ranges::move(joint_->rule().Describe(blame), std::back_inserter(estimates));
  return estimates;
}

}  // namespace metamorph::internal::sequential
