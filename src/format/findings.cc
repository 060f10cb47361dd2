#include "format/findings.h"

#include <cmath>
#include <utility>

#include "format/claim_text.h"
#include "format/decision_text.h"
#include "format/error_text.h"
#include "format/mismatch_text.h"
#include "format/search_text.h"
#include "format/text.h"
#include "shell/components.h"

namespace metamorph::internal {
namespace {

// The follow-up that a failure is about; kSourceArm if there is none.
std::size_t FindFailingArm(const Plan& plan, const CheckOutcome& outcome) {
  if (outcome.per_run_failure)
    return plan.claims[outcome.per_run_failure->mismatch.claim_index].arm_index;
  if (outcome.statistical_failure)
    return plan.claims[outcome.statistical_failure->claim_index].arm_index;
  return outcome.error.arm_index;
}

// A sweep may have many strengths, so it shows only the one that failed.
bool ShowsAllArms(const Plan& plan) {
  return !plan.is_one_sample &&
         (plan.HasOracle() || (plan.follow_up_count > 1 && plan.strengths.empty()));
}

std::string FormatFollowUpInputs(const Plan& plan, const std::vector<std::string>& inputs,
                                 std::size_t arm_index) {
  if (plan.follow_up_count == 1 || !ShowsAllArms(plan)) {
    const std::size_t index = std::max(arm_index, kFirstFollowUpArm) - kFirstFollowUpArm;
    return index < inputs.size() ? inputs[index] : "";
  }
  std::string text;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    text.append(i == 0 ? "" : "\n").append(std::to_string(i + 1)).append(": ").append(inputs[i]);
  return text;
}

std::string FormatArmOutputs(const CheckOutcome& outcome) {
  std::string text;
  const auto add_line = [&text](const char* prefix, std::size_t arm, const std::string& value) {
    text.append(text.empty() ? "" : "\n")
        .append(prefix)
        .append(std::to_string(arm))
        .append(" = ")
        .append(value);
  };
  if (const auto& failure = outcome.per_run_failure) {
    for (std::size_t arm = 0; arm < failure->arm_outputs.size(); ++arm) {
      const Output& output = failure->arm_outputs[arm];
      if (!output.cells.empty()) add_line("y", arm, PrintElement(output, 0));
    }
  } else if (outcome.statistical_failure) {
    const std::vector<double>& means = outcome.statistical_failure->arm_means;
    const Estimate* const estimate =
        means.empty() ? nullptr : &outcome.statistical_failure->decision.estimates.front().estimate;
    for (std::size_t arm = 0; arm < means.size(); ++arm)
      add_line("mean y", arm,
               FormatToResolution(means[arm], estimate->observed - estimate->expected));
  }
  return text;
}

void DescribeSampleSize(const Plan& plan, const Settings& settings, const CheckOutcome& outcome,
                        Findings& findings) {
  if (!(plan.statistical || settings.tests_violation_rate) || settings.input_count == 0 ||
      settings.records_baseline)
    return;
  const TestParameters& test = settings.test;
  findings.alpha = test.alpha;
  findings.power = test.runs ? 0 : test.power;
  findings.detect = test.runs || test.detect_absolute ? 0 : test.pass_detect.value_or(test.detect);
  if (outcome.verdict != Verdict::kHolds) {
    // A time budget halves it. A failure has the value that was being tested.
    findings.detect = std::ldexp(findings.detect, -outcome.failure_halving_count.value_or(0));
  } else if (outcome.detectable_shift) {
    const double step = std::pow(10, 1 - std::floor(std::log10(*outcome.detectable_shift)));
    findings.detect = std::ceil(*outcome.detectable_shift * step) / step;
  } else if (findings.detect > 0) {
    findings.detect = outcome.reached_detect.value_or(findings.detect);
  }
}

SearchFindings DescribeSearch(const Plan& plan, const Settings& settings,
                              const CheckOutcome& outcome) {
  if (!outcome.search_failure) return {settings.candidate_count, "", "", std::nullopt};
  auto [region, plot, input_code] = *outcome.search_failure;
  if (plot) plot->x.name = FormatChoiceName(plot->x.name);
  if (plot && plot->y) plot->y->name = FormatChoiceName(plot->y->name);
  return {settings.candidate_count, FormatFailureRegion(region),
          FormatRegressionTest(plan, input_code), std::move(plot)};
}

void DescribeFailure(const Plan& plan, const Settings& settings, const CheckOutcome& outcome,
                     Findings& findings) {
  if (outcome.per_run_failure) {
    DescribeMismatch(plan.claims[outcome.per_run_failure->mismatch.claim_index],
                     *outcome.per_run_failure, findings);
    if (plan.subject_takes_generator && findings.advice.empty()) {
      findings.advice =
          std::string(plan.follow_up_count > 1 ? "All" : "Both") +
          " runs had the same seed. If the relation should hold only in distribution, use "
          "EXPECT_STAT_METAMORPHIC.";
    }
  } else if (const auto& failure = outcome.statistical_failure) {
    DescribeDecision(plan.claims[failure->claim_index], failure->decision, settings.test, findings);
    findings.unseen_share = failure->decision.unseen_share;
    if (failure->runs_are_autocorrelated) {
      findings.advice =
          "Successive runs are correlated, so the subject keeps state between runs. The test "
          "assumes independent runs: reset that state in the subject.";
    }
  } else if (outcome.error) {
    CheckError error = outcome.error;
    error.stage = GetReportedStage(plan, error.stage);
    auto [cause, advice] = FormatError(error);
    findings.cause = std::move(cause);
    // The claim of a linear combination names no single follow-up.
    if (plan.HasOracle() && plan.follow_up_count > 1 && error.arm_index != kSourceArm)
      findings.cause += " (This is follow-up " + std::to_string(error.arm_index) + ".)";
    findings.advice = std::move(advice);
  }
}

}  // namespace

Findings MakeFindings(const Plan& plan, const Settings& settings, CheckOutcome outcome) {
  Findings findings;
  findings.verdict = outcome.verdict;
  findings.statistical = plan.statistical;
  const std::size_t failing_arm = FindFailingArm(plan, outcome);
  findings.claim = FormatClaim(plan, failing_arm);
  findings.follow_up_count =
      plan.is_one_sample ? 0 : static_cast<std::int64_t>(plan.follow_up_count);
  if (settings.tests_violation_rate) findings.allowed_rate = settings.allowed_violation_rate;
  if (const auto& baseline = settings.baseline ? settings.baseline : outcome.recorded_baseline)
    findings.baseline = {settings.baseline_path, baseline->run_count,
                         !settings.baseline && outcome.verdict == Verdict::kHolds};
  findings.error = outcome.error;
  findings.has_own_entropy = outcome.has_own_entropy;
  findings.cases = outcome.case_count;
  findings.runs = outcome.run_count;
  findings.allowed = outcome.allowed_violation_count;
  findings.violations = std::move(outcome.violated_inputs);
  for (ColumnEstimate& entry : outcome.estimates)
    findings.estimates.push_back(NameInterval(std::move(entry)));
  findings.sketch = std::move(outcome.sketch);
  DescribeSampleSize(plan, settings, outcome, findings);
  if (std::optional<FailingInput>& input = outcome.failing_input) {
    Example& example = findings.example.emplace();
    example.index = input->index;
    example.source_input = std::move(input->source_input);
    example.follow_up_input = FormatFollowUpInputs(plan, input->follow_up_inputs, failing_arm);
    if (ShowsAllArms(plan)) example.outputs = FormatArmOutputs(outcome);
    example.shrink_steps = input->shrink_step_count;
  }
  if (settings.candidate_count > 0) findings.search = DescribeSearch(plan, settings, outcome);
  DescribeFailure(plan, settings, outcome, findings);
  return findings;
}

}  // namespace metamorph::internal
