#ifndef METAMORPH_SRC_EXECUTION_EXECUTOR_H_
#define METAMORPH_SRC_EXECUTION_EXECUTOR_H_

// The interface between a check and where its subject runs: this thread, others, or other
// processes.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "execution/posix.h"
#include "metamorph/internal/run_result.h"
#include "metamorph/internal/run_tracker.h"

namespace metamorph::internal {

// While it exists, it collects the failed assertions of the thread that created it.
class AssertionCapture {
 public:
  AssertionCapture();
  AssertionCapture(const AssertionCapture&) = delete;
  AssertionCapture& operator=(const AssertionCapture&) = delete;
  virtual ~AssertionCapture();

  // Moves this thread's captured failure, if there is one, into the result's error.
  static void Collect(RunResult& result);

 protected:
  // Only the first failure of a run is kept.
  void AddFailure(CheckError error);

 private:
  AssertionCapture* outer_;
  CheckError error_;
};

using AssertionCaptureFactory = std::unique_ptr<AssertionCapture> (*)();

// A sequence of requests, indexed from 0.
struct Job {
  RunShape shape;
  std::function<RunRequest(std::int64_t index)> make_request;
  // Called on any thread, with a reset result. An exception becomes the result's error.
  std::function<void(const RunRequest&, RunResult&)> execute;
  // Called on the calling thread, in index order. Returning false ends the job.
  std::function<bool(const RunRequest&, RunResult&)> consume;
  // Worker processes are forked for each call of Run, so that they see the current state. They are
  // reused while this keeps one value from MakeJobStateId: renew it whenever `execute`, or anything
  // that it reads, changes.
  std::uint64_t state_id = 0;
  // The next call of Run probably continues this one, so reused workers may already execute the
  // requests below this index.
  std::int64_t prefetch_end = 0;
};

std::uint64_t MakeJobStateId();

// The run index of a request that METAMORPH_RUN cannot select, such as a shrunk input's. No
// negative one can be.
inline constexpr std::int64_t kNoRunIndex = -1;

// The error of a result or of its last child; null if there is none.
CheckError* FindError(RunResult& result);
// Whether the error is a crash, an exit or a timeout in a worker process.
bool IsWorkerFailure(const CheckError& error);

// Resets `result` and executes one request on this thread.
void ExecuteRequest(const Job& job, const RunRequest& request, RunResult& result);

// The clock of time budgets. Only tests replace it.
inline Seconds (*read_budget_clock)() = GetSteadyTime;

class Executor {
 public:
  virtual ~Executor() = default;

  // The number of requests that it executes concurrently.
  virtual std::int64_t GetConcurrency() const = 0;
  // Processes that share a check must all call it, and get the same time.
  virtual Seconds GetTime() { return read_budget_clock(); }
  // Executes and consumes the requests with indices in [begin, end).
  virtual void Run(const Job& job, std::int64_t begin, std::int64_t end) = 0;
  // For a request whose execution creates state that later jobs need in every process.
  virtual void RunInEveryProcess(const Job& job, std::int64_t index) { Run(job, index, index + 1); }
  // Executes one request, which is not consumed: in a new worker process if the executor uses them,
  // or else on this thread.
  virtual void ExecuteIsolated(const Job& job, const RunRequest& request, RunResult& result) {
    ExecuteRequest(job, request, result);
  }
  // The same without a timeout, for a request that calls ExecuteIsolated many times.
  virtual void ExecuteSupervisor(const Job& job, const RunRequest& request, RunResult& result) {
    ExecuteRequest(job, request, result);
  }
};

std::unique_ptr<Executor> MakeSerialExecutor(AssertionCaptureFactory make_capture);
// There is one thread for each tracker. The first is the calling thread, which the caller tracks.
// No other outlives a call of Run.
std::unique_ptr<Executor> MakeThreadExecutor(std::span<RunTracker> trackers,
                                             AssertionCaptureFactory make_capture);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_EXECUTION_EXECUTOR_H_
