#include "check/failure_analysis.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "check/candidate_sampler.h"
#include "check/choice_analysis.h"
#include "check/column_table.h"
#include "check/run_check.h"
#include "check/sampler.h"
#include "inference/screening.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

// Thresholds on the screening score of a probe. The sample size is chosen so that the original
// input reaches the first. A shrunk input must stay clear of the boundary, so that its test is
// quick.
constexpr double kCalibrationScore = 7;
constexpr double kShrinkScore = 5.5;
constexpr double kBoundaryScore = 3.5;
constexpr std::int64_t kMinProbeRunCount = 128;
constexpr std::int64_t kMinProbeCount = 16;
// The cumulative shares of the budget after locating and after shrinking. The plot gets the rest.
constexpr double kLocationShare = 0.55;
constexpr double kShrinkShare = 0.85;

class FailureAnalysis {
 public:
  FailureAnalysis(const Plan& plan, const Context& context, std::int64_t run_budget,
                  CheckOutcome& outcome)
      : plan_(plan),
        context_(context),
        outcome_(outcome),
        input_index_(outcome.failing_input->index),
        run_budget_(run_budget),
        settings_(context.settings),
        probe_context_(context.WithSettings(settings_)),
        sampler_(plan, probe_context_, probe_outcome_) {
    // No run with overridden choices can be selected by its indices, which negative ones express.
    settings_.run_block = -2;
    settings_.probes_shared_data = false;
    settings_.subject_is_random = true;
    settings_.changed_arms = ~std::uint64_t{0};
  }

  void Run() {
    ChoiceControl& control = *settings_.choice_control;
    control.records = true;
    const RunResult original = sampler_.PrepareInput(input_index_);
    SearchFailure failure{.input_code = original.source_code};
    control.attempt = original.rejected_input_count;
    control.records = false;
    if (!original.choices.empty() && ChooseSampleSize(original.choices)) {
      failure.region = LocateFailure(original.choices, MakeProbe(kBoundaryScore, kLocationShare));
      std::vector<Choice> choices = original.choices;
      const ChoiceProbe probe = MakeProbe(kShrinkScore, kShrinkShare);
      // An input outside the reported region would contradict it.
      const std::int64_t step_count =
          ShrinkChoices(choices, [&](const std::vector<Choice>& candidate) {
            return failure.region.Contains(candidate) ? probe(candidate) : ProbeResult::kInvalid;
          });
      failure.plot = MeasurePlot(original.choices, failure.region);
      if (step_count > 0 && Confirm(choices)) {
        outcome_.failing_input->shrink_step_count = step_count;
        control.records = true;
        control.overrides = choices;
        failure.input_code = sampler_.PrepareInput(input_index_).source_code;
      }
    }
    outcome_.run_count += probe_outcome_.run_count;
    outcome_.search_failure = std::move(failure);
  }

 private:
  bool HasBudget(std::int64_t run_count, double share) {
    return static_cast<double>(probe_outcome_.run_count + run_count) <=
               share * static_cast<double>(run_budget_) &&
           !context_.budget.HasExpired();
  }

  // Empty for an input that is rejected, unchanged or has an error. All inputs get the same seeds.
  std::optional<ScreeningScore> Measure(const std::vector<Choice>& choices,
                                        std::int64_t run_count) {
    settings_.choice_control->overrides = choices;
    try {
      const RunResult& prepared = sampler_.PrepareInput(input_index_);
      if (!HasOutputs(plan_, prepared)) return std::nullopt;
      ColumnTable table(plan_, settings_);
      sampler_.SetSharedSeeds(!settings_.test.independent_seeds);
      sampler_.Sample(run_count, outcome_.run_count + run_budget_,
                      [&table](const RunResult& result) {
                        table.AddRun(result);
                        return true;
                      });
      table.FinishBatch();
      return ScoreViolation(table.columns());
    } catch (const CheckException&) {
      return std::nullopt;
    }
  }

  // Returns false if the violation is too weak to show in enough probes.
  bool ChooseSampleSize(const std::vector<Choice>& choices) {
    for (; sample_size_ * kMinProbeCount <= run_budget_ && HasBudget(sample_size_, 1);
         sample_size_ *= 2) {
      if (Measure(choices, sample_size_).value_or(ScreeningScore()).z >= kCalibrationScore)
        return true;
    }
    return false;
  }

