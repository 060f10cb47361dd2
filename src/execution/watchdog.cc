#include "execution/watchdog.h"

#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <concepts>

#include <csignal>
#include <cstdlib>
#include <vector>

#include "execution/step_timer.h"

namespace metamorph::internal {
namespace {

constexpr Seconds kInputFormatTimeout{2};
constexpr int kReportTimeoutMilliseconds = 5000;
constexpr int kPollsPerThreshold = 40;

// On Linux it runs no fork handlers, which need allocator locks that a crashed thread may hold, and
// the child sends no SIGCHLD.
pid_t ForkWithoutHandlers() {
#ifdef __linux__
  return static_cast<pid_t>(syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L));
#else
  return fork();
#endif
}

// Returns false if `flags` has WNOHANG and the helper is still running.
bool ReapHelper(pid_t helper_id, int flags) {
#ifdef __linux__
  flags |= __WALL;
#endif
  return waitpid(helper_id, nullptr, flags) != 0;
}

void KillAndReapHelper(pid_t helper_id) {
  kill(helper_id, SIGKILL);
  ReapHelper(helper_id, 0);
}

// Returns false after the report timeout. It is async-signal-safe.
template <std::predicate Condition>
bool WaitUntil(Condition condition) {
  for (int i = 0; i < kReportTimeoutMilliseconds; ++i) {
    if (condition()) return true;
    poll(nullptr, 0, 1);
  }
  return false;
}

// Formats the input of `step` in a child process, which has a snapshot of the memory. The run may
// therefore continue and free its input, and a printer that crashes or blocks loses only the text.
std::string FormatTrackedInput(const Plan& plan, const RunTracker& tracker, std::int64_t step) {
  const void* const input = tracker.input;
  const InputPrinter print = tracker.print_input;
  if (input == nullptr) return "";
  auto [reader, writer] = CreateSocketPair();
  const pid_t parent_id = getpid();
  const pid_t helper_id = ForkWithoutHandlers();
  if (helper_id < 0) return "";
  if (helper_id == 0) {
    TerminateWithParent(parent_id);
    close(STDERR_FILENO);
    try {
      SendAll(writer, plan.FormatInput(input, print));
    } catch (...) {
      _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
  }
  writer = FileDescriptor();
  std::string text;
  // The snapshot is valid only if the run was still using the input when it was taken.
  if (tracker.input == input && tracker.step == step) {
    char buffer[1024];
    for (ssize_t size = 0; WaitUntilReadable(reader, kInputFormatTimeout) &&
                           (size = read(reader.get(), buffer, sizeof(buffer))) > 0;) {
      text.append(buffer, static_cast<std::size_t>(size));
    }
  }
  KillAndReapHelper(helper_id);
  return text;
}

// A thread that is started in its scope inherits the mask, and so receives no signal.
class ScopedSignalBlock {
 public:
  ScopedSignalBlock() {
    sigset_t all_signals;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &previous_mask_);
  }
  ScopedSignalBlock(const ScopedSignalBlock&) = delete;
  ScopedSignalBlock& operator=(const ScopedSignalBlock&) = delete;
  ~ScopedSignalBlock() { pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr); }

 private:
  sigset_t previous_mask_;
};

}  // namespace

Watchdog::Watchdog(std::span<const RunTracker> trackers, WatchdogOptions options)
    : trackers_(trackers), options_(std::move(options)) {
  const ScopedSignalBlock block;
  thread_ = std::thread([this] { RunLoop(); });
}

Watchdog::Watchdog(std::span<const RunTracker> trackers, const WorkerTrackers& worker_trackers,
                   WatchdogOptions options)
    : trackers_(trackers), options_(std::move(options)), worker_trackers_(&worker_trackers) {}

Watchdog::~Watchdog() {
  if (!thread_.joinable()) return;
  is_stopping_ = true;
  wake_up_.Post();
  thread_.join();
}

