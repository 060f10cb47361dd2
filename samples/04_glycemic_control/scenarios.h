// The inputs and transformations that the suites share.
#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_SCENARIOS_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_SCENARIOS_H_

#include <metamorph/rng.h>

#include <Eigen/Core>
#include <functional>
#include <vector>

#include "print.h"

namespace glycemic {

// Eight hours of a patient near the standard one, with a continuous feed, two meals and two
// boluses. Many such inputs cross all three breakpoints of the equations: gf, gr and the floor on
// the liver's output.
OpenLoopInput GenerateOpenLoopInput(metamorph::Rng& rng);
// The same with no feed, so that the state is constant before the first dose.
OpenLoopInput GenerateFastingInput(metamorph::Rng& rng);
ClosedLoopInput GenerateClosedLoopInput(metamorph::Rng& rng);

// Each returns a transformation that multiplies the named quantities by `factor`.
using Parameters = std::vector<double Patient::*>;
std::function<void(Patient&)> ScaleParameters(double factor, Parameters parameters);
std::function<void(OpenLoopInput&)> ScalePatientParameters(double factor, Parameters parameters);
std::function<void(OpenLoopInput&)> ScaleFood(double factor);
std::function<void(OpenLoopInput&)> ScaleBoluses(double factor);
std::function<void(OpenLoopInput&)> ScaleTimes(
    double factor);  // Dose times, duration and solver step.
std::function<void(ClosedLoopInput&)> ScaleSize(
    double factor);  // Weight, feed and the pump's step.

inline const Parameters kSensitivities = {&Patient::sit, &Patient::sid, &Patient::sie};

// Insulin's three actions, each over its sensitivity, as three columns.
Eigen::MatrixXd ComputeInsulinActions(const Patient& patient, const Trajectory& trajectory);

// Insulin in mU and glucose in mmol: the total input, and the total stored or consumed.
Eigen::Vector2d ComputeMassInput(const OpenLoopInput& input, const Trajectory& trajectory);
Eigen::Vector2d ComputeMassStoredAndUsed(const OpenLoopInput& input, const Trajectory& trajectory);

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_SCENARIOS_H_
