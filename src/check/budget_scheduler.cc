#include "check/budget_scheduler.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace metamorph::internal {
namespace {

// The clock is read about this often in an input's share of the time, which bounds the overrun.
constexpr double kSliceCount = 50;
constexpr double kMaxSliceGrowth = 4;
// One first pass in 100 takes about three times the mean.
constexpr double kFirstPassReserveFactor = 3;

// A search usually tests three of its candidates at most.
std::int64_t GetTestedInputCount(const Settings& settings) {
  return settings.input_count - settings.candidate_count +
         std::min<std::int64_t>(settings.candidate_count, 3);
}

}  // namespace

BudgetScheduler::BudgetScheduler(const Settings& settings, Executor& executor)
    : settings_(settings),
      executor_(executor),
      reads_clock_(settings.time_budget_seconds && !settings.halving_count),
      later_input_count_(GetTestedInputCount(settings)) {
  if (reads_clock_) deadline_ = executor.GetTime() + Seconds(*settings.time_budget_seconds);
}

void BudgetScheduler::BeginInput() {
  halving_count_ = 0;
  if (!reads_clock_) return;
  input_start_time_ = slice_start_time_ = executor_.GetTime();
  slice_start_run_count_ = 0;
  later_input_count_ = std::max<std::int64_t>(later_input_count_ - 1, 0);
  const Seconds share =
      (deadline_ - input_start_time_) / static_cast<double>(later_input_count_ + 1);
  input_deadline_ = input_start_time_ + share;
  slice_duration_ = share / kSliceCount;
}

std::optional<std::int64_t> BudgetScheduler::GetSliceEnd(std::int64_t run_count, std::int64_t end) {
  const bool is_first_pass = halving_count_ == 0;
  if (!reads_clock_ || (is_first_pass && !settings_.time_budget_is_limit)) return end;
  const Seconds now = executor_.GetTime();
  if (now >= (is_first_pass ? deadline_ : input_deadline_)) return std::nullopt;
  // The previous slice predicts the duration of a run.
  const Seconds elapsed = now - std::exchange(slice_start_time_, now);
  const auto previous_size =
      static_cast<double>(run_count - std::exchange(slice_start_run_count_, run_count));
  const double growth =
      elapsed * kMaxSliceGrowth > slice_duration_ ? slice_duration_ / elapsed : kMaxSliceGrowth;
  return std::min(end, run_count + std::max<std::int64_t>(1, std::llround(previous_size * growth)));
}

bool BudgetScheduler::TryHalveDetect() {
  if (halving_count_ >= (reads_clock_ ? kMaxHalvingCount : settings_.halving_count.value_or(0)))
    return false;
  if (reads_clock_) {
    const Seconds now = executor_.GetTime();
    if (halving_count_ == 0) {
      // Halving must not take the time that later inputs need for their first pass.
      max_first_pass_duration_ = std::max(max_first_pass_duration_, now - input_start_time_);
      const double reserve_factor =
          kFirstPassReserveFactor * static_cast<double>(later_input_count_);
      input_deadline_ =
          std::min(input_deadline_, deadline_ - reserve_factor * max_first_pass_duration_);
    }
    if (now >= input_deadline_) return false;
  }
  ++halving_count_;
  return true;
}

bool BudgetScheduler::HasExpired() {
  return reads_clock_ && settings_.time_budget_is_limit && executor_.GetTime() >= deadline_;
}

double BudgetScheduler::GetDetect() const {
  const TestParameters& test = settings_.test;
  return std::ldexp(test.detect_absolute.value_or(test.pass_detect.value_or(test.detect)),
                    -halving_count_);
}

}  // namespace metamorph::internal
