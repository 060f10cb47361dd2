#ifndef METAMORPH_INTERNAL_TYPED_EXPERIMENTS_H_
#define METAMORPH_INTERNAL_TYPED_EXPERIMENTS_H_

// A source and a CheckRunner, behind the interfaces that the compiled core calls.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "metamorph/internal/check_runner.h"
#include "metamorph/internal/experiment.h"
#include "metamorph/internal/print_code.h"
#include "metamorph/sources.h"

namespace metamorph::internal {

// The draws that may give the input, as a half-open range.
inline std::pair<std::int64_t, std::int64_t> GetAttemptRange(const Plan& plan,
                                                             const InputSeeds& seeds) {
  const ChoiceControl* const control = seeds.choice_control();
  if (control != nullptr && control->attempt) return {*control->attempt, *control->attempt + 1};
  return {0, seeds.input_index() < plan.listed_input_count ? 1 : kMaxAttemptCount};
}

// Creates the input with one index. Repeated calls give equal inputs.
template <class SourceType>
struct InputFactory {
  using In = typename SourceType::MetamorphInput;

  In operator()(std::vector<Choice>* choice_log = nullptr) const {
    std::int64_t generated_index = seeds.input_index();
    if constexpr (HasListedInputs<SourceType>) {
      const auto index = static_cast<std::size_t>(seeds.input_index());
      if (!HasGenerator<SourceType> || index < source->listed.size()) {
        return DeepCopy<In>(source->listed[index]);
      }
      generated_index -= std::ssize(source->listed);
    }
    if constexpr (HasGenerator<SourceType>) {
      Rng rng = seeds.MakeInputRng(attempt);
      std::optional<ChoiceScope> scope;
      if (seeds.choice_control() != nullptr || ChoiceScope::GetActive() != nullptr) {
        scope.emplace(seeds.choice_control(), generated_index, attempt, choice_log);
      }
      return source->Draw(rng);
    } else {
      __builtin_unreachable();
    }
  }

  // Stores the first input that Assume accepts, and returns whether there is one.
  bool FindAcceptedInput(const Plan& plan, std::optional<In>& input, RunResult& result) {
    const auto [begin, end] = GetAttemptRange(plan, seeds);
    for (attempt = begin; attempt < end; ++attempt) {
      input.emplace((*this)(&result.choices));
      if (plan.AcceptsInput(std::addressof(*input))) return true;
      ++result.rejected_input_count;
    }
    result.input_accepted = false;
    return false;
  }

  const SourceType* source;
  InputSeeds seeds;
  std::int64_t attempt = 0;
};

template <class SourceType, class Runner>
class TypedPerRunExperiment final : public PerRunExperiment {
 public:
  using In = typename SourceType::MetamorphInput;

  TypedPerRunExperiment(const Plan& plan, const SourceType& source, Runner runner)
      : plan_(plan), source_(source), runner_(runner), oracle_cache_(plan) {}

  void Run(const RunRequest& request, const InputSeeds& seeds, ResultInspector& inspector,
           RunResult& result) override {
    InputFactory<SourceType> factory{&source_, seeds};
    std::optional<In> input;
    if (!factory.FindAcceptedInput(plan_, input, result) || request.arm_index == kNoArms) return;
    const ImmutableInput<In, InputFactory<SourceType>> source_input{*input, factory};
    if (request.arm_index == kSourceArm) {
      runner_.RunSource(source_input, {request.run_index, seeds, result});
    } else {
      RunCase(source_input, {request.run_index, seeds, result}, inspector);
    }
  }

  void Shrink([[maybe_unused]] const RunRequest& request, [[maybe_unused]] const InputSeeds& seeds,
              [[maybe_unused]] std::int64_t attempt, [[maybe_unused]] ResultInspector& inspector,
              [[maybe_unused]] const CandidateTest& still_fails) override {
    if constexpr (requires { SourceType::kShrinks; } && Copyable<In>) {
      Rng rng = seeds.MakeInputRng(attempt);
      source_.Shrink(rng, [&](const In& candidate) {
        return still_fails([&](RunResult& result) {
          result.input_accepted = plan_.AcceptsInput(std::addressof(candidate));
          if (!result.input_accepted) return;
          RunCase(ImmutableInput<In>{candidate}, {request.run_index, seeds, result}, inspector);
        });
      });
    }
  }

 private:
  template <class Factory>
  void RunCase(const ImmutableInput<In, Factory>& input, const RunState& run,
               ResultInspector& inspector) const {
    RunResult& result = run.result;
    auto follow_ups = runner_.template MakeFollowUpSlots<In>();
    try {
      if constexpr (Runner::kHasOracle) {
        // Listed inputs may run with several seeds, and are never shrunk.
        const std::int64_t index = run.seeds.input_index();
        const bool may_recur = index < plan_.listed_input_count && !std::is_null_pointer_v<Factory>;
        const Oracles oracles =
            runner_.GetOracles(oracle_cache_, input.value, index, may_recur, result);
        runner_.RunInOrder(input, run, follow_ups);
        ApplyOracles(plan_, oracles, result);
      } else {
        runner_.RunInOrder(input, run, follow_ups);
      }
    } catch (...) {
      result.CaptureException();
    }
    if (!inspector.IsReportable(result)) return;
    result.source_input = FormatInput(plan_, input.value);
    for (const std::optional<In>& follow_up : follow_ups) {
      if (follow_up) result.follow_up_inputs.push_back(FormatInput(plan_, *follow_up));
    }
  }

