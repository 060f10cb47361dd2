#ifndef METAMORPH_SRC_CHECK_CANDIDATE_SAMPLER_H_
#define METAMORPH_SRC_CHECK_CANDIDATE_SAMPLER_H_

#include <cstdint>
#include <functional>
#include <shared_mutex>
#include <span>

#include "check/context.h"
#include "metamorph/internal/plan.h"

namespace metamorph::internal {

// Executes a few runs of each of many inputs as one job. Each worker prepares the inputs that it
// needs, where a Sampler would start new workers for every input.
class CandidateSampler {
 public:
  // `position` indexes the inputs, and `run` counts from 0. Returning false stops the sampling.
  using Consumer = std::function<bool(std::size_t position, std::int64_t run, const RunResult&)>;

  CandidateSampler(const Plan& plan, const Context& context) : plan_(plan), context_(context) {}

  // A result has the input's flags, and outputs only if HasOutputs. Its error is not thrown.
  void Sample(std::span<const std::int64_t> input_indices, std::int64_t run_count,
              const Consumer& consume);

 private:
  void Execute(const RunRequest& request, RunResult& result);

  const Plan& plan_;
  const Context& context_;
  // The experiment holds one prepared input, which threads share.
  std::shared_mutex mutex_;
  std::int64_t prepared_index_ = -1;
  RunResult prepared_;
};

// False for an input that Assume rejects or that the transformation leaves unchanged.
bool HasOutputs(const Plan& plan, const RunResult& prepared);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_CANDIDATE_SAMPLER_H_
