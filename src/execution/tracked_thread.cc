#include "execution/tracked_thread.h"

#include <csignal>
#include <cstddef>

namespace metamorph::internal {
namespace {

// The user's handlers run on it too.
constexpr std::size_t kSignalStackSize = 96 * std::size_t{1024};

}  // namespace

ScopedTrackedThread::ScopedTrackedThread(RunTracker& tracker)
    : outer_tracker_(current_run_tracker) {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
    signal_stack_ = std::make_unique_for_overwrite<char[]>(kSignalStackSize);
    stack.ss_sp = signal_stack_.get();
    stack.ss_size = kSignalStackSize;
    stack.ss_flags = 0;
    sigaltstack(&stack, nullptr);
  }
  current_run_tracker = &tracker;
}

ScopedTrackedThread::~ScopedTrackedThread() {
  current_run_tracker = outer_tracker_;
  if (!signal_stack_) return;
  stack_t disabled{};
  disabled.ss_flags = SS_DISABLE;
  stack_t removed{};
  sigaltstack(&disabled, &removed);
  // The subject may have installed a stack of its own.
  if (removed.ss_sp != signal_stack_.get()) sigaltstack(&removed, nullptr);
}

}  // namespace metamorph::internal
