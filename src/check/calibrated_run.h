#ifndef METAMORPH_SRC_CHECK_CALIBRATED_RUN_H_
#define METAMORPH_SRC_CHECK_CALIBRATED_RUN_H_

// Runs a job whose results are compared run by run, as in a per-run check or a study. The first
// results calibrate the rounding floors, so their mismatches are evaluated again afterwards.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "check/relation_evaluator.h"
#include "execution/executor.h"

namespace metamorph::internal {

// Identifies one comparison of a job.
struct ComparisonIndex {
  RunRequest request;
  std::size_t evaluator_index = 0;
  std::size_t strength_index = 0;
};

class CalibratedRun {
 public:
  using ViolationHandler = std::function<void(const ComparisonIndex&, const RunResult&)>;

  // Violations reach `on_violation` in the order of their submission.
  CalibratedRun(std::span<RelationEvaluator> evaluators, ViolationHandler on_violation)
      : evaluators_(evaluators), on_violation_(std::move(on_violation)) {}

  // Runs the requests in [0, request_count), until the job's `consume` returns false. Several jobs
  // may follow one another.
  void Run(Executor& executor, const Job& job, std::int64_t request_count);
  // Reports the violations that are still pending. Call it after the last job.
  void Finish() { Calibrate(/*will_compare=*/!pending_.empty()); }

  // Call it from the job's `consume`, for a result with `may_violate`.
  void SubmitMismatch(const ComparisonIndex& index, const RunResult& result);
  // It changes only while no request executes.
  bool is_calibrated() const { return is_calibrated_; }

 private:
  struct PendingMismatch {
    ComparisonIndex index;
    RunResult result;
  };

  void Calibrate(bool will_compare);
  bool HasReachedMemoryLimit() const;

  std::span<RelationEvaluator> evaluators_;
  ViolationHandler on_violation_;
  bool is_calibrated_ = false;
  std::int64_t sampled_request_count_ = 0;
  std::vector<PendingMismatch> pending_;
  std::size_t pending_cell_count_ = 0;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_CALIBRATED_RUN_H_
