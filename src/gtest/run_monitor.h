#ifndef METAMORPH_SRC_GTEST_RUN_MONITOR_H_
#define METAMORPH_SRC_GTEST_RUN_MONITOR_H_

// Creates the executor of one check, and reports its runs that crash or hang on stderr and in the
// test's record.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/settings.h"
#include "execution/executor.h"
#include "execution/termination_handlers.h"
#include "execution/tracked_thread.h"
#include "execution/watchdog.h"
#include "gtest/identity.h"

namespace metamorph::internal {

// The duration after which a run is reported as slow. Only tests change it.
inline Seconds slow_run_threshold{10};

// Whether the calling thread is executing a check, so that a further one is part of a subject.
inline bool IsInsideCheck() { return current_run_tracker != nullptr; }

// The arguments of MakeReplayCommand.
struct ReplayArguments {
  CheckIdentity identity;
  std::uint64_t seed = 0;
  std::optional<double> detect;
};

class RunMonitor {
 public:
  // `plan` and `settings` must outlive it.
  RunMonitor(const Plan& plan, const Settings& settings, ReplayArguments replay);
  RunMonitor(const RunMonitor&) = delete;
  RunMonitor& operator=(const RunMonitor&) = delete;
  ~RunMonitor();

  // It must not outlive the monitor.
  std::unique_ptr<Executor> MakeExecutor();
  // The command that executes only the pair that ended a worker process; empty if there is none.
  const std::string& worker_failure_command() const { return worker_failure_command_; }

 private:
  WatchdogOptions MakeWatchdogOptions();
  void ReportEvent(const RunEvent& event);
  void RecordDetails(const std::string& details) const;
  // With METAMORPH_RUN, if that can select `request`.
  std::string MakeRunCommand(const std::optional<RunRequest>& request) const;

  const Plan& plan_;
  const Settings& settings_;
  ReplayArguments replay_;
  bool is_nested_ = IsInsideCheck();
  CallSite call_site_;  // The test's own, for a check outside a macro.

  std::string worker_failure_command_;
  std::vector<RunTracker> trackers_;  // By thread.
  WorkerTrackers worker_trackers_;
  ScopedTrackedThread tracked_thread_;
  std::optional<Watchdog> watchdog_;
  std::optional<ScopedTerminationHandlers> handlers_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_RUN_MONITOR_H_
