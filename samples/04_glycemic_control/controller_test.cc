// Relations of the controller. Its inputs are integers, so these test both sides of every
// threshold. C2, C5 and C6 quote thresholds and signs from the protocol, and so are partly oracles.
#include <metamorph/metamorph.h>

#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "print.h"

namespace glycemic {
namespace {

namespace mt = metamorph;

ControllerInput MakeInput(int reading, int change, int steps) {
  return {reading, reading - change, {steps}};
}

auto MakeControllerInputs() {
  std::vector<ControllerInput> inputs;
  for (const int reading : {30, 49, 50, 74, 75, 99, 100, 139, 140, 199, 200, 300}) {
    for (int trend = -125; trend <= 75; trend += 25) {
      for (const int change : {trend - 1, trend, trend + 1}) {
        for (const int steps : {1, 10, 35}) inputs.push_back(MakeInput(reading, change, steps));
        inputs.push_back({reading, reading - change, {.steps = 10, .paused = true}});
      }
    }
  }
  return mt::InputsIn(std::move(inputs));
}

auto RaiseReadings(int amount) {
  return mt::Then(mt::On(&ControllerInput::reading, mt::Add(amount)),
                  mt::On(&ControllerInput::previous, mt::Add(amount)));
}
auto RaiseTrend() { return mt::On(&ControllerInput::previous, mt::Add(-1)); }
auto RaisePumpRate(int amount) {
  return mt::On(&ControllerInput::pump, mt::On(&Pump::steps, mt::Add(amount)));
}

auto RequireSamePump() {
  return mt::All(mt::Of(&Pump::steps, mt::Unchanged()), mt::Of(&Pump::paused, mt::Unchanged()));
}

// Orders the pump's states by how much insulin they mean: any pause is less than any rate.
int ComputeDoseRank(const ControllerInput& input) {
  const Pump pump = AdjustPump(input);
  return pump.paused ? pump.steps - 1000 : pump.steps;
}

int ComputeRateChange(const ControllerInput& input) {
  return AdjustPump(input).steps - input.pump.steps;
}

TEST(ControllerC1, HigherOrFasterRisingGlucoseNeverGetsLessInsulin) {
  EXPECT_METAMORPHIC(ComputeDoseRank, MakeControllerInputs(), RaiseReadings(1),
                     mt::DoesNotDecrease());
  EXPECT_METAMORPHIC(ComputeDoseRank, MakeControllerInputs(), RaiseTrend(), mt::DoesNotDecrease());
}

TEST(ControllerC2, OnlyTheBandOfAReadingMatters) {
  const auto rank_doses_by_trend = [](int reading) {
    std::vector<int> dose_ranks;
    for (int change = -110; change <= 60; change += 10) {
      dose_ranks.push_back(ComputeDoseRank(MakeInput(reading, change, 20)));
    }
    return dose_ranks;
  };
  const std::set upper_bounds = {49, 74, 99, 139, 199};
  const auto is_inside_band = [&](int reading) { return !upper_bounds.contains(reading); };
  EXPECT_METAMORPHIC(rank_doses_by_trend, mt::InputsIn(std::views::iota(20, 300)), mt::Add(1),
                     mt::Unchanged(), mt::Assume(is_inside_band));
  EXPECT_METAMORPHIC(rank_doses_by_trend, mt::InputsIn(upper_bounds), mt::Add(1), mt::Increases());
}

// Applies `change` to the readings and to the thresholds of the bands.
auto MapGlucoseLevels(int (*change)(int)) {
  return [=](ControllerInput& input) {
    auto& [low, near_low, target, high, very_high, trend] = input.protocol;
    for (int* level :
         {&input.reading, &input.previous, &low, &near_low, &target, &high, &very_high}) {
      *level = change(*level);
    }
  };
}

TEST(ControllerC3, ShiftingReadingsAndBandsChangesNothing) {
  EXPECT_METAMORPHIC(AdjustPump, MakeControllerInputs(),
                     MapGlucoseLevels([](int level) { return level + 37; }), RequireSamePump());
}

TEST(ControllerC4, ScalingReadingsBandsAndTrendChangesNothing) {
  EXPECT_METAMORPHIC(
      AdjustPump, MakeControllerInputs(),
      mt::Then(MapGlucoseLevels([](int level) { return 3 * level; }),
               mt::On(&ControllerInput::protocol, mt::On(&Protocol::trend, mt::Multiply(3)))),
      RequireSamePump());
}

// Steady and high at every rate from `first` on, which raises the rate by one increment.
auto MakeSingleIncrementInputs(int first) {
  std::vector<ControllerInput> inputs;
  for (int steps = first; steps < 70; ++steps) inputs.push_back(MakeInput(150, 0, steps));
  return mt::InputsIn(std::move(inputs));
}

TEST(ControllerC5, EveryRateChangeIsAMultipleOfTheIncrement) {
  struct Case {
    int reading, change, increment_count;
  };
  const std::vector<Case> cases = {{80, -10, -1}, {80, 10, 0},   {120, -60, -2},  {120, -30, -1},
                                   {120, 0, 0},   {120, 30, 1},  {150, -80, -2},  {150, -60, -1},
                                   {150, -10, 0}, {150, 60, 2},  {250, -110, -2}, {250, -80, -1},
                                   {250, -30, 0}, {250, -10, 1}, {250, 10, 2}};
  for (const Case& other : cases) {
    const auto set_readings = [&](ControllerInput input) {
      return MakeInput(other.reading, other.change, input.pump.steps);
    };
    EXPECT_METAMORPHIC(ComputeRateChange, MakeSingleIncrementInputs(2), set_readings,
                       mt::ScaledBy(other.increment_count));
  }
}

TEST(ControllerC5, RateIsNeverNegative) {
  EXPECT_METAMORPHIC(AdjustPump, MakeInput(120, 0, 0),
                     mt::On(&ControllerInput::previous, mt::Add(60)), RequireSamePump());
}

TEST(ControllerC6, WithinABandOnlyTheListedTrendsMatter) {
  // For a reading in each band, the last change before each new action.
  const std::map<int, std::set<int>> thresholds = {{40, {}},
                                                   {60, {}},
                                                   {80, {-26, 0}},
                                                   {120, {-51, -26, 25}},
                                                   {150, {-76, -51, -1, 50}},
                                                   {250, {-101, -76, -26, 0}}};
  std::vector<ControllerInput> at_threshold;
  std::vector<ControllerInput> between_thresholds;
  for (const auto& [reading, changes] : thresholds) {
    for (int change = -130; change <= 80; ++change) {
      (changes.contains(change) ? at_threshold : between_thresholds)
          .push_back(MakeInput(reading, change, 20));
    }
  }
  EXPECT_METAMORPHIC(ComputeDoseRank, mt::InputsIn(at_threshold), RaiseTrend(), mt::Increases());
  EXPECT_METAMORPHIC(ComputeDoseRank, mt::InputsIn(between_thresholds), RaiseTrend(),
                     mt::Unchanged());
}

TEST(ControllerC6, IncrementGrowsOnlyAtTheListedRates) {
  const std::set upper_bounds = {5, 12, 19, 29, 39, 49};
  const auto is_upper_bound = [&](const ControllerInput& input) {
    return upper_bounds.contains(input.pump.steps);
  };
  const auto increment = [](int steps) { return ComputeRateChange(MakeInput(150, 0, steps)); };
  EXPECT_METAMORPHIC(increment, mt::InputsIn(upper_bounds), mt::Add(1), mt::Increases());
  EXPECT_METAMORPHIC(ComputeRateChange, MakeSingleIncrementInputs(0), RaisePumpRate(1),
                     mt::Unchanged(), mt::Assume(std::not_fn(is_upper_bound)));
}

TEST(ControllerC7, APauseKeepsItsSavedRateAndResumesAtIt) {
  const auto steps = [](const ControllerInput& input) { return AdjustPump(input).steps; };
  const auto saved = [](const ControllerInput& input) { return input.pump.steps; };
  const auto paused = [](const ControllerInput& input) { return input.pump.paused; };
  EXPECT_METAMORPHIC(steps, MakeControllerInputs(), mt::Against(saved), mt::Unchanged(),
                     mt::Assume(paused));

  const auto pause = [](ControllerInput& input) { input.pump.paused = true; };
  EXPECT_METAMORPHIC(AdjustPump, mt::Inputs(MakeInput(100, 0, 10), MakeInput(139, 0, 10)), pause,
                     RequireSamePump());
  EXPECT_METAMORPHIC(ComputeDoseRank, MakeInput(99, 5, 10), pause, mt::Decreases());
}

TEST(ControllerC7, APauseSavesAFractionOfTheRate) {
  const auto make_saved_rate_subject = [](int reading, int change) {
    return [=](int steps) { return AdjustPump(MakeInput(reading, change, steps)).steps; };
  };
  const auto rates = mt::InputsIn(std::views::iota(0, 60));
  EXPECT_METAMORPHIC(make_saved_rate_subject(40, 0), rates, mt::Add(4), mt::ShiftedBy(2));
  EXPECT_METAMORPHIC(make_saved_rate_subject(60, 0), rates, mt::Add(4), mt::ShiftedBy(3));
  EXPECT_METAMORPHIC(make_saved_rate_subject(90, -30), rates, mt::Add(4), mt::ShiftedBy(3));
}

TEST(Controller, InitialRateRisesOneStepPerFiftyMgDl) {
  EXPECT_METAMORPHIC(InitializePump, mt::InputsIn(std::views::iota(0, 400)), mt::Add(50),
                     mt::Of(&Pump::steps, mt::ShiftedBy(1)));
  EXPECT_METAMORPHIC(InitializePump, mt::Inputs(100, 150, 200), mt::Multiply(2),
                     mt::Of(&Pump::steps, mt::ScaledBy(2)));
}

// The increment doubles between 5 and 6 steps, so a steep fall takes 5 to 3, but 6 to 2.
TEST(Unsound, NewRateIsMonotoneInPreviousRate) {
  EXPECT_VIOLATED(
      mt::Check(ComputeDoseRank, MakeInput(120, -60, 5), RaisePumpRate(1), mt::DoesNotDecrease()));
}

}  // namespace
}  // namespace glycemic
