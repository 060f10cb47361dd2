// A check that the relation holds in every run.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "check/calibrated_run.h"
#include "check/case_counter.h"
#include "check/choice_analysis.h"
#include "check/probes.h"
#include "check/relation_evaluator.h"
#include "check/run_check.h"
#include "check/violation_rate.h"
#include "metamorph/internal/experiment.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

// Shrinking stops after timeouts that total 30 seconds, but not before the tenth.
std::int64_t GetMaxShrinkTimeoutCount(const Settings& settings) {
  return static_cast<std::int64_t>(
      std::clamp(30 / settings.run_timeout_seconds.value_or(1), 10.0, 1e3));
}

// The budget for shrinking an input of the built-in sources.
constexpr std::int64_t kMaxShrinkRunCount = 100;

class PerRunCheck final : ResultInspector {
 public:
  PerRunCheck(const Plan& plan, const Context& context, CheckOutcome& outcome)
      : plan_(plan),
        context_(context),
        outcome_(outcome),
        case_counter_(plan),
        evaluator_(plan),
        calibrated_run_({&evaluator_, 1},
                        [this](const ComparisonIndex& index, const RunResult& result) {
                          AddViolation(index.request, result);
                        }) {}

  void Run() {
    const Job job{
        plan_.GetRunShape(), [](std::int64_t index) { return RunRequest{index}; },
        [this](const RunRequest& request, RunResult& result) {
          plan_.per_run_experiment->Run(request, {context_.seed, request.input_index}, *this,
                                        result);
        },
        [this](const RunRequest& request, RunResult& result) { return Consume(request, result); }};
    RunAllSeeds(job);
    std::optional<Verdict> rate_verdict;
    if (context_.settings.tests_violation_rate && !first_error_) rate_verdict = RunRateTest(job);
    calibrated_run_.Finish();
    outcome_.violated_inputs.assign(violated_inputs_.begin(), violated_inputs_.end());

    if (first_error_) {
      if (IsRepeatableError(first_error_->result.error)) CheckReproducibility(job, *first_error_);
      ShrinkAndReport(*first_error_);
      throw CheckException(first_error_->result.error);
    }
    case_counter_.ValidateCaseCount();
    ValidateInputsChanged(plan_, changed_arms_);
    if (rate_verdict) {
      SetVerdict(*rate_verdict, outcome_);
    } else {
      DecideVerdict(context_.settings.allowed_violation_rate, outcome_);
    }
    if (outcome_.verdict != Verdict::kHolds && first_violation_) {
      CheckReproducibility(job, *first_violation_);
      ShrinkAndReport(*first_violation_);
    } else {
      evaluator_.ValidateNotVacuous();
    }
  }

 private:
  struct FailedRun {
    RunRequest request;
    RunResult result;
  };

  // Continues after the inputs that RunAllSeeds has run.
  Verdict RunRateTest(const Job& job) {
    std::int64_t begin = context_.settings.input_count;
    Job further_job = job;
    further_job.make_request = [&begin](std::int64_t index) { return RunRequest{begin + index}; };
    const auto run_until = [&](std::int64_t count) {
      const std::int64_t end = plan_.listed_input_count + count;
      if (end > begin) calibrated_run_.Run(context_.executor, further_job, end - begin);
      begin = std::max(begin, end);
      return !first_error_;
    };
    return TestViolationRate(context_.settings, run_until, [this](std::int64_t index) {
      return violated_inputs_.contains(plan_.listed_input_count + index);
    });
  }

  // Runs each input with one seed, and then the listed inputs with further seeds.
  void RunAllSeeds(const Job& job) {
    const Settings& settings = context_.settings;
    const bool has_further_seeds = settings.listed_run_count > plan_.listed_input_count;
    std::optional<SharedDataProbe> probe;
    if (plan_.transformation_may_modify_source && plan_.listed_input_count > 0 &&
        (has_further_seeds || plan_.follow_up_count > 1)) {
      std::vector<RunRequest> requests;
      requests.reserve(kProbedInputCount);
      for (std::int64_t i = 0; i < std::min(kProbedInputCount, settings.listed_run_count); ++i) {
        requests.push_back({i % plan_.listed_input_count, i / plan_.listed_input_count});
      }
      probe.emplace(MakeFingerprintRunner(context_.executor, job), std::move(requests));
    }
    calibrated_run_.Run(context_.executor, job, settings.input_count);
    if (first_error_) return;

    // The source ran before the transformation, so the first seed's verdict is valid even so.
    if (probe && (listed_source_modified_ || probe->IsSourceModified())) {
      if (plan_.follow_up_count > 1) ThrowError(ErrorCode::kSharedInputData);
      return;
    }
    const std::int64_t accepted_count = std::ssize(accepted_listed_inputs_);
    if (!has_further_seeds || accepted_count == 0) return;
    Job further_job = job;
    further_job.make_request = [this, accepted_count](std::int64_t index) {
      return RunRequest{accepted_listed_inputs_[static_cast<std::size_t>(index % accepted_count)],
                        1 + index / accepted_count};
    };
    calibrated_run_.Run(context_.executor, further_job, settings.listed_run_count - accepted_count);
  }

