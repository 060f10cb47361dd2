#include "execution/termination_handlers.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace metamorph::internal {
namespace {

constexpr Seconds kConcurrentExitTimeout{10};
// Threads that the subject starts, and that may call exit() at the same time.
constexpr std::size_t kSubjectThreadAllowance = 64;

struct HandledSignal {
  int number;
  struct sigaction previous = {};
  bool is_installed = false;
  // Whether a subject replaced our handler with one that may call ours. Calling that one from ours
  // would then recurse without end.
  bool was_replaced = false;
};

HandledSignal handled_signals[] = {{SIGSEGV}, {SIGBUS},  {SIGFPE},  {SIGILL},
                                   {SIGTRAP}, {SIGABRT}, {SIGTERM}, {SIGINT}};

// A child of the subject inherits the handlers, but not the watchdog's thread.
constinit std::atomic<pid_t> owner_process_id = 0;
constinit std::atomic<Watchdog*> active_watchdog = nullptr;
constinit std::atomic<int> running_handler_count = 0;
constinit std::atomic<std::size_t> check_thread_count = 0;

// Returns whether a check is running in this process.
bool NotifyWatchdog(RunEvent::Kind kind, int number) {
  if (owner_process_id != getpid()) return false;
  ++running_handler_count;
  Watchdog* const watchdog = active_watchdog;
  if (watchdog != nullptr) watchdog->ReportTermination(kind, number);
  --running_handler_count;
  return watchdog != nullptr;
}

void HandleSignal(int number, siginfo_t* information, void* context) {
  const int saved_errno = errno;
  NotifyWatchdog(RunEvent::Kind::kSignal, number);
  errno = saved_errno;
  const struct sigaction& previous =
      std::ranges::find(handled_signals, number, &HandledSignal::number)->previous;
  if (previous.sa_handler == SIG_DFL) {
    // The signal is blocked until this handler returns, so a core dump shows the original frame.
    sigaction(number, &previous, nullptr);
    raise(number);
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(number, information, context);
  } else {
    previous.sa_handler(number);
  }
}

// exit() is not thread-safe: each registration runs on one thread, and the first thread that finds
// none left ends the process. So there is one for each thread, and all but the first thread wait.
void HandleExit(int status) {
  static constinit std::atomic<bool> is_exiting = false;
  static constinit thread_local bool is_exiting_thread = false;
  if (is_exiting_thread || owner_process_id != getpid()) return;
  if (is_exiting.exchange(true)) {
    // Bounded, since a static destructor may join this thread.
    std::this_thread::sleep_for(kConcurrentExitTimeout);
    _exit(EXIT_FAILURE);
  }
  is_exiting_thread = true;
  if (!NotifyWatchdog(RunEvent::Kind::kExit, status)) return;
  const int failure_status = (status & 0xff) == 0 ? EXIT_FAILURE : status;
  if (check_thread_count > 1) {
    // Returning would use up the registrations that the other threads still need.
    std::fflush(nullptr);
    _exit(failure_status);
  }
  // The C library continues with the remaining exit handlers, and uses the latest status.
  if (failure_status != status) std::exit(failure_status);
}

void RegisterExitHandlers(std::size_t thread_count) {
  static std::size_t registration_count = 0;
  for (; registration_count < thread_count + kSubjectThreadAllowance; ++registration_count)
    RegisterExitHandler(HandleExit);
}

void InstallHandler(HandledSignal& signal) {
  struct sigaction action = {};
  sigaction(signal.number, nullptr, &action);
  signal.was_replaced = signal.was_replaced && action.sa_handler != SIG_DFL;
  signal.is_installed =
      action.sa_handler != SIG_IGN && action.sa_sigaction != HandleSignal && !signal.was_replaced;
  if (!signal.is_installed) return;
  signal.previous = action;
  // The previous mask and flags stay, so the previous handler runs under its own conditions.
  action.sa_sigaction = HandleSignal;
  action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
  sigaction(signal.number, &action, nullptr);
}

void RestoreHandler(HandledSignal& signal) {
  if (!signal.is_installed) return;
  struct sigaction removed = {};
  sigaction(signal.number, &signal.previous, &removed);
  if (removed.sa_sigaction == HandleSignal) return;
  sigaction(signal.number, &removed, nullptr);
  signal.was_replaced = true;
}

}  // namespace

ScopedTerminationHandlers::ScopedTerminationHandlers(Watchdog& watchdog) {
  pid_t no_owner = 0;
  is_owner_ = owner_process_id.compare_exchange_strong(no_owner, getpid());
  if (!is_owner_) return;
  check_thread_count = watchdog.GetTrackedThreadCount();
  RegisterExitHandlers(check_thread_count);
  active_watchdog = &watchdog;
  for (HandledSignal& signal : handled_signals) InstallHandler(signal);
}

ScopedTerminationHandlers::~ScopedTerminationHandlers() {
  if (!is_owner_) return;
  for (HandledSignal& signal : handled_signals) RestoreHandler(signal);
  active_watchdog = nullptr;
  while (running_handler_count > 0) std::this_thread::yield();
  owner_process_id = 0;
}

}  // namespace metamorph::internal
