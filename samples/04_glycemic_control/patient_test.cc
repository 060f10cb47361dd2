// Relations of the patient's equations. Most are changes of unit or size, and so hold exactly, at
// every minute of the day.
#include <metamorph/eigen.h>
#include <metamorph/metamorph.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "faults.h"
#include "scenarios.h"

namespace glycemic {
namespace {

namespace mt = metamorph;
using P = Patient;

constexpr double kFactor = 1.7;

auto MakeInputGenerator() { return mt::Generate(GenerateOpenLoopInput); }
auto RequireSameGlucose() { return mt::Of(&Trajectory::glucose, mt::Unchanged()); }

auto ScaleWeightAndDoses() {
  return mt::Named("scaling up the weight, food and insulin",
                   mt::Then(ScalePatientParameters(kFactor, {&P::weight}), ScaleFood(kFactor),
                            ScaleBoluses(kFactor)));
}

TEST(PatientP1, ScalingWeightAndDosesPreservesGlucose) {
  EXPECT_METAMORPHIC(SimulateOpenLoop, MakeInputGenerator(), ScaleWeightAndDoses(),
                     RequireSameGlucose());
}

TEST(PatientP2, ChangingTheTimeUnitPreservesGlucose) {
  const auto scale_rates =
      mt::Then(ScalePatientParameters(kFactor, {&P::k12, &P::ka1, &P::ka2, &P::ka3, &P::ke, &P::kr,
                                                &P::f01, &P::egp0, &P::sit, &P::sid}),
               mt::On(&OpenLoopInput::feed, mt::Multiply(kFactor)),
               ScalePatientParameters(1 / kFactor, {&P::tg, &P::ti}), ScaleTimes(1 / kFactor));
  EXPECT_METAMORPHIC(SimulateOpenLoop, MakeInputGenerator(), scale_rates, RequireSameGlucose());
}

TEST(PatientP3, ChangingTheInsulinUnitPreservesGlucose) {
  EXPECT_METAMORPHIC(
      SimulateOpenLoop, MakeInputGenerator(),
      mt::Then(ScaleBoluses(kFactor), ScalePatientParameters(1 / kFactor, kSensitivities)),
      mt::All(RequireSameGlucose(), mt::Of(&Trajectory::basal, mt::ScaledBy(kFactor))));
}

TEST(PatientP4, ScalingInsulinVolumeAndSensitivityPreservesGlucose) {
  EXPECT_METAMORPHIC(SimulateOpenLoop, MakeInputGenerator(),
                     ScalePatientParameters(kFactor, {&P::vi, &P::sit, &P::sid, &P::sie}),
                     RequireSameGlucose());
}

TEST(PatientP5, AnotherUnitOfGlucoseScalesGlucose) {
  EXPECT_METAMORPHIC(
      SimulateOpenLoop, MakeInputGenerator(),
      mt::Then(ScalePatientParameters(kFactor, {&P::f01, &P::egp0, &P::gf, &P::gr}),
               ScaleFood(kFactor), mt::On(&OpenLoopInput::start_glucose, mt::Multiply(kFactor))),
      mt::Of(&Trajectory::glucose, mt::ScaledBy(kFactor)));
}

TEST(PatientP6, VolumeOrAbsorptionCompensatesForFood) {
  EXPECT_METAMORPHIC(
      SimulateOpenLoop, MakeInputGenerator(),
      mt::Then(ScaleFood(kFactor), ScalePatientParameters(kFactor, {&P::vg, &P::f01, &P::egp0})),
      RequireSameGlucose());
  EXPECT_METAMORPHIC(SimulateOpenLoop, MakeInputGenerator(),
                     mt::Then(ScaleFood(kFactor), ScalePatientParameters(1 / kFactor, {&P::ag})),
                     RequireSameGlucose());
}

// All that comes before glucose itself is linear: run(A + B) + run(nothing) = run(A) + run(B).
TEST(PatientP7, DosesSuperpose) {
  const auto simulate_linear_states = [](OpenLoopInput input, std::ptrdiff_t first,
                                         std::ptrdiff_t last) {
    input.meals = std::vector(input.meals.begin() + first, input.meals.begin() + last);
    input.boluses = std::vector(input.boluses.begin() + first, input.boluses.begin() + last);
    return Eigen::MatrixXd(SimulateOpenLoop(input).states.leftCols(kQ1));
  };
  const auto run_combined = [&](const OpenLoopInput& input) -> Eigen::MatrixXd {
    return simulate_linear_states(input, 0, 2) + simulate_linear_states(input, 0, 0);
  };
  const auto run_separately = [&](const OpenLoopInput& input) -> Eigen::MatrixXd {
    return simulate_linear_states(input, 0, 1) + simulate_linear_states(input, 1, 2);
  };
  EXPECT_METAMORPHIC(run_combined, MakeInputGenerator(), mt::Against(run_separately),
                     mt::Unchanged(), mt::Cases(20));
}

TEST(PatientP8, DelayingAllDosesDelaysGlucose) {
  const auto delay_one_hour = [](OpenLoopInput& input) {
    for (Dose& meal : input.meals) meal.minute += 60;
    for (Dose& bolus : input.boluses) bolus.minute += 60;
    input.minutes += 60;
  };
  const auto last_eight_hours = [](const Trajectory& trajectory) {
    return trajectory.glucose.tail(480);
  };
  EXPECT_METAMORPHIC(SimulateOpenLoop, mt::Generate(GenerateFastingInput), delay_one_hour,
                     mt::Of(last_eight_hours, mt::Unchanged()));
}

TEST(PatientP9, SteadyStateIsConstant) {
  const auto generate_steady_input = [](mt::Rng& rng) {
    const OpenLoopInput generated = GenerateOpenLoopInput(rng);
    return OpenLoopInput{
        .patient = generated.patient, .start_glucose = generated.start_glucose, .minutes = 1};
  };
  const auto last_state = [](const Trajectory& trajectory) {
    return trajectory.states.bottomRows<1>();
  };
  EXPECT_METAMORPHIC(SimulateOpenLoop, mt::Generate(generate_steady_input),
                     mt::On(&OpenLoopInput::minutes, mt::Add(240)),
                     mt::Of(last_state, mt::Unchanged()));
}

TEST(PatientP10, RotatingTheRatesOfInsulinsActionsRotatesTheActions) {
  const auto actions = [](const OpenLoopInput& input) {
    return ComputeInsulinActions(input.patient, SimulateOpenLoop(input));
  };
  const auto rotate_rates = [](Patient& p) {
    p.ka3 = std::exchange(p.ka2, std::exchange(p.ka1, p.ka3));
  };
  const auto rotate_columns = [](const Eigen::MatrixXd& m) -> Eigen::MatrixXd {
    return m(Eigen::indexing::all, {2, 0, 1});
  };
  EXPECT_METAMORPHIC(actions, MakeInputGenerator(), mt::On(&OpenLoopInput::patient, rotate_rates),
                     mt::MappedBy(rotate_columns), mt::Cases(20));
}

TEST(PatientP11, ProductionAndUptakeCancelAwayFromBreakpoints) {
  const auto raise_production_and_uptake = [](Patient& p) {
    p.sie *= p.egp0 / (p.egp0 + 0.005);
    p.egp0 += 0.005;
    p.f01 += 0.005;
  };
  const auto avoids_breakpoints = [](const OpenLoopInput& input) {
    const Trajectory trajectory = SimulateOpenLoop(input);
    return trajectory.glucose.minCoeff() > 1.01 * input.patient.gf &&
           trajectory.states.col(kX3).maxCoeff() < 0.99;
  };
  EXPECT_METAMORPHIC(SimulateOpenLoop, MakeInputGenerator(),
                     mt::On(&OpenLoopInput::patient, raise_production_and_uptake),
                     RequireSameGlucose(), mt::Assume(avoids_breakpoints), mt::Cases(20));
}

// A subject: simulates with `equations`, and returns `compute_totals` of the result.
auto MakeMassBalanceSubject(Eigen::Vector2d (*compute_totals)(const OpenLoopInput&,
                                                              const Trajectory&),
                            Equations equations = ComputeDerivative) {
  return [=](const OpenLoopInput& input) {
    return compute_totals(input, SimulateOpenLoopWith(equations, input));
  };
}

// The tolerance is for integrating samples a minute apart across the breakpoints.
TEST(PatientP12, InsulinAndGlucoseMassIsConserved) {
  EXPECT_METAMORPHIC(MakeMassBalanceSubject(ComputeMassInput), MakeInputGenerator(),
                     mt::Against(MakeMassBalanceSubject(ComputeMassStoredAndUsed)),
                     mt::Unchanged().WithinRelative(1e-4));
}

TEST(PatientP13, ALargerMealNeverLowersGlucose) {
  const auto enlarge_meal = [](OpenLoopInput& input) { input.meals.front().amount += 10; };
  EXPECT_METAMORPHIC(SimulateOpenLoop, MakeInputGenerator(), enlarge_meal,
                     mt::Of(&Trajectory::glucose, mt::Increases()));
}

// Here insulin has little effect on disposal. It moves glucose to the tissues, where the kidneys
// do not clear it, and hours later it returns to the plasma.
TEST(Unsound, MoreInsulinNeverRaisesGlucose) {
  const OpenLoopInput input = {.patient = {.egp0 = 0.01, .sid = 1e-5, .sie = 1e-3},
                               .meals = {{30, 60}},
                               .boluses = {{30, 1}}};
  EXPECT_VIOLATED(mt::Check(SimulateOpenLoop, input, mt::Named("a fourfold bolus", ScaleBoluses(4)),
                            mt::Of(&Trajectory::glucose, mt::DoesNotIncrease())));
}

TEST(SeededFaults, MissingWeightViolatesP1) {
  for (const Equations faulty : {ComputeWithUnscaledRenalClearance, ComputeWithFixedBrainUptake}) {
    const auto simulate = [=](const OpenLoopInput& input) {
      return SimulateOpenLoopWith(faulty, input);
    };
    EXPECT_VIOLATED(
        mt::Check(simulate, MakeInputGenerator(), ScaleWeightAndDoses(), RequireSameGlucose()));
  }
}

TEST(SeededFaults, TissueLossViolatesP12) {
  EXPECT_VIOLATED(mt::Check(
      MakeMassBalanceSubject(ComputeMassInput, ComputeWithTissueLoss), MakeInputGenerator(),
      mt::Against(MakeMassBalanceSubject(ComputeMassStoredAndUsed, ComputeWithTissueLoss)),
      mt::Unchanged().WithinRelative(1e-4)));
}

}  // namespace
}  // namespace glycemic
