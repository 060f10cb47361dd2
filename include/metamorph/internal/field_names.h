#ifndef METAMORPH_INTERNAL_FIELD_NAMES_H_
#define METAMORPH_INTERNAL_FIELD_NAMES_H_

// The names of a plain struct's members, and of enumerators. The compiler includes one in the
// signature of a function whose template argument is the member's address, or the enumerator.

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include "metamorph/internal/fields.h"

namespace metamorph::internal {

// Storage for a T that is never constructed.
template <class T>
union UninitializedStorage {
  constexpr UninitializedStorage() : none() {}
  constexpr ~UninitializedStorage() {}

  char none;
  T value;
};

template <class T>
inline constexpr UninitializedStorage<T> kUninitialized;

struct Address {
  const void* of = nullptr;
};

struct AddressSelector {
  template <class... Fields>
  constexpr Address operator()(const Fields&... fields) const {
    const void* const all[] = {static_cast<const void*>(std::addressof(fields))...};
    return {all[index]};
  }

  std::size_t index;
};

template <class T>
constexpr Address GetFieldAddress(std::size_t index) {
  return VisitFields(kUninitialized<T>.value, AddressSelector{index});
}

template <Address kAddress>
const char* GetSignature() {
  return __PRETTY_FUNCTION__;
}

std::string_view ExtractLastIdentifier(const char* signature);

// A bit-field has no address, which can leave all members of its struct unnamed.
template <class T, std::size_t kIndex>
std::string_view GetFieldName() {
  if constexpr (requires { GetSignature<GetFieldAddress<T>(kIndex)>(); }) {
    return ExtractLastIdentifier(GetSignature<GetFieldAddress<T>(kIndex)>());
  } else {
    return "";
  }
}

// Empty unless T is a plain struct.
template <class T>
std::string_view GetFieldName([[maybe_unused]] std::size_t index) {
  if constexpr (Struct<T> && !Tuple<T>) {
    return [index]<std::size_t... kIndices>(std::index_sequence<kIndices...>) {
      constexpr std::string_view (*kNames[])() = {GetFieldName<T, kIndices>...};
      return kNames[index]();
    }(std::make_index_sequence<CountFields<T>()>());
  } else {
    return "";
  }
}

template <class Enum, Enum kValue>
const char* GetEnumeratorSignature() {
  return __PRETTY_FUNCTION__;
}

// For a scoped enum. Only values from 0 to 31 are looked up; any other has an empty name.
template <class Enum>
std::string_view GetEnumeratorName(Enum value) {
  return [index = static_cast<std::size_t>(value)]<int... kValues>(
             std::integer_sequence<int, kValues...>) {
    constexpr const char* (*kSignatures[])() = {
        GetEnumeratorSignature<Enum, static_cast<Enum>(kValues)>...};
    return index < sizeof...(kValues) ? ExtractLastIdentifier(kSignatures[index]()) : "";
  }(std::make_integer_sequence<int, 32>());
}

// The name of what On or Of was given, if that is a member of a plain struct.
template <class Selector>
std::string_view GetMemberName(const Selector& /*pick*/) {
  return "";
}

template <class Field, Struct T>
  requires std::is_object_v<Field>
std::string_view GetMemberName(Field T::* member) {
  for (std::size_t i = 0; i < CountFields<T>(); ++i) {
    if (GetFieldAddress<T>(i).of == std::addressof(kUninitialized<T>.value.*member))
      return GetFieldName<T>(i);
  }
  return "";
}

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_FIELD_NAMES_H_
