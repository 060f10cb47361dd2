#include "gtest/progress.h"

#include <algorithm>
#include <cmath>
#include <ostream>

#include "format/decision_text.h"
#include "format/text.h"

namespace metamorph::internal {
namespace {

std::string FormatApproximateDuration(ProgressLog::Seconds time) {
  const double seconds = time.count();
  if (seconds < 100) return FormatInteger(std::llround(seconds)) + " s";
  if (seconds < 6000) return FormatInteger(std::llround(seconds / 60)) + " min";
  return FormatSignificant(seconds / 3600, 2) + " h";
}

}  // namespace

std::int64_t ProgressLog::Update(std::int64_t run_count, std::int64_t expected_run_count) {
  const Seconds elapsed = now_() - start_;
  const Seconds per_run = elapsed / static_cast<double>(run_count);
  if (elapsed >= next_line_time_ && out_ != nullptr) {
    const std::int64_t total = std::max(run_count, expected_run_count);
    const auto estimate = get_waiting_estimate ? get_waiting_estimate() : std::nullopt;
    *out_ << "[ PROGRESS ] " + (test_name_.empty() ? "" : test_name_ + ": ") +
                 FormatInteger(run_count) + " of about " + FormatCount(total, "run") + " in " +
                 FormatApproximateDuration(elapsed) + "; about " +
                 FormatApproximateDuration(per_run * static_cast<double>(total - run_count)) +
                 " remaining" + (estimate ? ". " + FormatWaitingEstimate(*estimate) : "") + "\n"
          << std::flush;
    // Some CI services stop a job that is silent for ten minutes.
    next_line_time_ = elapsed + std::min(elapsed, Seconds(300));
  }
  // Reading the clock after every run would cost more than a quick subject does.
  const double stride = std::min(Seconds(0.05) / per_run, static_cast<double>(4 * run_count));
  return static_cast<std::int64_t>(std::clamp(stride, 1.0, 1024.0));
}

}  // namespace metamorph::internal
