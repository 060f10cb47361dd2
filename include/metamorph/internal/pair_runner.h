#ifndef METAMORPH_INTERNAL_PAIR_RUNNER_H_
#define METAMORPH_INTERNAL_PAIR_RUNNER_H_

// The typed steps of a check: running the subject and the transformation on one input.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "metamorph/internal/experiment.h"
#include "metamorph/internal/inputs.h"
#include "metamorph/internal/invoke.h"
#include "metamorph/internal/outputs.h"
#include "metamorph/internal/run_tracker.h"
#include "metamorph/internal/transform.h"
#include "metamorph/transformations.h"

namespace metamorph::internal {

// An input that must not be modified. A move-only one is recreated by `factory` for each copy.
template <class In, class Factory = std::nullptr_t>
struct ImmutableInput {
  In Copy() const {
    if constexpr (Copyable<In>) {
      return internal::DeepCopy(value);
    } else {
      return factory();
    }
  }

  const In& value;
  Factory factory = {};
};

template <class F, class Out, class... Args>
concept HasCallOperator = requires { static_cast<Out (F::*)(Args...) const>(&F::operator()); } ||
                          requires { static_cast<Out (F::*)(Args...)>(&F::operator()); };

// True for an `auto&&` parameter.
template <class F, class In>
concept TakesRvalueReference = HasCallOperator<F, CallResult<F, In>, In&&> ||
                               HasCallOperator<F, CallResult<F, In>, In&&, Rng&>;

// How the subject takes its input. Rvalues are tried first, so that a generic subject that changes
// its argument is never compiled for a const one.
template <class Subject, class In>
constexpr auto GetArgumentType() {
  if constexpr (!Callable<Subject, In>) {
    return std::type_identity<In&>();
  } else if constexpr (GetCopyKind<In>() == CopyKind::kDeep || TakesRvalueReference<Subject, In>) {
    return std::type_identity<In>();
  } else if constexpr (Callable<Subject, const In&>) {
    return std::type_identity<const In&>();
  } else {
    return std::type_identity<In>();
  }
}

template <class Subject, class In>
using ArgumentOf = typename decltype(GetArgumentType<Subject, In>())::type;

template <class Subject, class In>
using OutputOf = Owned<CallResult<Subject, ArgumentOf<Subject, In>>>;

struct AnyInteger {
  template <std::integral U>
  operator U() const;  // NOLINT(google-explicit-constructor)
};

// Whether the call would implicitly truncate a real number to an integer.
template <class Subject, class In>
concept Truncates = std::is_floating_point_v<In> && NonGeneric<Subject> &&
                    Callable<Subject, AnyInteger> && !Callable<Subject, Types<>>;

void ValidateIntegralInput(double input);

// A subject that could change its input gets a copy of its own.
template <class Subject, class In, class Factory>
OutputOf<Subject, In> RunSubject(Subject& subject, const ImmutableInput<In, Factory>& input,
                                 std::uint64_t seed, bool* used_generator = nullptr) {
  using Argument = ArgumentOf<Subject, In>;
  if constexpr (Truncates<Subject, In>) ValidateIntegralInput(static_cast<double>(input.value));
  // An output that refers to the input must stay valid, so its input is not restored.
  constexpr bool kRestoresViews = GetCopyKind<In>() != CopyKind::kPlain &&
                                  GetCopyKind<OutputOf<Subject, In>>() != CopyKind::kShared;
  [[maybe_unused]] const auto guard = [&] {
    if constexpr (kRestoresViews) {
      return ViewGuard(input.value);
    } else {
      return nullptr;
    }
  }();
  Rng rng(seed);
  if constexpr (std::is_same_v<Argument, const In&>) {
    return MakeOwned(InvokeWithRng(subject, rng, used_generator, input.value));
  } else {
    In copy = input.Copy();
    return MakeOwned(InvokeWithRng(subject, rng, used_generator, static_cast<Argument&&>(copy)));
  }
}

template <class Subject, class TransformationType>
auto& GetFollowUpSubject(Subject& subject, TransformationType& transformation) {
  if constexpr (IsAgainst<TransformationType>) {
    return transformation.other;
  } else {
    return subject;
  }
}

template <class Subject, class TransformationType>
using FollowUpSubjectOf = std::remove_reference_t<decltype(GetFollowUpSubject(
    std::declval<Subject&>(), std::declval<TransformationType&>()))>;

template <class F, class In>
concept ReturnsOutput =
    Callable<F, ArgumentOf<F, In>> && !std::is_void_v<CallResult<F, ArgumentOf<F, In>>>;

// The misuse, if any, in checking this relation on inputs of type In.
template <RelationContext kContext, class Subject, class In, class TransformationType,
          class RelationType>
constexpr Misuse DiagnosePair() {
  using Other = FollowUpSubjectOf<Subject, TransformationType>;
  if constexpr (!Callable<Subject, ArgumentOf<Subject, In>>) {
    return Misuse::kSubjectInput;
  } else if constexpr (std::is_void_v<CallResult<Subject, ArgumentOf<Subject, In>>>) {
    return Misuse::kSubjectVoid;
  } else if constexpr (!ReturnsOutput<Other, In>) {
    return Misuse::kAgainstInput;
  } else {
    using Out = OutputOf<Subject, In>;
    return FindFirstMisuse(
        {IsAgainst<TransformationType> ? Misuse::kNone
                                       : DiagnoseTransformation<TransformationType, In, Out>(),
         RelationType::template Diagnose<Out, OutputOf<Other, In>, In, kContext>()});
  }
}

template <class In>
std::string FormatInput(const Plan& plan, const In& input) {
  return plan.FormatInput(std::addressof(input), PrintErasedInput<In>);
}

// The arguments that all steps of one run share.
struct RunState {
  bool IsSkipped(std::size_t arm_index) const { return (skipped_arms & GetArmBit(arm_index)) != 0; }

