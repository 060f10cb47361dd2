#include "check/case_counter.h"

#include "shell/error.h"

namespace metamorph::internal {
namespace {

// Assume must accept at least 1 input in this many.
constexpr std::int64_t kMaxInputsPerAccepted = 20;
// Early rejections that are tolerated, so that chance does not fail an adequate generator.
constexpr std::int64_t kInitialRejectionAllowance = 400;

}  // namespace

bool CaseCounter::RecordCase(std::int64_t input_index, const RunResult& result) {
  if (input_index < plan_.listed_input_count) {
    listed_count_ += result.input_accepted ? 1 : 0;
    return result.input_accepted;
  }
  rejected_generated_count_ += result.rejected_input_count;
  generated_count_ += result.input_accepted ? 1 : 0;
  if (!result.input_accepted ||
      rejected_generated_count_ >
          kMaxInputsPerAccepted * generated_count_ + kInitialRejectionAllowance) {
    ThrowError(ErrorCode::kTooManyRejections,
               {rejected_generated_count_, rejected_generated_count_ + generated_count_});
  }
  return true;
}

void CaseCounter::ValidateCaseCount() const {
  if (!plan_.has_generator && listed_count_ * kMaxInputsPerAccepted < plan_.listed_input_count) {
    ThrowError(ErrorCode::kTooManyRejections,
               {plan_.listed_input_count - listed_count_, plan_.listed_input_count});
  }
}

void ValidateInputsChanged(const Plan& plan, std::uint64_t changed_arms) {
  for (std::size_t arm = kFirstFollowUpArm; arm <= plan.follow_up_count; ++arm) {
    if ((changed_arms & GetArmBit(arm)) == 0)
      throw CheckException({ErrorCode::kInputUnchanged, {}, Stage::kCheck, arm});
  }
}

}  // namespace metamorph::internal
