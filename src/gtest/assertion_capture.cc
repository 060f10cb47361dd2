#include "gtest/assertion_capture.h"

#include <gtest/gtest-spi.h>

#include <optional>
#include <string>

#include "metamorph/internal/print.h"

namespace metamorph::internal {
namespace {

class GtestAssertionCapture final : public AssertionCapture {
 public:
  explicit GtestAssertionCapture(bool captures_all_threads)
      : thread_reporter_(Reporter::INTERCEPT_ONLY_CURRENT_THREAD, *this) {
    if (captures_all_threads) process_reporter_.emplace(Reporter::INTERCEPT_ALL_THREADS, *this);
  }

 private:
  class Reporter final : public testing::ScopedFakeTestPartResultReporter {
   public:
    Reporter(InterceptMode mode, GtestAssertionCapture& capture)
        : ScopedFakeTestPartResultReporter(mode, nullptr), capture_(capture) {}

   private:
    // GoogleTest holds a lock during the call.
    void ReportTestPartResult(const testing::TestPartResult& result) override {
      if (result.passed()) return;
      std::string message =
          result.skipped() ? "The subject cannot skip the test." : result.summary();
      message.erase(message.find_last_not_of('\n') + 1);
      const char* file = result.file_name() == nullptr ? "unknown file" : result.file_name();
      capture_.AddFailure(
          {ErrorCode::kAssertionFailed,
           {file + (":" + std::to_string(result.line_number())), TruncateText(message)}});
    }

    GtestAssertionCapture& capture_;
  };

  Reporter thread_reporter_;
  std::optional<Reporter> process_reporter_;
};

}  // namespace

std::unique_ptr<AssertionCapture> MakeThreadAssertionCapture() {
  return std::make_unique<GtestAssertionCapture>(/*captures_all_threads=*/false);
}

std::unique_ptr<AssertionCapture> MakeProcessAssertionCapture() {
  return std::make_unique<GtestAssertionCapture>(/*captures_all_threads=*/true);
}

}  // namespace metamorph::internal