  ChoiceProbe MakeProbe(double threshold, double budget_share) {
    return [this, threshold, budget_share](const std::vector<Choice>& choices) {
      if (!HasBudget(sample_size_, budget_share)) return ProbeResult::kOutOfBudget;
      const std::optional<ScreeningScore> score = Measure(choices, sample_size_);
      if (!score) return ProbeResult::kInvalid;
      return score->z >= threshold ? ProbeResult::kFails : ProbeResult::kPasses;
    };
  }

  // A grid over the first one or two numeric choices that restrict the failure.
  std::optional<SearchPlot> MeasurePlot(std::vector<Choice> choices, const FailureRegion& region) {
    std::vector<Choice*> axes;
    for (const ChoiceCondition& condition : region.conditions) {
      if (axes.size() == 2 || !(condition.lower_bound || condition.upper_bound)) continue;
      axes.push_back(&choices[condition.choice_index]);
    }
    if (axes.empty()) return std::nullopt;
    const int size = axes.size() == 1 ? 21 : 7;
    const int point_count = axes.size() == 1 ? size : size * size;
    const std::int64_t run_count =
        std::min(sample_size_, (run_budget_ - probe_outcome_.run_count) / point_count);
    std::vector<SearchAxis> plot_axes;
    plot_axes.reserve(axes.size());
    for (const Choice* axis : axes)
      plot_axes.push_back({axis->name, axis->dimension.is_logarithmic, {}});
    std::vector<double> effect_sizes;
    for (int point = 0; point < point_count && HasBudget(run_count, 1); ++point) {
      for (std::size_t i = 0; i < axes.size(); ++i) {
        const Dimension& dimension = axes[i]->dimension;
        const long double position =
            i == 0 ? point % size : point / size;  // NOLINT(*-integer-division)
        axes[i]->value =
            InterpolateChoice(dimension, dimension.low, dimension.high, position / (size - 1));
      }
      const std::optional<ScreeningScore> score = Measure(choices, run_count);
      if (!score) continue;
      effect_sizes.push_back(std::max(0.0, score->effect_size));
      for (std::size_t i = 0; i < axes.size(); ++i)
        plot_axes[i].values.push_back(static_cast<double>(axes[i]->value));
    }
    return SearchPlot{plot_axes[0], axes.size() == 2 ? std::optional(plot_axes[1]) : std::nullopt,
                      std::move(effect_sizes)};
  }

  // If the sequential test finds the shrunk input violated, its outcome replaces the original one.
  bool Confirm(const std::vector<Choice>& choices) {
    Settings settings = settings_;
    settings.run_block = -1;
    settings.choice_control->overrides = choices;
    settings.SelectInputs({{input_index_, std::vector<std::size_t>()}});
    CheckOutcome confirmation = RunCheck(plan_, context_.WithSettings(settings));
    outcome_.run_count += confirmation.run_count;
    if (confirmation.verdict != Verdict::kViolated) return false;
    outcome_.failing_input = std::move(confirmation.failing_input);
    outcome_.statistical_failure = std::move(confirmation.statistical_failure);
    outcome_.estimates = std::move(confirmation.estimates);
    outcome_.sketch = std::move(confirmation.sketch);
    outcome_.failure_halving_count =
        std::max(outcome_.failure_halving_count, confirmation.failure_halving_count);
    return true;
  }

  const Plan& plan_;
  const Context& context_;
  CheckOutcome& outcome_;
  std::int64_t input_index_;
  std::int64_t run_budget_;
  Settings settings_;  // Of the probes.
  Context probe_context_;
  CheckOutcome probe_outcome_;
  Sampler sampler_;
  std::int64_t sample_size_ = kMinProbeRunCount;
};

}  // namespace

void AnalyzeFailure(const Plan& plan, const Context& context, std::int64_t run_budget,
                    CheckOutcome& outcome) {
  FailureAnalysis(plan, context, run_budget, outcome).Run();
}

}  // namespace metamorph::internal