  const Plan& plan_;
  const SourceType& source_;
  Runner runner_;
  OracleCache oracle_cache_;
};

template <class SourceType, class Runner>
class TypedStatisticalExperiment final : public StatisticalExperiment {
 public:
  using In = typename SourceType::MetamorphInput;

  TypedStatisticalExperiment(const Plan& plan, const SourceType& source, Runner runner)
      : plan_(plan),
        factory_{&source, {0, 0}},
        runner_(runner),
        oracle_cache_(plan),
        follow_ups_(runner.template MakeFollowUpSlots<In>()) {}

  void PrepareInput([[maybe_unused]] const RunRequest& request, const InputSeeds& seeds,
                    RunResult& result) override {
    factory_.seeds = seeds;
    if (!factory_.FindAcceptedInput(plan_, input_, result)) return;
    result.source_input = FormatInput(plan_, *input_);
    [[maybe_unused]] const ChoiceControl* const control = seeds.choice_control();
    if constexpr (HasGenerator<SourceType>) {
      if (control != nullptr && control->records) result.source_code = internal::PrintCode(*input_);
    }
    if constexpr (Runner::kHasOracle) {
      // With a fixed attempt, the choices are overridden and the index identifies no input.
      oracles_ = runner_.GetOracles(oracle_cache_, *input_, seeds.input_index(),
                                    control == nullptr || !control->attempt, result);
      result.input_hash = HashBaselineInput(plan_, oracles_);
    }
    if constexpr (Runner::kIsOneSample) {
      result.MarkInputChanged(kFirstFollowUpArm);
    } else if constexpr (!Runner::kNeedsOutput) {
      if (request.arm_index == kSourceArm) return;
      runner_.VisitPairs([&](const auto& pair) {
        std::optional<In>& follow_up = follow_ups_[pair.arm_index - kFirstFollowUpArm];
        pair.CreateFollowUp(GetSourceInput(), nullptr, seeds, follow_up, result);
        result.follow_up_inputs.push_back(FormatInput(plan_, *follow_up));
      });
    }
  }

  void Run(const RunRequest& request, const InputSeeds& seeds, RunResult& result) override {
    const RunState run{request.run_index, seeds, result,
                       request.run_index % kRunBlockSize < kDrawTrackingRunCount,
                       request.skipped_arms};
    if constexpr (Runner::kIsOneSample) {
      RunArm(kFirstFollowUpArm, runner_.subject, runner_.relation, GetSourceInput(), run);
    } else if (request.arm_index == kSourceArm) {
      runner_.RunSource(GetSourceInput(), run);
      return;
    } else if constexpr (Runner::kNeedsOutput) {
      // Each run has its own follow-up inputs.
      auto follow_ups = runner_.template MakeFollowUpSlots<In>();
      runner_.RunInOrder(GetSourceInput(), run, follow_ups);
    } else {
      RunPreparedArms(run);
    }
    if constexpr (Runner::kHasOracle) ApplyOracles(plan_, oracles_, result);
  }

 private:
  ImmutableInput<In, InputFactory<SourceType>> GetSourceInput() const {
    return {*input_, factory_};
  }

  // The source runs before or after the first follow-up, at random.
  void RunPreparedArms(const RunState& run) const {
    std::optional<decltype(runner_.RunSource(GetSourceInput(), run))> source_output;
    const auto run_source_once = [&] {
      if (!source_output) source_output.emplace(runner_.RunSource(GetSourceInput(), run));
    };
    if (run.seeds.RunsSourceFirst(run.run_index)) run_source_once();
    runner_.VisitPairs([&](const auto& pair) {
      if (run.IsSkipped(pair.arm_index)) return;
      const auto factory = [&] { return pair.MakeFollowUp(GetSourceInput(), nullptr, run.seeds); };
      const In& follow_up = *follow_ups_[pair.arm_index - kFirstFollowUpArm];
      const auto output =
          pair.RunFollowUp(ImmutableInput<In, decltype(factory)>{follow_up, factory}, run);
      run_source_once();
      pair.CompareTyped(*source_output, output, *input_, follow_up, run.result);
    });
  }

  const Plan& plan_;
  InputFactory<SourceType> factory_;
  Runner runner_;
  OracleCache oracle_cache_;
  std::optional<In> input_;
  decltype(runner_.template MakeFollowUpSlots<In>()) follow_ups_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_TYPED_EXPERIMENTS_H_
