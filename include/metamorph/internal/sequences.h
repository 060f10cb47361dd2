#ifndef METAMORPH_INTERNAL_SEQUENCES_H_
#define METAMORPH_INTERNAL_SEQUENCES_H_

// Permute, Reverse, Append, Duplicate and RemoveOne.

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "metamorph/internal/inputs.h"
#include "metamorph/internal/transform.h"
#include "metamorph/internal/type_concepts.h"

namespace metamorph::internal {

// A random order of 0 .. size - 1, never the identity where there is another.
std::vector<std::size_t> DrawPermutation(std::size_t size, Rng& rng);

// Not output_range, which vector<bool> is not.
template <class T>
concept Permutable = std::ranges::forward_range<T> &&
                     std::is_assignable_v<std::ranges::range_reference_t<T>, ElementOf<T>>;

template <bool kIsRandom>
struct Reordering : TransformationBase {
  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return Require(Permutable<In>, Misuse::kNotASequence);
  }

  template <class In, class Out>
  In Apply(In input, const Out& /*source_output*/, [[maybe_unused]] Rng& rng) const {
    std::vector<ElementOf<In>> elements;
    elements.reserve(static_cast<std::size_t>(std::ranges::distance(input)));
    for (auto&& element : input) elements.push_back(std::move(element));
    auto to = std::ranges::begin(input);
    if constexpr (kIsRandom) {
      for (const std::size_t from : DrawPermutation(elements.size(), rng)) {
        *to++ = std::move(elements[from]);
      }
    } else {
      for (std::size_t from = elements.size(); from-- > 0;) *to++ = std::move(elements[from]);
    }
    return input;
  }

  void Declare(Plan& plan, int member) const {
    plan.AddStep(kIsRandom ? "permuting @" : "reversing @", "", member);
  }
};

template <class Element>
struct Appending : TransformationBase {
  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return Require(
        requires(In input, Element one) { input.insert(input.end(), std::move(one)); },
        Misuse::kNotASequence);
  }

  template <class In, class Out>
  In Apply(In input, const Out& /*source_output*/, Rng& /*rng*/) const {
    input.insert(input.end(), ConvertTo<ElementOf<In>>(internal::DeepCopy(element)));
    return input;
  }

  void Declare(Plan& plan, int member) const {
    plan.AddStep("appending % to @", internal::Print(element), member);
  }

  Element element;
};

struct Duplicating : TransformationBase {
  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return Require(
        requires(In input) { input.insert(input.end(), input.begin(), input.end()); },
        Misuse::kNotASequence);
  }

  template <class In, class Out>
  In Apply(In input, const Out& /*source_output*/, Rng& /*rng*/) const {
    const In copy = internal::DeepCopy(input);
    input.insert(input.end(), copy.begin(), copy.end());
    return input;
  }

  void Declare(Plan& plan, int member) const { plan.AddStep("duplicating @", "", member); }
};

struct Removing : TransformationBase {
  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return Require(requires(In input) { input.erase(input.begin()); }, Misuse::kNotASequence);
  }

  template <class In, class Out>
  In Apply(In input, const Out& /*source_output*/, Rng& rng) const {
    if (!input.empty()) {
      const auto offset = static_cast<std::ptrdiff_t>(DrawUpTo(rng, input.size() - 1));
      input.erase(std::next(input.begin(), offset));
    }
    return input;
  }

  void Declare(Plan& plan, int member) const {
    plan.AddStep("removing one element from @", "", member);
  }
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_SEQUENCES_H_
