#ifndef METAMORPH_SOURCES_H_
#define METAMORPH_SOURCES_H_

// Sources provide the inputs of a check. A plain value, even a vector, is one input.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "metamorph/internal/choices.h"
#include "metamorph/internal/inputs.h"
#include "metamorph/internal/invoke.h"
#include "metamorph/internal/print.h"
#include "metamorph/internal/run_result.h"
#include "metamorph/internal/type_concepts.h"
#include "metamorph/rng.h"

namespace metamorph {
namespace internal {

// A source derives from SourceOf<In> and has `listed`, a vector of inputs, or Draw(Rng&), or both.
template <class T>
struct SourceOf {
  using MetamorphInput = T;
};

template <class S>
concept Source = requires { typename S::MetamorphInput; };

template <class S>
concept HasListedInputs = requires(const S& source) { source.listed; };

template <class S>
concept HasGenerator = requires(const S& source, Rng& rng) { source.Draw(rng); };

template <class T>
struct Listed : SourceOf<T> {
  std::vector<T> listed;
};

template <class V>
concept IndexedView =
    std::ranges::view<V> && std::copyable<V> && std::ranges::random_access_range<const V> &&
    std::ranges::sized_range<const V>;

template <class V>
struct Viewed : SourceOf<Stored<ElementOf<V>>> {
  V listed;
};

// Specialised, with a static Adapt(const T&), for the generators of other libraries.
template <class T>
struct SourceAdapter {};

template <class T>
concept Adaptable = requires(const T& value) { SourceAdapter<T>::Adapt(value); };

template <class T>
concept SourceLike = Source<T> || Adaptable<T>;

template <class Ref>
decltype(auto) AsSource(Ref&& value) {
  using T = std::remove_cvref_t<Ref>;
  if constexpr (Source<T>) {
    return static_cast<const T&>(value);
  } else if constexpr (Adaptable<T>) {
    return SourceAdapter<T>::Adapt(value);
  } else {
    Listed<Stored<Ref>> source;
    if constexpr (Copyable<Stored<Ref>>) source.listed.push_back(DeepCopy<Stored<Ref>>(value));
    return source;
  }
}

template <class Ref>
using SourceFor = std::remove_cvref_t<decltype(AsSource(std::declval<Ref>()))>;

template <class Ref>
using InputOf = typename SourceFor<Ref>::MetamorphInput;

// An index below `count`. describe(index) gives its text, for the description of a failure.
template <class Describe>
std::size_t DrawCategory(Rng& rng, std::size_t count, const Describe& describe) {
  const std::size_t index = DrawUpTo(rng, count - 1);
  if (count == 1 || ChoiceScope::GetActive() == nullptr) return index;
  std::vector<std::string> categories;
  while (count <= kMaxNamedCategoryCount && categories.size() < count)
    categories.push_back(describe(categories.size()));
  const Dimension dimension{Dimension::Kind::kCategory, false, 0,
                            static_cast<long double>(count - 1)};
  return static_cast<std::size_t>(
      ChoiceScope::GetActive()->Choose(dimension, index, std::move(categories)));
}

// One of a source's inputs, at random.
template <Source S>
typename S::MetamorphInput DrawFrom(const S& source, Rng& rng) {
  if constexpr (HasListedInputs<S>) {
    const std::size_t listed = source.listed.size();
    const std::size_t choices = listed + (HasGenerator<S> ? 1 : 0);
    if (choices == 0) ThrowError(ErrorCode::kEmptyInputList);
    const std::size_t choice = DrawCategory(rng, choices, [&](std::size_t index) -> std::string {
      return index < listed ? internal::Print<typename S::MetamorphInput>(source.listed[index])
                            : "a generated value";
    });
    if constexpr (HasGenerator<S>) {
      if (choice == listed) return source.Draw(rng);
    }
    return DeepCopy<typename S::MetamorphInput>(source.listed[choice]);
  } else {
    return source.Draw(rng);
  }
}

template <class T, class... Generators>
struct ListedAndGenerated : Listed<T> {
  T Draw(Rng& rng) const {
    std::uint64_t skip = DrawUpTo(rng, sizeof...(Generators) - 1);
    std::optional<T> drawn;
    std::apply(
        [&](const auto&... each) {
          ((skip-- == 0 ? void(drawn.emplace(static_cast<T>(each.Draw(rng)))) : void()), ...);
        },
        generators);
    return *std::move(drawn);
  }

  std::tuple<Generators...> generators;
};

template <class S>
auto GetGenerators(const S& source) {
  if constexpr (HasGenerator<S>) {
    return std::tuple<S>(source);
  } else {
    return std::tuple<>();
  }
}

template <class T, class S>
void AppendListed(const S& source, std::vector<T>& listed) {
  if constexpr (HasListedInputs<S>) {
    for (const auto& input : source.listed) listed.push_back(DeepCopy<T>(static_cast<T>(input)));
  }
}

template <class T, class... Generators>
ListedAndGenerated<T, Generators...> JoinSources(Listed<T> listed,
                                                 std::tuple<Generators...> generators) {
  return {std::move(listed), std::move(generators)};
}

template <class F>
struct Generated : SourceOf<Stored<CallResult<F>>> {
  Stored<CallResult<F>> Draw(Rng& rng) const { return InvokeWithRng(function, rng, nullptr); }

