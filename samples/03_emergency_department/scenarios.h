// The inputs and transformations that the suites share.
#ifndef METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_SCENARIOS_H_
#define METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_SCENARIOS_H_

#include <metamorph/rng.h>
#include <metamorph/transformations.h>

#include <functional>
#include <string>

#include "department.h"

namespace ed {

// Twenty patients who saturate one doctor and three beds. Step times vary by 50%.
Department MakeBusyDepartment();
// Five patients who never have to wait, and ten steps that each take from 5 to 10 minutes.
Department MakeUncongestedDepartment();

// A random tree of steps over a few scarce resources, and random patients.
//
// Its times are all integers or all continuous. Were they mixed, x + 6 + 8 and x + 8 + 6 would
// be a tie that rounding breaks, perhaps the other way after a transformation.
Model GenerateModel(metamorph::Rng& rng);
// VerySimpleED with random staff, scheduled arrivals and fixed step times, all integers.
Department GenerateDepartment(metamorph::Rng& rng);

// Every step time and every arrival time.
void MultiplyTimes(Department& department, double factor);
void MultiplyTimes(Model& model, double factor);

// Named sets a transformation's description in failure messages.
inline auto ScaleTimes(int factor) {
  return metamorph::Named("multiplying all times by " + std::to_string(factor),
                          [=](auto& input) { MultiplyTimes(input, factor); });
}

inline auto AddToStepTimes(int minutes) {
  return metamorph::Named("adding " + std::to_string(minutes) + " minutes to each step",
                          [=](Department& department) {
                            for (Duration& time : department.times) time = time + minutes;
                          });
}

std::function<void(Arrivals&)> DelayArrivals(double minutes);

// Returns a function that reads the utilisation of `resource`.
std::function<double(const Outcome&)> SelectUtilisation(std::string resource);

}  // namespace ed

#endif  // METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_SCENARIOS_H_
