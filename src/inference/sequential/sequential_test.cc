// Schedules the looks, and combines the tests of all claims into one decision.
// docs/statistics.md explains the method.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <tuple>
#include <utility>

#include "inference/hypothesis_test.h"
#include "inference/sample_size.h"
#include "inference/sequential/claim_comparison.h"

namespace metamorph::internal {

namespace sequential {
namespace {

// The first batch fits the first scores.
constexpr double kFirstLookRunCount = 16;
// While no pass is possible, looks only serve to reject, and are further apart.
constexpr double kEarlyLookSpacing = 1.0 / 8;
constexpr double kMinEarlyLookStep = 8;
// A batch holds about this many values at most: 16 MB.
constexpr double kMaxBatchValueCount = 1 << 21;

// A difference below this share of the margin is reported after the others.
constexpr double kNegligibleMarginShare = 1e-3;

std::int64_t ToRunCount(double run_count) {
  return static_cast<std::int64_t>(std::ceil(std::min(run_count, 1e18)));
}

double RoundUpToTwoDigits(double value) {
  const double step = std::pow(10, std::max(0.0, std::floor(std::log10(value)) - 1));
  return std::ceil(value / step) * step;
}

class SequentialTest final : public HypothesisTest {
 public:
  explicit SequentialTest(TestParameters parameters) : parameters_(std::move(parameters)) {
    next_run_count_ = LimitRunCount(kFirstLookRunCount);
    // As for independent normal arms.
    const double detect = std::max(parameters_.detect, parameters_.pass_detect.value_or(0));
    expected_run_count_ = 18 / (detect * detect);
  }

  bool SharesSeeds() const override { return !parameters_.independent_seeds; }
  std::int64_t GetNextRunCount() const override { return next_run_count_; }
  std::int64_t GetExpectedRunCount() const override {
    return std::max(next_run_count_, LimitRunCount(expected_run_count_));
  }

  std::optional<Decision> ConsumeBatch(std::span<Column> columns) override {
    if (claims_.empty()) CreateClaimTests(columns);
    double value_count = 0;
    for (const Column& column : columns) value_count += column.stored();
    const double values_per_run = value_count / static_cast<double>(next_run_count_ - run_count_);
    run_count_ = next_run_count_;

    for (ClaimEntry& claim : claims_) claim.test.Update(claim.GetColumns(columns));
    const bool is_last_look = run_count_ == parameters_.max_runs;
    const bool is_rare_event = !HasAnyValueDiffered();
    std::optional<Decision> failure;
    bool have_all_passed = true;
    for (ClaimEntry& claim : claims_) {
      auto outcome = claim.test.Evaluate(claim.GetColumns(columns), is_rare_event, is_last_look);
      const auto final_run_count = GetFinalRunCount(parameters_, claim.test.summary(0).claim());
      const bool is_open =
          !outcome || (outcome->verdict == Verdict::kHolds && parameters_.fixed_run_count);
      if (is_open && final_run_count && run_count_ >= *final_run_count)
        outcome =
            claim.test.Conclude(claim.GetColumns(columns), static_cast<double>(*final_run_count));
      have_all_passed = have_all_passed && outcome.has_value();
      if (!outcome || outcome->verdict == Verdict::kHolds) continue;
      if (failure && failure->verdict != Verdict::kUndecided) continue;
      failure = Decision{.verdict = outcome->verdict,
                         .reason = outcome->reason,
                         .column_index = claim.first_column + outcome->column_index,
                         .arm_index = outcome->arm_index};
    }
    if (failure) return Complete(*std::move(failure));

    RunForecast forecast;
    for (const ClaimEntry& claim : claims_) claim.test.UpdateForecast(forecast);
    ScheduleNextLook(forecast, values_per_run);
    if (have_all_passed) {
      for (Column& column : columns) column.retired = false;  // SetDetect may follow.
      return Complete({});
    }
    if (!is_last_look) return std::nullopt;
    const auto run_count = static_cast<double>(run_count_);
    return Complete({.verdict = Verdict::kUndecided,
                     .reason = Reason::kOutOfRuns,
                     .runs_needed = ToRunCount(RoundUpToTwoDigits(
                         run_count + std::max(run_count, forecast.sufficient)))});
  }

