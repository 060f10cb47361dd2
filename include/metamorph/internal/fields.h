#ifndef METAMORPH_INTERNAL_FIELDS_H_
#define METAMORPH_INTERNAL_FIELDS_H_

// Access to the members of a plain struct, so that it can be printed, compared and deeply copied
// without user code. Boost.PFR does the same, but public headers include no Boost.

#include <cstddef>
#include <type_traits>

#include "metamorph/internal/type_concepts.h"

namespace metamorph::internal {

struct AnyValue {
  template <class U>
  operator U() const;  // NOLINT(google-explicit-constructor)
};

struct AnyReference {
  template <class U>
  operator U&() const;  // NOLINT(google-explicit-constructor)
};

struct AnyUnion {
  template <class U>
    requires std::is_union_v<U>
  operator U() const;  // NOLINT(google-explicit-constructor)
};

template <class T>
struct AnyBaseOf {
  template <class U>
    requires std::is_base_of_v<U, T>
  operator U() const;  // NOLINT(google-explicit-constructor)
  template <class U>
    requires(!std::is_base_of_v<U, T>)
  operator U() const = delete;  // NOLINT(google-explicit-constructor)
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wconversion"

// Each pair of braces initialises one member.
// clang-format off
#define METAMORPH_FOR_EACH_COUNT_(X) \
  X(24, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(23, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(22, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(21, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(20, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(19, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(18, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(17, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(16, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(15, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(14, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(13, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(12, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(11, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(10, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(9, {}, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(8, {}, {}, {}, {}, {}, {}, {}, {}) \
  X(7, {}, {}, {}, {}, {}, {}, {}) \
  X(6, {}, {}, {}, {}, {}, {}) \
  X(5, {}, {}, {}, {}, {}) \
  X(4, {}, {}, {}, {}) \
  X(3, {}, {}, {}) \
  X(2, {}, {}) \
  X(1, {})

// 0 means that the count cannot be determined.
template <class T>
constexpr std::size_t CountFields() {
#define METAMORPH_COUNT_(n, ...)                                                      \
  if constexpr (requires { T{__VA_ARGS__}; }) {                                       \
    return requires { T{__VA_ARGS__, {}}; } || requires { T{__VA_ARGS__, AnyValue()}; } || \
           requires { T{__VA_ARGS__, AnyReference()}; } ? 0 : n;                      \
  } else
  METAMORPH_FOR_EACH_COUNT_(METAMORPH_COUNT_)
  return 0;
#undef METAMORPH_COUNT_
}

// A struct with an anonymous union cannot be decomposed.
#define METAMORPH_UNION_AFTER_(n, ...) requires { T{__VA_ARGS__, AnyUnion()}; } ||
template <class T>
concept MayHaveUnion =
    METAMORPH_FOR_EACH_COUNT_(METAMORPH_UNION_AFTER_) requires { T{AnyUnion()}; };
#undef METAMORPH_UNION_AFTER_
#undef METAMORPH_FOR_EACH_COUNT_
// clang-format on

template <class T>
concept MayHaveBase = requires { T{AnyBaseOf<T>()}; };

#pragma GCC diagnostic pop

template <class T>
concept Struct = std::is_class_v<T> && std::is_aggregate_v<T> && !Range<T> &&
                 std::is_default_constructible_v<T> && !MayHaveBase<T> && (CountFields<T>() > 0) &&
                 !MayHaveUnion<T>;

// Calls visit(members...) on a struct or tuple.
template <class T, class Visit>
  requires Struct<T> || Tuple<T>
constexpr auto VisitFields(const T& value, Visit visit) {
  // clang-format off
#define METAMORPH_VISIT_(n, ...)         \
  if constexpr (CountFields<T>() == n) { \
    const auto& [__VA_ARGS__] = value;   \
    return visit(__VA_ARGS__);           \
  } else
  if constexpr (Tuple<T>) return std::apply(visit, value); else
  METAMORPH_VISIT_(1, a)
  METAMORPH_VISIT_(2, a, b)
  METAMORPH_VISIT_(3, a, b, c)
  METAMORPH_VISIT_(4, a, b, c, d)
  METAMORPH_VISIT_(5, a, b, c, d, e)
  METAMORPH_VISIT_(6, a, b, c, d, e, f)
  METAMORPH_VISIT_(7, a, b, c, d, e, f, g)
  METAMORPH_VISIT_(8, a, b, c, d, e, f, g, h)
  METAMORPH_VISIT_(9, a, b, c, d, e, f, g, h, i)
  METAMORPH_VISIT_(10, a, b, c, d, e, f, g, h, i, j)
  METAMORPH_VISIT_(11, a, b, c, d, e, f, g, h, i, j, k)
  METAMORPH_VISIT_(12, a, b, c, d, e, f, g, h, i, j, k, l)
  METAMORPH_VISIT_(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  METAMORPH_VISIT_(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  METAMORPH_VISIT_(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  METAMORPH_VISIT_(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  METAMORPH_VISIT_(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  METAMORPH_VISIT_(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  METAMORPH_VISIT_(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  METAMORPH_VISIT_(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  METAMORPH_VISIT_(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
  METAMORPH_VISIT_(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
  METAMORPH_VISIT_(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
  METAMORPH_VISIT_(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
  {}
#undef METAMORPH_VISIT_
  // clang-format on
}

struct ListTypes {
  template <class... Fields>
  Types<Fields...> operator()(const Fields&... /*fields*/) const {
    return {};
  }
};

template <class T>
using FieldTypes = decltype(VisitFields(std::declval<const T&>(), ListTypes()));

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_FIELDS_H_
