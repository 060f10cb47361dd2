// Faulty ways to draw a step's time. Each keeps every draw inside the step's range.
#ifndef METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_FAULTS_H_
#define METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_FAULTS_H_

#include "department.h"

namespace ed {

// The three faults that Murphy et al. seeded: [a+1, b], [a, b-1] and [a+1, b-1] for [a, b].
inline double DrawWithRaisedMinimum(const Duration& time, metamorph::Rng& rng) {
  return DrawTime(MakeUniformTime(time.low + 1, time.high), rng);
}
inline double DrawWithLoweredMaximum(const Duration& time, metamorph::Rng& rng) {
  return DrawTime(MakeUniformTime(time.low, time.high - 1), rng);
}
inline double DrawWithNarrowedRange(const Duration& time, metamorph::Rng& rng) {
  return DrawTime(MakeUniformTime(time.low + 1, time.high - 1), rng);
}

// A subject: the mean stay in a department whose step times come from `draw`.
inline auto MakeMeanStaySubject(double (*draw)(const Duration&, metamorph::Rng&)) {
  return [=](const Department& department, metamorph::Rng& rng) {
    return SimulateWith({.draw = draw}, BuildModel(department), rng).mean_stay;
  };
}

}  // namespace ed

#endif  // METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_FAULTS_H_
