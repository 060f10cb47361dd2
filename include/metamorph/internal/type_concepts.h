#ifndef METAMORPH_INTERNAL_TYPE_CONCEPTS_H_
#define METAMORPH_INTERNAL_TYPE_CONCEPTS_H_

// The categories of type that the library can decompose.

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <span>  // Declares the range concepts at a fraction of the cost of <ranges>.
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

#include "metamorph/internal/require_cxx20.h"
#include "metamorph/traits.h"

namespace metamorph::internal {

template <class T>
concept Number = std::is_arithmetic_v<T>;

// Detected structurally, so that this header need not include <chrono>.
template <class T>
concept Duration = requires(const T& value) {
  typename T::period;
  { value.count() } -> std::same_as<typename T::rep>;
};

template <class T>
concept Quantity = Number<T> || Duration<T>;

template <class T>
concept Text = std::convertible_to<const T&, std::string_view> &&
               (!std::is_class_v<T> || requires { typename T::traits_type; });

template <class T>
using ElementOf = std::ranges::range_value_t<T>;

// Paths and JSON values are ranges of themselves, so recursion on them would not terminate.
template <class T>
concept Range = std::ranges::input_range<T> && !Text<T> && !std::same_as<ElementOf<T>, T>;

template <class T>
concept ConstRange = Range<T> && std::ranges::input_range<const T>;

template <class T>
concept Dictionary = ConstRange<T> && requires { typename T::mapped_type; };

template <class T>
concept Tuple = !Range<T> && requires(const T& value) {
  requires std::tuple_size<T>::value > 0;
  std::get<0>(value);
};

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
concept Variant = requires { std::variant_size<T>::value; };

template <class T>
concept Complex = requires(const T& value) {
  { value.imag() } -> std::floating_point;
};

template <class T>
concept SmartPointer = std::same_as<T, std::shared_ptr<typename T::element_type>> ||
                       std::same_as<T, std::unique_ptr<typename T::element_type>>;

template <class T>
struct Storage : std::type_identity<T> {};
template <>
struct Storage<const char*> : std::type_identity<std::string> {};
template <class T>
  requires requires(const T& value) { OutputTraits<T>::Own(value); }
struct Storage<T> : std::type_identity<decltype(OutputTraits<T>::Own(std::declval<const T&>()))> {};

// A string literal is kept as a string, and a lazy expression as its value.
template <class T>
using Stored = typename Storage<std::decay_t<T>>::type;

// The length of a duration's tick, or 0 for a plain number.
template <class T>
constexpr long double GetSecondsPerTick() {
  if constexpr (Duration<T>) {
    return static_cast<long double>(T::period::num) / T::period::den;
  } else {
    return 0;
  }
}

// A number, or a duration's count.
template <Quantity T>
constexpr auto GetCount(const T& value) {
  if constexpr (Duration<T>) {
    return value.count();
  } else {
    return value;
  }
}

template <class... Ts>
struct Types {};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_TYPE_CONCEPTS_H_
