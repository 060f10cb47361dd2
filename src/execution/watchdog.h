#ifndef METAMORPH_SRC_EXECUTION_WATCHDOG_H_
#define METAMORPH_SRC_EXECUTION_WATCHDOG_H_

// A thread that reports slow runs, and the runs during which the process is terminated. It has its
// own stack and allocator arena, so a report needs nothing from a thread that has crashed.

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "execution/posix.h"
#include "metamorph/internal/plan.h"
#include "metamorph/internal/run_tracker.h"

namespace metamorph::internal {

struct RunEvent {
  enum class Kind { kSlowRun, kSignal, kExit };

  Kind kind = Kind::kSlowRun;
  int number = 0;               // The signal or the exit status.
  Seconds duration = {};        // Of a slow run.
  Stage stage = Stage::kCheck;  // Stage::kCheck if no run was executing.
  RunRequest request = {};
  std::string input = {};  // Empty if it is unknown.
};

struct WatchdogOptions {
  const Plan* plan;  // Formats inputs.
  // It doubles after each report, so that a subject that is always slow is reported once.
  Seconds slow_run_threshold;
  std::function<void(const RunEvent&)> handle_event;  // Called on the watchdog's thread.
};

// The trackers of the live worker processes, in shared memory.
using WorkerTrackers = std::vector<const RunTracker*>;

class Watchdog {
 public:
  Watchdog(std::span<const RunTracker> trackers, WatchdogOptions options);
  // For a process that forks workers, and so must stay single-threaded. It starts no thread and
  // reports no slow run; a termination calls `handle_event` in a forked copy of the process.
  Watchdog(std::span<const RunTracker> trackers, const WorkerTrackers& worker_trackers,
           WatchdogOptions options);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  std::size_t GetTrackedThreadCount() const { return trackers_.size(); }

  // Reports the calling thread's run, or else all current runs, and waits for a bounded time until
  // that is done. Each signal is reported once. It is async-signal-safe.
  void ReportTermination(RunEvent::Kind kind, int number);

 private:
  struct Message {
    RunEvent::Kind kind;
    int number;
    const RunTracker* sender;
  };
  enum class MessageState { kEmpty, kWriting, kReady };

  void SendToThread(const Message& message);
  void HandleInHelperProcess(const Message& message);
  void RunLoop();
  void HandleTermination(const Message& message);
  // Returns false, without a report, if the tracker is between requests.
  bool ReportRun(const RunTracker& tracker, RunEvent event, bool formats_input = true) const;
  bool IsReported(RunEvent::Kind kind, int number) const;
  void MarkReported(const Message& message);

  std::span<const RunTracker> trackers_;
  WatchdogOptions options_;
  const WorkerTrackers* worker_trackers_ = nullptr;
  Semaphore wake_up_;
  Message message_ = {};
  std::atomic<MessageState> message_state_ = MessageState::kEmpty;
  std::atomic<bool> is_stopping_ = false;
  std::atomic<std::uint64_t> reported_signals_ = 0;  // One bit for each.
  std::thread thread_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_EXECUTION_WATCHDOG_H_
