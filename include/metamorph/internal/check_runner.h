#ifndef METAMORPH_INTERNAL_CHECK_RUNNER_H_
#define METAMORPH_INTERNAL_CHECK_RUNNER_H_

// The typed steps of a check over all its follow-ups, which share the source run.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

#include "metamorph/internal/oracle.h"
#include "metamorph/internal/pair_runner.h"
#include "metamorph/sweep.h"

namespace metamorph::internal {

// In place of the transformation, for a check of one sample against an expectation.
struct NoTransformation : TransformationBase {
  template <class In>
  static constexpr bool MayModifySource() {
    return false;
  }
  template <class In, class Out>
  static constexpr Misuse Diagnose() {
    return Misuse::kNone;
  }
  void Declare(Plan& plan, int /*member*/) const { plan.is_one_sample = true; }
};

template <class T>
inline constexpr bool kIsFollowUpList = false;
template <class... Transformations>
inline constexpr bool kIsFollowUpList<FollowUpList<Transformations...>> = true;

// The types of the transformations that make the follow-ups.
template <class T>
struct FollowUpTypes : std::type_identity<Types<typename SingleStrength<T>::type>> {};
template <class... Transformations>
struct FollowUpTypes<FollowUpList<Transformations...>>
    : std::type_identity<Types<Transformations...>> {};
template <class... Transformations>
struct FollowUpTypes<const FollowUpList<Transformations...>>
    : std::type_identity<Types<Transformations...>> {};

template <class Subject, class TransformationType, class RelationType,
          class = typename FollowUpTypes<TransformationType>::type>
struct CheckRunner;

template <class Subject, class TransformationType, class RelationType, class... Singles>
struct CheckRunner<Subject, TransformationType, RelationType, Types<Singles...>> {
  static constexpr bool kIsOneSample = std::is_same_v<TransformationType, NoTransformation>;
  static constexpr bool kNeedsOutput = (NeedsOutput<Singles> || ...);
  static constexpr bool kHasOracle = RelationType::kHasOracle;

  template <bool kStatistical, class In>
  static constexpr Misuse Diagnose() {
    constexpr RelationContext kContext{.statistical = kStatistical, .one_sample = kIsOneSample};
    return FindFirstMisuse({DiagnosePair<kContext, Subject, In, Singles, RelationType>()...});
  }

  // Storage for the follow-up inputs of one source input.
  template <class In>
  auto MakeFollowUpSlots() const {
    if constexpr (IsSweep<TransformationType>) {
      return std::vector<std::optional<In>>(transformation.changes.size());
    } else {
      return std::array<std::optional<In>, sizeof...(Singles)>();
    }
  }

  // Calls `visit` with the PairRunner of each follow-up, in order.
  template <class Visitor>
  void VisitPairs(const Visitor& visit) const {
    std::size_t arm_index = kSourceArm;
    if constexpr (IsSweep<TransformationType>) {
      for (auto& change : transformation.changes) visit(MakePair(change, ++arm_index));
    } else if constexpr (kIsFollowUpList<std::remove_const_t<TransformationType>>) {
      std::apply([&](auto&... each) { (visit(MakePair(each, ++arm_index)), ...); },
                 transformation.transformations);
    } else {
      visit(MakePair(transformation, ++arm_index));
    }
  }

  template <class In>
  void Declare(Plan& plan) const {
    if constexpr (IsSweep<TransformationType>) plan.DeclareSweep(transformation.strengths);
    VisitPairs([&plan](const auto& pair) {
      plan.BeginFollowUp(pair.arm_index);
      pair.template DeclareTraits<In>(plan);
      pair.template Declare<In>(plan);
    });
    plan.FinishDeclaration();
  }

  template <class In, class Factory>
  auto RunSource(const ImmutableInput<In, Factory>& input, const RunState& run) const {
    return RunArm(kSourceArm, subject, relation, input, run);
  }

  template <class In>
  Oracles GetOracles(const OracleCache& cache, const In& input, std::int64_t input_index,
                     bool may_recur, RunResult& result) const {
    EnterStage(Stage::kRelation, kSourceArm, result);
    const ScopedTrackedInput tracked_input(input);
    return cache.GetOracles(input_index, may_recur,
                            [&](Oracle* oracles) { relation.EvaluateOracles(input, oracles); });
  }

  // Runs all arms on one input. The source runs before a transformation receives the input.
  template <class In, class Factory, class Slots>
  void RunInOrder(const ImmutableInput<In, Factory>& input, const RunState& run,
                  Slots& follow_ups) const {
    const auto output = RunSource(input, run);
    VisitPairs([&](const auto& pair) {
      if (run.IsSkipped(pair.arm_index)) return;
      std::optional<In>& follow_up = follow_ups[pair.arm_index - kFirstFollowUpArm];
      if constexpr ((IsSweep<TransformationType> || sizeof...(Singles) > 1) &&
                    (MayModifySource<Singles, In>() || ...) && !std::is_null_pointer_v<Factory>) {
        // An earlier transformation may have written to data that `input` refers to.
        const In recreated = input.factory();
        pair.RunAfterSource(ImmutableInput<In, Factory>{recreated, input.factory}, output, run,
                            follow_up);
      } else {
        pair.RunAfterSource(input, output, run, follow_up);
      }
    });
  }

  template <class Single>
  PairRunner<Subject, Single, RelationType> MakePair(Single& single, std::size_t arm_index) const {
    return {subject, single, relation, arm_index};
  }

  Subject& subject;
  TransformationType& transformation;
  const RelationType& relation;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_CHECK_RUNNER_H_
