#ifndef METAMORPH_INTERNAL_PRINT_CODE_H_
#define METAMORPH_INTERNAL_PRINT_CODE_H_

// An input as a C++ expression, for a regression test.

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

#include "metamorph/internal/print.h"

namespace metamorph::internal {

// The type in the signature of GetTypeSignature, without scopes that source code cannot name.
std::string ExtractTypeName(const char* signature);
// These append to `code`, and return false for a value that has no literal.
bool AppendRealLiteral(const std::string& digits, const char* suffix, std::string& code);
bool AppendStringLiteral(std::string_view text, std::string& code);

template <class T>
const char* GetTypeSignature() {
  return __PRETTY_FUNCTION__;
}

template <class T>
std::string GetTypeName() {
  return ExtractTypeName(GetTypeSignature<T>());
}

// Appends an initializer for a T. Returns false for a type or value that has none.
template <int kDepth, class T>
bool AppendInitializer([[maybe_unused]] const T& value, [[maybe_unused]] std::string& code) {
  constexpr std::size_t kMaxCodeSize = 2000;
  if constexpr (kDepth == 0) {  // NOLINT(*-branch-clone)
    return false;
  } else if constexpr (std::is_floating_point_v<T>) {
    return AppendRealLiteral(FormatRoundTrip(value),
                             std::is_same_v<T, float>    ? "F"
                             : std::is_same_v<T, double> ? ""
                                                         : "L",
                             code);
  } else if constexpr (std::is_integral_v<T>) {
    code += internal::Print(value) + (std::is_unsigned_v<T> && sizeof(T) >= 8 ? "U" : "");
    return true;
  } else if constexpr (std::is_enum_v<T>) {
    const std::string name = GetTypeName<T>();
    if constexpr (!std::is_convertible_v<T, int>) {
      if (const std::string_view enumerator = GetEnumeratorName(value); !enumerator.empty()) {
        code.append(name).append("::").append(enumerator);
        return true;
      }
    }
    code += "static_cast<" + name + ">(" +
            std::to_string(static_cast<std::underlying_type_t<T>>(value)) + ")";
    return true;
  } else if constexpr (Text<T> && std::is_class_v<T>) {
    return AppendStringLiteral(value, code);
  } else if constexpr (Duration<T>) {
    code += GetTypeName<T>() + "(";
    const bool is_valid = internal::AppendInitializer<1>(value.count(), code);
    code += ")";
    return is_valid;
  } else if constexpr (Optional<T>) {
    if (!value) code += "std::nullopt";
    return !value || (Quantity<typename T::value_type> &&
                      internal::AppendInitializer<kDepth - 1>(*value, code));
  } else if constexpr ((ConstRange<T> && OnlyElements<T> && !std::ranges::view<T>) || Tuple<T> ||
                       Struct<T>) {
    // A std::array of aggregates needs braces for its C array too.
    constexpr bool kIsStdArray = Range<T> && requires { std::tuple_size<T>::value; };
    code += kIsStdArray ? "{{" : "{";
    std::size_t index = 0;
    const auto append = [&]<class Element>(const Element& element) {
      if (index > 0) code += ", ";
      if (const std::string_view name = GetFieldName<T>(index++); !name.empty())
        code.append(".").append(name).append(" = ");
      return code.size() < kMaxCodeSize && internal::AppendInitializer<kDepth - 1>(element, code);
    };
    if constexpr (Range<T>) {
      for (const auto& element : value) {
        if (!append.template operator()<ElementOf<T>>(element)) return false;
      }
    } else if (!VisitFields(value,
                            [&append](const auto&... fields) { return (append(fields) && ...); })) {
      return false;
    }
    code += kIsStdArray ? "}}" : "}";
    return true;
  } else {
    return false;
  }
}

// An expression of type T that equals `value`; empty if there is none.
template <class T>
std::string PrintCode(const T& value) {
  std::string code;
  if (!internal::AppendInitializer<4>(value, code)) return "";
  if (code.starts_with('{')) return GetTypeName<T>() + code;
  constexpr bool kHasOwnType =
      std::is_floating_point_v<T> || std::is_enum_v<T> || Duration<T> || std::is_same_v<T, int>;
  return kHasOwnType ? code : "static_cast<" + GetTypeName<T>() + ">(" + code + ")";
}

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_PRINT_CODE_H_
