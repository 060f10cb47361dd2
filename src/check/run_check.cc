#include "check/run_check.h"

#include <algorithm>
#include <iterator>

#include "shell/error.h"

namespace metamorph::internal {

void SetVerdict(Verdict verdict, CheckOutcome& outcome) {
  outcome.verdict = verdict;
  if (verdict != Verdict::kUndecided) outcome.error = {};
  if (verdict != Verdict::kHolds) return;
  outcome.has_own_entropy = false;
  outcome.failing_input.reset();
  outcome.per_run_failure.reset();
  outcome.statistical_failure.reset();
}

void DecideVerdict(double allowed_violation_rate, CheckOutcome& outcome) {
  // The last factor keeps 0.29 * 100 from rounding down to 28.
  outcome.allowed_violation_count = static_cast<std::int64_t>(
      allowed_violation_rate * static_cast<double>(outcome.case_count) * (1 + 1e-15));
  std::vector<std::int64_t> failed_inputs;
  std::ranges::set_union(outcome.violated_inputs, outcome.undecided_inputs,
                         std::back_inserter(failed_inputs));
  if (std::ssize(outcome.violated_inputs) > outcome.allowed_violation_count)
    return SetVerdict(Verdict::kViolated, outcome);
  SetVerdict(std::ssize(failed_inputs) > outcome.allowed_violation_count ? Verdict::kUndecided
                                                                         : Verdict::kHolds,
             outcome);
}

CheckOutcome RunCheck(const Plan& plan, const Context& context) {
  CheckOutcome outcome;
  try {
    if (plan.error) throw CheckException(plan.error);
    if (context.settings.records_baseline) {
      RecordBaseline(plan, context, outcome);
    } else if (context.settings.candidate_count > 0) {
      RunSearch(plan, context, outcome);
    } else if (plan.statistical) {
      RunStatisticalCheck(plan, context, outcome);
    } else {
      RunPerRunCheck(plan, context, outcome);
    }
  } catch (...) {
    outcome.verdict = Verdict::kError;
    outcome.error = GetCurrentError(Stage::kCheck);
    // Only this error is described by a decision. Any other replaces an earlier input's failure.
    if (outcome.error.code != ErrorCode::kTestNotApplicable) outcome.statistical_failure.reset();
  }
  return outcome;
}

}  // namespace metamorph::internal
