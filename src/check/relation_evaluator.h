#ifndef METAMORPH_SRC_CHECK_RELATION_EVALUATOR_H_
#define METAMORPH_SRC_CHECK_RELATION_EVALUATOR_H_

// Evaluates all the claims of one relation on single runs.

#include <cstddef>
#include <optional>
#include <vector>

#include "check/output_comparator.h"
#include "metamorph/internal/plan.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

// Its methods have the contracts of OutputComparator's.
class RelationEvaluator {
 public:
  explicit RelationEvaluator(const Plan& plan);

  // For the first claim that the result violates.
  std::optional<Mismatch> FindMismatch(const RunResult& result) const;
  void Observe(const RunResult& result);
  std::size_t GetMaxSampleValueCount() const;
  void Calibrate(bool will_compare);

  // Throws if a claim could not have been violated.
  void ValidateNotVacuous() const;

 private:
  const Plan& plan_;
  std::vector<OutputComparator> comparators_;
  std::vector<bool> has_components_;  // By claim: whether any output was not empty.
};

// The error for a claim whose expected change is within its tolerance.
[[noreturn]] void ThrowChangeWithinTolerance(const ClaimEntry& entry);

// Sets the result's error if an output contains a NaN, and it has no error yet.
void DetectNan(const Plan& plan, RunResult& result);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_RELATION_EVALUATOR_H_
