#include "execution/process_executor.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace metamorph::internal {
namespace {

// Requests are submitted in chunks. A long chunk amortises the system calls, and a short one
// balances the load at the end of a range.
constexpr Seconds kMinChunkDuration{1e-3};
constexpr Seconds kMaxChunkDuration{4e-3};
constexpr std::int64_t kMaxChunkSize = 256;
// These bound the work and the memory behind a slow request.
constexpr std::size_t kMaxChunksPerWorker = 16;
constexpr std::size_t kMaxBufferedByteCount = std::size_t{16} << 20;

class ProcessExecutor final : public Executor {
 public:
  explicit ProcessExecutor(ProcessOptions options) : options_(std::move(options)) {}

  std::int64_t GetConcurrency() const override { return options_.process_count; }

  void Run(const Job& job, std::int64_t begin, std::int64_t end) override {
    const bool is_continuation = std::exchange(next_begin_, -1) == begin;
    if (job.state_id == 0 || job.state_id != state_id_ || (!chunks_.empty() && !is_continuation))
      StopWorkers();
    state_id_ = job.state_id;
    for (std::int64_t index = begin; index < end;) {
      SubmitChunks(job, chunks_.empty() ? index : chunks_.back().end, end);
      Chunk& chunk = chunks_.front();
      const std::int64_t first_index = index;
      for (; index < std::min(chunk.end, end) && chunk.worker->TakeResult(result_); ++index) {
        if (!job.consume(job.make_request(index), result_)) return StopWorkers();
      }
      if (index == chunk.end) {
        chunks_.pop_front();
      } else if (index < end && chunk.worker->failure()) {
        const WorkerFailure failure = *chunk.worker->failure();
        StopWorkers();
        const RunRequest request = job.make_request(index);
        DescribeFailure(job, request, failure, result_);
        options_.handle_failed_request(request);
        if (!job.consume(request, result_)) return;
        ++index;
      } else if (index == first_index) {
        WorkerProcess::WaitForAny(workers_);
      }
    }
    next_begin_ = end;
  }

  // Later workers inherit the state from this process. It executes the request only after a copy of
  // itself has done so without an error.
  void RunInEveryProcess(const Job& job, std::int64_t index) override {
    const RunRequest request = job.make_request(index);
    WorkerOptions options = options_.worker;
    options.discards_stdout = true;
    if (ExecuteAndDescribe(job, request, std::move(options), result_)) {
      if (!result_.error) {
        const std::unique_ptr<AssertionCapture> capture = options_.make_parent_capture();
        ExecuteRequest(job, request, result_);
      }
    } else {
      options_.handle_failed_request(request);
    }
    job.consume(request, result_);
  }

  void ExecuteIsolated(const Job& job, const RunRequest& request, RunResult& result) override {
    ExecuteAndDescribe(job, request, options_.worker, result);
  }

  void ExecuteSupervisor(const Job& job, const RunRequest& request, RunResult& result) override {
    if (const std::optional<WorkerFailure> failure =
            ExecuteInNewWorker(job, request, {options_.worker.make_capture, {}, {}}, result)) {
      SetFailure(job, *failure, result);
    }
  }

 private:
  struct Chunk {
    WorkerProcess* worker;
    std::int64_t end;
  };

  void StopWorkers() {
    chunks_.clear();
    workers_.clear();
  }

  void SubmitChunks(const Job& job, std::int64_t begin, std::int64_t end) {
    const auto process_count = static_cast<std::size_t>(options_.process_count);
    // Prefetching keeps several workers busy from the end of one range to the start of the next.
    const std::int64_t prefetch_end = process_count > 1 ? std::max(end, job.prefetch_end) : end;
    while (begin < prefetch_end && chunks_.size() < kMaxChunksPerWorker * process_count) {
      WorkerProcess* worker = FindLeastLoadedWorker();
      const bool are_all_busy = worker == nullptr || worker->pending_count() > 0;
      if (are_all_busy && begin < end && workers_.size() < process_count)
        worker = workers_.emplace_back(std::make_unique<WorkerProcess>(job, options_.worker)).get();
      if (worker == nullptr) break;
      const std::int64_t size =
          std::min(ComputeChunkSize(*worker, end - begin), prefetch_end - begin);
      if (size == 0) break;
      requests_.clear();
      for (std::int64_t i = 0; i < size; ++i) requests_.push_back(job.make_request(begin++));
      worker->Submit(requests_);
      chunks_.push_back({worker, begin});
    }
  }

