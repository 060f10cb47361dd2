#ifndef METAMORPH_INTERNAL_EXPECTATIONS_H_
#define METAMORPH_INTERNAL_EXPECTATIONS_H_

// The relations that compare an output with a known value, a known distribution or a baseline.

#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <ranges>
#include <string>
#include <type_traits>
#include <utility>

#include "metamorph/internal/oracle.h"
#include "metamorph/internal/relation.h"

namespace metamorph::internal {

// Whether an expectation's argument is a function of the input. Eigen's vectors are callable too.
template <class T, class In>
concept InputFunction =
    !HasReadTrait<T> && !HasFlattenTrait<T> && !Range<T> && std::is_invocable_v<T&, const In&>;

template <class T, class In>
decltype(auto) EvaluateArgument(T& argument, [[maybe_unused]] const In& input) {
  if constexpr (InputFunction<T, In>) {
    return std::invoke(argument, input);
  } else {
    return std::as_const(argument);
  }
}

template <class T, class In>
using EvaluatedArgument =
    std::remove_cvref_t<decltype(EvaluateArgument(std::declval<T&>(), std::declval<const In&>()))>;

template <class T>
concept OnlyNumbers = !std::is_void_v<T> && Flattenable<T> && !GetOutputTypeInfo<T>().labels;

// An expectation records only the output, and its oracle supplies the other arm.
template <class Derived>
struct ExpectationBase : RelationBase<Derived> {
  static constexpr bool kHasOracle = true;

  template <class A, class B, class In>
  static constexpr bool kNeedsTypedComparison = false;

  template <class Out>
  void Record(std::size_t arm_index, const Out& output, ClaimOutputs* outputs) const {
    Flatten(output, outputs->arms[arm_index]);
  }

  template <class A, class B>
  ClaimEntry& AddClaim(Plan& plan, const Scope& scope, ExactClaim claim) const {
    plan.AddClaim(claim, {}, scope.WithTolerance(this->tolerance), DescribeOutput<A, B>());
    return plan.claims.back();
  }
};

template <class T>
struct KnownValue : ExpectationBase<KnownValue<T>> {
  template <class A, class B, class In, RelationContext kContext>
  static constexpr Misuse Diagnose() {
    using Value = EvaluatedArgument<T, In>;
    if constexpr (!kContext.one_sample && !kContext.in_combination) {
      return Misuse::kExpectationAsRelation;
    } else if constexpr (kContext.statistical && !kContext.in_statistic) {
      return Misuse::kMissingStatistic;
    } else if constexpr (!OnlyNumbers<Value>) {
      return Misuse::kKnownValue;
    } else {
      return FindFirstMisuse(
          {DiagnoseOutputs<A, B>(true, kContext),
           Require(GetOutputTypeInfo<Value>().tick == 0 || GetOutputTypeInfo<B>().unit() != 0,
                   Misuse::kKnownValue)});
    }
  }

  template <class A, class B>
  void Declare(Plan& plan, const Scope& scope) const {
    [[maybe_unused]] ClaimEntry& entry = this->template AddClaim<A, B>(
        plan, scope, {.order = order, .reference = Reference::kValue});
    if constexpr (Quantity<T>) entry.reference_text = internal::Print(value);
  }

  template <class In>
  void EvaluateOracles(const In& input, Oracle* oracle) const {
    using Value = EvaluatedArgument<T, In>;
    Flatten(MakeOwned(EvaluateArgument(value, input)), oracle->values);
    oracle->tick = GetOutputTypeInfo<Value>().unit();
    oracle->is_per_component = !oracle->values.cells.front().is_number();
  }

