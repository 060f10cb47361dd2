#ifndef METAMORPH_INTERNAL_OUTPUTS_H_
#define METAMORPH_INTERNAL_OUTPUTS_H_

// Taking ownership of an output, and flattening it into cells.

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "metamorph/internal/inputs.h"
#include "metamorph/internal/plan.h"
#include "metamorph/internal/print.h"
#include "metamorph/internal/run_result.h"
#include "metamorph/internal/type_concepts.h"
#include "metamorph/traits.h"

namespace metamorph::internal {

// The value of an output, independent of later runs and of its input's lifetime.
template <class Ref>
auto MakeOwned(Ref&& output) {
  using T = std::remove_cvref_t<Ref>;
  if constexpr (requires { OutputTraits<T>::Own(output); }) {
    return OutputTraits<T>::Own(output);
  } else if constexpr (Text<T>) {
    if constexpr (std::is_pointer_v<T>) {
      if (output == nullptr) ThrowError(ErrorCode::kNullOutput);
    }
    return std::string(std::forward<Ref>(output));
  } else if constexpr (Range<T> && (std::ranges::view<T> || std::is_array_v<T>)) {
    std::vector<ElementOf<T>> elements;
    for (auto&& element : output) elements.push_back(element);
    return elements;
  } else if constexpr (GetCopyKind<T>() == CopyKind::kDeep) {
    return internal::DeepCopy(output);
  } else {
    return T(std::forward<Ref>(output));
  }
}

template <class Ref>
using Owned = decltype(MakeOwned(std::declval<Ref>()));

template <class T>
concept HasReadTrait = requires(const T& value) { OutputTraits<T>::Read(value); };

// For a batch of numbers such as cv::Mat, whose precision is known only at run time.
template <class T>
concept HasFlattenTrait =
    requires(const T& value, Output& output) { OutputTraits<T>::Flatten(value, output); };

template <class T>
using ReadAs = std::remove_cvref_t<decltype(OutputTraits<T>::Read(std::declval<const T&>()))>;

// A map whose keys can name its components.
template <class T, class Key = typename T::key_type>
inline constexpr bool kHasNamingKeys = Text<Key> || std::is_enum_v<Key> || std::is_integral_v<Key>;

template <class T>
concept Keyed = Dictionary<T> && requires { requires kHasNamingKeys<T>; };

template <class T>
constexpr auto GetValueType() {
  if constexpr (Optional<T>) {
    return std::type_identity<typename T::value_type>();
  } else if constexpr (Keyed<T>) {
    return std::type_identity<typename T::mapped_type>();
  } else {
    return std::type_identity<ElementOf<T>>();
  }
}

// What a range, map or optional is flattened into.
template <class T>
using ValueTypeOf = typename decltype(GetValueType<T>())::type;

// The kinds of value that an output type contains.
struct OutputTypeInfo {
  constexpr OutputTypeInfo operator|(const OutputTypeInfo& other) const {
    return {.numbers = numbers || other.numbers,
            .labels = labels || other.labels,
            .structs = structs || other.structs,
            .opaque = opaque || other.opaque,
            .mixed = mixed || other.mixed || tick != other.tick,
            .tick = tick != 0 ? tick : other.tick};
  }

  // The tick that all its numbers share, or 0.
  constexpr long double unit() const { return mixed ? 0 : tick; }

