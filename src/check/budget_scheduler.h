#ifndef METAMORPH_SRC_CHECK_BUDGET_SCHEDULER_H_
#define METAMORPH_SRC_CHECK_BUDGET_SCHEDULER_H_

// Divides an assertion's time budget among its inputs, and decides how often each halves Detect.
// The clock decides only where sampling stops, so the sequential test's Alpha still holds.

#include <cstdint>
#include <optional>

#include "check/settings.h"
#include "execution/executor.h"

namespace metamorph::internal {

// Without a budget in the settings, it never expires and never halves Detect.
class BudgetScheduler {
 public:
  // The budget starts now, and covers all inputs.
  BudgetScheduler(const Settings& settings, Executor& executor);

  // Call it for every input, also one that Assume rejects. The input gets an equal share of the
  // remaining time, which only its first pass may exceed.
  void BeginInput();
  // The run count, at most `end`, to sample up to before the next call; nothing once time is up.
  std::optional<std::int64_t> GetSliceEnd(std::int64_t run_count, std::int64_t end);
  // Call it after a pass. Returns false, and keeps Detect, if the input has no time left.
  bool TryHalveDetect();
  // Whether the time of the TimeBudget option has elapsed. METAMORPH_TIME_BUDGET alone never
  // expires.
  bool HasExpired();

  // Both are of the current input.
  int halving_count() const { return halving_count_; }
  double GetDetect() const;

 private:
  const Settings& settings_;
  Executor& executor_;
  bool reads_clock_;
  Seconds deadline_{};
  std::int64_t later_input_count_;
  Seconds max_first_pass_duration_{};
  // Of the current input.
  int halving_count_ = 0;
  Seconds input_start_time_{};
  Seconds input_deadline_{};
  Seconds slice_duration_{};
  Seconds slice_start_time_{};
  std::int64_t slice_start_run_count_ = 0;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_BUDGET_SCHEDULER_H_