  void CheckReproducibility(const Job& job, const FailedRun& run) {
    // An output with few values can repeat by chance.
    constexpr std::size_t kRepeatCount = 3;
    // Repeating a run that modifies its input would give other outputs too.
    const std::size_t arm_index = plan_.transformation_may_modify_source ? kSourceArm : kAllArms;
    const std::vector requests(
        kRepeatCount, RunRequest{run.request.input_index, run.request.run_index, arm_index});
    const std::vector<std::uint64_t> fingerprints =
        MakeFingerprintRunner(context_.executor, job)(requests);
    const std::uint64_t expected =
        arm_index == kAllArms ? ComputeFingerprint(run.result) : fingerprints.front();
    outcome_.has_own_entropy =
        std::ranges::count(fingerprints, expected) != std::ssize(fingerprints);
  }

  bool IsReportable(RunResult& result) override {
    AssertionCapture::Collect(result);
    DetectNan(plan_, result);
    if (result.source_modified && !result.error &&
        std::ranges::any_of(result.claims, &ClaimOutputs::reads_inputs)) {
      result.error = {ErrorCode::kSharedInputData};
    }
    const bool has_error = static_cast<bool>(result.error);
    result.may_violate = !has_error && evaluator_.FindMismatch(result);
    if (shrink_origin_ != nullptr) return FailsLikeOrigin(result);
    return has_error || (result.may_violate && needs_input_text_.load(std::memory_order_relaxed));
  }

  bool Consume(const RunRequest& request, const RunResult& result) {
    const Settings& settings = context_.settings;
    context_.progress.CountRun(settings.input_count + settings.listed_run_count -
                               plan_.listed_input_count);
    if (request.run_index == 0) {
      if (!case_counter_.RecordCase(request.input_index, result)) return true;
      outcome_.case_count = case_counter_.case_count();
      if (request.input_index < plan_.listed_input_count) {
        if (settings.listed_run_count > plan_.listed_input_count)
          accepted_listed_inputs_.push_back(request.input_index);
        listed_source_modified_ = listed_source_modified_ || result.source_modified;
      }
    }
    ++outcome_.run_count;
    if (result.error) {
      first_error_ = {request, result};
      return false;
    }
    changed_arms_ |= result.changed_arms;
    evaluator_.Observe(result);
    if (result.may_violate) calibrated_run_.SubmitMismatch({request}, result);
    return true;
  }

  void AddViolation(const RunRequest& request, const RunResult& result) {
    violated_inputs_.insert(violated_inputs_.end(), request.input_index);
    if (first_violation_ && first_violation_->request.input_index <= request.input_index) return;
    first_violation_ = {request, result};
    // First seeds arrive in input order, so no later one is reported.
    if (request.run_index == 0 && context_.settings.listed_run_count == plan_.listed_input_count)
      needs_input_text_ = false;
  }

  // A smaller input must fail in the same way, and not because the transformation has no effect.
  bool FailsLikeOrigin(const RunResult& result) const {
    const RunResult& origin = *shrink_origin_;
    return (origin.error ? result.error.code == origin.error.code : result.may_violate) &&
           (origin.changed_arms & ~result.changed_arms) == 0;
  }

