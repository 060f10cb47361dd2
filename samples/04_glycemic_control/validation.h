// Each of these throws std::invalid_argument with the cause.
#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_VALIDATION_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_VALIDATION_H_

#include "closed_loop.h"
#include "open_loop.h"

namespace glycemic {

inline constexpr double kMaxStepCount = 2e6;
inline constexpr int kMaxHourCount = 24 * 365;

void ValidateInput(const OpenLoopInput& input);
void ValidateInput(const ClosedLoopInput& input);
void ValidateInput(const PopulationInput& population);

// `net_production` is the glucose production minus the insulin-independent loss.
void ValidateSteadyStateExists(double net_production, double glucose);
// No compartment of the true solution is ever negative, so one that is shows an unstable step.
void ValidateStability(const State& state, double step);

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_VALIDATION_H_