void Watchdog::ReportTermination(RunEvent::Kind kind, int number) {
  if (IsReported(kind, number)) return;
  const Message message{kind, number, current_run_tracker};
  if (worker_trackers_ == nullptr) {
    SendToThread(message);
  } else {
    HandleInHelperProcess(message);
  }
}

void Watchdog::SendToThread(const Message& message) {
  const auto acquire_message = [this] {
    MessageState expected = MessageState::kEmpty;
    return message_state_.compare_exchange_strong(expected, MessageState::kWriting);
  };
  if (!WaitUntil(acquire_message)) return;
  message_ = message;
  message_state_ = MessageState::kReady;
  wake_up_.Post();
  WaitUntil([this] { return message_state_ != MessageState::kReady; });
}

// The signal may have interrupted the allocator, which can then block or crash only the helper.
void Watchdog::HandleInHelperProcess(const Message& message) {
  const pid_t parent_id = getpid();
  const pid_t helper_id = ForkWithoutHandlers();
  if (helper_id < 0) return;
  if (helper_id == 0) {
    TerminateWithParent(parent_id);
    try {
      HandleTermination(message);
    } catch (...) {
      _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
  }
  if (!WaitUntil([helper_id] { return ReapHelper(helper_id, WNOHANG); }))
    KillAndReapHelper(helper_id);
  MarkReported(message);
}

void Watchdog::MarkReported(const Message& message) {
  if (message.kind == RunEvent::Kind::kSignal)
    reported_signals_ |= std::uint64_t{1} << message.number;
}

bool Watchdog::IsReported(RunEvent::Kind kind, int number) const {
  return kind == RunEvent::Kind::kSignal && (reported_signals_ >> number & 1) != 0;
}

void Watchdog::RunLoop() {
  const Seconds poll_interval = options_.slow_run_threshold / kPollsPerThreshold;
  // Most checks end within the first interval, so the thread allocates nothing before it.
  std::vector<StepTimer> timers;
  for (;;) {
    wake_up_.WaitFor(poll_interval);
    if (is_stopping_) return;
    if (message_state_ == MessageState::kReady) {
      if (!IsReported(message_.kind, message_.number)) HandleTermination(message_);
      MarkReported(message_);
      message_state_ = MessageState::kEmpty;
    }
    timers.resize(trackers_.size());
    for (std::size_t i = 0; i < trackers_.size(); ++i) {
      if (timers[i].Update(trackers_[i]) >= options_.slow_run_threshold &&
          ReportRun(trackers_[i], {.duration = options_.slow_run_threshold})) {
        options_.slow_run_threshold *= 2;
      }
    }
  }
}

void Watchdog::HandleTermination(const Message& message) {
  const RunEvent event{message.kind, message.number};
  // These two signals come from outside, and are delivered to an arbitrary thread.
  const bool is_external = message.kind == RunEvent::Kind::kSignal &&
                           (message.number == SIGTERM || message.number == SIGINT);
  bool is_reported = false;
  for (const RunTracker& tracker : trackers_) {
    if (&tracker == message.sender && !is_external) is_reported = ReportRun(tracker, event);
  }
  if (!is_reported) {
    for (const RunTracker& tracker : trackers_) is_reported |= ReportRun(tracker, event);
  }
  if (is_external && worker_trackers_ != nullptr) {
    // A worker's input is in its own address space.
    for (const RunTracker* tracker : *worker_trackers_)
      is_reported |= ReportRun(*tracker, event, /*formats_input=*/false);
  }
  if (!is_reported) options_.handle_event(event);
}

bool Watchdog::ReportRun(const RunTracker& tracker, RunEvent event, bool formats_input) const {
  const std::int64_t step = tracker.step;
  event.stage = tracker.stage;
  if (event.stage == Stage::kCheck) return false;
  event.request = {tracker.input_index, tracker.run_index};
  try {
    if (formats_input) event.input = FormatTrackedInput(*options_.plan, tracker, step);
  } catch (...) {
    event.input.clear();  // The process has no free descriptor.
  }
  options_.handle_event(event);
  return true;
}

}  // namespace metamorph::internal
