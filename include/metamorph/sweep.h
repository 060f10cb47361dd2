#ifndef METAMORPH_SWEEP_H_
#define METAMORPH_SWEEP_H_

// One transformation at several strengths. A check tries each on every input, and a study also
// gives the rate at each.

#include <concepts>
#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "metamorph/transformations.h"

namespace metamorph {

// What Sweep returns. Build one yourself to choose the names of the strengths.
template <class TransformationType>
struct Swept : internal::TransformationBase {
  using SweptTransformation = TransformationType;

  void Add(std::string strength, TransformationType change) {
    strengths.push_back(std::move(strength));
    changes.push_back(std::move(change));
  }

  // Only evaluated when it is nested, which is a misuse.
  template <class In, class Out>
  static constexpr internal::Misuse Diagnose() {
    return internal::Misuse::kSweepNested;
  }

  std::vector<std::string> strengths;
  mutable std::vector<TransformationType> changes;
};

namespace internal {

template <class T>
concept IsSweep = requires { typename T::SweptTransformation; };

// The transformation at one strength; T itself if it is no sweep.
template <class T>
struct SingleStrength : std::type_identity<T> {};
template <IsSweep T>
struct SingleStrength<T> : std::type_identity<typename T::SweptTransformation> {};

template <class F, class Strength>
struct WithStrength : TransformationBase {
  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return DiagnoseFunction<F, In, const Strength&>();
  }

  template <class In, class Out>
  In Apply(In input, const Out& /*source_output*/, Rng& rng) const {
    return ApplyFunction(function, std::move(input), rng, strength);
  }

  void Declare(Plan& plan, int member) const { DeclareTransformation(function, plan, member); }

  mutable F function;
  Strength strength;
};

template <class F, class Strength>
auto BindStrength(F& function, const Strength& strength) {
  if constexpr (std::is_invocable_v<F&, const Strength&>) {
    return std::invoke(function, strength);
  } else {
    return WithStrength<F, Strength>{{}, function, strength};
  }
}

}  // namespace internal

// The function either makes the transformation for a strength, or applies it:
//
//   Sweep(Multiply<double>, {2.0, 10.0})
//   Sweep([](Config& config, int more) { config.beds += more; }, {1, 2, 5})
template <std::copy_constructible F, std::ranges::input_range Strengths>
auto Sweep(F function, const Strengths& strengths) {
  using Strength = internal::Stored<internal::ElementOf<Strengths>>;
  Swept<decltype(internal::BindStrength(function, std::declval<const Strength&>()))> sweep;
  for (const auto& each : strengths) {
    const auto strength = static_cast<Strength>(each);
    if constexpr (internal::Text<Strength>) {
      sweep.Add(std::string(strength), internal::BindStrength(function, strength));
    } else {
      sweep.Add(internal::Print(strength), internal::BindStrength(function, strength));
    }
  }
  return sweep;
}

template <std::copy_constructible F, class Strength>
auto Sweep(F function, std::initializer_list<Strength> strengths) {
  return Sweep(std::move(function), std::vector<Strength>(strengths));
}

// Sweeps one member of a struct.
template <class Pointer, std::move_constructible TransformationType>
  requires std::is_member_pointer_v<Pointer>
Swept<internal::OnMember<Pointer, TransformationType>> On(Pointer member,
                                                          Swept<TransformationType> sweep) {
  Swept<internal::OnMember<Pointer, TransformationType>> all;
  all.strengths = std::move(sweep.strengths);
  for (TransformationType& change : sweep.changes)
    all.changes.push_back(metamorph::On(member, std::move(change)));
  return all;
}

}  // namespace metamorph

#endif  // METAMORPH_SWEEP_H_