  bool numbers = false;
  bool labels = false;
  bool structs = false;
  bool opaque = false;   // Something that cannot be flattened.
  bool batch = false;    // The type itself is a range.
  bool mixed = false;    // Its parts differ in their units.
  long double tick = 0;  // GetSecondsPerTick of its durations.
};

// kDepth bounds the nesting of structs, which may be recursive.
template <class T, int kDepth = 6>
constexpr OutputTypeInfo GetOutputTypeInfo() {
  if constexpr (HasReadTrait<T>) {
    return GetOutputTypeInfo<ReadAs<T>, kDepth>();
  } else if constexpr (HasFlattenTrait<T>) {
    return {.numbers = true, .batch = true};
  } else if constexpr (Quantity<T> || Complex<T>) {
    return {.numbers = true, .tick = GetSecondsPerTick<T>()};
  } else if constexpr (Text<T> || std::is_enum_v<T>) {
    return {.labels = true};
  } else if constexpr (ConstRange<T> || Optional<T>) {
    OutputTypeInfo info = GetOutputTypeInfo<ValueTypeOf<T>, kDepth>();
    info.batch = true;
    return info;
  } else if constexpr (Tuple<T> || (kDepth > 0 && Struct<T>)) {
    constexpr int kFieldDepth = Tuple<T> ? kDepth : kDepth - 1;
    OutputTypeInfo info = []<class... Fields>(Types<Fields...>) {
      return (GetOutputTypeInfo<Fields, kFieldDepth>() | ...);
    }(FieldTypes<T>());
    info.batch = false;
    info.structs = info.structs || !Tuple<T>;
    return info;
  } else {
    return {.opaque = true};
  }
}

template <class T>
concept Flattenable = !GetOutputTypeInfo<T>().opaque;

template <class T>
OutputLayout GetOutputLayout() {
  OutputLayout layout;
  if constexpr (!Flattenable<T> || !GetOutputTypeInfo<T>().structs) {
    return layout;
  } else if constexpr (HasReadTrait<T>) {
    return GetOutputLayout<ReadAs<T>>();
  } else if constexpr (ConstRange<T> || Optional<T>) {
    layout.children.push_back(GetOutputLayout<ValueTypeOf<T>>());
    return layout;
  } else {
    [&layout]<class... Fields>(Types<Fields...>) {
      ((layout.children.emplace_back(GetOutputLayout<Fields>()).tick =
            GetOutputTypeInfo<Fields>().unit()),
       ...);
    }(FieldTypes<T>());
    for (std::size_t i = 0; i < layout.children.size(); ++i)
      layout.children[i].member_name = GetFieldName<T>(i);
    return layout;
  }
}

// For an enum, a text or an integer key.
template <class T>
void AddLabel(const T& value, Cell::Kind kind, Output& output) {
  if constexpr (std::is_enum_v<T> &&
                (HasPrintTo<T> || Streamable<T> || requires { InputTraits<T>::Print(value); })) {
    output.AddEnumLabel(internal::Print(value), static_cast<std::underlying_type_t<T>>(value),
                        kind);
  } else if constexpr (Text<T> && std::is_class_v<T>) {
    output.AddLabel(QuoteString(value), kind);
  } else {
    output.AddLabel(internal::Print(value), kind);
  }
}

template <class T>
void Flatten(const T& value, Output& output) {
  using enum Cell::Kind;
  if constexpr (HasReadTrait<T>) {
    Flatten(OutputTraits<T>::Read(value), output);
  } else if constexpr (HasFlattenTrait<T>) {
    OutputTraits<T>::Flatten(value, output);
  } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, float>) {
    output.Add(value, std::is_same_v<T, float> ? kFloat : kDouble);
  } else if constexpr (std::is_same_v<T, bool>) {
    output.AddBool(value);
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 4) {
    output.Add(value, kInteger);
  } else if constexpr (Number<T>) {
    output.AddWide(static_cast<long double>(value), std::is_integral_v<T> ? kInteger : kLongDouble);
  } else if constexpr (Duration<T>) {
    Flatten(value.count(), output);
  } else if constexpr (Text<T> || std::is_enum_v<T>) {
    internal::AddLabel(value, kLabel, output);
  } else {
    const std::size_t list = output.OpenList();
    std::size_t length = 0;
    if constexpr (Complex<T>) {
      Flatten(value.real(), output);
      Flatten(value.imag(), output);
      length = 2;
    } else if constexpr (Optional<T>) {
      if (value) Flatten(*value, output);
      length = value ? 1 : 0;
    } else if constexpr (Tuple<T> || Struct<T>) {
      length = VisitFields(value, [&output](const auto&... fields) {
        (Flatten(fields, output), ...);
        return sizeof...(fields);
      });
    } else {
      for (const auto& element : value) {
        if constexpr (Keyed<T>) {
          internal::AddLabel(element.first, kKey, output);
          Flatten(element.second, output);
        } else {
          Flatten<ElementOf<T>>(element, output);
        }
        ++length;
      }
    }
    output.CloseList(list, length);
    // Equal hash tables may list their elements in different orders.
    if constexpr (requires { typename T::hasher; }) output.SortList(list);
  }
}

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_OUTPUTS_H_
