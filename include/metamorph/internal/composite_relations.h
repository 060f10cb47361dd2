#ifndef METAMORPH_INTERNAL_COMPOSITE_RELATIONS_H_
#define METAMORPH_INTERNAL_COMPOSITE_RELATIONS_H_

// The relations that contain other relations.

#include <cstddef>
#include <string>
#include <type_traits>

#include <vector>
#include "metamorph/internal/invoke.h"

#include "metamorph/internal/oracle.h"
#include "metamorph/internal/relation.h"

namespace metamorph::internal {

template <class Selector, class Inner>
struct Projection : RelationBase<Projection<Selector, Inner>> {
  static constexpr std::size_t kClaimCount = Inner::kClaimCount;

  static constexpr bool kHasOracle = Inner::kHasOracle;

  template <class Out>
  using Selected = Owned<std::invoke_result_t<Selector&, const Out&>>;

  template <class A, class B, class In>
  static constexpr bool kNeedsTypedComparison =
      Inner::template kNeedsTypedComparison<Selected<A>, Selected<B>, In>;

  template <class A, class B, class In, RelationContext kContext>
  static constexpr Misuse Diagnose() {
    if constexpr (requires {
                    typename Selected<A>;
                    typename Selected<B>;
                  }) {
      return Inner::template Diagnose<Selected<A>, Selected<B>, In, kContext>();
    } else {
      return Misuse::kOfMember;
    }
  }

  template <class A, class B>
  void Declare(Plan& plan, const Scope& outer) const {
    Scope scope = outer.WithTolerance(this->tolerance);
    scope.member = plan.AddOutputMember(outer.member, GetMemberName(selector));
    inner.template Declare<Selected<A>, Selected<B>>(plan, scope);
  }

  template <class Out>
  void Record(std::size_t arm_index, const Out& output, ClaimOutputs* outputs) const {
    inner.Record(arm_index, Select(output), outputs);
  }

  template <class A, class B, class In>
  void CompareTyped(const A& a, const B& b, const In& input, const In& follow_up,
                    ClaimOutputs* outputs) const {
    inner.CompareTyped(Select(a), Select(b), input, follow_up, outputs);
  }

  template <class In>
  void EvaluateOracles(const In& input, Oracle* oracles) const {
    inner.EvaluateOracles(input, oracles);
  }

  mutable Selector selector;
  Inner inner;

 private:
  // A data member is accessed by reference.
  template <class Out>
  decltype(auto) Select(const Out& output) const {
    if constexpr (std::is_same_v<std::invoke_result_t<Selector&, const Out&>,
                                 const Selected<Out>&>) {
      return std::invoke(selector, output);
    } else {
      return MakeOwned(std::invoke(selector, output));
    }
  }
};

template <class First, class Second>
struct Conjunction : RelationBase<Conjunction<First, Second>> {
  static constexpr std::size_t kClaimCount = First::kClaimCount + Second::kClaimCount;
  static constexpr bool kHasOracle = First::kHasOracle || Second::kHasOracle;

  template <class A, class B, class In>
  static constexpr bool kNeedsTypedComparison = First::template kNeedsTypedComparison<A, B, In> ||
                                                Second::template kNeedsTypedComparison<A, B, In>;

  template <class A, class B, class In, RelationContext kContext>
  static constexpr Misuse Diagnose() {
    return FindFirstMisuse({First::template Diagnose<A, B, In, kContext>(),
                            Second::template Diagnose<A, B, In, kContext>()});
  }

  template <class A, class B>
  void Declare(Plan& plan, const Scope& scope) const {
    first.template Declare<A, B>(plan, scope.WithTolerance(this->tolerance));
    second.template Declare<A, B>(plan, scope.WithTolerance(this->tolerance));
  }

  template <class Out>
  void Record(std::size_t arm_index, const Out& output, ClaimOutputs* outputs) const {
    first.Record(arm_index, output, outputs);
    second.Record(arm_index, output, outputs + First::kClaimCount);
  }

