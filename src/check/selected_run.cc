#include "check/selected_run.h"

#include <functional>

#include "check/relation_evaluator.h"
#include "inference/hypothesis_test.h"
#include "metamorph/internal/experiment.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

void ValidateSelectedIndex(const char* name, std::int64_t index, std::int64_t count) {
  if (index >= count) ThrowError(ErrorCode::kSelectedRunNotFound, {name, index, count});
}

class AlwaysReportingInspector final : public ResultInspector {
  bool IsReportable(RunResult& /*result*/) override { return true; }
};

void ExecutePair(const Plan& plan, const Context& context, const RunRequest& request,
                 CheckOutcome& outcome) {
  if (plan.error) throw CheckException(plan.error);
  InputSeeds seeds = context.MakeInputSeeds(request.input_index);
  RunResult result;
  const auto execute = [&](const std::function<void()>& action) {
    ExecuteRequest({plan.GetRunShape(), {}, [&](const RunRequest&, RunResult&) { action(); }, {}},
                   request, result);
    if (!outcome.failing_input) outcome.failing_input.emplace(request.input_index, result);
    DetectNan(plan, result);
    if (result.error) throw CheckException(result.error);
    if (!result.input_accepted) ThrowError(ErrorCode::kTooManyRejections, {1, 1});
  };
  if (plan.statistical) {
    const TestParameters& test = context.settings.test;
    seeds.set_independent_arms(
        plan.transformation_needs_output ||
        !(test.runs ? MakeFixedSampleTest(test) : MakeSequentialTest(test))->SharesSeeds());
    execute([&] { plan.statistical_experiment->PrepareInput(request, seeds, result); });
    execute([&] { plan.statistical_experiment->Run(request, seeds, result); });
  } else {
    AlwaysReportingInspector inspector;
    execute([&] { plan.per_run_experiment->Run(request, seeds, inspector, result); });
  }
  outcome.case_count = outcome.run_count = 1;
}

// Executes one request of the first job, and then ends the study.
class SelectedRequestExecutor final : public Executor {
 public:
  explicit SelectedRequestExecutor(const RunRequest& request) : request_(request) {}

  std::int64_t GetConcurrency() const override { return 1; }

  void Run(const Job& job, std::int64_t /*begin*/, std::int64_t /*end*/) override {
    RunResult result;
    ExecuteRequest(job, request_, result);
    job.consume(request_, result);
    ThrowError(ErrorCode::kSelectedRunEnded);
  }

 private:
  RunRequest request_;
};

}  // namespace

CheckOutcome RunSelectedPair(const Plan& plan, const Context& context,
                             const RunSelection& selection) {
  if (!context.settings.tests_violation_rate)
    ValidateSelectedIndex("input", selection.request.input_index, context.settings.input_count);
  CheckOutcome outcome;
  try {
    ExecutePair(plan, context, selection.request, outcome);
    outcome.verdict = Verdict::kUndecided;
    outcome.error = {ErrorCode::kSelectedRunEnded};
  } catch (...) {
    outcome.verdict = Verdict::kError;
    outcome.error = GetCurrentError(Stage::kCheck);
  }
  return outcome;
}

StudyOutcome RunSelectedStudyInput(const Plan& plan, const Context& context,
                                   const StudyDesign& design, const StudyExperiment& experiment,
                                   const RunSelection& selection) {
  ValidateSelectedIndex("input", selection.request.input_index, context.settings.input_count);
  SelectedRequestExecutor executor(selection.request);
  return RunStudy(plan,
                  {context.settings, context.seed, executor, context.progress, context.budget},
                  design, experiment);
}

}  // namespace metamorph::internal
