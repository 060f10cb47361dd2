#ifndef METAMORPH_INTERNAL_TRANSFORM_H_
#define METAMORPH_INTERNAL_TRANSFORM_H_

// Applying a transformation, either a built-in one or a user's function.

#include <concepts>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

#include "metamorph/internal/invoke.h"
#include "metamorph/internal/misuse.h"
#include "metamorph/internal/plan.h"
#include "metamorph/internal/print.h"
#include "metamorph/internal/shared_data.h"
#include "metamorph/internal/type_concepts.h"
#include "metamorph/rng.h"

namespace metamorph::internal {

// A built-in transformation derives from this and has:
//
//   template <class In, class Out> static constexpr Misuse Diagnose();
//   template <class In, class Out> In Apply(In input, const Out& source_output, Rng&) const;
//   void Declare(Plan&, int member) const;
struct TransformationBase {
  static constexpr bool kNeedsOutput = false;
};

template <class T>
concept BuiltInTransformation = std::derived_from<T, TransformationBase>;

template <class T>
concept NeedsOutput = BuiltInTransformation<T> && T::kNeedsOutput;

[[noreturn]] void ThrowInexactConversion(long double result, long double low, long double high);

// The nearest integer, if it is within `tolerance`; otherwise `result`.
long double RoundIfNearInteger(long double result, long double tolerance);

// `result` as a T, unless that would truncate or wrap.
template <Quantity T>
T ConvertExactly(long double result) {
  if constexpr (Duration<T>) {
    return T(ConvertExactly<typename T::rep>(result));
  } else {
    if constexpr (std::is_integral_v<T>) {
      constexpr auto kLow = static_cast<long double>(std::numeric_limits<T>::min());
      constexpr auto kHigh = static_cast<long double>(std::numeric_limits<T>::max());
      if (!(result >= kLow && result <= kHigh) ||
          static_cast<long double>(static_cast<T>(result)) != result) {
        ThrowInexactConversion(result, kLow, kHigh);
      }
    }
    return static_cast<T>(result);
  }
}

template <class In, class SourceType>
In ConvertTo(SourceType&& result) {
  if constexpr (Number<In> && Number<std::remove_cvref_t<SourceType>>) {
    return ConvertExactly<In>(static_cast<long double>(result));
  } else {
    return std::forward<SourceType>(result);
  }
}

template <class F>
concept NonGeneric = !std::is_class_v<F> || requires { &F::operator(); };

// `Extra` is what the function takes after the input.
template <class F, class In, class... Extra>
constexpr Misuse DiagnoseFunction() {
  if constexpr (Callable<F, In, Extra...>) {
    using Returned = CallResult<F, In, Extra...>;
    if constexpr (std::is_void_v<Returned>) {
      return Require(!NonGeneric<F> || std::is_member_function_pointer_v<F>,
                     Misuse::kTransformationByValue);
    } else {
      return Require(std::is_convertible_v<Returned, In>, Misuse::kTransformationResult);
    }
  } else {
    return Require(Callable<F, In&, Extra...>, Misuse::kTransformationInput);
  }
}

template <class F, class In, class... Extra>
In ApplyFunction(F& function, In input, Rng& rng, const Extra&... extra) {
  using Argument = std::conditional_t<Callable<F, In, const Extra&...>, In, In&>;
  using Returned = CallResult<F, Argument, const Extra&...>;
  // What `[](Config& c) { return c.beds += 2; }` returns is ignored.
  if constexpr (std::is_void_v<Returned> || (std::is_reference_v<Argument> &&
                                             !std::is_same_v<std::remove_cvref_t<Returned>, In>)) {
    InvokeWithRng(function, rng, nullptr, input, extra...);
    return input;
  } else {
    return ConvertTo<In>(
        InvokeWithRng(function, rng, nullptr, static_cast<Argument&&>(input), extra...));
  }
}

template <class T, class In, class Out>
constexpr Misuse DiagnoseTransformation() {
  if constexpr (BuiltInTransformation<T>) {
    return T::template Diagnose<In, Out>();
  } else {
    return DiagnoseFunction<T, In>();
  }
}

template <class T, class In, class Out>
In ApplyTransformation(T& transformation, In input, const Out& source_output, Rng& rng) {
  if constexpr (BuiltInTransformation<T>) {
    return transformation.Apply(std::move(input), source_output, rng);
  } else {
    return ApplyFunction(transformation, std::move(input), rng);
  }
}

// Whether applying T to a copy of an input can modify the original. A built-in transformation that
// touches only part of the input narrows this with its own MayModifySource<In>().
template <class T, class In>
constexpr bool MayModifySource() {
  if constexpr (requires { T::template MayModifySource<In>(); }) {
    return T::template MayModifySource<In>();
  } else {
    return MayShareData<In>();
  }
}

template <class T>
void DeclareTransformation(const T& transformation, Plan& plan, int member) {
  if constexpr (BuiltInTransformation<T>) {
    transformation.Declare(plan, member);
  } else {
    plan.AddStep("", "", member);
  }
}

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_TRANSFORM_H_