  std::int64_t run_index;
  const InputSeeds& seeds;
  RunResult& result;
  bool tracks_draws = false;
  std::uint64_t skipped_arms = 0;
};

// The outputs of the claims about one follow-up.
template <class RelationType>
ClaimOutputs* GetClaimOutputs(std::size_t arm_index, RunResult& result) {
  return result.claims.data() + (arm_index - kFirstFollowUpArm) * RelationType::kClaimCount;
}

// Runs one arm and records its output: that of the source for the claims about every follow-up.
template <class F, class RelationType, class In, class Factory>
auto RunArm(std::size_t arm_index, F& function, const RelationType& relation,
            const ImmutableInput<In, Factory>& input, const RunState& run) {
  RunResult& result = run.result;
  const bool is_source = arm_index == kSourceArm;
  EnterStage(is_source ? Stage::kSourceRun : Stage::kFollowUpRun, arm_index, result);
  const ScopedTrackedInput tracked_input(input.value);
  bool used_generator = false;
  auto output = RunSubject(function, input, run.seeds.GetSubjectSeed(run.run_index, arm_index),
                           run.tracks_draws ? &used_generator : nullptr);
  if (used_generator) result.arms_that_drew |= GetArmBit(arm_index);
  EnterStage(Stage::kRelation, result);
  const std::size_t last_arm =
      is_source ? result.claims.size() / RelationType::kClaimCount : arm_index;
  for (std::size_t arm = is_source ? kFirstFollowUpArm : arm_index; arm <= last_arm; ++arm) {
    relation.Record(is_source ? kSourceArm : kFirstFollowUpArm, output,
                    GetClaimOutputs<RelationType>(arm, result));
  }
  return output;
}

// A subject, one transformation and a relation. Checks and studies both use it.
template <class Subject, class TransformationType, class RelationType>
struct PairRunner {
  using Other = FollowUpSubjectOf<Subject, TransformationType>;

  // What follows from the types alone.
  template <class In>
  static void DeclareTraits(Plan& plan) {
    plan.subject_takes_generator |= TakesGenerator<Subject, ArgumentOf<Subject, In>> ||
                                    TakesGenerator<Other, ArgumentOf<Other, In>>;
    plan.transformation_needs_output |= NeedsOutput<TransformationType>;
    plan.transformation_may_modify_source |= MayModifySource<TransformationType, In>();
  }

  template <class In>
  void Declare(Plan& plan) const {
    DeclareTransformation(transformation, plan, -1);
    relation.template Declare<OutputOf<Subject, In>, OutputOf<Other, In>>(plan, Scope());
  }

  template <class In, class Factory>
  auto RunFollowUp(const ImmutableInput<In, Factory>& input, const RunState& run) const {
    return RunArm(arm_index, GetFollowUpSubject(subject, transformation), relation, input, run);
  }

  // Transforms the input into `follow_up`, runs that, and compares the outputs.
  template <class In, class Factory, class Out>
  void RunAfterSource(const ImmutableInput<In, Factory>& input, const Out& output,
                      const RunState& run, std::optional<In>& follow_up) const {
    const auto factory = [&] { return MakeFollowUp(input, output, run.seeds); };
    CreateFollowUp(input, output, run.seeds, follow_up, run.result);
    // A change to data that the copies share need not be visible.
    if (MayModifySource<TransformationType, In>() && GetCopyKind<In>() == CopyKind::kShared)
      run.result.MarkInputChanged(arm_index);
    CompareTyped(output,
                 RunFollowUp(ImmutableInput<In, decltype(factory)>{*follow_up, factory}, run),
                 input.value, *follow_up, run.result);
  }

  // Stores the follow-up input, and in `result` whether it and the source input have changed.
  template <class In, class Factory, class Out>
  void CreateFollowUp(const ImmutableInput<In, Factory>& input, const Out& output,
                      const InputSeeds& seeds, std::optional<In>& follow_up,
                      RunResult& result) const {
    EnterStage(Stage::kTransformation, arm_index, result);
    follow_up.reset();
    if constexpr (MayModifySource<TransformationType, In>()) {
      const std::string fingerprint = internal::GetFingerprint(input.value);
      follow_up.emplace(MakeFollowUp(input, output, seeds));
      result.source_modified |= internal::GetFingerprint(input.value) != fingerprint;
    } else {
      follow_up.emplace(MakeFollowUp(input, output, seeds));
    }
    if (IsAgainst<TransformationType> || result.source_modified ||
        !IsKnownEqual(input.value, *follow_up))
      result.MarkInputChanged(arm_index);
  }

  template <class In, class Factory, class Out>
  In MakeFollowUp(const ImmutableInput<In, Factory>& input, const Out& output,
                  const InputSeeds& seeds) const {
    const ScopedTrackedInput tracked_input(input.value);
    Rng rng = seeds.MakeTransformationRng();
    return ApplyTransformation(transformation, input.Copy(), output, rng);
  }

  template <class A, class B, class In>
  void CompareTyped([[maybe_unused]] const A& a, [[maybe_unused]] const B& b,
                    [[maybe_unused]] const In& input, [[maybe_unused]] const In& follow_up,
                    RunResult& result) const {
    if constexpr (RelationType::template kNeedsTypedComparison<A, B, In>) {
      const ScopedTrackedInput tracked_input(input);
      result.arm_index = arm_index;
      relation.CompareTyped(a, b, input, follow_up,
                            GetClaimOutputs<RelationType>(arm_index, result));
    }
  }

  Subject& subject;
  TransformationType& transformation;
  const RelationType& relation;
  std::size_t arm_index = kFirstFollowUpArm;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_PAIR_RUNNER_H_
