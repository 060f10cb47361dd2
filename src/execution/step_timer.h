#ifndef METAMORPH_SRC_EXECUTION_STEP_TIMER_H_
#define METAMORPH_SRC_EXECUTION_STEP_TIMER_H_

#include <algorithm>
#include <cstdint>
#include <utility>

#include "execution/posix.h"
#include "metamorph/internal/run_tracker.h"

namespace metamorph::internal {

// Times a tracker's current step by polling it, so that the tracked thread never reads the clock.
class StepTimer {
 public:
  // Returns a lower bound of the current step's duration; 0 between requests.
  Seconds Update(const RunTracker& tracker) {
    const Seconds now = GetSteadyTime();
    const Seconds interval = now - std::exchange(update_time_, now);
    const std::int64_t step = tracker.step;
    const bool is_same_step = std::exchange(step_, step) == step && tracker.stage != Stage::kCheck;
    duration_ = is_same_step ? duration_ + std::min(interval, kMaxInterval) : Seconds(0);
    return duration_;
  }

  std::int64_t step() const { return step_; }

 private:
  // A longer interval means that the process was suspended, by a debugger or by job control.
  static constexpr Seconds kMaxInterval{1};

  std::int64_t step_ = -1;
  Seconds update_time_{};
  Seconds duration_{};
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_EXECUTION_STEP_TIMER_H_