  // Null if none can accept requests.
  WorkerProcess* FindLeastLoadedWorker() const {
    WorkerProcess* best = nullptr;
    for (const std::unique_ptr<WorkerProcess>& worker : workers_) {
      if (worker->failure() && worker->pending_count() > 0) return nullptr;
      if (worker->GetBufferedByteCount() > kMaxBufferedByteCount) continue;
      if (best == nullptr || worker->pending_count() < best->pending_count()) best = worker.get();
    }
    return best;
  }

  // 0 if the worker has enough pending requests. `remaining_count` is not positive when
  // prefetching.
  std::int64_t ComputeChunkSize(const WorkerProcess& worker, std::int64_t remaining_count) const {
    const Seconds request_duration = worker.GetRequestDuration();
    // A slow request is not queued behind another, since a different worker may finish first.
    if (request_duration == Seconds(0) || request_duration > kMaxChunkDuration)
      return worker.pending_count() == 0 && remaining_count > 0 ? 1 : 0;
    const Seconds fair_share =
        request_duration * static_cast<double>(remaining_count) / (2.0 * options_.process_count);
    const auto size = std::clamp<std::int64_t>(
        static_cast<std::int64_t>(std::clamp(fair_share, kMinChunkDuration, kMaxChunkDuration) /
                                  request_duration),
        1, kMaxChunkSize);
    // A second chunk keeps the worker busy while the results of the first are consumed.
    return worker.pending_count() < 2 * size ? size : 0;
  }

  std::optional<WorkerFailure> ExecuteInNewWorker(const Job& job, const RunRequest& request,
                                                  WorkerOptions options, RunResult& result) {
    StopWorkers();
    const auto worker = std::make_unique<WorkerProcess>(job, std::move(options));
    worker->Submit({&request, 1});
    while (!worker->TakeResult(result)) {
      if (worker->failure()) return worker->failure();
      WorkerProcess::WaitForAny({&worker, 1});
    }
    return std::nullopt;
  }

  // Returns false if the request ended its worker.
  bool ExecuteAndDescribe(const Job& job, const RunRequest& request, WorkerOptions options,
                          RunResult& result) {
    const std::optional<WorkerFailure> failure =
        ExecuteInNewWorker(job, request, std::move(options), result);
    if (failure) DescribeFailure(job, request, *failure, result);
    return !failure;
  }

  // Executes the request again up to the step that failed, which then throws the error. The result
  // has the inputs and the location, as after any other exception.
  void DescribeFailure(const Job& job, const RunRequest& request, const WorkerFailure& failure,
                       RunResult& result) {
    WorkerOptions options = options_.worker;
    options.injected_failure = failure;
    options.discards_stdout = options.discards_stderr = true;
    if (failure.step_offset > 0 && !ExecuteInNewWorker(job, request, std::move(options), result)) {
      if (CheckError* error = FindError(result); error && error->code == failure.error.code) {
        error->stage = failure.error.stage;
        return;
      }
    }
    SetFailure(job, failure, result);
  }

  static void SetFailure(const Job& job, const WorkerFailure& failure, RunResult& result) {
    result.Reset(job.shape);
    result.children.clear();
    result.error = failure.error;
  }

  ProcessOptions options_;
  std::vector<std::unique_ptr<WorkerProcess>> workers_;
  std::uint64_t state_id_ = 0;    // Of the job that the workers have inherited.
  std::deque<Chunk> chunks_;      // Submitted and not yet consumed, in index order.
  std::int64_t next_begin_ = -1;  // The end of the latest range, if all of it was consumed.
  std::vector<RunRequest> requests_;
  RunResult result_;
};

}  // namespace

std::unique_ptr<Executor> MakeProcessExecutor(ProcessOptions options) {
  return std::make_unique<ProcessExecutor>(std::move(options));
}

}  // namespace metamorph::internal
