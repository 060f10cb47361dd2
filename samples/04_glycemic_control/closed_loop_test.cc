// Relations of the patient and the controller together.
#include <metamorph/eigen.h>
#include <metamorph/metamorph.h>

#include "faults.h"
#include "scenarios.h"

namespace glycemic {
namespace {

namespace mt = metamorph;

// The three of Murphy et al. The values are the paper's.

auto AddToParameter(double Patient::* parameter, double amount) {
  return mt::On(&ClosedLoopInput::patient, mt::On(parameter, mt::Add(amount)));
}
auto RequireMoreInsulin() { return mt::Of(&ClosedLoopOutput::total_insulin, mt::Increases()); }

TEST(PapersThree, InsulinIncreasesWithWeight) {
  EXPECT_METAMORPHIC(SimulateClosedLoop, ClosedLoopInput{{.weight = 60}},
                     AddToParameter(&Patient::weight, 100), RequireMoreInsulin());
}

TEST(PapersThree, InsulinIncreasesWithGlucoseProduction) {
  EXPECT_METAMORPHIC(SimulateClosedLoop, ClosedLoopInput{{.egp0 = 4e-3}},
                     AddToParameter(&Patient::egp0, 21e-3), RequireMoreInsulin());
}

TEST(PapersThree, InsulinIncreasesWithInsulinVolume) {
  EXPECT_METAMORPHIC(SimulateClosedLoop, ClosedLoopInput{{.vi = 0.10}},
                     AddToParameter(&Patient::vi, 0.05), RequireMoreInsulin());
}

// Stronger relations: every reading and every decision stays the same.

auto RequireSameOutputWithScaledInsulin(double factor) {
  return mt::All(mt::Of(&ClosedLoopOutput::glucose, mt::Unchanged()),
                 mt::Of(&ClosedLoopOutput::readings, mt::Unchanged()),
                 mt::Of(&ClosedLoopOutput::steps, mt::Unchanged()),
                 mt::Of(&ClosedLoopOutput::total_insulin, mt::ScaledBy(factor)));
}

TEST(ClosedLoop, ScalingWeightAndPumpStepPreservesDecisions) {
  EXPECT_METAMORPHIC(SimulateClosedLoop, mt::Generate(GenerateClosedLoopInput), ScaleSize(1.7),
                     RequireSameOutputWithScaledInsulin(1.7));
}

TEST(ClosedLoop, PumpStepCompensatesForInsulinVolume) {
  EXPECT_METAMORPHIC(
      SimulateClosedLoop, mt::Generate(GenerateClosedLoopInput),
      mt::Then(mt::On(&ClosedLoopInput::patient, ScaleParameters(1.7, {&Patient::vi})),
               mt::On(&ClosedLoopInput::pump_step, mt::Multiply(1.7))),
      RequireSameOutputWithScaledInsulin(1.7));
}

TEST(ClosedLoop, SensitivityCompensatesForInsulinVolume) {
  EXPECT_METAMORPHIC(
      SimulateClosedLoop, mt::Generate(GenerateClosedLoopInput),
      mt::On(&ClosedLoopInput::patient,
             mt::Then(ScaleParameters(1.7, {&Patient::vi}), ScaleParameters(1.7, kSensitivities))),
      RequireSameOutputWithScaledInsulin(1));
}

// In distribution, over a population of patients and a noisy sensor.

constexpr PopulationInput kEightHourPopulation = {.closed_loop = {.hours = 8}};

// With independent seeds the two sides are different patients, so no single pair of curves agrees.
TEST(Population, ScalingWeightAndPumpStepPreservesGlucose) {
  EXPECT_STAT_METAMORPHIC(SimulateRandomPatient, kEightHourPopulation,
                          mt::On(&PopulationInput::closed_loop, ScaleSize(1.7)),
                          mt::Of(&ClosedLoopOutput::glucose, mt::Unchanged()),
                          mt::IndependentSeeds());
}

TEST(Population, GlucoseIncreasesWithFeed) {
  EXPECT_STAT_METAMORPHIC(
      SimulateRandomPatient, kEightHourPopulation,
      mt::On(&PopulationInput::closed_loop, mt::On(&ClosedLoopInput::feed, mt::Add(5))),
      mt::Of(&ClosedLoopOutput::glucose, mt::Increases()));
}

TEST(Population, InsulinIncreasesWithGlucoseProduction) {
  EXPECT_STAT_METAMORPHIC(
      SimulateRandomPatient, kEightHourPopulation,
      mt::On(&PopulationInput::closed_loop, AddToParameter(&Patient::egp0, 0.005)),
      RequireMoreInsulin());
}

TEST(Population, InsulinVarianceIncreasesWithSpread) {
  EXPECT_STAT_METAMORPHIC(SimulateRandomPatient, kEightHourPopulation,
                          mt::On(&PopulationInput::spread, mt::Multiply(2)),
                          mt::Of(&ClosedLoopOutput::total_insulin, mt::Variance(mt::Increases())));
}

TEST(Population, HourlyChangesIncreaseWithSensorNoise) {
  const auto sum_absolute_changes = [](const ClosedLoopOutput& output) {
    return (output.readings.tail(7) - output.readings.head(7)).cwiseAbs().sum();
  };
  EXPECT_STAT_METAMORPHIC(SimulateRandomPatient, kEightHourPopulation,
                          mt::On(&PopulationInput::sensor_noise, mt::Multiply(4)),
                          mt::Of(sum_absolute_changes, mt::Increases()));
}

TEST(SeededFaults, MissingWeightIsDetectedDespiteNoise) {
  const auto simulate = [](const PopulationInput& population, mt::Rng& rng) {
    return SimulateRandomPatientWith(ComputeWithFixedBrainUptake, population, rng);
  };
  EXPECT_VIOLATED(mt::CheckStat(
      simulate, kEightHourPopulation, mt::On(&PopulationInput::closed_loop, ScaleSize(1.7)),
      mt::Of(&ClosedLoopOutput::glucose, mt::Unchanged()), mt::IndependentSeeds()));
}

TEST(SeededFaults, AllSatisfyTheRelationsOfThePaper) {
  for (const Equations faulty :
       {ComputeWithUnscaledRenalClearance, ComputeWithFixedBrainUptake, ComputeWithTissueLoss}) {
    const auto simulate = [=](const ClosedLoopInput& input) {
      return SimulateClosedLoopWith(faulty, input);
    };
    EXPECT_METAMORPHIC(simulate, ClosedLoopInput{{.weight = 60}},
                       AddToParameter(&Patient::weight, 100), RequireMoreInsulin());
    EXPECT_METAMORPHIC(simulate, ClosedLoopInput{{.egp0 = 4e-3}},
                       AddToParameter(&Patient::egp0, 21e-3), RequireMoreInsulin());
    EXPECT_METAMORPHIC(simulate, ClosedLoopInput{{.vi = 0.10}}, AddToParameter(&Patient::vi, 0.05),
                       RequireMoreInsulin());
  }
}

}  // namespace
}  // namespace glycemic
