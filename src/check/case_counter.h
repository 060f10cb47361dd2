#ifndef METAMORPH_SRC_CHECK_CASE_COUNTER_H_
#define METAMORPH_SRC_CHECK_CASE_COUNTER_H_

#include <cstdint>

#include "metamorph/internal/plan.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

// Counts the inputs that Assume accepts, and throws if it rejects nearly all of them.
class CaseCounter {
 public:
  explicit CaseCounter(const Plan& plan) : plan_(plan) {}

  // Returns whether the input was accepted.
  bool RecordCase(std::int64_t input_index, const RunResult& result);
  // Call it after the last input.
  void ValidateCaseCount() const;

  std::int64_t case_count() const { return listed_count_ + generated_count_; }

 private:
  const Plan& plan_;
  std::int64_t listed_count_ = 0;
  std::int64_t generated_count_ = 0;
  std::int64_t rejected_generated_count_ = 0;
};

// Throws for the first follow-up that is not among `changed_arms`.
void ValidateInputsChanged(const Plan& plan, std::uint64_t changed_arms);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_CASE_COUNTER_H_
