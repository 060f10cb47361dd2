#ifndef METAMORPH_SRC_EXECUTION_WORKER_PROCESS_H_
#define METAMORPH_SRC_EXECUTION_WORKER_PROCESS_H_

// A forked copy of this process that executes the requests of one job, in order.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "execution/executor.h"
#include "execution/posix.h"
#include "execution/step_timer.h"
#include "execution/watchdog.h"

namespace metamorph::internal {

// Why a worker ended, and where in its request.
struct WorkerFailure {
  CheckError error;
  std::int64_t step_offset = 0;  // From the request's first step.
};

struct WorkerOptions {
  AssertionCaptureFactory make_capture;  // Called in the worker.
  std::optional<Seconds> run_timeout;
  // Its `handle_event` is called in the parent, by WaitForAny.
  std::optional<WatchdogOptions> watchdog;
  // The first request throws this error at this step, instead of executing the step.
  std::optional<WorkerFailure> injected_failure = {};
  bool discards_stdout = false;
  bool discards_stderr = false;
  // If set, it lists the worker's tracker for as long as the WorkerProcess exists.
  WorkerTrackers* tracker_registry = nullptr;
};

class WorkerProcess {
 public:
  WorkerProcess(const Job& job, WorkerOptions options);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  // Kills and reaps the process.
  ~WorkerProcess();

  // Blocks until a worker sends results or ends, or for a fraction of the timeout. It then updates
  // the state of each.
  static void WaitForAny(std::span<const std::unique_ptr<WorkerProcess>> workers);

  // The worker sends their results together, or earlier after an error.
  void Submit(std::span<const RunRequest> requests);
  // Removes the oldest received result. Returns false if there is none.
  bool TakeResult(RunResult& result);

  // The number of submitted requests whose results have not been received.
  std::int64_t pending_count() const { return pending_count_; }
  std::size_t GetBufferedByteCount() const { return received_.size() - taken_size_; }
  // The mean over its latest submission; 0 before the first has finished.
  Seconds GetRequestDuration() const;
  // It belongs to the first pending request.
  const std::optional<WorkerFailure>& failure() const { return failure_; }

 private:
  struct SharedState;
  struct SharedStateDeleter {
    void operator()(SharedState* state) const;
  };

  [[noreturn]] void RunInChild(const Job& job, const FileDescriptor& socket, pid_t parent_id);
  void ServeRequests(const Job& job, const FileDescriptor& socket);
  void UpdateState();
  // Returns false at the end of the stream.
  bool ReceiveResults();
  void CountReceivedResults();
  void RecordFailure(CheckError error);
  // Returns the wait status.
  int KillAndReap();

  WorkerOptions options_;
  std::unique_ptr<SharedState, SharedStateDeleter> shared_;
  FileDescriptor socket_;
  pid_t process_id_ = 0;  // 0 once it is reaped.
  StepTimer timer_;
  std::int64_t pending_count_ = 0;
  // Length-prefixed results. Those before `taken_size_` are removed, and those before
  // `complete_size_` are counted.
  std::string received_;
  std::size_t taken_size_ = 0;
  std::size_t complete_size_ = 0;
  std::optional<WorkerFailure> failure_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_EXECUTION_WORKER_PROCESS_H_
