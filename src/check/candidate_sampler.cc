#include "check/candidate_sampler.h"

#include <mutex>

#include "check/relation_evaluator.h"

namespace metamorph::internal {

bool HasOutputs(const Plan& plan, const RunResult& prepared) {
  return prepared.input_accepted && (prepared.input_changed() || plan.transformation_needs_output);
}

void CandidateSampler::Sample(std::span<const std::int64_t> input_indices, std::int64_t run_count,
                              const Consumer& consume) {
  prepared_index_ = -1;
  const std::int64_t first_run_index = context_.settings.run_block * kRunBlockSize;
  std::int64_t consumed_count = 0;
  const Job job{plan_.GetRunShape(),
                [&](std::int64_t index) {
                  return RunRequest{input_indices[static_cast<std::size_t>(index / run_count)],
                                    first_run_index + index % run_count};
                },
                [this](const RunRequest& request, RunResult& result) { Execute(request, result); },
                [&](const RunRequest&, RunResult& result) {
                  const std::int64_t index = consumed_count++;
                  return consume(static_cast<std::size_t>(index / run_count), index % run_count,
                                 result);
                }};
  context_.executor.Run(job, 0, std::ssize(input_indices) * run_count);
}

void CandidateSampler::Execute(const RunRequest& request, RunResult& result) {
  StatisticalExperiment& experiment = *plan_.statistical_experiment;
  InputSeeds seeds = context_.MakeInputSeeds(request.input_index);
  seeds.set_independent_arms(context_.settings.test.independent_seeds);
  std::shared_lock shared_lock(mutex_);
  while (prepared_index_ != request.input_index) {
    shared_lock.unlock();
    if (const std::unique_lock lock(mutex_); prepared_index_ != request.input_index) {
      prepared_index_ = -1;
      experiment.PrepareInput(request, seeds, result);
      prepared_ = result;
      prepared_index_ = request.input_index;
      result.Reset(plan_.GetRunShape());
    }
    shared_lock.lock();
  }
  result.rejected_input_count = prepared_.rejected_input_count;
  result.input_accepted = prepared_.input_accepted;
  result.changed_arms = prepared_.changed_arms;
  result.source_modified = prepared_.source_modified;
  if (!HasOutputs(plan_, result)) return;
  experiment.Run(request, seeds, result);
  DetectNan(plan_, result);
}

}  // namespace metamorph::internal
