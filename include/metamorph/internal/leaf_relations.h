#ifndef METAMORPH_INTERNAL_LEAF_RELATIONS_H_
#define METAMORPH_INTERNAL_LEAF_RELATIONS_H_

// The relations that compare outputs.

#include <type_traits>

#include "metamorph/internal/invoke.h"
#include "metamorph/internal/relation.h"

namespace metamorph::internal {

template <bool kNeedsNumbers>
struct Comparison : RelationBase<Comparison<kNeedsNumbers>> {
  template <class A, class B, class In>
  static constexpr bool kNeedsTypedComparison = !kNeedsNumbers && MayUseOwnEquality<A, B>;

  template <class A, class B, class In, RelationContext kContext>
  static constexpr Misuse Diagnose() {
    return DiagnoseComparison<A, B>(kNeedsNumbers, kContext);
  }

  template <class A, class B>
  void Declare(Plan& plan, const Scope& scope) const {
    const Scope inner_scope = scope.WithTolerance(this->tolerance);
    if constexpr (!kNeedsNumbers) equality.Declare(plan, inner_scope);
    plan.AddClaim(claim, shift, inner_scope, DescribeOutput<A, B>());
  }

  template <class Out>
  void Record(std::size_t arm_index, const Out& output, ClaimOutputs* outputs) const {
    equality.Record(output, outputs->arms[arm_index]);
    if constexpr (MayUseOwnEquality<Out, Out>) RememberSourceOutput(arm_index, output, *outputs);
  }

  template <class A, class B, class In>
  void CompareTyped(const A& a, const B& b, const In& /*input*/, const In& /*follow_up*/,
                    ClaimOutputs* outputs) const {
    if (MayUseOwnEquality<A, A> && equality.prefers_own_equality())
      ValidateSourceOutput(a, *outputs);
    equality.Compare(a, b, *outputs);
  }

  ExactClaim claim;
  Amount shift;
  EqualityPolicy equality;
};

inline Comparison<true> MakeOrderComparison(Order order) {
  Comparison<true> relation;
  relation.claim.order = order;
  return relation;
}

template <class F>
struct Mapping : RelationBase<Mapping<F>> {
  template <class A, class B, class In>
  static constexpr bool kNeedsTypedComparison = true;

  template <class A, class In>
  static auto ApplyMapping(F& function, const A& a, [[maybe_unused]] const In& input,
                           [[maybe_unused]] const In& follow_up) {
    if constexpr (ReturnsValue<const A&>()) {
      return MakeOwned(std::invoke(function, a));
    } else if constexpr (ReturnsValue<const A&, const In&>()) {
      return MakeOwned(std::invoke(function, a, input));
    } else if constexpr (ReturnsValue<const A&, const In&, const In&>()) {
      return MakeOwned(std::invoke(function, a, input, follow_up));
    }
  }

  template <class A, class B, class In, RelationContext kContext>
  static constexpr Misuse Diagnose() {
    using Expected = decltype(ApplyMapping(std::declval<F&>(), std::declval<const A&>(),
                                           std::declval<const In&>(), std::declval<const In&>()));
    if constexpr (kContext.in_statistic) {
      return Misuse::kMappedStatistic;
    } else if constexpr (std::is_void_v<Expected>) {
      return Misuse::kMappedBy;
    } else {
      return DiagnoseComparison<Expected, B>(false, kContext);
    }
  }

  template <class A, class B>
  void Declare(Plan& plan, const Scope& scope) const {
    ExactClaim claim;
    claim.mapped = true;
    const Scope inner_scope = scope.WithTolerance(this->tolerance);
    equality.Declare(plan, inner_scope);
    plan.AddClaim(claim, {}, inner_scope, DescribeOutput<B, B>());
  }

  template <class Out>
  void Record(std::size_t arm_index, const Out& output, ClaimOutputs* outputs) const {
    RememberSourceOutput(arm_index, output, *outputs);
    equality.Record(output, arm_index == kSourceArm ? outputs->unmapped : outputs->arms[arm_index]);
  }

  template <class A, class B, class In>
  void CompareTyped(const A& a, const B& b, const In& input, const In& follow_up,
                    ClaimOutputs* outputs) const {
    ValidateSourceOutput(a, *outputs);
    outputs->reads_inputs = !ReturnsValue<const A&>();
    const auto expected = ApplyMapping(function, a, input, follow_up);
    equality.Record(expected, outputs->arms[kSourceArm]);
    equality.Compare(expected, b, *outputs);
  }

  mutable F function;
  EqualityPolicy equality = {};

 private:
  template <class... Args>
  static constexpr bool ReturnsValue() {
    if constexpr (std::is_invocable_v<F&, Args...>) {
      return !std::is_void_v<std::invoke_result_t<F&, Args...>>;
    } else {
      return false;
    }
  }
};

template <class F>
struct Predicate : RelationBase<Predicate<F>> {
  template <class A, class B, class In>
  static constexpr bool kNeedsTypedComparison = true;

  template <class A, class B, class In, RelationContext kContext>
  static constexpr Misuse Diagnose() {
    if constexpr (kContext.statistical) {
      return Misuse::kPerRunOnly;
    } else if constexpr (kContext.in_combination) {
      return Misuse::kCombination;
    } else {
      return Require(std::predicate<F&, const A&, const B&> ||
                         std::predicate<F&, const A&, const B&, const In&, const In&>,
                     Misuse::kSatisfies);
    }
  }

  template <class A, class B>
  void Declare(Plan& plan, const Scope& scope) const {
    ExactClaim claim;
    claim.predicate = true;
    plan.AddClaim(claim, {}, scope.WithTolerance(this->tolerance), {});
  }

  // Only to detect a NaN, which a predicate could accept. It may ignore a struct's members.
  template <class Out>
  void Record([[maybe_unused]] std::size_t arm_index, [[maybe_unused]] const Out& output,
              [[maybe_unused]] ClaimOutputs* outputs) const {
    RememberSourceOutput(arm_index, output, *outputs);
    if constexpr (Flattenable<Out> && !GetOutputTypeInfo<Out>().structs)
      Flatten(output, outputs->arms[arm_index]);
  }

  template <class A, class B, class In>
  void CompareTyped(const A& a, const B& b, [[maybe_unused]] const In& input,
                    [[maybe_unused]] const In& follow_up, ClaimOutputs* outputs) const {
    ValidateSourceOutput(a, *outputs);
    outputs->reads_inputs = !std::predicate<F&, const A&, const B&>;
    bool holds = false;
    if constexpr (std::predicate<F&, const A&, const B&>) {
      holds = std::invoke(function, a, b);
    } else {
      holds = std::invoke(function, a, b, input, follow_up);
    }
    if (!holds) outputs->SetTypedMismatch(internal::Print(a), internal::Print(b));
  }

  mutable F function;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_LEAF_RELATIONS_H_