  // Replaces `failure` with the result of each smaller input that still fails.
  void Shrink(const RunRequest& request, RunResult& failure) {
    std::int64_t timeout_count = 0;
    const auto execute = [&](const PerRunExperiment::CandidateRun& run_candidate) {
      RunResult result;
      context_.executor.ExecuteIsolated(
          {plan_.GetRunShape(),
           {},
           [&](const RunRequest&, RunResult& out) { run_candidate(out); },
           {}},
          {request.input_index, kNoRunIndex}, result);
      return result;
    };
    const auto still_fails = [&](const PerRunExperiment::CandidateRun& run_candidate) {
      if (timeout_count >= GetMaxShrinkTimeoutCount(context_.settings)) return false;
      RunResult result = execute(run_candidate);
      if (result.error.code == ErrorCode::kRunTimeout) ++timeout_count;
      if (result.stage == Stage::kInput || !FailsLikeOrigin(result)) return false;
      result.shrink_step_count = failure.shrink_step_count + 1;
      failure = std::move(result);
      return true;
    };
    PerRunExperiment& experiment = *plan_.per_run_experiment;
    const std::int64_t attempt = failure.rejected_input_count;
    experiment.Shrink(request, {context_.seed, request.input_index}, attempt, *this, still_fails);
    // The built-in sources shrink through their choices. A subject with its own entropy would fail
    // at random.
    if (request.input_index < plan_.listed_input_count || failure.shrink_step_count > 0 ||
        outcome_.has_own_entropy)
      return;

    ChoiceControl control{.records = true, .attempt = attempt};
    const InputSeeds seeds(context_.seed, request.input_index, &control);
    std::vector<Choice> choices =
        execute([&](RunResult& out) {
          experiment.Run({request.input_index, 0, kNoArms}, seeds, *this, out);
        }).choices;
    control.records = false;
    std::int64_t probe_count = 0;
    ShrinkChoices(choices, [&](const std::vector<Choice>& candidate) {
      if (++probe_count > kMaxShrinkRunCount) return ProbeResult::kOutOfBudget;
      control.overrides = candidate;
      return still_fails([&](RunResult& out) { experiment.Run(request, seeds, *this, out); })
                 ? ProbeResult::kFails
                 : ProbeResult::kPasses;
    });
  }

  void ShrinkAndReport(FailedRun& run) {
    const RunResult original = run.result;
    if (original.stage != Stage::kInput) {
      shrink_origin_ = &original;
      // The source's code runs between the candidates, so it is isolated too.
      const auto shrink = [&](const RunRequest&, RunResult& out) {
        Shrink(run.request, out.children.emplace_back(original));
      };
      RunResult shrunk;
      context_.executor.ExecuteSupervisor({{}, {}, shrink, {}},
                                          {run.request.input_index, kNoRunIndex}, shrunk);
      if (!shrunk.children.empty()) run.result = std::move(shrunk.children.front());
      shrink_origin_ = nullptr;
    }
    outcome_.failing_input.emplace(run.request.input_index, run.result).shrink_step_count =
        run.result.shrink_step_count;
    if (original.error) return;
    if (const std::optional<Mismatch> mismatch = evaluator_.FindMismatch(run.result)) {
      outcome_.per_run_failure = {*mismatch, run.result.claims[mismatch->claim_index],
                                  CollectArmOutputs(run.result, mismatch->claim_index)};
    }
  }

  std::vector<Output> CollectArmOutputs(const RunResult& result, std::size_t claim_index) const {
    const ClaimOutputs& own = result.claims[claim_index];
    if (!own.terms.empty()) return own.terms;
    std::vector<Output> outputs = {plan_.claims[claim_index].claim.mapped ? own.unmapped
                                                                          : own.arms[kSourceArm]};
    const std::size_t stride = plan_.GetClaimCountPerFollowUp();
    for (std::size_t index = claim_index % stride; index < result.claims.size(); index += stride)
      outputs.push_back(result.claims[index].arms[kFirstFollowUpArm]);
    return outputs;
  }

  const Plan& plan_;
  const Context& context_;
  CheckOutcome& outcome_;
  CaseCounter case_counter_;
  RelationEvaluator evaluator_;
  CalibratedRun calibrated_run_;
  std::uint64_t changed_arms_ = 0;
  bool listed_source_modified_ = false;
  std::vector<std::int64_t> accepted_listed_inputs_;  // Only if they get further seeds.
  std::set<std::int64_t> violated_inputs_;
  std::atomic<bool> needs_input_text_ = true;  // Whether a further violation may be reported.
  std::optional<FailedRun> first_violation_;
  std::optional<FailedRun> first_error_;
  const RunResult* shrink_origin_ = nullptr;
};

}  // namespace

void RunPerRunCheck(const Plan& plan, const Context& context, CheckOutcome& outcome) {
  PerRunCheck(plan, context, outcome).Run();
}

}  // namespace metamorph::internal
