#include "calibration/simulation.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <span>
#include <utility>

namespace metamorph::calibration {

Simulation::Simulation(const Scenario& scenario, std::uint64_t seed)
    : scenario_(scenario),
      hypothesis_test_(internal::MakeSequentialTest(scenario.parameters)),
      rng_(seed),
      category_indices_(scenario.components),
      outputs_(2 * scenario.components) {
  Column column;
  column.claim = scenario.claim;
  column.categorical = scenario.categorical;
  column.epsilon = scenario.categorical ? 0 : scenario.epsilon;
  column.range = scenario.range;
  column.must_resolve_change = scenario.must_resolve_change;
  for (internal::Series& arm : column.arms) arm.uses_generator = scenario.uses_generator;
  columns_.assign(scenario.components, column);
}

void Simulation::AppendRun() {
  const std::size_t width = columns_.size();
  if (scenario_.draw_outputs) {
    scenario_.draw_outputs(rng_, std::span(outputs_).first(width), std::span(outputs_).last(width));
  }
  for (std::size_t index = 0; index < width; ++index) {
    Column& column = columns_[index];
    if (column.retired) continue;
    if (scenario_.draw_outputs) {
      column.source().values.push_back(outputs_[index]);
      column.follow_up().values.push_back(outputs_[width + index]);
    } else {
      scenario_.draw(rng_, index, column.source().values, column.follow_up().values);
    }
    if (!scenario_.claim.pooled) continue;
    for (internal::Series& arm : column.arms) arm.ends.push_back(arm.values.size());
  }
}

// Numbers the labels in the order of their first appearance.
void Simulation::ConvertLabels(std::size_t component) {
  Column& column = columns_[component];
  for (internal::Series& arm : column.arms) {
    for (double& value : arm.values) {
      const auto [entry, is_new] = category_indices_[component].try_emplace(
          value, static_cast<double>(column.categories.size()));
      if (is_new) column.categories.push_back(std::to_string(std::llround(value)));
      value = entry->second;
    }
  }
}

Trial Simulation::RunUntilDecision() {
  for (;;) {
    for (; trial_.runs < hypothesis_test_->GetNextRunCount(); ++trial_.runs) AppendRun();
    std::size_t value_count = 0;
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      if (scenario_.categorical) ConvertLabels(index);
      value_count += static_cast<std::size_t>(columns_[index].stored());
    }
    trial_.max_stored_value_count = std::max(trial_.max_stored_value_count, value_count);
    if (auto decision = hypothesis_test_->ConsumeBatch(columns_)) {
      trial_.decision = *std::move(decision);
      return trial_;
    }
  }
}

VerdictCounts& VerdictCounts::operator+=(const VerdictCounts& other) {
  trials += other.trials;
  passed += other.passed;
  caught += other.caught;
  runs += other.runs;
  max_run_count = std::max(max_run_count, other.max_run_count);
  return *this;
}

VerdictCounts SimulateTrials(const Scenario& scenario, std::int64_t trials, std::uint64_t seed) {
  for (const char letter : scenario.name) {
    seed = Rng::Derive(seed, static_cast<unsigned char>(letter));
  }
  VerdictCounts counts;
  for (; counts.trials < trials; ++counts.trials) {
    const Trial trial =
        Simulate(scenario, Rng::Derive(seed, static_cast<std::uint64_t>(counts.trials)));
    counts.passed += trial.decision.verdict == Verdict::kHolds;
    // The check turns a pass that has not ruled out "no change" into an error.
    const bool is_vacuous =
        std::ranges::any_of(trial.decision.change_resolutions,
                            [](const auto& entry) { return !entry.second.is_resolved; });
    counts.caught += trial.decision.verdict == Verdict::kViolated || is_vacuous ||
                     (scenario.may_be_undecided && trial.decision.verdict == Verdict::kUndecided);
    counts.runs += trial.runs;
    counts.max_run_count = std::max(counts.max_run_count, trial.runs);
  }
  return counts;
}

bool IsSignificantlyAbove(std::int64_t count, std::int64_t trials, double rate,
                          double probability) {
  // The upper tail of a binomial distribution is an incomplete beta function.
  return count > 0 &&
         boost::math::ibeta(static_cast<double>(count), static_cast<double>(trials - count + 1),
                            rate) < probability;
}

}  // namespace metamorph::calibration
