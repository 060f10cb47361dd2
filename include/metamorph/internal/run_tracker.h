#ifndef METAMORPH_INTERNAL_RUN_TRACKER_H_
#define METAMORPH_INTERNAL_RUN_TRACKER_H_

// Publishes what a thread is executing, so that a run that never returns can still be reported.

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "metamorph/internal/error.h"
#include "metamorph/internal/print.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

using InputPrinter = std::string (*)(const void* input);

template <class In>
std::string PrintErasedInput(const void* input) {
  return internal::Print(*static_cast<const In*>(input));
}

// One thread writes it, and a watchdog thread or a parent process reads it. A step is one stage of
// one request. The alignment prevents false sharing.
struct alignas(64) RunTracker {
  void BeginStep(Stage new_stage) {
    stage.store(new_stage, std::memory_order_relaxed);
    step.store(step.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

  std::atomic<std::int64_t> step = 0;
  std::atomic<Stage> stage = Stage::kCheck;  // Stage::kCheck between requests.
  std::atomic<std::int64_t> first_step = 0;  // Of the current request.
  std::atomic<std::int64_t> input_index = 0;
  std::atomic<std::int64_t> run_index = 0;
  std::atomic<const void*> input = nullptr;
  std::atomic<InputPrinter> print_input = nullptr;
  // If set, EnterStage throws this error instead of starting the step `injected_step`.
  const CheckError* injected_error = nullptr;
  std::int64_t injected_step = 0;
};

// Null on a thread that is not tracked.
extern constinit thread_local RunTracker* current_run_tracker;

inline void EnterStage(Stage stage, RunResult& result) {
  result.stage = stage;
  RunTracker* const tracker = current_run_tracker;
  if (tracker == nullptr) return;
  tracker->BeginStep(stage);
  if (const CheckError* error = tracker->injected_error;
      error != nullptr && tracker->step == tracker->injected_step) {
    ThrowError(error->code, error->values);
  }
  // Keeps the compiler from moving an inlined subject in front of the stores.
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

inline void EnterStage(Stage stage, std::size_t arm_index, RunResult& result) {
  result.arm_index = arm_index;
  EnterStage(stage, result);
}

// While it exists, `input` is the input that the user's code has received.
class ScopedTrackedInput {
 public:
  template <class In>
  explicit ScopedTrackedInput(const In& input) {
    // Copying a move-only follow-up input runs the transformation again, inside another scope.
    if (tracker_ != nullptr && tracker_->input.load(std::memory_order_relaxed) != nullptr)
      tracker_ = nullptr;
    if (tracker_ == nullptr) return;
    tracker_->print_input.store(PrintErasedInput<In>, std::memory_order_relaxed);
    tracker_->input.store(std::addressof(input), std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ScopedTrackedInput(const ScopedTrackedInput&) = delete;
  ScopedTrackedInput& operator=(const ScopedTrackedInput&) = delete;
  ~ScopedTrackedInput() {
    if (tracker_ != nullptr) tracker_->input.store(nullptr, std::memory_order_release);
  }

 private:
  RunTracker* tracker_ = current_run_tracker;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_RUN_TRACKER_H_
