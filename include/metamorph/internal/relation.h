#ifndef METAMORPH_INTERNAL_RELATION_H_
#define METAMORPH_INTERNAL_RELATION_H_

// What all relations have in common.

#include <concepts>
#include <cstddef>

#include "metamorph/internal/misuse.h"
#include "metamorph/internal/outputs.h"
#include "metamorph/internal/plan.h"
#include "metamorph/internal/shared_data.h"

namespace metamorph::internal {

// The position of a relation in a check, for compile-time diagnostics.
struct RelationContext {
  bool statistical = false;
  bool in_statistic = false;  // Inside Mean, Variance or Quantile.
  bool pooled = false;
  bool one_sample = false;      // In EXPECT_DISTRIBUTION.
  bool in_combination = false;  // Inside LinearCombination.
};

struct Oracle;

struct RelationTag {};

// A relation is a tree whose leaves are claims, each with one ClaimOutputs in a result. It has:
//
//   template <class A, class B, class In, RelationContext> static constexpr Misuse Diagnose();
//   template <class A, class B> void Declare(Plan&, const Scope&) const;
//   // Directly after each run, before another can overwrite the data that the output refers to.
//   template <class Out> void Record(std::size_t arm_index, const Out&, ClaimOutputs*) const;
//   // After both runs, and only if kNeedsTypedComparison<A, B, In>.
//   template <class A, class B, class In>
//   void CompareTyped(const A&, const B&, const In&, const In& follow_up, ClaimOutputs*) const;
//   // Once for each input, and only if kHasOracle.
//   template <class In> void EvaluateOracles(const In&, Oracle*) const;
//
// A and B are the types of the source and follow-up outputs.
template <class Derived>
struct RelationBase : RelationTag {
  static constexpr std::size_t kClaimCount = 1;
  static constexpr bool kHasOracle = false;

  // A difference of up to `amount`, a number or a duration, is accepted as equal.
  Derived Within(Amount amount) const {
    Derived relation = static_cast<const Derived&>(*this);
    relation.tolerance.absolute = amount;
    return relation;
  }

  // A difference of up to this share of the expected value is accepted as equal.
  Derived WithinRelative(double share) const {
    Derived relation = static_cast<const Derived&>(*this);
    relation.tolerance.relative = share;
    return relation;
  }

  Tolerance tolerance;
};

template <class T>
concept Relation = std::derived_from<T, RelationTag>;

template <class T>
constexpr bool IsEigenType() {
  if constexpr (Range<T>) {
    return IsEigenType<ElementOf<T>>();
  } else {
    return requires { T::RowsAtCompileTime; };
  }
}

template <class A, class B>
concept HaveValueEquality =
    std::equality_comparable_with<A, B> && HasEquality<A>() && HasEquality<B>();

// Whether an expected output of type A can be compared with an observed output of type B.
template <class A, class B>
constexpr Misuse DiagnoseOutputs(bool needs_numbers, RelationContext context) {
  constexpr OutputTypeInfo kA = GetOutputTypeInfo<A>();
  constexpr OutputTypeInfo kB = GetOutputTypeInfo<B>();
  if (kA.opaque || kB.opaque) {
    // Eigen's == allows for no rounding, and reads out of bounds when the shapes differ.
    if (IsEigenType<A>() || IsEigenType<B>()) return Misuse::kEigenOutput;
    return Require(!needs_numbers && !context.statistical && HaveValueEquality<A, B>,
                   Misuse::kOpaqueOutput);
  }
  return FindFirstMisuse(
      {Require(!(kA.labels || kB.labels) || !(needs_numbers || context.in_statistic),
               Misuse::kNeedsNumbers),
       Require(kA.tick == kB.tick, Misuse::kUnits),
       Require(!context.pooled || (kA.batch && kB.batch && !kA.structs && !kB.structs),
               Misuse::kPooled)});
}

// The same for a relation between a source and a follow-up output.
template <class A, class B>
constexpr Misuse DiagnoseComparison(bool needs_numbers, RelationContext context) {
  return FindFirstMisuse({Require(!context.one_sample, Misuse::kRelationAsExpectation),
                          Require(!context.in_combination, Misuse::kCombination),
                          DiagnoseOutputs<A, B>(needs_numbers, context)});
}

// The member names come from B, which also matches the output of MappedBy.
template <class A, class B>
OutputDescription DescribeOutput() {
  constexpr OutputTypeInfo kInfo = GetOutputTypeInfo<A>();
  return {kInfo.unit(), Flattenable<A> && kInfo.numbers, GetOutputLayout<B>()};
}

// Whether outputs may be compared with their own ==: because they cannot be flattened, or because
// they contain a struct that defines it.
template <class A, class B>
concept MayUseOwnEquality = !Flattenable<A> || !Flattenable<B> ||
                            (GetOutputTypeInfo<B>().structs && HaveValueEquality<A, B>);

// A source output that does not own its data must survive the follow-up run for a typed comparison.
template <class T>
void RememberSourceOutput([[maybe_unused]] std::size_t arm_index, [[maybe_unused]] const T& output,
                          [[maybe_unused]] ClaimOutputs& outputs) {
  if constexpr (GetCopyKind<T>() == CopyKind::kShared) {
    if (arm_index == kSourceArm) outputs.source_fingerprint = internal::GetFingerprint(output);
  }
}

template <class T>
void ValidateSourceOutput([[maybe_unused]] const T& output,
                          [[maybe_unused]] const ClaimOutputs& outputs) {
  if constexpr (GetCopyKind<T>() == CopyKind::kShared) {
    if (internal::GetFingerprint(output) != outputs.source_fingerprint)
      ThrowError(ErrorCode::kSharedOutputData);
  }
}

// Decides between an output's own == and its flattened components.
class EqualityPolicy {
 public:
  // == has no tolerance and no distribution, so only a plain per-run equality uses it.
  void Declare(const Plan& plan, const Scope& scope) const {
    prefers_own_equality_ =
        !plan.statistical && !scope.tolerance.absolute && !scope.tolerance.relative;
  }

  bool prefers_own_equality() const { return prefers_own_equality_; }

  template <class T>
  void Record(const T& value, Output& output) const {
    if constexpr (Flattenable<T>) {
      if (!MayUseOwnEquality<T, T> || !prefers_own_equality_) Flatten(value, output);
    }
  }

  template <class A, class B>
  void Compare(const A& expected, const B& observed, ClaimOutputs& outputs) const {
    if constexpr (MayUseOwnEquality<A, B>) {
      if (!prefers_own_equality_ || expected == observed) return;
      outputs.SetTypedMismatch(internal::Print(expected), internal::Print(observed));
    }
  }

 private:
  mutable bool prefers_own_equality_ = false;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_RELATION_H_
