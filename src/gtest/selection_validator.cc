#include "gtest/selection_validator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "format/error_text.h"

namespace metamorph::internal {
namespace {

class SelectionValidator final : public testing::EmptyTestEventListener {
 public:
  void RecordCheck(std::uint64_t selected_index, std::uint64_t check_index) {
    const std::scoped_lock lock(mutex_);
    selected_index_ = static_cast<std::int64_t>(selected_index);
    check_count_ = std::max(check_count_, static_cast<std::int64_t>(check_index) + 1);
  }

 private:
  void OnTestEnd(const testing::TestInfo& test) override {
    const std::scoped_lock lock(mutex_);
    const std::int64_t check_count = std::exchange(check_count_, 0);
    if (check_count == 0 || selected_index_ < check_count) return;
    ADD_FAILURE_AT(test.file(), test.line())
        << FormatError({ErrorCode::kSelectedRunNotFound, {"check", selected_index_, check_count}})
               .cause;
  }

  std::mutex mutex_;  // Guards the members below.
  std::int64_t selected_index_ = 0;
  std::int64_t check_count_ = 0;
};

}  // namespace

void ValidateSelectionAtTestEnd(std::uint64_t selected_index, std::uint64_t check_index) {
  if (testing::UnitTest::GetInstance()->current_test_info() == nullptr) return;
  // GoogleTest owns it. The last listener gets OnTestEnd first, so the others see the failure.
  static SelectionValidator* const kValidator = [] {
    auto* validator = new SelectionValidator;
    testing::UnitTest::GetInstance()->listeners().Append(validator);
    return validator;
  }();
  kValidator->RecordCheck(selected_index, check_index);
}

}  // namespace metamorph::internal
