#ifndef METAMORPH_COMPOSITE_SOURCES_H_
#define METAMORPH_COMPOSITE_SOURCES_H_

// Sources that combine other sources. Their arguments may be plain values too.

#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "metamorph/internal/transform.h"
#include "metamorph/sources.h"

namespace metamorph {
namespace internal {

template <class T, class... Alternatives>
struct AlternativeSource : SourceOf<T> {
  T Draw(Rng& rng) const {
    std::size_t remaining = DrawCategory(rng, sizeof...(Alternatives), [this](std::size_t index) {
      const std::optional<T> value = GetValue(index);
      return value ? internal::Print(*value) : "alternative " + std::to_string(index);
    });
    std::optional<T> input;
    std::apply(
        [&](const auto&... each) {
          ((remaining-- == 0 ? void(input.emplace(static_cast<T>(DrawFrom(each, rng)))) : void()),
           ...);
        },
        alternatives);
    return *std::move(input);
  }

  // Empty if that alternative is not a single value.
  std::optional<T> GetValue(std::size_t index) const {
    std::optional<T> value;
    const auto read = [&value]<class S>([[maybe_unused]] const S& source) {
      if constexpr (!HasGenerator<S>) {
        if (source.listed.size() == 1)
          value.emplace(static_cast<T>(DeepCopy<typename S::MetamorphInput>(source.listed[0])));
      }
    };
    std::apply([&](const auto&... each) { ((index-- == 0 ? read(each) : void()), ...); },
               alternatives);
    return value;
  }

  std::optional<long double> FindBaseChoice(const T& base) const {
    for (std::size_t index = 0; index < sizeof...(Alternatives); ++index) {
      if (const std::optional<T> value = GetValue(index); value && IsKnownEqual(*value, base))
        return index;
    }
    return std::nullopt;
  }

  std::tuple<Alternatives...> alternatives;
};

template <class Class, class Field, class FieldSource>
struct MemberSource {
  template <class T>
  void Assign(T& input, std::size_t index, Rng& rng) const {
    Field& field = input.*member;
    const bool is_controlled = ChoiceScope::GetActive() != nullptr;
    const ChoiceName name(is_controlled ? GetMemberName(member) : "", index,
                          is_controlled ? FindBaseChoice(field) : std::nullopt);
    field = ConvertTo<Field>(DrawFrom(source, rng));
  }

  // The value of the source's first choice that gives `base`.
  std::optional<long double> FindBaseChoice([[maybe_unused]] const Field& base) const {
    using Drawn = typename FieldSource::MetamorphInput;
    if constexpr (std::is_same_v<Field, Drawn> && requires { source.FindBaseChoice(base); }) {
      return source.FindBaseChoice(base);
    } else if constexpr (Quantity<Field> && Quantity<Drawn> && requires { source.low; }) {
      const auto count = static_cast<long double>(GetCount(base));
      if constexpr (Duration<Field>)
        return count * GetSecondsPerTick<Field>() / GetSecondsPerTick<Drawn>();
      return count;
    } else {
      return std::nullopt;
    }
  }

  Field Class::* member;
  FieldSource source;
};

template <class T>
inline constexpr bool kIsMemberSource = false;
template <class Class, class Field, class FieldSource>
inline constexpr bool kIsMemberSource<MemberSource<Class, Field, FieldSource>> = true;

template <class M, class T>
concept MemberSourceOf =
    kIsMemberSource<M> && requires(const M& source, T& input) { input.*source.member; };

template <class T, class... Members>
struct StructSource : SourceOf<T> {
  T Draw(Rng& rng) const {
    T input = DeepCopy(base);
    std::size_t index = 0;
    std::apply([&](const auto&... each) { (each.Assign(input, index++, rng), ...); }, members);
    return input;
  }

  T base;
  std::tuple<Members...> members;
};

}  // namespace internal

// One of the values, or an input from one of the sources, each with equal probability.
template <class... Values>
  requires requires { typename std::common_type_t<internal::InputOf<Values>...>; }
internal::AlternativeSource<std::common_type_t<internal::InputOf<Values>...>,
                            internal::SourceFor<Values>...>
OneOf(Values&&... values) {
  return {{}, {internal::AsSource(values)...}};
}

// For StructOf: the data member takes its values from `source`.
template <class Class, class Field, class From>
  requires std::convertible_to<internal::InputOf<From>, Field>
internal::MemberSource<Class, Field, internal::SourceFor<From>> Member(Field Class::* member,
                                                                       From&& source) {
  return {member, internal::AsSource(source)};
}

// Copies of `base` in which the given members are drawn from their sources.
template <internal::Copyable T, internal::MemberSourceOf<T>... Members>
internal::StructSource<T, Members...> StructOf(T base, Members... members) {
  return {{}, std::move(base), {std::move(members)...}};
}

}  // namespace metamorph

#endif  // METAMORPH_COMPOSITE_SOURCES_H_
