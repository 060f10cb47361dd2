// A check that the relation holds in distribution: for each input, it samples until a
// HypothesisTest decides.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "check/case_counter.h"
#include "check/column_table.h"
#include "check/diagnostics.h"
#include "check/relation_evaluator.h"
#include "check/run_check.h"
#include "check/sampler.h"
#include "inference/estimates.h"
#include "metamorph/internal/print.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

// Above this count, only the estimates of the reported input are kept.
constexpr std::size_t kMaxEstimateCount = 100'000;
// A sequential test stores no runs, so this only ends a check that would not finish.
constexpr std::int64_t kMaxExpectedRunCount = 1'000'000'000;

// Whether the claim says that the transformation changes a statistic of the output.
bool ClaimsChange(const Claim& claim) {
  return !claim.IsKnown() && claim.scale > 0 && !claim.IsIdentity();
}

double RoundDownToOneDigit(double value) {
  const double exponent = std::floor(std::log10(value));
  // Dividing by an exact power of 10 gives the double that prints with one digit.
  const double power = std::pow(10, std::abs(exponent));
  return exponent < 0 ? std::floor(value * power) / power : std::floor(value / power) * power;
}

Plan WeakenOrders(Plan plan, const SelectedInput& input) {
  for (std::size_t i = 0; i < plan.claims.size() && input.strict_claims; ++i) {
    Order& order = plan.claims[i].claim.order;
    if (!IsStrict(order) || std::ranges::count(*input.strict_claims, i) > 0) continue;
    order = Direction(order) > 0 ? Order::kDoesNotDecrease : Order::kDoesNotIncrease;
  }
  return plan;
}

class StatisticalCheck {
 public:
  StatisticalCheck(const Plan& plan, const Context& context, CheckOutcome& outcome)
      : plan_(plan),
        context_(context),
        outcome_(outcome),
        case_counter_(plan),
        sampler_(plan, context, outcome),
        parameters_(context.settings.test),
        expected_changes_(plan.claims.size()),
        max_ranges_(context.settings.ranges_at_other_inputs) {
    parameters_.alpha /= static_cast<double>(context.settings.input_count);
  }

  void Run() {
    const std::int64_t input_count = context_.settings.input_count;
    std::int64_t last_input_index = 0;
    const std::vector<SelectedInput>& selected = context_.settings.selected_inputs;
    for (std::int64_t position = 0; position < input_count; ++position) {
      // One violation is all that a search looks for.
      if (!selected.empty() && !outcome_.violated_inputs.empty()) break;
      const SelectedInput input =
          selected.empty() ? SelectedInput{position} : selected[static_cast<std::size_t>(position)];
      const std::int64_t index = input.index;
      context_.budget.BeginInput();
      if (context_.budget.HasExpired()) {
        RecordExpiry(index);
        continue;
      }
      const RunResult& prepared = PrepareInput(index);
      if (!case_counter_.RecordCase(index, prepared)) continue;
      outcome_.case_count = case_counter_.case_count();
      // This can fail before the runs, unless they create the follow-up input.
      if (position + 1 == input_count && !plan_.transformation_needs_output) ValidateInputs();
      ReportInputOnError([&] {
        TestInput(WeakenOrders(plan_, input), FindStoredInput(prepared), input_count - position);
      });
      last_input_index = index;
    }
    std::ranges::sort(outcome_.undecided_inputs);
    if (outcome_.error.code == ErrorCode::kTimeBudgetExpired) {
      // The inputs that did not run count towards AllowViolations too.
      const std::int64_t case_count = std::exchange(outcome_.case_count, input_count);
      DecideVerdict(context_.settings.allowed_violation_rate, outcome_);
      outcome_.case_count = case_count;
      if (outcome_.verdict != Verdict::kHolds) return;
    }
    ValidateInputs();
    if (!sampler_.subject_is_random() && !context_.settings.subject_is_random)
      ValidateRandomness(last_input_index);
    DecideVerdict(context_.settings.allowed_violation_rate, outcome_);
    if (outcome_.verdict == Verdict::kHolds) ValidateExpectedChanges();
  }