  std::optional<Decision> GetInterimDecision() const override {
    if (claims_.empty()) return std::nullopt;
    return Complete({.verdict = Verdict::kUndecided, .reason = Reason::kInconclusive});
  }

  void SetDetect(double detect) override {
    if (parameters_.pass_detect && detect > parameters_.detect) {
      parameters_.pass_detect = detect;
    } else {
      (parameters_.detect_absolute ? *parameters_.detect_absolute : parameters_.detect) = detect;
      parameters_.pass_detect.reset();
    }
    for (ClaimEntry& claim : claims_) claim.test.Reopen();
  }

 private:
  struct ClaimEntry {
    std::span<Column> GetColumns(std::span<Column> columns) const {
      return columns.subspan(first_column, test.column_count());
    }

    std::size_t first_column;
    ClaimComparison test;
  };

  void CreateClaimTests(std::span<const Column> columns) {
    std::vector<std::size_t> ends;
    for (std::size_t end = 1; end <= columns.size(); ++end) {
      if (end == columns.size() || columns[end].claim_index != columns[end - 1].claim_index)
        ends.push_back(end);
    }
    std::size_t begin = 0;
    for (const std::size_t end : ends) {
      claims_.push_back(
          {begin, ClaimComparison(columns.subspan(begin, end - begin), parameters_,
                                  1 / static_cast<double>(ends.size()), columns.size())});
      begin = end;
    }
  }

  std::int64_t LimitRunCount(double run_count) const {
    return std::min(ToRunCount(run_count), parameters_.max_runs.value_or(ToRunCount(run_count)));
  }

  bool HasAnyValueDiffered() const {
    for (const ClaimEntry& claim : claims_) {
      for (std::size_t column = 0; column < claim.test.column_count(); ++column) {
        const ArmSummary& expected = claim.test.summary(column).arm(kExpected);
        const ArmSummary& observed = claim.test.summary(column).arm(kObserved);
        if (expected.HasVaried() || observed.HasVaried() || expected.low != observed.low)
          return true;
      }
    }
    return false;
  }

  void ScheduleNextLook(const RunForecast& forecast, double values_per_run) {
    const auto run_count = static_cast<double>(run_count_);
    const double step =
        std::min({forecast.may_pass ? run_count * kLookSpacing
                                    : std::max(run_count * kEarlyLookSpacing, kMinEarlyLookStep),
                  forecast.until_milestone, kMaxBatchValueCount / values_per_run});
    // Some scores take the runs of a batch in pairs.
    next_run_count_ = LimitRunCount(run_count + 2 * std::ceil(step / 2));
    for (const std::int64_t final_run_count :
         {parameters_.stored_run_count, parameters_.fixed_run_count.value_or(0)}) {
      if (run_count_ < final_run_count)
        next_run_count_ = std::min(next_run_count_, final_run_count);
    }
    expected_run_count_ = run_count + forecast.expected;
  }

  const ClaimEntry& FindClaim(std::size_t column) const {
    return *std::prev(std::ranges::upper_bound(claims_, column, {}, &ClaimEntry::first_column));
  }

