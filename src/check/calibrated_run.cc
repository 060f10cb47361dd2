#include "check/calibrated_run.h"

#include <algorithm>
#include <utility>

namespace metamorph::internal {
namespace {

// Calibration uses this many requests, or fewer if their outputs reach a memory limit.
constexpr std::int64_t kCalibrationRequestCount = 100;
constexpr std::size_t kMaxSampleValueCount = 4'000'000;
constexpr std::size_t kMaxPendingCellCount = 8'000'000;

}  // namespace

void CalibratedRun::Run(Executor& executor, const Job& job, std::int64_t request_count) {
  std::int64_t consumed_count = 0;
  bool is_stopped = false;
  Job calibration_job = job;
  calibration_job.consume = [&](const RunRequest& request, RunResult& result) {
    ++consumed_count;
    is_stopped = !job.consume(request, result);
    return !is_stopped && !HasReachedMemoryLimit();
  };
  if (!is_calibrated_ && !HasReachedMemoryLimit()) {
    executor.Run(calibration_job, 0,
                 std::min(request_count, kCalibrationRequestCount - sampled_request_count_));
    sampled_request_count_ += consumed_count;
  }
  if (is_stopped || consumed_count == request_count) return;
  Calibrate(/*will_compare=*/true);
  executor.Run(job, consumed_count, request_count);
}

void CalibratedRun::Calibrate(bool will_compare) {
  if (std::exchange(is_calibrated_, true)) return;
  for (RelationEvaluator& evaluator : evaluators_) evaluator.Calibrate(will_compare);
  for (const auto& [index, result] : std::exchange(pending_, {})) {
    if (evaluators_[index.evaluator_index].FindMismatch(result)) on_violation_(index, result);
  }
}

void CalibratedRun::SubmitMismatch(const ComparisonIndex& index, const RunResult& result) {
  if (is_calibrated_) return on_violation_(index, result);
  pending_.push_back({index, result});
  for (const ClaimOutputs& outputs : result.claims) {
    for (const Output& output : outputs.arms) pending_cell_count_ += output.cells.size();
  }
}

bool CalibratedRun::HasReachedMemoryLimit() const {
  return pending_cell_count_ > kMaxPendingCellCount ||
         std::ranges::any_of(evaluators_, [](const RelationEvaluator& evaluator) {
           return evaluator.GetMaxSampleValueCount() > kMaxSampleValueCount;
         });
}

}  // namespace metamorph::internal
