#include "check/relation_evaluator.h"

#include <algorithm>
#include <cmath>

#include "shell/components.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

bool IsEmptyList(const Output& output) {
  return output.cells.size() == 1 && output.cells[0].kind == Cell::Kind::kList;
}

// Not inlined, since DetectNan is called for every run.
[[gnu::noinline]] CheckError MakeNanError(const ClaimEntry& entry, const ClaimOutputs& outputs,
                                          const Output& output, const Cell& cell) {
  const std::string name =
      GetComponentName(entry, output, static_cast<std::size_t>(&cell - output.cells.data()));
  const bool is_source_arm = &output == &outputs.arms[kSourceArm];
  if (is_source_arm && entry.claim.mapped) return {ErrorCode::kNanFromMappedBy, {name}};
  std::size_t arm = is_source_arm || &output == &outputs.unmapped ? kSourceArm : entry.arm_index;
  for (std::size_t term = 0; term < outputs.terms.size(); ++term) {
    if (&output == &outputs.terms[term]) arm = term;
  }
  return {ErrorCode::kNanOutput,
          {name},
          arm == kSourceArm ? Stage::kSourceRun : Stage::kFollowUpRun,
          arm};
}

}  // namespace

RelationEvaluator::RelationEvaluator(const Plan& plan)
    : plan_(plan), has_components_(plan.claims.size()) {
  for (const ClaimEntry& entry : plan.claims) comparators_.emplace_back(entry.claim);
}

std::optional<Mismatch> RelationEvaluator::FindMismatch(const RunResult& result) const {
  for (std::size_t claim = 0; claim < comparators_.size(); ++claim) {
    if (auto mismatch = comparators_[claim].FindMismatch(result.claims[claim])) {
      mismatch->claim_index = claim;
      return mismatch;
    }
  }
  return std::nullopt;
}

void RelationEvaluator::Observe(const RunResult& result) {
  for (std::size_t i = 0; i < comparators_.size(); ++i) {
    comparators_[i].Observe(result.claims[i]);
    if (!has_components_[i])
      has_components_[i] = !std::ranges::all_of(result.claims[i].arms, IsEmptyList);
  }
}

std::size_t RelationEvaluator::GetMaxSampleValueCount() const {
  return std::ranges::max_element(comparators_, {}, &OutputComparator::sample_value_count)
      ->sample_value_count();
}

void RelationEvaluator::Calibrate(bool will_compare) {
  for (OutputComparator& comparator : comparators_) comparator.Calibrate(will_compare);
}

void RelationEvaluator::ValidateNotVacuous() const {
  for (std::size_t i = 0; i < comparators_.size(); ++i) {
    const ClaimEntry& entry = plan_.claims[i];
    if (entry.IsTerm()) continue;
    if (comparators_[i].IsVacuous()) ThrowChangeWithinTolerance(entry);
    if (!has_components_[i] && !entry.claim.predicate)
      ThrowClaimError(ErrorCode::kEmptyOutput, entry);
    if (comparators_[i].IsDegenerate()) ThrowClaimError(ErrorCode::kDegenerateOutput, entry);
  }
}

void ThrowChangeWithinTolerance(const ClaimEntry& entry) {
  ThrowClaimError(entry.claim.HasExplicitTolerance() ? ErrorCode::kChangeWithinTolerance
                                                     : ErrorCode::kChangeWithinRounding,
                  entry);
}

void DetectNan(const Plan& plan, RunResult& result) {
  for (std::size_t i = 0; i < result.claims.size(); ++i) {
    const ClaimOutputs& outputs = result.claims[i];
    const auto scan = [&](const Output& output) {
      for (const Cell& cell : output.cells) {
        if (std::isnan(cell.value) && !result.error)
          result.error = MakeNanError(plan.claims[i], outputs, output, cell);
      }
    };
    scan(outputs.unmapped);
    for (const Output& output : outputs.terms) scan(output);
    for (const Output& output : outputs.arms) scan(output);
  }
}

}  // namespace metamorph::internal
