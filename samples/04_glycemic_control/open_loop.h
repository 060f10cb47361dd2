// The patient alone: given meals and insulin, and no controller.
#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_OPEN_LOOP_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_OPEN_LOOP_H_

#include <Eigen/Core>
#include <vector>

#include "patient.h"

namespace glycemic {

struct Dose {
  double minute;  // It is given at the nearest solver step, just after that step's sample.
  double amount;

  bool operator==(const Dose&) const = default;
};

// Starts from the fasting steady state, whose basal insulin infusion continues throughout.
struct OpenLoopInput {
  Patient patient = {};
  double start_glucose = 6;        // mmol/L
  double feed = 0;                 // A continuous carbohydrate feed, g/h.
  std::vector<Dose> meals = {};    // g
  std::vector<Dose> boluses = {};  // U
  double minutes = 720;
  double step = 1;  // Of the solver, in minutes.

  bool operator==(const OpenLoopInput&) const = default;
};

// One sample at the start, and one after each solver step.
struct Trajectory {
  Eigen::VectorXd glucose;                                          // mmol/L
  Eigen::Matrix<double, Eigen::Dynamic, kCompartmentCount> states;  // One row a sample.
  double basal = 0;                                                 // The steady insulin, mU/min.
};

// Throws std::invalid_argument, naming the cause, if the input is invalid.
Trajectory SimulateOpenLoop(const OpenLoopInput& input);
Trajectory SimulateOpenLoopWith(Equations equations, const OpenLoopInput& input);

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_OPEN_LOOP_H_
