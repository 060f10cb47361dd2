// The patient under the controller: alone, or drawn from a population and read by a noisy sensor.
#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_CLOSED_LOOP_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_CLOSED_LOOP_H_

#include <metamorph/rng.h>

#include <Eigen/Core>

#include "controller.h"
#include "patient.h"

namespace glycemic {

// It starts with no insulin and no food in the body, since some patients have no steady state.
struct ClosedLoopInput {
  Patient patient = {};
  Protocol protocol = {};
  // U/h. The Yale protocol's 0.5 is for intravenous insulin, and overshoots if subcutaneous.
  double pump_step = 0.05;
  double feed = 5;            // g/h
  double start_glucose = 12;  // mmol/L
  int hours = 24;

  bool operator==(const ClosedLoopInput&) const = default;
};

// One entry for the start of each hour.
struct ClosedLoopOutput {
  Eigen::VectorXd glucose;   // The true level, mmol/L.
  Eigen::VectorXi readings;  // The sensor's readings, mg/dL.
  Eigen::VectorXi steps;     // The pump's rate, in pump steps.
  double total_insulin = 0;  // U
};

struct PopulationInput {
  ClosedLoopInput closed_loop = {};  // Its patient is the population's median.
  // Standard deviations of logarithms, so 0.1 is about 10%.
  double spread = 0.2;         // Of weight, liver output and insulin sensitivity, between patients.
  double sensor_noise = 0.05;  // Of each reading.

  bool operator==(const PopulationInput&) const = default;
};

// These throw std::invalid_argument, naming the cause, if the input is invalid.
ClosedLoopOutput SimulateClosedLoop(const ClosedLoopInput& input);
ClosedLoopOutput SimulateClosedLoopWith(Equations equations, const ClosedLoopInput& input);
ClosedLoopOutput SimulateRandomPatient(const PopulationInput& population, metamorph::Rng& rng);
ClosedLoopOutput SimulateRandomPatientWith(Equations equations, const PopulationInput& population,
                                           metamorph::Rng& rng);

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_CLOSED_LOOP_H_
