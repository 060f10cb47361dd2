#ifndef METAMORPH_SRC_CHECK_OUTCOME_H_
#define METAMORPH_SRC_CHECK_OUTCOME_H_

// The result of a check as codes and values. src/format turns it into text.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/baseline.h"
#include "check/choice_analysis.h"
#include "check/output_comparator.h"
#include "inference/hypothesis_test.h"
#include "metamorph/internal/plan.h"
#include "metamorph/result.h"

namespace metamorph::internal {

// The input that a failure reports.
struct FailingInput {
  FailingInput(std::int64_t input_index, const RunResult& result)
      : index(input_index),
        source_input(result.source_input),
        follow_up_inputs(result.follow_up_inputs) {}

  std::int64_t index;
  std::string source_input;
  std::vector<std::string> follow_up_inputs;
  std::int64_t shrink_step_count = 0;
};

struct PerRunFailure {
  Mismatch mismatch;
  ClaimOutputs outputs;
  std::vector<Output> arm_outputs = {};  // The claim's part of the output on every arm.
};

struct StatisticalFailure {
  std::size_t claim_index = 0;  // Of the decision's first estimate.
  Decision decision;
  bool runs_are_autocorrelated = false;
  std::vector<double> arm_means =
      {};  // Of that estimate's component, if there are several follow-ups or weights.
};

// What the analysis of a searched input adds.
struct SearchFailure {
  FailureRegion region = {};
  std::optional<SearchPlot> plot = {};
  std::string input_code = {};  // Empty if the input has no C++ expression.
};

struct CheckOutcome {
  Verdict verdict = Verdict::kHolds;
  CheckError error;  // With the verdict "undecided", it may say what ended the check.

  std::int64_t case_count = 0;
  std::int64_t run_count = 0;  // For each arm, over all inputs.
  std::int64_t allowed_violation_count = 0;
  std::vector<std::int64_t> violated_inputs;  // Both in ascending order.
  std::vector<std::int64_t> undecided_inputs;

  std::optional<FailingInput> failing_input;
  std::optional<PerRunFailure> per_run_failure;
  std::optional<StatisticalFailure> statistical_failure;
  std::optional<SearchFailure> search_failure;
  std::shared_ptr<const Baseline> recorded_baseline;
  bool has_own_entropy = false;  // Repeating a run of `failing_input` gave another result.

  std::vector<ColumnEstimate> estimates;  // Those of `failing_input` come first.
  std::optional<Sketch> sketch;
  // The largest over the inputs that passed, of the last Detect that each passed with.
  std::optional<double> reached_detect;
  // The same for the inputs that passed at a final sample size, in standard deviations.
  std::optional<double> detectable_shift;
  // The halvings of Detect that reproduce the failure; nothing if only the clock caused it.
  std::optional<int> failure_halving_count;
};

// Also removes the details that do not belong to this verdict.
void SetVerdict(Verdict verdict, CheckOutcome& outcome);

// Sets the verdict from the violated and undecided inputs. An input in both lists counts once.
void DecideVerdict(double allowed_violation_rate, CheckOutcome& outcome);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_OUTCOME_H_
