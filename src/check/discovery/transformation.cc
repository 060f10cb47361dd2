#include "check/discovery/transformation.h"

#include <algorithm>
#include <cmath>

namespace metamorph::internal {

std::vector<std::size_t> Transformation::GetMemberIndices() const {
  std::vector<std::size_t> indices;
  for (const Edit& edit : edits) {
    if (edit.operation != EditOperation::kCustom) indices.push_back(edit.member_index);
    if (edit.operation == EditOperation::kSwap) indices.push_back(edit.other_index);
  }
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
  return indices;
}

bool Transformation::IsOnly(EditOperation operation) const {
  return std::ranges::count(edits, operation, &Edit::operation) == std::ssize(edits);
}

std::optional<RealVector> Transformation::GetLogFactors(std::size_t member_count) const {
  RealVector log_factors(member_count);
  for (const Edit& edit : edits) {
    if (edit.operation != EditOperation::kMultiply || edit.operand.value <= 0) return std::nullopt;
    log_factors[edit.member_index] = std::log2(edit.operand.value);
  }
  return log_factors;
}

std::optional<RealVector> Transformation::GetShifts(std::size_t member_count) const {
  if (!IsOnly(EditOperation::kAdd)) return std::nullopt;
  RealVector shifts(member_count);
  for (const Edit& edit : edits) shifts[edit.member_index] = edit.operand.value;
  return shifts;
}

void* LocateMember(const InputMember& member, void* input) {
  return static_cast<char*>(input) + member.offset;
}

ErasedInput ApplyEdits(const DiscoverySubject& subject, const std::vector<Edit>& edits,
                       const void* input, Rng rng) {
  ErasedInput follow_up = subject.CopyInput(input);
  for (const Edit& edit : edits) {
    if (edit.operation == EditOperation::kCustom) {
      const auto& custom = subject.custom_transformations[edit.other_index];
      custom.apply(custom.option, follow_up.get(), rng);
      continue;
    }
    const InputMember& member = subject.members[edit.member_index];
    void* const other_field =
        edit.donor ? LocateMember(member, edit.donor.get())
                   : LocateMember(subject.members[edit.other_index], follow_up.get());
    member.edit(LocateMember(member, follow_up.get()), edit.operation, edit.operand.value,
                other_field, rng);
  }
  return follow_up;
}

}  // namespace metamorph::internal