 private:
  // How the change that a claim expects compares with its tolerance, over all inputs.
  struct ExpectedChange {
    bool is_nonzero = false;
    bool exceeds_tolerance = false;
    std::optional<ChangeResolution> resolution;
  };

  // The latest "holds" decision for an input. A time budget continues the test after it.
  struct Pass {
    Decision decision;
    double detect;
  };

  void ReportInputOnError(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      RecordFailureHalvingCount();
      sampler_.ReportInput();
      if (outcome_.statistical_failure &&
          outcome_.statistical_failure->decision.verdict != Verdict::kError) {
        outcome_.statistical_failure.reset();
      }
      throw;
    }
  }

  const RunResult& PrepareInput(std::int64_t index) {
    const RunResult* prepared = nullptr;
    ReportInputOnError([&] { prepared = &sampler_.PrepareInput(index); });
    return *prepared;
  }

  void ValidateInputs() const {
    case_counter_.ValidateCaseCount();
    ValidateInputsChanged(plan_, sampler_.changed_arms());
    const Settings& settings = context_.settings;
    if (settings.baseline && case_counter_.case_count() < std::ssize(settings.baseline->inputs)) {
      ThrowError(ErrorCode::kBaselineInputCount,
                 {settings.baseline_path, std::ssize(settings.baseline->inputs),
                  case_counter_.case_count()});
    }
  }

  const BaselineInput* FindStoredInput(const RunResult& prepared) const {
    const Settings& settings = context_.settings;
    if (!settings.baseline) return nullptr;
    return &FindBaselineInput(*settings.baseline, settings.baseline_path,
                              case_counter_.case_count() - 1, prepared);
  }

  void TestInput(const Plan& input_plan, const BaselineInput* stored_input,
                 std::int64_t remaining_input_count) {
    parameters_.is_last_input = remaining_input_count == 1;
    const auto test =
        parameters_.runs ? MakeFixedSampleTest(parameters_) : MakeSequentialTest(parameters_);
    sampler_.SetSharedSeeds(test->SharesSeeds());
    const std::int64_t earlier_run_count = outcome_.run_count;
    ColumnTable table(input_plan, context_.settings, stored_input);
    const std::int64_t forecast_run_count = table.GetForecastRunCount();
    std::uint64_t arms_that_drew = 0;
    const Sampler::Consumer add_run = [&](const RunResult& result) {
      table.AddRun(result);
      arms_that_drew |= result.arms_that_drew;
      if (parameters_.runs && sampler_.input_run_count() == forecast_run_count)
        table.ValidateStorage(*parameters_.runs);
      return true;
    };
    context_.progress.get_waiting_estimate = [&] { return GetWaitingEstimate(*test, table); };
    const std::shared_ptr<void> reset_on_exit(
        nullptr, [this](void*) { context_.progress.get_waiting_estimate = nullptr; });
    const std::vector<double> earlier_ranges = max_ranges_;
    BudgetScheduler& budget = context_.budget;
    std::optional<Pass> pass;
    for (;;) {
      const std::int64_t expected = test->GetExpectedRunCount();
      if (!parameters_.runs && expected > kMaxExpectedRunCount && !pass)
        ThrowError(ErrorCode::kRunLimit, {expected, kMaxExpectedRunCount});
      sampler_.SkipArms(table.GetRetiredArms());
      if (!SampleWithinBudget(test->GetNextRunCount(),
                              earlier_run_count + remaining_input_count * expected, add_run)) {
        const std::optional<Decision> interim = test->GetInterimDecision();
        if (!pass || (interim && OverridesPass(*interim, *pass)))
          return RecordExpiry(sampler_.input_index());
        return RecordPass(*pass, table);
      }
      table.FinishBatch();
      if (table.columns().empty()) ThrowError(ErrorCode::kEmptyOutput, {plan_.claims[0].name});
      table.UpdateMaxRanges(max_ranges_);
      for (std::size_t index = 0; index < table.columns().size(); ++index) {
        Column& column = table.columns()[index];
        column.range_at_other_inputs = index < earlier_ranges.size() ? earlier_ranges[index] : 0;
        const ClaimEntry& entry = plan_.claims[column.claim_index];
        column.source().uses_generator =
            !entry.claim.IsKnown() &&
            (arms_that_drew & GetArmBit(plan_.is_one_sample ? entry.arm_index : kSourceArm)) != 0;
        column.follow_up().uses_generator =
            (entry.weights.empty() ? arms_that_drew & GetArmBit(entry.arm_index)
                                   : arms_that_drew) != 0;
        const auto& resolution = expected_changes_[column.claim_index].resolution;
        // The test cannot see the offset of huge integers, which ScaledBy changes by far more than
        // Detect.
        const bool scales_offset = column.claim.scale != 1 && table.offset(index) != 0;
        column.must_resolve_change = ClaimsChange(column.claim) && !scales_offset &&
                                     !(resolution && resolution->is_resolved);
      }
      std::optional<Decision> decision = test->ConsumeBatch(table.columns());
      if (!decision) continue;
      if (decision->verdict != Verdict::kHolds) {
        if (pass && !OverridesPass(*decision, *pass)) return RecordPass(*pass, table);
        RecordFailureHalvingCount();
        return RecordDecision(*decision, table);
      }
      if (pass) KeepResolvedChanges(pass->decision, *decision);
      pass = {*std::move(decision), budget.GetDetect()};
      if (HasFailed() || pass->decision.detectable_shift || !budget.TryHalveDetect())
        return RecordPass(*pass, table);
      test->SetDetect(budget.GetDetect());
    }
  }

  // Returns false if the time ran out before the input had `end` runs.
  bool SampleWithinBudget(std::int64_t end, std::int64_t expected_run_count,
                          const Sampler::Consumer& consume) {
    while (sampler_.input_run_count() < end) {
      const std::optional<std::int64_t> slice_end =
          context_.budget.GetSliceEnd(sampler_.input_run_count(), end);
      if (!slice_end) return false;
      sampler_.Sample(*slice_end, expected_run_count, consume);
    }
    return true;
  }

  // Whether the verdict can no longer be "holds", so that further halvings would only cost time.
  bool HasFailed() const {
    return !outcome_.violated_inputs.empty() && context_.settings.allowed_violation_rate == 0;
  }

  // Running out of time or of runs leaves an earlier pass valid. A pass at a coarser Detect than
  // the check's own does not hide a difference that has been seen since.
  bool OverridesPass(const Decision& later, const Pass& pass) const {
    if (later.verdict != Verdict::kUndecided) return true;
    return parameters_.pass_detect && pass.detect > parameters_.detect &&
           context_.settings.time_budget_is_limit &&
           (later.is_waiting || later.reason == Reason::kConstantArm);
  }

  static void KeepResolvedChanges(const Decision& earlier, Decision& later) {
    for (const auto& [claim_index, resolution] : earlier.change_resolutions) {
      if (resolution.is_resolved) later.change_resolutions[claim_index] = resolution;
    }
  }

  void RecordPass(Pass& pass, ColumnTable& table) {
    outcome_.reached_detect = std::max(outcome_.reached_detect.value_or(0), pass.detect);
    if (const std::optional<double>& shift = pass.decision.detectable_shift) {
      outcome_.detectable_shift = std::max(outcome_.detectable_shift, shift);
      for (ColumnEstimate& entry : pass.decision.estimates) {
        Estimate& estimate = entry.estimate;
        // The margins were not ruled out, so the sample size alone says what is caught.
        estimate.detectable =
            parameters_.detect_absolute ? 0 : estimate.detectable * *shift / pass.detect;
      }
    }
    RecordDecision(pass.decision, table);
  }

  void RecordFailureHalvingCount() {
    outcome_.failure_halving_count =
        std::max(outcome_.failure_halving_count.value_or(0), context_.budget.halving_count());
  }

  void RecordExpiry(std::int64_t input_index) {
    outcome_.undecided_inputs.push_back(input_index);
    if (outcome_.error) return;
    const std::string detect = FormatRoundTrip(context_.budget.GetDetect());
    outcome_.error = {ErrorCode::kTimeBudgetExpired,
                      {*context_.settings.time_budget_seconds,
                       parameters_.detect_absolute ? "Absolute(" + detect + ")" : detect}};
  }

  std::optional<Estimate> GetWaitingEstimate(const HypothesisTest& test,
                                             const ColumnTable& table) const {
    std::optional<Decision> decision = test.GetInterimDecision();
    if (!decision || !decision->is_waiting || decision->estimates.front().interval)
      return std::nullopt;
    CompleteEstimate(table, decision->estimates.front());
    return decision->estimates.front().estimate;
  }

  // Adds what the test does not know: the input, the names, and the output's unit.
  void CompleteEstimate(const ColumnTable& table, ColumnEstimate& entry) const {
    Estimate& estimate = entry.estimate;
    estimate.input = sampler_.input_index();
    const ClaimEntry& claim_entry = plan_.claims[table.column(entry.column).claim_index];
    estimate.follow_up = static_cast<std::int64_t>(claim_entry.arm_index - kFirstFollowUpArm);
    if (claim_entry.claim.IsKnown()) estimate.source = estimate.expected;
    const bool is_whole_output = IsJointMeasure(estimate.measure) && !entry.other_column;
    estimate.component = is_whole_output ? claim_entry.name : table.name(entry.column);
    if (entry.other_column) estimate.other_component = table.name(*entry.other_column);
    table.RestoreEstimate(entry.column, estimate);
    if (!entry.interval) return;
    // The ends of an interval convert as quantiles do.
    Estimate ends =
        MakeEstimate(Measure::kQuantile, entry.interval->first, entry.interval->second, {});
    table.RestoreEstimate(entry.column, ends);
    entry.interval = {ends.expected, ends.observed};
  }

  void RecordDecision(Decision& decision, ColumnTable& table) {
    if (decision.verdict == Verdict::kError) {
      outcome_.statistical_failure = {table.column(decision.column_index).claim_index, decision};
      ThrowError(ErrorCode::kTestNotApplicable, {static_cast<std::int64_t>(decision.reason)});
    }
    for (std::size_t i = 0; i < plan_.claims.size(); ++i) {
      if (!plan_.claims[i].IsTerm() &&
          std::ranges::find(table.columns(), i, &Column::claim_index) == table.columns().end()) {
        ThrowClaimError(ErrorCode::kEmptyOutput, plan_.claims[i]);
      }
    }
    for (ColumnEstimate& entry : decision.estimates) {
      UpdateExpectedChange(table.column(entry.column), entry.estimate);
      CompleteEstimate(table, entry);
    }
    for (const auto& [claim_index, resolution] : decision.change_resolutions) {
      std::optional<ChangeResolution>& best = expected_changes_[claim_index].resolution;
      if (!best || resolution.is_resolved || resolution.required_detect > best->required_detect)
        best = resolution;
    }
    const bool is_violated = decision.verdict == Verdict::kViolated;
    const bool is_undecided = decision.verdict == Verdict::kUndecided;
    // The first violated input is reported, or else the first undecided one.
    const bool is_reported = outcome_.violated_inputs.empty() &&
                             (is_violated || (is_undecided && outcome_.undecided_inputs.empty()));
    if (is_violated) outcome_.violated_inputs.push_back(sampler_.input_index());
    if (is_undecided) outcome_.undecided_inputs.push_back(sampler_.input_index());
    const std::size_t index = decision.estimates.front().column;
    const Column& column = decision.first_runs ? *decision.first_runs : table.column(index);
    if (is_reported) {
      sampler_.ReportInput();
      outcome_.statistical_failure = {column.claim_index, decision, IsAutocorrelated(column),
                                      FindArmMeans(plan_, decision, table)};
    }
    if (is_reported || (case_counter_.case_count() == 1 && !outcome_.sketch)) {
      outcome_.sketch = MakeSketch(column, table.name(index), table.offset(index));
      if (outcome_.sketch && column.claim.reference == Reference::kDistribution)
        AddKnownQuantiles(plan_, context_.executor, column, table.GetComponentIndex(index),
                          outcome_.sketch);
    }

    std::vector<ColumnEstimate>& estimates = outcome_.estimates;
    if (!is_reported && estimates.size() >= kMaxEstimateCount) return;
    const auto earlier_count = std::ssize(estimates);
    for (ColumnEstimate& entry : decision.estimates) estimates.push_back(std::move(entry));
    if (is_reported)
      std::rotate(estimates.begin(), estimates.begin() + earlier_count, estimates.end());
  }

  void UpdateExpectedChange(const Column& column, const Estimate& estimate) {
    if (estimate.measure == Measure::kRank || estimate.measure == Measure::kShare ||
        IsJointMeasure(estimate.measure) || column.claim.IsKnown())
      return;
    const Claim& claim = column.claim;
    double excess = std::abs(estimate.expected - estimate.source);
    if (claim.statistic == Statistic::kVariance || estimate.measure == Measure::kMean ||
        estimate.measure == Measure::kQuantile) {
      excess -= claim.GetTolerance(estimate.expected);
    } else if (std::abs(claim.scale) == 1) {
      return;  // The claim does not change the spread; any difference is rounding error.
    }
    ExpectedChange& change = expected_changes_[column.claim_index];
    change.is_nonzero = change.is_nonzero || claim.shift != 0 ||
                        (claim.scale != 1 && estimate.expected != estimate.source);
    change.exceeds_tolerance = change.exceeds_tolerance || excess > 0;
  }

  void ValidateExpectedChanges() {
    for (std::size_t i = 0; i < expected_changes_.size(); ++i) {
      const ExpectedChange& change = expected_changes_[i];
      if (change.is_nonzero && !change.exceeds_tolerance)
        ThrowChangeWithinTolerance(plan_.claims[i]);
      if (!change.resolution || change.resolution->is_resolved) continue;
      const double detect = change.resolution->required_detect;
      if (detect == 0) ThrowClaimError(ErrorCode::kChangeMayBeZero, plan_.claims[i]);
      const std::string argument = FormatRoundTrip(RoundDownToOneDigit(detect));
      ThrowClaimError(ErrorCode::kChangeBelowDetect, plan_.claims[i],
                      {parameters_.detect_absolute ? "Absolute(" + argument + ")" : argument});
    }
  }

  // A subject with its own entropy may vary only in rare runs, so it gets many more.
  void ValidateRandomness(std::int64_t input_index) {
    if (!parameters_.runs && !context_.budget.HasExpired()) {
      if (sampler_.input_index() != input_index) PrepareInput(input_index);
      const auto run_count = static_cast<std::int64_t>(
          std::max(10 / (parameters_.detect * parameters_.detect), 100.0) *
          -std::log(parameters_.alpha));
      const std::int64_t end = std::min(run_count, parameters_.max_runs.value_or(run_count));
      ReportInputOnError([&] {
        sampler_.Sample(end, outcome_.run_count + end - sampler_.input_run_count(),
                        [this](const RunResult&) { return !sampler_.subject_is_random(); });
      });
    }
    if (!sampler_.subject_is_random())
      ThrowError(ErrorCode::kDeterministicSubject, {sampler_.input_run_count()});
  }

  const Plan& plan_;
  const Context& context_;
  CheckOutcome& outcome_;
  CaseCounter case_counter_;
  Sampler sampler_;
  TestParameters parameters_;
  std::vector<ExpectedChange> expected_changes_;  // By claim.
  std::vector<double> max_ranges_;                // By column index, over the inputs so far.
};

}  // namespace

void RunStatisticalCheck(const Plan& plan, const Context& context, CheckOutcome& outcome) {
  StatisticalCheck(plan, context, outcome).Run();
}

}  // namespace metamorph::internal
