#include "gtest/run_monitor.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "execution/process_executor.h"
#include "format/claim_text.h"
#include "format/run_event_text.h"
#include "gtest/assertion_capture.h"
#include "gtest/records.h"

namespace metamorph::internal {
namespace {

CallSite FindCallSite(const Plan& plan) {
  if (plan.call_site.file != nullptr) return plan.call_site;
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  if (test == nullptr) return {.file = "unknown file"};
  return {.file = test->file(), .line = test->line()};
}

// It bypasses the streams, whose locks a thread that has crashed may hold.
void WriteToStderr(std::string_view text) {
  for (ssize_t size = 0;
       !text.empty() && (size = write(STDERR_FILENO, text.data(), text.size())) > 0;)
    text.remove_prefix(static_cast<std::size_t>(size));
}

}  // namespace

RunMonitor::RunMonitor(const Plan& plan, const Settings& settings, ReplayArguments replay)
    : plan_(plan),
      settings_(settings),
      replay_(std::move(replay)),
      call_site_(FindCallSite(plan)),
      trackers_(static_cast<std::size_t>(settings.thread_count)),
      tracked_thread_(trackers_.front()) {
  // The enclosing check reports the run that contains this one.
  if (is_nested_) return;
  // SIGKILL cannot be handled, so the record names the check from its start.
  if (IsRecordOpen()) RecordDetails("");
  handlers_.emplace(settings.process_count > 0
                        ? watchdog_.emplace(trackers_, worker_trackers_, MakeWatchdogOptions())
                        : watchdog_.emplace(trackers_, MakeWatchdogOptions()));
}

RunMonitor::~RunMonitor() {
  handlers_.reset();
  watchdog_.reset();
  if (!is_nested_) ClearRunningCheck();
}

std::unique_ptr<Executor> RunMonitor::MakeExecutor() {
  if (settings_.process_count == 0) {
    if (trackers_.size() == 1) return MakeSerialExecutor(MakeThreadAssertionCapture);
    return MakeThreadExecutor(trackers_, MakeThreadAssertionCapture);
  }
  WorkerOptions worker{MakeProcessAssertionCapture, {}, {}};
  if (settings_.run_timeout_seconds) worker.run_timeout = Seconds(*settings_.run_timeout_seconds);
  if (!is_nested_) worker.watchdog = MakeWatchdogOptions();
  worker.tracker_registry = &worker_trackers_;
  return MakeProcessExecutor(
      {settings_.process_count, std::move(worker), MakeThreadAssertionCapture,
       [this](const RunRequest& request) { worker_failure_command_ = MakeRunCommand(request); }});
}

WatchdogOptions RunMonitor::MakeWatchdogOptions() {
  return {&plan_, slow_run_threshold, [this](const RunEvent& event) { ReportEvent(event); }};
}

void RunMonitor::ReportEvent(const RunEvent& event) {
  std::string details = FormatRunEvent(
      plan_, event,
      MakeRunCommand(event.stage == Stage::kCheck ? std::nullopt : std::optional(event.request)));
  // ctest reports a test as skipped if its output contains this, even if it crashed.
  boost::replace_all(details, "[  SKIPPED ]", "[ SKIPPED ]");
  WriteToStderr(call_site_.file + (":" + std::to_string(call_site_.line)) + ": " + details + "\n");
  if (IsRecordOpen()) RecordDetails(details);
}

void RunMonitor::RecordDetails(const std::string& details) const {
  // A study has no single claim.
  RecordRunningCheck(call_site_.file, call_site_.line,
                     plan_.claims.empty() ? "the relations hold" : FormatClaim(plan_), details);
}

std::string RunMonitor::MakeRunCommand(const std::optional<RunRequest>& request) const {
  std::string variable;
  if (request && request->run_index >= 0 && !is_nested_) {
    variable = "METAMORPH_RUN=" + std::to_string(replay_.identity.check_index) + ":" +
               std::to_string(request->input_index) + ":" + std::to_string(request->run_index);
  }
  return MakeReplayCommand(replay_.identity, replay_.seed, replay_.detect, variable);
}

}  // namespace metamorph::internal
