#ifndef METAMORPH_SRC_CHECK_SAMPLER_H_
#define METAMORPH_SRC_CHECK_SAMPLER_H_

// Prepares the inputs of a statistical check one at a time, and executes their runs in order.

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "check/context.h"
#include "check/outcome.h"
#include "metamorph/internal/experiment.h"

namespace metamorph::internal {

// Its methods throw the error of a failed run.
class Sampler {
 public:
  // Returning false stops the sampling.
  using Consumer = std::function<bool(const RunResult&)>;

  // Counts the runs in `outcome`.
  Sampler(const Plan& plan, const Context& context, CheckOutcome& outcome);

  // Returns the text of the input, and whether Assume accepted it.
  const RunResult& PrepareInput(std::int64_t input_index);
  // Call it before the first run of an input.
  void SetSharedSeeds(bool shares_seeds) {
    seeds_.set_independent_arms(!shares_seeds || plan_.transformation_needs_output);
  }
  // Later runs of the prepared input leave out these follow-ups.
  void SkipArms(std::uint64_t arms);

  // Executes runs of the prepared input until it has `end` of them. `expected_run_count` is a
  // forecast for the whole check.
  void Sample(std::int64_t end, std::int64_t expected_run_count, const Consumer& consume);

  // Makes the prepared input the outcome's failing input, and tests whether its runs are
  // reproducible.
  void ReportInput();

  std::int64_t input_index() const { return seeds_.input_index(); }
  std::int64_t input_run_count() const { return input_run_count_; }

  // These two are over all inputs so far.
  std::uint64_t changed_arms() const { return changed_arms_; }
  bool subject_is_random() const { return subject_is_random_; }

 private:
  // The request for the prepared input's run number `run`, counted from 0.
  RunRequest MakeRequest(std::int64_t run) const {
    return {input_index(), first_run_index_ + run, kAllArms, skipped_arms_};
  }
  void CreateInput(const RunRequest& request);
  // Throws if an arm varies without drawing from its generator, since every worker process starts
  // with the same global state.
  void ValidateWorkerIndependence(std::int64_t run, const RunResult& result);
  bool ConsumeRun(const RunRequest& request, const RunResult& result);

  const Plan& plan_;
  const Context& context_;
  CheckOutcome& outcome_;
  std::uint64_t changed_arms_;
  bool subject_is_random_ = false;  // Whether it has varied, or drawn from its generator.

  // Of the prepared input.
  InputSeeds seeds_{0, 0};
  std::int64_t first_run_index_ = 0;
  std::uint64_t skipped_arms_ = 0;
  RunResult prepared_;
  Job job_;
  std::vector<ClaimOutputs> first_outputs_;
  std::uint64_t first_arms_that_drew_ = 0;
  std::vector<RunRequest> repeatable_requests_;  // The first runs, and one that failed.
  std::vector<std::uint64_t> fingerprints_;      // Of those.
  std::int64_t input_run_count_ = 0;
  std::deque<RunResult> prefetched_;  // Runs beyond the last `end`.

  // Of the current call of Sample.
  std::int64_t end_ = 0;
  std::int64_t expected_run_count_ = 0;
  const Consumer* consume_ = nullptr;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_SAMPLER_H_
