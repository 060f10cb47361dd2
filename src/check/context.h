#ifndef METAMORPH_SRC_CHECK_CONTEXT_H_
#define METAMORPH_SRC_CHECK_CONTEXT_H_

// What a check needs besides its plan. None of it depends on GoogleTest.

#include <cstdint>
#include <functional>
#include <optional>

#include "check/budget_scheduler.h"
#include "check/settings.h"
#include "execution/executor.h"
#include "metamorph/internal/experiment.h"

namespace metamorph::internal {

// Is notified of every run, so the common path is one increment and one comparison.
class ProgressObserver {
 public:
  // `expected_run_count` is a forecast for the whole check.
  void CountRun(std::int64_t expected_run_count) {
    if (++run_count_ >= next_update_)
      next_update_ = run_count_ + Update(run_count_, expected_run_count);
  }

  // While set, returns a significant difference that is in its waiting period, if there is one.
  std::function<std::optional<Estimate>()> get_waiting_estimate;

 protected:
  ~ProgressObserver() = default;

  // Returns the number of runs until the next update.
  virtual std::int64_t Update(std::int64_t run_count, std::int64_t expected_run_count) = 0;

 private:
  std::int64_t run_count_ = 0;
  std::int64_t next_update_ = 1;
};

struct Context {
  Context WithSettings(const Settings& other) const {
    return {other, seed, executor, progress, budget};
  }
  InputSeeds MakeInputSeeds(std::int64_t input_index) const {
    return {seed, input_index, settings.choice_control ? &*settings.choice_control : nullptr};
  }

  const Settings& settings;
  std::uint64_t seed;
  Executor& executor;
  ProgressObserver& progress;
  BudgetScheduler& budget;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_CONTEXT_H_
