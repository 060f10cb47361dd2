#ifndef METAMORPH_INTERNAL_ARITHMETIC_H_
#define METAMORPH_INTERNAL_ARITHMETIC_H_

// Add, Multiply and Negate, element by element and without silent truncation.

#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "metamorph/internal/fields.h"
#include "metamorph/internal/transform.h"
#include "metamorph/internal/type_concepts.h"
#include "metamorph/traits.h"

namespace metamorph::internal {

enum class Operation { kAdd, kMultiply, kNegate };

template <class T>
concept HasElementsTrait = requires(T& value) { InputTraits<T>::Elements(value); };

// For a type such as cv::Mat, whose elements' type is known only at run time.
template <class T>
concept HasForEachTrait =
    requires(T& value, void (*visit)(double)) { InputTraits<T>::ForEach(value, visit); };

template <Operation kOperation, class Operand>
struct Arithmetic : TransformationBase {
  static constexpr bool kIsAddition = kOperation == Operation::kAdd;

  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return Require(IsApplicable<In>(), Misuse::kArithmetic);
  }

  template <class In, class Out>
  In Apply(In input, const Out& /*source_output*/, Rng& /*rng*/) const {
    ApplyInPlace(input);
    return input;
  }

  void Declare(Plan& plan, int member) const {
    if constexpr (kOperation == Operation::kNegate) {
      plan.AddStep("negating @", "", member);
    } else {
      plan.AddStep(kIsAddition ? "adding % to @" : "multiplying @ by %", internal::Print(operand),
                   member);
    }
  }

  Operand operand;

 private:
  template <class... Fields>
  static constexpr bool AreAllApplicable(Types<Fields...> /*fields*/) {
    return (IsApplicable<Fields>() && ...);
  }

  template <class T>
  static constexpr bool IsApplicable() {
    if constexpr (Quantity<T>) {
      return Quantity<Operand> && Duration<Operand> == (kIsAddition && Duration<T>);
    } else if constexpr (Number<Operand> && HasForEachTrait<T>) {
      return true;
    } else if constexpr (Quantity<Operand> && HasElementsTrait<T>) {
      return IsApplicable<ElementOf<decltype(InputTraits<T>::Elements(std::declval<T&>()))>>();
    } else if constexpr (Quantity<Operand> && Dictionary<T>) {
      return IsApplicable<typename T::mapped_type>();
    } else if constexpr (Quantity<Operand> && Optional<T>) {
      return IsApplicable<typename T::value_type>();
    } else if constexpr (Quantity<Operand> && Range<T>) {
      return std::ranges::output_range<T, ElementOf<T>> && IsApplicable<ElementOf<T>>();
    } else if constexpr (Quantity<Operand> && Tuple<T>) {
      return AreAllApplicable(FieldTypes<T>());
    } else if constexpr (kOperation == Operation::kNegate) {
      return requires(T value) { value = -value; };
    } else if constexpr (kIsAddition) {
      return requires(T value, const Operand& amount) { value = value + amount; };
    } else {
      return requires(T value, const Operand& amount) { value = value * amount; };
    }
  }

  template <class T>
  void ApplyInPlace(T& value) const {
    if constexpr (std::is_floating_point_v<T>) {
      const auto amount = static_cast<T>(operand);
      value = kIsAddition ? value + amount : value * amount;
    } else if constexpr (Quantity<T>) {
      const auto count = static_cast<long double>(GetCount(value));
      auto amount = static_cast<long double>(GetCount(operand));
      if constexpr (Duration<Operand>) {
        amount =
            amount * Operand::period::num * T::period::den / Operand::period::den / T::period::num;
      }
      long double result = kIsAddition ? count + amount : count * amount;
      if constexpr (std::is_integral_v<decltype(GetCount(value))>) {
        // 1.1 is not exact in binary, but 100 * 1.1 must give 110.
        const long double rounded_term = kIsAddition ? amount : result;
        result = RoundIfNearInteger(
            result, (rounded_term < 0 ? -rounded_term : rounded_term) *
                        std::numeric_limits<decltype(GetCount(operand))>::epsilon());
      }
      value = ConvertExactly<T>(result);
    } else if constexpr (Number<Operand> && HasForEachTrait<T>) {
      InputTraits<T>::ForEach(value, [this](auto& element) { this->ApplyInPlace(element); });
    } else if constexpr (Quantity<Operand> && HasElementsTrait<T>) {
      for (auto& element : InputTraits<T>::Elements(value)) ApplyInPlace(element);
    } else if constexpr (Quantity<Operand> && Dictionary<T>) {
      for (auto& entry : value) ApplyInPlace(entry.second);
    } else if constexpr (Quantity<Operand> && Optional<T>) {
      if (value) ApplyInPlace(*value);
    } else if constexpr (Quantity<Operand> && Range<T>) {
      for (auto& element : value) ApplyInPlace(element);
    } else if constexpr (Quantity<Operand> && Tuple<T>) {
      std::apply([this](auto&... fields) { (this->ApplyInPlace(fields), ...); }, value);
    } else if constexpr (kOperation == Operation::kNegate) {
      value = -value;
    } else if constexpr (kIsAddition) {
      value = value + operand;
    } else {
      value = value * operand;
    }
  }
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_ARITHMETIC_H_
