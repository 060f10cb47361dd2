#ifndef METAMORPH_INTERNAL_PRINT_H_
#define METAMORPH_INTERNAL_PRINT_H_

// Values as text for a failure message. GoogleTest's printers round doubles to six digits and show
// structs as bytes, so they are not used.

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>

#include "metamorph/internal/field_names.h"
#include "metamorph/internal/inputs.h"
#include "metamorph/internal/type_concepts.h"
#include "metamorph/traits.h"

namespace metamorph::internal {

// The shortest text that parses to the same value.
std::string FormatRoundTrip(float value);
std::string FormatRoundTrip(double value);
std::string FormatRoundTrip(long double value);

// Writes bytes that are not valid UTF-8 as \xNN, since XML and JSON cannot contain them.
std::string EscapeInvalidUtf8(std::string_view text);
// Also truncates a long text, at a character boundary.
std::string TruncateText(std::string_view text);
// 12345 as "12,345".
std::string FormatInteger(std::int64_t count);
std::string QuoteString(std::string_view text);
std::string FormatUnit(long double seconds_per_tick);
// What write(stream, value) writes, with doubles at round-trip precision.
std::string PrintThroughStream(void (*write)(std::ostream&, const void*), const void* value);

// Collects the elements of a list, and omits the end of a long one.
class ListPrinter {
 public:
  bool ShouldPrintNext() {
    return ++count_ <= kMaxElementCount && text_.size() < kMaxCharacterCount;
  }
  void Add(const std::string& element);
  // A member is never omitted, since it may be the one that was transformed.
  void AddMember(std::string_view name, const std::string& member);
  std::string Finish() const;

 private:
  static constexpr std::size_t kMaxElementCount = 16;
  static constexpr std::size_t kMaxCharacterCount = 200;

  std::string text_;
  std::size_t count_ = 0;
  std::size_t printed_count_ = 0;
};

template <class T>
concept HasPrintTo = requires(const T& value, std::ostream* out) { PrintTo(value, out); };

template <class T>
concept Streamable =
    !std::is_array_v<T> && requires(const T& value, std::ostream& out) { out << value; };

// Calls to it are qualified, since users often have a Print of their own beside their type.
template <class T>
std::string Print(const T& value) {
  if constexpr (requires { InputTraits<T>::Print(value); }) {
    return InputTraits<T>::Print(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_floating_point_v<T>) {
    return FormatRoundTrip(value);
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (Duration<T>) {
    return Print(value.count()) + " " + FormatUnit(GetSecondsPerTick<T>());
  } else if constexpr (requires { requires Duration<decltype(value.time_since_epoch())>; }) {
    return Print(value.time_since_epoch()) + " after the epoch";
  } else if constexpr (Text<T> && std::is_bounded_array_v<T>) {
    const std::string_view characters(value, std::extent_v<T>);
    return QuoteString(characters.substr(0, characters.find('\0')));
  } else if constexpr (Text<T>) {
    if constexpr (!std::is_class_v<T>) {
      if (value == nullptr) return "null";
    }
    return QuoteString(value);
  } else if constexpr (OwnsFlatData<T> || Optional<T>) {
    return value ? internal::Print(*value) : "none";
  } else if constexpr (HasPrintTo<T>) {
    return PrintThroughStream(
        [](std::ostream& out, const void* v) { PrintTo(*static_cast<const T*>(v), &out); },
        std::addressof(value));
  } else if constexpr (std::is_pointer_v<T> || SmartPointer<T>) {
    return value ? "(a pointer)" : "null";
  } else if constexpr (Streamable<T>) {
    return PrintThroughStream(
        [](std::ostream& out, const void* v) { out << *static_cast<const T*>(v); },
        std::addressof(value));
  } else if constexpr (std::is_enum_v<T>) {
    const std::string_view name = GetEnumeratorName(value);
    return name.empty() ? std::to_string(static_cast<std::underlying_type_t<T>>(value))
                        : std::string(name);
  } else if constexpr (Variant<T>) {
    return std::visit([](const auto& held) { return internal::Print(held); }, value);
  } else if constexpr (std::is_empty_v<T> && !Range<T>) {
    return "{}";
  } else if constexpr (ConstRange<T>) {
    ListPrinter list;
    for (const auto& element : value) {
      if (list.ShouldPrintNext()) list.Add(Print<ElementOf<T>>(element));
    }
    return list.Finish();
  } else if constexpr (Tuple<T> || Struct<T>) {
    ListPrinter list;
    VisitFields(value, [&list](const auto&... fields) {
      std::size_t index = 0;
      (list.AddMember(GetFieldName<T>(index++), internal::Print(fields)), ...);
    });
    return list.Finish();
  } else {
    return "(no printer: give the type an operator<<, or use Describe)";
  }
}

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_PRINT_H_
