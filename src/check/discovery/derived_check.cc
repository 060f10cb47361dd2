#include "check/discovery/derived_check.h"

#include <algorithm>
#include <string>
#include <variant>

#include "check/run_check.h"

namespace metamorph::internal {
namespace {

// The experiment of a test, from its data instead of its types.
class DerivedExperiment final : public PerRunExperiment, public StatisticalExperiment {
 public:
  DerivedExperiment(const DiscoverySession& session, const Transformation& transformation,
                    std::span<const PartClaim> claims)
      : session_(session), transformation_(transformation), claims_(claims) {}

  void Run(const RunRequest& request, const InputSeeds& seeds, ResultInspector& inspector,
           RunResult& result) override {
    const InputPair inputs = CreateInputs(request, seeds, result);
    if (!inputs.source || request.arm_index == kNoArms) return;
    RunArms(inputs, request, seeds, result);
    inspector.IsReportable(result);
  }

  void Shrink(const RunRequest& /*request*/, const InputSeeds& /*seeds*/, std::int64_t /*attempt*/,
              ResultInspector& /*inspector*/, const CandidateTest& /*still_fails*/) override {}

  void PrepareInput(const RunRequest& request, const InputSeeds& seeds,
                    RunResult& result) override {
    prepared_ = CreateInputs(request, seeds, result);
    if (prepared_.source)
      result.source_input =
          session_.plan.FormatInput(prepared_.source.get(), session_.subject.print_input);
  }

  void Run(const RunRequest& request, const InputSeeds& seeds, RunResult& result) override {
    RunArms(prepared_, request, seeds, result);
  }

 private:
  struct InputPair {
    ErasedInput source;
    ErasedInput follow_up;
  };

  InputPair CreateInputs(const RunRequest& request, const InputSeeds& seeds,
                         RunResult& result) const {
    const DiscoverySubject& subject = session_.subject;
    InputPair inputs{subject.CreateInput(seeds, result), nullptr};
    if (!inputs.source || request.arm_index == kSourceArm || request.arm_index == kNoArms)
      return inputs;
    EnterStage(Stage::kTransformation, kFirstFollowUpArm, result);
    inputs.follow_up = ApplyEdits(subject, transformation_.edits, inputs.source.get(),
                                  seeds.MakeTransformationRng());
    if (!subject.AreEqual(inputs.source.get(), inputs.follow_up.get()))
      result.MarkInputChanged(kFirstFollowUpArm);
    return inputs;
  }

  void RunArms(const InputPair& inputs, const RunRequest& request, const InputSeeds& seeds,
               RunResult& result) const {
    for (const std::size_t arm : {kSourceArm, kFirstFollowUpArm}) {
      if (request.arm_index != kAllArms && request.arm_index != arm) continue;
      // One for each thread, so that a run allocates nothing.
      thread_local RunResult parts;
      parts.Reset({session_.parts().size(), 1});
      bool used_generator = false;
      EnterStage(arm == kSourceArm ? Stage::kSourceRun : Stage::kFollowUpRun, arm, result);
      session_.sampler.RunSubject(
          arm == kSourceArm ? inputs.source.get() : inputs.follow_up.get(),
          seeds.GetSubjectSeed(request.run_index, arm), parts.claims,
          request.run_index % kRunBlockSize < kDrawTrackingRunCount ? &used_generator : nullptr);
      if (used_generator) result.arms_that_drew |= GetArmBit(arm);
      for (std::size_t i = 0; i < claims_.size(); ++i) {
        const Output& output = parts.claims[claims_[i].part_index].arms[0];
        ClaimOutputs& outputs = result.claims[i];
        if (arm == kSourceArm && claims_[i].map.NeedsFunction()) {
          outputs.unmapped = output;
          outputs.arms[arm].Add(claims_[i].map.Evaluate(output.cells[0].value),
                                Cell::Kind::kDouble);
        } else {
          outputs.arms[arm] = output;
        }
      }
    }
  }

  const DiscoverySession& session_;
  const Transformation& transformation_;
  std::span<const PartClaim> claims_;
  InputPair prepared_;
};

// Each claim's name is its index, so that an error identifies it.
Plan MakeDerivedPlan(const Plan& discovery_plan, std::span<const PartClaim> claims,
                     bool statistical) {
  Plan plan = discovery_plan;
  plan.statistical = statistical;
  std::erase_if(plan.options, [statistical](const Option& option) {
    return option.kind == Option::Kind::kCases || option.kind == Option::Kind::kTimeBudget ||
           (option.kind == Option::Kind::kDetect && !statistical);
  });
  for (const PartClaim& each : claims) {
    ExactClaim claim;
    claim.order = each.order;
    claim.mapped = each.map.NeedsFunction();
    if (!claim.mapped) claim.scale = each.map.scale().value;
    const std::string name = std::to_string(plan.claims.size());
    Scope scope;
    scope.tolerance = {each.within, each.within_relative};
    scope.statistic = each.statistic;
    scope.marginals = statistical;
    scope.name = name;
    plan.AddClaim(claim, claim.mapped ? 0 : each.map.shift().value, scope, {.has_numbers = true});
  }
  return plan;
}

std::optional<std::size_t> FindFailingClaim(const Plan& plan, const CheckOutcome& outcome) {
  if (outcome.per_run_failure) return outcome.per_run_failure->mismatch.claim_index;
  if (outcome.statistical_failure) return outcome.statistical_failure->claim_index;
  for (std::size_t i = 0; i < plan.claims.size() && !outcome.error.values.empty(); ++i) {
    if (outcome.error.values.front() == ErrorValue(plan.claims[i].name)) return i;
  }
  return std::nullopt;
}

}  // namespace

DerivedCheckOutcome RunDerivedCheck(DiscoverySession& session, const Transformation& transformation,
                                    std::span<const PartClaim> claims, bool statistical,
                                    std::int64_t search_factor) {
  Plan plan = MakeDerivedPlan(session.plan, claims, statistical);
  DerivedExperiment experiment(session, transformation, claims);
  plan.per_run_experiment = &experiment;
  plan.statistical_experiment = &experiment;
  Settings settings = ReadSettings(plan, std::nullopt);
  settings.input_count += (search_factor - 1) * settings.candidate_count;
  settings.candidate_count *= search_factor;
  BudgetScheduler budget(settings, session.context.executor);
  session.clock.total_run_forecast = session.sampler.expected_run_count();
  CheckOutcome outcome = RunCheck(
      plan, {settings, session.check_seeds(), session.context.executor, session.clock, budget});
  session.clock.total_run_forecast = 0;
  session.sampler.CountRuns(2 * outcome.run_count);
  if (outcome.error.code == ErrorCode::kTimeBudgetExpired)
    ThrowError(ErrorCode::kTimeBudgetExpired);
  const std::optional<std::size_t> failing_claim_index = FindFailingClaim(plan, outcome);
  return {std::move(outcome), failing_claim_index};
}

}  // namespace metamorph::internal
