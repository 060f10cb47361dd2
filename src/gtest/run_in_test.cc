// Runs a check or study in the current test: builds its Context, and formats its outcome.

#include "gtest/run_in_test.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "check/run_check.h"
#include "check/selected_run.h"
#include "check/study/run_study.h"
#include "format/error_text.h"
#include "format/findings.h"
#include "gtest/baselines.h"
#include "gtest/cluster.h"
#include "gtest/environment.h"
#include "gtest/identity.h"
#include "gtest/progress.h"
#include "gtest/run_monitor.h"
#include "gtest/selection_validator.h"
#include "metamorph/study.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

// GTEST_SKIP returns only from this function, so the test continues.
void MarkTestSkipped(const CheckError& reason) { GTEST_SKIP() << FormatError(reason).cause; }

// It has the expected verdict, so that the test reaches the check that METAMORPH_RUN selects.
CheckOutcome SkipCheck(const Plan& plan, const RunSelection& selection) {
  CheckOutcome outcome;
  outcome.verdict = plan.call_site.expected_verdict;
  outcome.error = {ErrorCode::kCheckNotSelected,
                   {static_cast<std::int64_t>(selection.check_index)}};
  return outcome;
}

CheckOutcome RunOrSkipCheck(const Invocation& invocation) {
  const auto& [plan, context, selection, is_selected] = invocation;
  if (!selection) return RunCheck(plan, context);
  return is_selected ? RunSelectedPair(plan, context, *selection) : SkipCheck(plan, *selection);
}

}  // namespace

ContextSummary RunWithContext(const Plan& plan, const ContextUser& run) {
  ContextSummary summary;
  const CheckIdentity identity = TakeNextIdentity();
  ProgressLog progress(identity.test_name, IsReportingProcess() ? &std::cerr : nullptr);
  // A check inside a subject must run locally.
  Cluster* const cluster = ExchangeCluster(nullptr);
  try {
    Environment environment = ReadEnvironment();
    if (environment.error) throw CheckException(environment.error);
    const bool is_distributed = cluster != nullptr && plan.statistical;
    if (is_distributed) cluster->BroadcastEnvironment(environment);
    // A caller of CheckStat may expect a violation, which a larger Detect could turn into a pass.
    const bool is_assertion =
        plan.call_site.file != nullptr && plan.call_site.expected_verdict == Verdict::kHolds;
    summary.settings = ReadSettings(plan, is_assertion ? environment.detect : std::nullopt);
    const CheckSeeds seeds = DeriveSeeds(identity, summary.settings.seed, environment.seed);
    summary.replay_seed = seeds.replay_seed;
    summary.replay_command = MakeReplayCommand(identity, seeds.replay_seed, environment.detect);
    // These variables apply to assertions, and not to a check inside a subject.
    if (IsInsideCheck()) {
      environment.run.reset();
    } else {
      ApplyEnvironmentBudget(plan, environment.time_budget_seconds, environment.halving_count,
                             summary.settings);
    }
    if (environment.run)
      ValidateSelectionAtTestEnd(environment.run->check_index, identity.check_index);
    const bool is_selected =
        environment.run && environment.run->check_index == identity.check_index;
    if (is_selected) {
      summary.settings.thread_count = 1;
      summary.settings.process_count = 0;
    }
    // One selected run must not replace a baseline.
    PrepareBaseline(plan, environment.updates_baselines == true && !environment.run,
                    summary.settings);
    const std::uint64_t check_seed =
        summary.settings.baseline ? summary.settings.baseline->seed : seeds.check_seed;

    RunMonitor monitor(plan, summary.settings, {identity, seeds.replay_seed, environment.detect});
    std::unique_ptr<Executor> executor = monitor.MakeExecutor();
    if (is_distributed) executor = cluster->MakeDistributedExecutor(std::move(executor));
    BudgetScheduler budget(summary.settings, *executor);
    const Context context{summary.settings, check_seed, *executor, progress, budget};
    const auto [error, halving_count] = run({plan, context, environment.run, is_selected});
    if (IsWorkerFailure(error) && !monitor.worker_failure_command().empty()) {
      summary.replay_command = monitor.worker_failure_command();
    } else if (halving_count &&
               (summary.settings.time_budget_seconds || summary.settings.halving_count)) {
      summary.replay_command =
          MakeReplayCommand(identity, seeds.replay_seed, environment.detect,
                            "METAMORPH_DETECT_HALVINGS=" + std::to_string(*halving_count));
    }
  } catch (...) {
    summary.error = GetCurrentError(Stage::kCheck);
  }
  ExchangeCluster(cluster);
  return summary;
}

Result RunCheckInTest(const Plan& plan) {
  const auto start = std::chrono::steady_clock::now();
  CheckOutcome outcome;
  ContextSummary summary = RunWithContext(plan, [&](const Invocation& invocation) {
    outcome = RunOrSkipCheck(invocation);
    return FailureSummary{outcome.error, outcome.failure_halving_count};
  });
  if (summary.error) {
    outcome.verdict = Verdict::kError;
    outcome.error = summary.error;
  }
  StoreBaseline(summary.settings, outcome);
  if (outcome.error.code == ErrorCode::kCheckNotSelected) MarkTestSkipped(outcome.error);
  Findings findings = MakeFindings(plan, summary.settings, std::move(outcome));
  findings.seed = summary.replay_seed;
  if (!findings.has_own_entropy) findings.replay = std::move(summary.replay_command);
  findings.duration_us = (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
  return Result(std::move(findings));
}

StudyResult RunStudyInTest(const Plan& plan, const StudyDesign& design,
                           const StudyExperiment& experiment) {
  StudyOutcome outcome;
  const ContextSummary summary = RunWithContext(plan, [&](const Invocation& invocation) {
    // A study that METAMORPH_RUN does not select still runs, since the test may need its result.
    outcome = invocation.is_selected ? RunSelectedStudyInput(plan, invocation.context, design,
                                                             experiment, *invocation.selection)
                                     : RunStudy(plan, invocation.context, design, experiment);
    return FailureSummary{outcome.error};
  });
  if (summary.error) outcome.error = summary.error;
  if (outcome.error) {
    // GoogleTest appends text to an uncaught exception's message, so the command ends its line.
    const std::string replay =
        summary.replay_command.empty() ? "" : "\nReplay: " + summary.replay_command + "\n";
    throw StudyError(FormatStudyError(design, outcome) + replay, outcome.error);
  }
  outcome.result.seed = summary.replay_seed;
  return std::move(outcome.result);
}

}  // namespace metamorph::internal
