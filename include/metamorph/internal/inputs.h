#ifndef METAMORPH_INTERNAL_INPUTS_H_
#define METAMORPH_INTERNAL_INPUTS_H_

// Copying and comparing inputs: by InputTraits if it is specialised, and otherwise member by
// member.

#include <array>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "metamorph/internal/fields.h"
#include "metamorph/internal/type_concepts.h"
#include "metamorph/traits.h"

namespace metamorph::internal {

// A composite type has the greatest value of its members.
enum class CopyKind {
  kPlain,       // The copy constructor is sufficient.
  kShared,      // Copies refer to the same data, which cannot be cloned.
  kDeep,        // DeepCopy clones the referenced data.
  kImpossible,  // Move-only.
};

template <class T>
concept HasCopyTrait = requires(const T& value) { InputTraits<T>::Copy(value); };

// Only pointers to flat data are followed: anything else may be polymorphic, or form a cycle.
template <class T>
concept Flat = requires { sizeof(T); } && std::is_copy_constructible_v<T> &&
               (std::is_trivially_copyable_v<T> || Text<T> ||
                (Range<T> && std::is_trivially_copyable_v<ElementOf<T>>));

template <class T>
concept OwnsFlatData = SmartPointer<T> && Flat<typename T::element_type>;

template <class T>
concept SharesConstant =
    SmartPointer<T> && std::is_copy_constructible_v<T> && std::is_const_v<typename T::element_type>;

// kDepth bounds the recursion for recursive types.
template <class T, int kDepth = 6>
constexpr CopyKind GetCopyKind();

template <class T, int kDepth, class... Fields>
constexpr CopyKind GetFieldsCopyKind(Types<Fields...> /*fields*/) {
  CopyKind max_kind = CopyKind::kPlain;
  for (const CopyKind part : {GetCopyKind<Fields, kDepth>()...})
    max_kind = part > max_kind ? part : max_kind;
  // A C array cannot be passed to a struct's initialiser.
  if (max_kind == CopyKind::kDeep && (std::is_array_v<Fields> || ...)) {
    return std::is_copy_constructible_v<T> ? CopyKind::kShared : CopyKind::kImpossible;
  }
  return max_kind;
}

template <class T, int kDepth>
constexpr CopyKind GetCopyKind() {
  if constexpr (HasCopyTrait<T> || (OwnsFlatData<T> && !SharesConstant<T>)) {
    return CopyKind::kDeep;
  } else if constexpr (SharesConstant<T> || Number<T> || Text<T> || kDepth == 0) {
    return CopyKind::kPlain;
  } else if constexpr (std::is_pointer_v<T> || std::ranges::borrowed_range<T> || SmartPointer<T>) {
    return std::is_copy_constructible_v<T> ? CopyKind::kShared : CopyKind::kImpossible;
  } else if constexpr (Range<T>) {
    constexpr CopyKind kElements = GetCopyKind<ElementOf<T>, kDepth - 1>();
    return std::is_array_v<T> || std::is_copy_constructible_v<T> || kElements == CopyKind::kDeep
               ? kElements
               : CopyKind::kImpossible;
  } else if constexpr (Optional<T>) {
    return GetCopyKind<typename T::value_type, kDepth - 1>();
  } else if constexpr (Tuple<T> || Struct<T>) {
    return GetFieldsCopyKind<T, kDepth - 1>(FieldTypes<T>());
  } else {
    return std::is_copy_constructible_v<T> ? CopyKind::kPlain : CopyKind::kImpossible;
  }
}

template <class T>
concept Copyable = GetCopyKind<T>() != CopyKind::kImpossible;

// A copy that shares nothing with `value`, as far as its type allows.
template <class T>
T DeepCopy(const T& value) {
  if constexpr (GetCopyKind<T>() != CopyKind::kDeep) {
    return value;
  } else if constexpr (HasCopyTrait<T>) {
    return InputTraits<T>::Copy(value);
  } else if constexpr (SmartPointer<T>) {
    return value ? T(std::make_unique<typename T::element_type>(*value)) : T();
  } else if constexpr (Optional<T>) {
    return value ? T(internal::DeepCopy(*value)) : T();
  } else if constexpr (!Range<T>) {
    return VisitFields(value,
                       [](const auto&... fields) { return T{internal::DeepCopy(fields)...}; });
  } else if constexpr (requires(T copy) {
                         copy.insert(copy.end(), internal::DeepCopy(*value.begin()));
                       }) {
    T copy;
    for (const auto& element : value) copy.insert(copy.end(), internal::DeepCopy(element));
    return copy;
  } else {
    T copy = [&] {
      if constexpr (requires { std::tuple_size<T>::value; }) {
        return T();
      } else {
        return value;
      }
    }();
    auto to = std::begin(copy);
    for (const auto& element : value) *to++ = internal::DeepCopy(element);
    return copy;
  }
}

// Whether == compares values. Containers declare an == that their elements may lack, and that of a
// pointer compares addresses.
template <class T>
constexpr bool HasEquality();

template <template <class...> class List, class... Parts>
constexpr bool AllHaveEquality(std::type_identity<List<Parts...>> /*parts*/) {
  return (HasEquality<Parts>() && ...);
}

template <class T>
constexpr bool HasEquality() {
  if constexpr (std::is_pointer_v<T> || SmartPointer<T> || !std::equality_comparable<T>) {
    return false;
  } else if constexpr (Range<T>) {
    return HasEquality<ElementOf<T>>();
  } else if constexpr (Optional<T> || requires { typename T::container_type::value_type; }) {
    return HasEquality<typename T::value_type>();
  } else if constexpr (Tuple<T>) {
    return AllHaveEquality(std::type_identity<FieldTypes<T>>());
  } else if constexpr (Variant<T>) {
    return AllHaveEquality(std::type_identity<T>());
  } else {
    return true;
  }
}

// Arrays, views, containers and valarray. Any other range may hold more, such as a grid's spacing.
template <class T>
concept OnlyElements = std::is_array_v<T> || std::ranges::view<T> || requires {
  std::tuple_size<T>::value;
} || requires { typename T::allocator_type; } || requires(T values) { values.cshift(1); };

// False also when the two cannot be compared.
template <class T>
bool IsKnownEqual(const T& a, const T& b) {
  if constexpr (requires { InputTraits<T>::Equal(a, b); }) {
    return InputTraits<T>::Equal(a, b);
  } else if constexpr (OwnsFlatData<T>) {
    return a && b ? IsKnownEqual(*a, *b) : a == b;
  } else if constexpr (std::is_pointer_v<T> || SmartPointer<T>) {  // NOLINT(*-branch-clone)
    return a == b;
  } else if constexpr (OnlyElements<T> && (ConstRange<T> || std::is_array_v<T>)) {
    auto other = std::ranges::begin(b);
    for (const auto& element : a) {
      if (other == std::ranges::end(b) || !IsKnownEqual<ElementOf<T>>(element, *other))
        return false;
      ++other;
    }
    return other == std::ranges::end(b);
  } else if constexpr (Optional<T>) {
    return a && b ? IsKnownEqual(*a, *b) : !a && !b;
  } else if constexpr (Variant<T>) {
    const auto same = []<class A, class B>(const A& left, const B& right) {
      if constexpr (std::is_same_v<A, B>) return IsKnownEqual(left, right);
      return false;
    };
    return a.index() == b.index() && std::visit(same, a, b);
  } else if constexpr (Tuple<T> || Struct<T>) {
    // A struct's own == may ignore members, so it cannot prove that nothing changed.
    return VisitFields(a, [&b](const auto&... left) {
      return VisitFields(b,
                         [&](const auto&... right) { return (IsKnownEqual(left, right) && ...); });
    });
  } else if constexpr (HasEquality<T>()) {
    return a == b;
  } else {
    return false;
  }
}

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_INPUTS_H_
