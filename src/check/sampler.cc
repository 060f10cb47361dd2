#include "check/sampler.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "check/distribution_probe.h"
#include "check/probes.h"
#include "check/relation_evaluator.h"
#include "shell/error.h"

namespace metamorph::internal {

namespace {

// After a failure, this many runs are repeated to test their reproducibility.
constexpr std::int64_t kRepeatedRunCount = 16;

// 300 runs at the default Detect: a modification that changes 1% of the runs shows with probability
// 0.95.
std::int64_t GetProbeRunCount(const TestParameters& test) {
  const double run_count =
      test.runs ? static_cast<double>(*test.runs) / 4 : 3 / (test.detect * test.detect);
  return std::llround(std::clamp(run_count, 4.0, 300.0));
}

}  // namespace

Sampler::Sampler(const Plan& plan, const Context& context, CheckOutcome& outcome)
    : plan_(plan),
      context_(context),
      outcome_(outcome),
      changed_arms_(context.settings.changed_arms) {
  job_ = {
      plan.GetRunShape(), [this](std::int64_t run) { return MakeRequest(run); },
      [this](const RunRequest& request, RunResult& result) {
        plan_.statistical_experiment->Run(request, seeds_, result);
        DetectNan(plan_, result);
      },
      [this](const RunRequest& request, RunResult& result) { return ConsumeRun(request, result); }};
}

const RunResult& Sampler::PrepareInput(std::int64_t input_index) {
  seeds_ = context_.MakeInputSeeds(input_index);
  first_run_index_ = context_.settings.run_block * kRunBlockSize;
  job_.state_id = MakeJobStateId();
  job_.prefetch_end = context_.settings.test.runs.value_or(
      context_.settings.test.max_runs.value_or(std::numeric_limits<std::int64_t>::max()));
  input_run_count_ = 0;
  skipped_arms_ = 0;
  prefetched_.clear();
  repeatable_requests_.clear();
  fingerprints_.clear();
  std::optional<SharedDataProbe> probe;
  std::optional<SourceDistributionProbe> distribution_probe;
  if (plan_.transformation_may_modify_source && context_.settings.probes_shared_data) {
    CreateInput({input_index, 0, kSourceArm});
    if (!prepared_.input_accepted) return prepared_;
    std::vector<RunRequest> requests;
    requests.reserve(static_cast<std::size_t>(GetProbeRunCount(context_.settings.test)));
    for (std::int64_t i = 0; i < GetProbeRunCount(context_.settings.test); ++i)
      requests.push_back({input_index, i});
    if (plan_.subject_takes_generator)
      probe.emplace(MakeFingerprintRunner(context_.executor, job_), std::move(requests));
    if (!probe || !probe->is_reproducible()) distribution_probe.emplace(plan_, context_, job_);
  }
  CreateInput({input_index});
  if ((probe || distribution_probe) && plan_.transformation_needs_output) {
    // Only a run applies such a transformation.
    context_.executor.RunInEveryProcess({job_.shape, job_.make_request, job_.execute,
                                         [](const RunRequest&, RunResult&) { return true; }},
                                        0);
  }
  if (prepared_.source_modified || (probe && probe->IsSourceModified()) ||
      (distribution_probe && distribution_probe->IsSourceModified()))
    ThrowError(ErrorCode::kSharedInputData);
  changed_arms_ |= prepared_.changed_arms;
  return prepared_;
}

void Sampler::CreateInput(const RunRequest& input_request) {
  const Job job{plan_.GetRunShape(), [&input_request](std::int64_t) { return input_request; },
                [this](const RunRequest& request, RunResult& result) {
                  plan_.statistical_experiment->PrepareInput(request, seeds_, result);
                },
                [this](const RunRequest&, RunResult& result) {
                  prepared_ = result;
                  return true;
                }};
  context_.executor.RunInEveryProcess(job, input_request.input_index);
  if (prepared_.error) throw CheckException(prepared_.error);
}

void Sampler::ReportInput() {
  outcome_.failing_input.emplace(input_index(), prepared_);
  outcome_.has_own_entropy =
      (subject_is_random_ && !plan_.subject_takes_generator) ||
      MakeFingerprintRunner(context_.executor, job_)(repeatable_requests_) != fingerprints_;
}

void Sampler::SkipArms(std::uint64_t arms) {
  // A missing output would look like a random one.
  if (arms == skipped_arms_ || !subject_is_random_) return;
  skipped_arms_ = arms;
  // Runs that were executed ahead are discarded, so that no result depends on the executor.
  job_.state_id = MakeJobStateId();
  prefetched_.clear();
}

void Sampler::Sample(std::int64_t end, std::int64_t expected_run_count, const Consumer& consume) {
  end_ = end;
  expected_run_count_ = expected_run_count;
  consume_ = &consume;
  while (input_run_count_ < end && !prefetched_.empty()) {
    const bool should_continue =
        ConsumeRun(job_.make_request(input_run_count_), prefetched_.front());
    prefetched_.pop_front();
    if (!should_continue) return;
  }
  if (input_run_count_ >= end) return;
  // Workers that would be idle prefetch runs for the next batch.
  const std::int64_t concurrency = context_.executor.GetConcurrency();
  const std::int64_t rounded_end =
      input_run_count_ + (end - input_run_count_ + concurrency - 1) / concurrency * concurrency;
  context_.executor.Run(job_, input_run_count_,
                        std::max(end, std::min(rounded_end, job_.prefetch_end)));
}

void Sampler::ValidateWorkerIndependence(std::int64_t run, const RunResult& result) {
  if (run == 0) first_arms_that_drew_ = result.arms_that_drew;
  const auto validate = [&](std::size_t arm, const Output& output, const Output& first_output) {
    // A follow-up input that depends on the source output varies without a generator.
    const bool may_vary = ((first_arms_that_drew_ | skipped_arms_) & GetArmBit(arm)) != 0 ||
                          (arm != kSourceArm && plan_.transformation_needs_output);
    if (!may_vary && output != first_output) ThrowError(ErrorCode::kWorkersShareGenerator);
  };
  for (std::size_t claim = 0; claim < result.claims.size(); ++claim) {
    const ClaimOutputs& outputs = result.claims[claim];
    const ClaimOutputs& first = first_outputs_[claim];
    for (std::size_t arm = 0; arm < outputs.terms.size(); ++arm)
      validate(arm, outputs.terms[arm], first.terms[arm]);
    if (!outputs.terms.empty()) continue;
    const ClaimEntry& entry = plan_.claims[claim];
    validate(entry.arm_index, outputs.arms[kFirstFollowUpArm], first.arms[kFirstFollowUpArm]);
    // MappedBy fills the source arm only if its follow-up runs.
    if (!plan_.is_one_sample && (skipped_arms_ & GetArmBit(entry.arm_index)) == 0)
      validate(kSourceArm, outputs.arms[kSourceArm], first.arms[kSourceArm]);
  }
}

bool Sampler::ConsumeRun(const RunRequest& request, const RunResult& result) {
  const std::int64_t run = request.run_index - first_run_index_;
  if (run >= end_) return !prefetched_.emplace_back(result).error;
  ++input_run_count_;
  ++outcome_.run_count;
  context_.progress.CountRun(expected_run_count_);
  if (result.source_modified) {
    repeatable_requests_.clear();
    fingerprints_.clear();
    ThrowError(ErrorCode::kSharedInputData);
  }
  if (result.error ? IsRepeatableError(result.error) : run < kRepeatedRunCount) {
    repeatable_requests_.push_back(request);
    fingerprints_.push_back(ComputeFingerprint(result));
  }
  if (result.error) throw CheckException(result.error);
  changed_arms_ |= result.changed_arms;
  if (run == 0) first_outputs_ = result.claims;
  if (context_.settings.process_count > 1) ValidateWorkerIndependence(run, result);
  if (!subject_is_random_) {
    subject_is_random_ = result.arms_that_drew != 0 ||
                         !std::ranges::equal(first_outputs_, result.claims, {}, &ClaimOutputs::arms,
                                             &ClaimOutputs::arms) ||
                         !std::ranges::equal(first_outputs_, result.claims, {},
                                             &ClaimOutputs::terms, &ClaimOutputs::terms);
  }
  return (*consume_)(result);
}

}  // namespace metamorph::internal
