#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_SOLVER_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_SOLVER_H_

#include "patient.h"

namespace glycemic {

// Moves `state` on by classical Runge-Kutta steps of `step` minutes. A fixed step keeps relations
// exact up to rounding. Throws std::invalid_argument if the solution becomes unstable.
void AdvanceState(Equations equations, const Patient& patient, Infusion infusion, double step,
                  int steps, State& state);

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_SOLVER_H_