  mutable F function;
};

template <class T, bool kIsLogarithmic = false>
struct UniformSource : SourceOf<T> {
  T Draw(Rng& rng) const {
    // The second test is false for an infinite end.
    if (!(low <= high && low - low == high - high) || (kIsLogarithmic && !(low > T())))
      ThrowInvalidBounds();
    if constexpr (Duration<T>) {
      return T(
          UniformSource<typename T::rep, kIsLogarithmic>{{}, low.count(), high.count()}.Draw(rng));
    } else {
      T value{};
      if constexpr (kIsLogarithmic || std::is_same_v<T, long double>) {
        value = static_cast<T>(DrawWide(rng, GetDimension()));
      } else if constexpr (std::is_floating_point_v<T>) {
        value = static_cast<T>(DrawReal(rng, static_cast<double>(low), static_cast<double>(high)));
      } else {
        const auto first = static_cast<std::uint64_t>(+low);
        value = static_cast<T>(first + DrawUpTo(rng, static_cast<std::uint64_t>(+high) - first));
      }
      return ChoiceScope::GetActive() == nullptr ? value : Choose(value);
    }
  }

  T low;
  T high;

 private:
  Dimension GetDimension() const {
    return {std::is_integral_v<T> ? Dimension::Kind::kInteger : Dimension::Kind::kReal,
            kIsLogarithmic, static_cast<long double>(low), static_cast<long double>(high)};
  }

  // These two stay out of line, so that Draw can be inlined.
  [[gnu::noinline]] T Choose(T drawn) const {
    return static_cast<T>(
        ChoiceScope::GetActive()->Choose(GetDimension(), static_cast<long double>(drawn)));
  }
  [[noreturn, gnu::noinline]] void ThrowInvalidBounds() const {
    ThrowError(
        kIsLogarithmic ? ErrorCode::kInvalidLogUniformBounds : ErrorCode::kInvalidUniformBounds,
        {Print(low), Print(high)});
  }
};

template <class Elements, class Sizes>
struct VectorSource : SourceOf<std::vector<typename Elements::MetamorphInput>> {
  auto Draw(Rng& rng) const {
    const auto size = (ChoiceName("size()", 0), DrawFrom(sizes, rng));
    if (std::cmp_less(size, 0)) ThrowError(ErrorCode::kNegativeVectorSize, {Print(size)});
    std::vector<typename Elements::MetamorphInput> drawn;
    drawn.reserve(static_cast<std::size_t>(size));
    while (std::cmp_less(drawn.size(), size)) {
      const ChoiceName name("", drawn.size());
      drawn.push_back(DrawFrom(elements, rng));
    }
    return drawn;
  }

  Elements elements;
  Sizes sizes;
};

}  // namespace internal

// Each of these inputs. Sources may be among them: Inputs(0.0, 1.0, Uniform(0.0, 1.0)) runs
// the two edge cases and then the generated ones.
template <class... Values>
  requires requires { typename std::common_type_t<internal::InputOf<Values>...>; }
auto Inputs(Values&&... values) {
  using T = std::common_type_t<internal::InputOf<Values>...>;
  internal::Listed<T> all;
  (internal::AppendListed(internal::AsSource(values), all.listed), ...);
  if constexpr ((internal::HasGenerator<internal::SourceFor<Values>> || ...)) {
    return internal::JoinSources(
        std::move(all), std::tuple_cat(internal::GetGenerators(internal::AsSource(values))...));
  } else {
    return all;
  }
}

// Each element of a range. A view with random access is not copied: each input is read, or made,
// on demand.
template <std::ranges::input_range Range>
auto InputsIn(Range&& range) {
  if constexpr (internal::IndexedView<std::remove_cvref_t<Range>>) {
    return internal::Viewed<std::remove_cvref_t<Range>>{{}, range};
  } else {
    internal::Listed<internal::Stored<internal::ElementOf<Range>>> all;
    for (auto&& element : range) all.listed.emplace_back(element);
    return all;
  }
}

// Inputs made by generate(rng), which may also take a std or Boost engine.
template <class Generator>
  requires internal::Callable<Generator>
internal::Generated<Generator> Generate(Generator generate) {
  return {{}, std::move(generate)};
}

// Integers from low to high inclusive, or real numbers between them.
template <internal::Quantity Low, internal::Quantity High>
internal::UniformSource<std::common_type_t<Low, High>> Uniform(Low low, High high) {
  using T = std::common_type_t<Low, High>;
  return {{}, static_cast<T>(low), static_cast<T>(high)};
}

// The same with a uniform logarithm, so that each order of magnitude is equally likely. low > 0.
template <internal::Quantity Low, internal::Quantity High>
internal::UniformSource<std::common_type_t<Low, High>, true> LogUniform(Low low, High high) {
  using T = std::common_type_t<Low, High>;
  return {{}, static_cast<T>(low), static_cast<T>(high)};
}

// Vectors of inputs drawn from `elements`. The size is an integer or a source of integers.
template <class Elements, class Size>
  requires std::integral<internal::InputOf<Size>>
internal::VectorSource<internal::SourceFor<Elements>, internal::SourceFor<Size>> VectorOf(
    Elements&& elements, Size&& size) {
  return {{}, internal::AsSource(elements), internal::AsSource(size)};
}

}  // namespace metamorph

#endif  // METAMORPH_SOURCES_H_
