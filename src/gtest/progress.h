#ifndef METAMORPH_SRC_GTEST_PROGRESS_H_
#define METAMORPH_SRC_GTEST_PROGRESS_H_

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <utility>

#include "check/context.h"

namespace metamorph::internal {

// Prints a line after 5 seconds, and then at increasing intervals.
class ProgressLog final : public ProgressObserver {
 public:
  using Seconds = std::chrono::duration<double>;

  static Seconds GetSteadyTime() { return std::chrono::steady_clock::now().time_since_epoch(); }

  // A null stream keeps it silent.
  ProgressLog(std::string test_name, std::ostream* out, Seconds (*now)() = GetSteadyTime)
      : test_name_(std::move(test_name)), out_(out), now_(now), start_(now()) {}

 private:
  std::int64_t Update(std::int64_t run_count, std::int64_t expected_run_count) override;

  std::string test_name_;
  std::ostream* out_;
  Seconds (*now_)();
  Seconds start_;
  Seconds next_line_time_{5};
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_PROGRESS_H_