  Order order;
  mutable T value;
};

// As in Boost.Math, whose functions are found by argument-dependent lookup.
template <class D>
concept Distribution = requires(const D& distribution, typename D::value_type x) {
  cdf(distribution, x);
  support(distribution).first;
};

// Boost.Math has no trait for this. Its Poisson distribution is the one with a mean and no scale.
template <class D>
concept DiscreteDistribution =
    std::integral<typename D::value_type> || requires(const D& d) { d.success_fraction(); } ||
    requires(const D& d) { d.sample_count(); } ||
    (std::constructible_from<D, typename D::value_type> && requires(const D& d) { d.mean(); } &&
     !requires(const D& d) { d.scale(); } && !requires(const D& d) { d.standard_deviation(); } &&
     requires { typename D::policy_type; });

template <class Real>
inline constexpr double kEpsilonOf =
    std::numeric_limits<std::conditional_t<std::is_same_v<Real, float>, float, double>>::epsilon();

template <Distribution D>
KnownDistribution EraseDistribution(const D& distribution) {
  using Real = typename D::value_type;
  const auto [low, high] = support(distribution);
  return {[distribution](double x) {
            return static_cast<double>(cdf(distribution, static_cast<Real>(x)));
          },
          kEpsilonOf<Real>,
          DiscreteDistribution<D>,
          true,
          static_cast<double>(low),
          static_cast<double>(high)};
}

// The argument of HasCdf.
template <class F>
struct CdfArgument {
  mutable F function;
};

template <class T>
concept CdfLike = requires(const T& argument) {
  { std::invoke(argument.function, 0.0) } -> std::floating_point;
};

template <CdfLike T>
KnownDistribution EraseDistribution(const T& argument) {
  return {[&argument](double x) { return static_cast<double>(std::invoke(argument.function, x)); },
          kEpsilonOf<decltype(std::invoke(argument.function, 0.0))>};
}

template <class T>
concept DistributionRange = Range<T> && Distribution<ElementOf<T>>;

template <class T>
struct KnownDistributionRelation : ExpectationBase<KnownDistributionRelation<T>> {
  template <class A, class B, class In, RelationContext kContext>
  static constexpr Misuse Diagnose() {
    using Value = EvaluatedArgument<T, In>;
    return FindFirstMisuse({Require(kContext.one_sample, Misuse::kExpectationAsRelation),
                            Require(!kContext.in_statistic, Misuse::kDistributionInStatistic),
                            Require(CdfLike<T> || Distribution<Value> || DistributionRange<Value>,
                                    Misuse::kKnownDistribution),
                            DiagnoseOutputs<A, B>(true, kContext)});
  }

  template <class A, class B>
  void Declare(Plan& plan, const Scope& scope) const {
    this->template AddClaim<A, B>(plan, scope, {.reference = Reference::kDistribution});
  }

  template <class In>
  void EvaluateOracles(const In& input, Oracle* oracle) const {
    const auto& value = EvaluateArgument(argument, input);
    if constexpr (Range<EvaluatedArgument<T, In>>) {
      oracle->is_per_component = true;
      for (const auto& element : value) oracle->distributions.push_back(EraseDistribution(element));
    } else {
      oracle->distributions.push_back(EraseDistribution(value));
    }
  }

  mutable T argument;
};

struct BaselineRelation : ExpectationBase<BaselineRelation> {
  template <class A, class B, class In, RelationContext kContext>
  static constexpr Misuse Diagnose() {
    return FindFirstMisuse({Require(kContext.one_sample, Misuse::kExpectationAsRelation),
                            DiagnoseOutputs<A, B>(false, kContext)});
  }

  template <class A, class B>
  void Declare(Plan& plan, const Scope& scope) const {
    AddClaim<A, B>(plan, scope, {.reference = Reference::kBaseline}).reference_text = path;
    plan.baseline_source_file = source_file;
  }

  // The printed input omits the end of a long range, so it cannot identify the input alone.
  template <class In>
  void EvaluateOracles([[maybe_unused]] const In& input, [[maybe_unused]] Oracle* oracle) const {
    if constexpr (Flattenable<In>) Flatten(input, oracle->values);
  }

  std::string path;
  const char* source_file;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_EXPECTATIONS_H_
