#include "closed_loop.h"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "solver.h"
#include "validation.h"

namespace glycemic {
namespace {

constexpr double kMaxReading = 10'000;  // The sensor saturates here, in mg/dL.
constexpr int kStepsPerHour = 60;

// A random factor with a median of 1.
double DrawLogNormalFactor(double spread, metamorph::Rng& rng) {
  return std::exp(spread * boost::random::normal_distribution<double>()(rng));
}

ClosedLoopOutput RunClosedLoop(Equations equations, const ClosedLoopInput& input,
                               double sensor_noise, metamorph::Rng sensor_rng) {
  const Patient& patient = input.patient;
  ClosedLoopOutput output = {Eigen::VectorXd(input.hours), Eigen::VectorXi(input.hours),
                             Eigen::VectorXi(input.hours)};
  State state = State::Zero();
  state[kQ1] = input.start_glucose * patient.vg * patient.weight;
  Pump pump;
  for (int hour = 0; hour < input.hours; ++hour) {
    output.glucose[hour] = ComputeGlucose(patient, state);
    const double sensed =
        kMgDlPerMmolL * output.glucose[hour] * DrawLogNormalFactor(sensor_noise, sensor_rng);
    const int reading = static_cast<int>(std::lround(std::min(sensed, kMaxReading)));
    pump = hour == 0 ? InitializePump(reading)
                     : AdjustPump({reading, output.readings[hour - 1], pump, input.protocol});
    output.readings[hour] = reading;
    output.steps[hour] = pump.GetDeliveredSteps();

    const double units = pump.GetDeliveredSteps() * input.pump_step;
    output.total_insulin += units;
    const Infusion infusion = {input.feed * kMmolPerGram / kMinutesPerHour,
                               units * kMilliunitsPerUnit / kMinutesPerHour};
    AdvanceState(equations, patient, infusion, kMinutesPerHour / kStepsPerHour, kStepsPerHour,
                 state);
  }
  return output;
}

}  // namespace

ClosedLoopOutput SimulateClosedLoop(const ClosedLoopInput& input) {
  return SimulateClosedLoopWith(ComputeDerivative, input);
}

ClosedLoopOutput SimulateClosedLoopWith(Equations equations, const ClosedLoopInput& input) {
  ValidateInput(input);
  return RunClosedLoop(equations, input, 0, metamorph::Rng());
}

ClosedLoopOutput SimulateRandomPatient(const PopulationInput& population, metamorph::Rng& rng) {
  return SimulateRandomPatientWith(ComputeDerivative, population, rng);
}

ClosedLoopOutput SimulateRandomPatientWith(Equations equations, const PopulationInput& population,
                                           metamorph::Rng& rng) {
  ValidateInput(population);
  metamorph::Rng patient_rng = rng.Fork(0);
  ClosedLoopInput input = population.closed_loop;
  input.patient.weight *= DrawLogNormalFactor(population.spread, patient_rng);
  input.patient.egp0 *= DrawLogNormalFactor(population.spread, patient_rng);
  const double sensitivity = DrawLogNormalFactor(population.spread, patient_rng);
  input.patient.sit *= sensitivity;
  input.patient.sid *= sensitivity;
  input.patient.sie *= sensitivity;
  return RunClosedLoop(equations, input, population.sensor_noise, rng.Fork(1));
}

}  // namespace glycemic