  // Adds the estimates and the data for plots.
  Decision Complete(Decision decision) const {
    if (decision.verdict == Verdict::kError) return decision;
    const bool has_rejection = std::ranges::any_of(
        claims_, [](const ClaimEntry& claim) { return claim.test.HasRejection(); });
    const bool lacks_change =
        decision.reason == Reason::kNoChange || decision.reason == Reason::kChangeNotFound;
    Blame blame = has_rejection ? Blame::kDifferences : Blame::kOpenTests;
    if (decision.verdict == Verdict::kHolds || lacks_change) blame = Blame::kNone;
    decision.is_waiting = has_rejection && decision.verdict == Verdict::kUndecided &&
                          decision.reason != Reason::kConstantArm;

    const auto is_exact = [](const ClaimEntry& claim) {
      return claim.test.HasRejection(&Status::has_exact_rejection);
    };
    if (decision.reason == Reason::kDiffers && std::ranges::none_of(claims_, is_exact))
      decision.unseen_share = -std::log(parameters_.alpha) / static_cast<double>(run_count_);

    std::vector<RankedEstimate> estimates;
    for (const ClaimEntry& claim : claims_) {
      const bool blame_missing_change =
          lacks_change ? &claim == &FindClaim(decision.column_index)
                       : blame == Blame::kOpenTests && claim.test.is_seeking_change();
      for (RankedEstimate& each : claim.test.Describe(blame, blame_missing_change)) {
        each.estimate.column += claim.first_column;
        if (each.estimate.other_column) *each.estimate.other_column += claim.first_column;
        estimates.push_back(std::move(each));
      }
      decision.detectable_shift =
          std::max(decision.detectable_shift, claim.test.detectable_shift());
      if (const auto& resolution = claim.test.resolution()) {
        decision.change_resolutions[claim.test.summary(0).column().claim_index] = *resolution;
      }
    }
    SortEstimates(decision.verdict, estimates);
    for (RankedEstimate& each : estimates) decision.estimates.push_back(std::move(each.estimate));
    AddPlotData(decision);
    return decision;
  }

  static void SortEstimates(Verdict verdict, std::vector<RankedEstimate>& estimates) {
    if (verdict == Verdict::kHolds) return;
    const auto is_at_fault = [](const RankedEstimate& each) {
      return each.estimate.estimate.at_fault;
    };
    if (std::ranges::none_of(estimates, is_at_fault)) {
      std::ranges::max_element(estimates, {}, &RankedEstimate::z_score)
          ->estimate.estimate.at_fault = true;
    }
    // The claim's own statistics tell a reader most, and the neighbours least.
    std::ranges::stable_sort(estimates, std::greater(), [&](const RankedEstimate& each) {
      if (!is_at_fault(each)) return std::tuple(-1, 0.0);
      const Estimate& estimate = each.estimate.estimate;
      // Shared seeds can make a difference significant that says nothing beside a sentinel's
      // spread.
      const bool is_negligible = std::abs(estimate.observed - estimate.expected) <
                                 kNegligibleMarginShare * estimate.detectable;
      const int priority = is_negligible || estimate.measure == Measure::kDependence ? 0
                           : each.is_primary                                         ? 2
                                                                                     : 1;
      return std::tuple(priority, each.z_score);
    });
  }

  void AddPlotData(Decision& decision) const {
    ColumnEstimate front = decision.estimates.front();
    const ClaimEntry& claim = FindClaim(front.column);
    front.column -= claim.first_column;
    if (front.other_column) *front.other_column -= claim.first_column;
    if (IsJointMeasure(front.estimate.measure)) decision.dependence = claim.test.MakePlot(front);

    const ColumnSummary& summary = claim.test.summary(front.column);
    decision.may_be_rounding = summary.IsTiny();
    decision.first_runs = summary.column();
    for (const std::size_t arm : kArms)
      decision.first_runs->arms[arm].values = summary.arm(arm).reference;
  }

  TestParameters parameters_;
  std::deque<ClaimEntry> claims_;
  std::int64_t run_count_ = 0;
  std::int64_t next_run_count_ = 0;
  double expected_run_count_ = 0;
};

}  // namespace
}  // namespace sequential

std::unique_ptr<HypothesisTest> MakeSequentialTest(const TestParameters& parameters) {
  return std::make_unique<sequential::SequentialTest>(parameters);
}

}  // namespace metamorph::internal
