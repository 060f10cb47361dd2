#include "open_loop.h"

#include <cmath>

#include "solver.h"
#include "validation.h"

namespace glycemic {
namespace {

Eigen::VectorXd SumDosesByStep(const std::vector<Dose>& doses, double step,
                               Eigen::Index sample_count) {
  Eigen::VectorXd amounts = Eigen::VectorXd::Zero(sample_count);
  for (const Dose& dose : doses) amounts[std::lround(dose.minute / step)] += dose.amount;
  return amounts;
}

}  // namespace

Trajectory SimulateOpenLoop(const OpenLoopInput& input) {
  return SimulateOpenLoopWith(ComputeDerivative, input);
}

Trajectory SimulateOpenLoopWith(Equations equations, const OpenLoopInput& input) {
  ValidateInput(input);
  const Patient& patient = input.patient;
  const Eigen::Index sample_count = std::lround(input.minutes / input.step) + 1;
  const Eigen::VectorXd grams = SumDosesByStep(input.meals, input.step, sample_count);
  const Eigen::VectorXd units = SumDosesByStep(input.boluses, input.step, sample_count);
  auto [state, basal] = ComputeSteadyState(patient, input.start_glucose);
  const Infusion infusion = {input.feed * kMmolPerGram / kMinutesPerHour, basal};

  Trajectory trajectory;
  trajectory.basal = basal;
  trajectory.glucose.resize(sample_count);
  trajectory.states.resize(sample_count, Eigen::NoChange);
  ValidateStability(state, input.step);
  for (Eigen::Index i = 0; i < sample_count; ++i) {
    if (i > 0) AdvanceState(equations, patient, infusion, input.step, 1, state);
    trajectory.glucose[i] = ComputeGlucose(patient, state);
    trajectory.states.row(i) = state;
    state[kD1] += patient.ag * kMmolPerGram * grams[i];
    state[kS1] += kMilliunitsPerUnit * units[i];
  }
  return trajectory;
}

}  // namespace glycemic
