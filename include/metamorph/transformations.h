#ifndef METAMORPH_TRANSFORMATIONS_H_
#define METAMORPH_TRANSFORMATIONS_H_

// Transformations make the follow-up input from the source input. Any In(In) or void(In&) is one,
// and may also take a generator. These are the built-in ones, and the ways to combine them.

#include <concepts>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "metamorph/internal/arithmetic.h"
#include "metamorph/internal/relation.h"
#include "metamorph/internal/sequences.h"
#include "metamorph/internal/transform.h"

namespace metamorph {
namespace internal {

template <class Pointer, class Inner>
struct OnMember : TransformationBase {
  static constexpr bool kNeedsOutput = NeedsOutput<Inner>;

  template <class In>
  static constexpr bool MayModifySource() {
    return internal::MayModifySource<Inner,
                                     std::remove_cvref_t<std::invoke_result_t<Pointer, In&>>>();
  }

  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    if constexpr (requires(In to, In from, Pointer p) { to.*p = std::move(from.*p); }) {
      using Field = std::remove_cvref_t<std::invoke_result_t<Pointer, In&>>;
      return DiagnoseTransformation<Inner, Field, Out>();
    } else {
      return Misuse::kOnMember;
    }
  }

  template <class In, class Out>
  In Apply(In input, const Out& source_output, Rng& rng) const {
    input.*member = ApplyTransformation(inner, std::move(input.*member), source_output, rng);
    return input;
  }

  void Declare(Plan& plan, int parent) const {
    DeclareTransformation(inner, plan, plan.AddInputMember(parent, GetMemberName(member)));
  }

  Pointer member;
  mutable Inner inner;
};

template <class First, class Second>
struct Sequence : TransformationBase {
  static constexpr bool kNeedsOutput = NeedsOutput<First> || NeedsOutput<Second>;

  template <class In>
  static constexpr bool MayModifySource() {
    return internal::MayModifySource<First, In>() || internal::MayModifySource<Second, In>();
  }

  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return FindFirstMisuse(
        {DiagnoseTransformation<First, In, Out>(), DiagnoseTransformation<Second, In, Out>()});
  }

  template <class In, class Out>
  In Apply(In input, const Out& source_output, Rng& rng) const {
    In intermediate = ApplyTransformation(first, std::move(input), source_output, rng);
    return ApplyTransformation(second, std::move(intermediate), source_output, rng);
  }

  void Declare(Plan& plan, int member) const {
    DeclareTransformation(first, plan, member);
    DeclareTransformation(second, plan, member);
  }

  mutable First first;
  mutable Second second;
};

template <class Inner>
struct NamedTransformation : TransformationBase {
  static constexpr bool kNeedsOutput = NeedsOutput<Inner>;

  template <class In>
  static constexpr bool MayModifySource() {
    return internal::MayModifySource<Inner, In>();
  }

  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return DiagnoseTransformation<Inner, In, Out>();
  }

  template <class In, class Out>
  In Apply(In input, const Out& source_output, Rng& rng) const {
    return ApplyTransformation(inner, std::move(input), source_output, rng);
  }

  void Declare(Plan& plan, int member) const { plan.AddNamedStep(name, member); }

  std::string name;
  mutable Inner inner;
};

template <class F>
struct FromSourceOutput : TransformationBase {
  static constexpr bool kNeedsOutput = true;

  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return Require(DiagnoseFunction<F, In, const Out&>() == Misuse::kNone, Misuse::kFromOutput);
  }

  template <class In, class Out>
  In Apply(In input, const Out& source_output, Rng& rng) const {
    return ApplyFunction(function, std::move(input), rng, source_output);
  }

  void Declare(Plan& plan, int member) const { plan.AddStep("", "", member); }

  mutable F function;
};

template <class F>
struct OtherSubject : TransformationBase {
  using Other = F;

  template <class In>
  static constexpr bool MayModifySource() {
    return false;
  }

  // Only evaluated when it is nested, which is a misuse.
  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return Misuse::kAgainstNested;
  }

  template <class In, class Out>
  In Apply(In input, const Out& /*source_output*/, Rng& /*rng*/) const {
    return input;
  }

  void Declare(Plan& plan, int member) const { plan.AddNamedStep(name, member); }

  mutable F other;
  std::string name;
};

template <class... Transformations>
struct FollowUpList : TransformationBase {
  // Only evaluated when it is nested or in a study, which is a misuse.
  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return Misuse::kFollowUpsNested;
  }

  mutable std::tuple<Transformations...> transformations;
};

template <class T>
concept IsAgainst = BuiltInTransformation<T> && requires { typename T::Other; };

}  // namespace internal

// These three change a number or duration, or every one in a range, tuple, optional or map. A
// result that an integer cannot hold fails the assertion. Other types need the matching operator.
template <std::copy_constructible Amount>
internal::Arithmetic<internal::Operation::kAdd, Amount> Add(Amount amount) {
  return {{}, std::move(amount)};
}
template <std::copy_constructible Factor>
internal::Arithmetic<internal::Operation::kMultiply, Factor> Multiply(Factor factor) {
  return {{}, std::move(factor)};
}
inline internal::Arithmetic<internal::Operation::kNegate, int> Negate() { return {{}, -1}; }

// Puts a sequence in another order, at random.
inline internal::Reordering<true> Permute() { return {}; }
inline internal::Reordering<false> Reverse() { return {}; }

template <std::move_constructible Element>
internal::Appending<internal::Stored<Element>> Append(Element element) {
  return {{}, std::move(element)};
}

// Appends a copy of the whole sequence.
inline internal::Duplicating Duplicate() { return {}; }

// Removes an element at random. An empty sequence stays as it is.
inline internal::Removing RemoveOne() { return {}; }

// Transforms one member of a struct.
template <class Pointer, std::move_constructible Inner>
  requires std::is_member_pointer_v<Pointer>
internal::OnMember<Pointer, Inner> On(Pointer member, Inner transformation) {
  return {{}, member, std::move(transformation)};
}

// Applies the transformations from left to right.
template <std::move_constructible First, std::move_constructible... Rest>
auto Then(First first, Rest... remainder) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    auto second = Then(std::move(remainder)...);
    return internal::Sequence<First, decltype(second)>{{}, std::move(first), std::move(second)};
  }
}

// Names a transformation in failure messages: Named("doubling the beds", ...).
template <std::move_constructible Inner>
  requires(!internal::Relation<Inner>)
auto Named(std::string name, Inner transformation) {
  if constexpr (internal::IsAgainst<Inner>) {
    transformation.name = std::move(name);
    return transformation;
  } else {
    return internal::NamedTransformation<Inner>{{}, std::move(name), std::move(transformation)};
  }
}

// A transformation that also receives the source output: function(input, output).
template <std::move_constructible F>
internal::FromSourceOutput<F> FromOutput(F function) {
  return {{}, std::move(function)};
}

// Several follow-ups of one source input, which share its runs. LinearCombination relates them all,
// and any other relation compares each with the source.
template <std::move_constructible First, std::move_constructible... Rest>
internal::FollowUpList<First, Rest...> FollowUps(First first, Rest... remainder) {
  return {{}, {std::move(first), std::move(remainder)...}};
}

// Instead of a transformation: the follow-up runs `other` on the same input.
template <std::move_constructible F>
internal::OtherSubject<F> Against(F other) {
  return {{}, std::move(other), "running the other implementation"};
}

}  // namespace metamorph

#endif  // METAMORPH_TRANSFORMATIONS_H_
