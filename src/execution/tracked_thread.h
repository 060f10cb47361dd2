#ifndef METAMORPH_SRC_EXECUTION_TRACKED_THREAD_H_
#define METAMORPH_SRC_EXECUTION_TRACKED_THREAD_H_

#include <memory>

#include "metamorph/internal/run_tracker.h"

namespace metamorph::internal {

// While it exists, the calling thread publishes its runs in `tracker`, and has an alternate signal
// stack, so that a handler can run after a stack overflow.
class ScopedTrackedThread {
 public:
  explicit ScopedTrackedThread(RunTracker& tracker);
  ScopedTrackedThread(const ScopedTrackedThread&) = delete;
  ScopedTrackedThread& operator=(const ScopedTrackedThread&) = delete;
  ~ScopedTrackedThread();

 private:
  RunTracker* outer_tracker_;
  std::unique_ptr<char[]> signal_stack_;  // Null if the thread already had one.
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_EXECUTION_TRACKED_THREAD_H_