  template <class A, class B, class In>
  void CompareTyped(const A& a, const B& b, const In& input, const In& follow_up,
                    ClaimOutputs* outputs) const {
    if constexpr (First::template kNeedsTypedComparison<A, B, In>)
      first.CompareTyped(a, b, input, follow_up, outputs);
    if constexpr (Second::template kNeedsTypedComparison<A, B, In>) {
      second.CompareTyped(a, b, input, follow_up, outputs + First::kClaimCount);
    }
  }

  template <class In>
  void EvaluateOracles(const In& input, Oracle* oracles) const {
    if constexpr (First::kHasOracle) first.EvaluateOracles(input, oracles);
    if constexpr (Second::kHasOracle) second.EvaluateOracles(input, oracles + First::kClaimCount);
  }

  First first;
  Second second;
};

enum class Qualifier { kStatistic, kPooled, kMarginals, kName, kCombination };

// Changes what the claims inside it mean, but not what is recorded for them.
template <Qualifier kQualifier, class Inner>
struct Qualified : RelationBase<Qualified<kQualifier, Inner>> {
  static constexpr std::size_t kClaimCount = Inner::kClaimCount;
  static constexpr bool kHasOracle = Inner::kHasOracle;

  template <class A, class B, class In>
  static constexpr bool kNeedsTypedComparison = Inner::template kNeedsTypedComparison<A, B, In>;

  template <class A, class B, class In, RelationContext kContext>
  static constexpr Misuse Diagnose() {
    constexpr bool kIsStatistic = kQualifier == Qualifier::kStatistic;
    constexpr bool kIsCombination = kQualifier == Qualifier::kCombination;
    constexpr RelationContext kInnerContext{
        kContext.statistical, kContext.in_statistic || kIsStatistic,
        kContext.pooled || kQualifier == Qualifier::kPooled, kContext.one_sample,
        kContext.in_combination || kIsCombination};
    return FindFirstMisuse(
        {Require(!kContext.in_combination || kQualifier == Qualifier::kName, Misuse::kCombination),
         Require(!kIsCombination || !(kContext.one_sample || kContext.pooled),
                 Misuse::kCombinationPosition),
         Require(kContext.statistical || kQualifier == Qualifier::kName || kIsCombination,
                 Misuse::kStatisticalOnly),
         Require(!kContext.in_statistic || !kIsStatistic, Misuse::kNestedStatistic),
         Inner::template Diagnose<A, B, In, kInnerContext>()});
  }

  template <class A, class B>
  void Declare(Plan& plan, const Scope& outer) const {
    Scope scope = outer.WithTolerance(this->tolerance);
    if constexpr (kQualifier == Qualifier::kStatistic) {
      scope.statistic = statistic;
      scope.quantile = quantile;
    } else if constexpr (kQualifier == Qualifier::kPooled) {
      scope.pooled = true;
    } else if constexpr (kQualifier == Qualifier::kMarginals) {
      scope.marginals = true;
    } else if constexpr (kQualifier == Qualifier::kCombination) {
      scope.weights = &weights;
    } else {
      scope.name = name;
    }
    inner.template Declare<A, B>(plan, scope);
  }

  template <class Out>
  void Record(std::size_t arm_index, const Out& output, ClaimOutputs* outputs) const {
    inner.Record(arm_index, output, outputs);
  }

  template <class A, class B, class In>
  void CompareTyped(const A& a, const B& b, const In& input, const In& follow_up,
                    ClaimOutputs* outputs) const {
    inner.CompareTyped(a, b, input, follow_up, outputs);
  }

  template <class In>
  void EvaluateOracles(const In& input, Oracle* oracles) const {
    inner.EvaluateOracles(input, oracles);
  }

  Inner inner;
  Statistic statistic;
  double quantile;
  std::string name;
  std::vector<double> weights = {};
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_COMPOSITE_RELATIONS_H_
