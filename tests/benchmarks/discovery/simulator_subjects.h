#ifndef METAMORPH_TESTS_BENCHMARKS_DISCOVERY_SIMULATOR_SUBJECTS_H_
#define METAMORPH_TESTS_BENCHMARKS_DISCOVERY_SIMULATOR_SUBJECTS_H_

// The simulators of lessons 3 and 4, behind plain structs of their parameters.

#include <metamorph/eigen.h>
#include <metamorph/metamorph.h>

#include "03_emergency_department/department.h"
#include "04_glycemic_control/open_loop.h"

namespace simulators {

namespace mt = metamorph;
using ed::Duration;
using glycemic::Patient;

inline const auto kStepTimes =
    mt::StructOf(Duration{},
                 mt::Member(&Duration::shape,
                            mt::OneOf(Duration::Shape::kUniform, Duration::Shape::kTriangular)),
                 mt::Member(&Duration::low, mt::Uniform(2.0, 4.0)),
                 mt::Member(&Duration::mode, mt::Uniform(8.0, 12.0)),
                 mt::Member(&Duration::high, mt::Uniform(24.0, 40.0)));

struct Shift {
  int beds = 3;
  int doctors = 1;
  int nurses = 1;
  double step_scale = 1;
  double spread = 0.5;
  double mean_gap = 30;
  double start = 0;
};

inline ed::Outcome SimulateShift(const Shift& shift, mt::Rng& rng) {
  ed::Department department{.beds = shift.beds, .doctors = shift.doctors, .nurses = shift.nurses};
  for (Duration& time : department.times) time = time * shift.step_scale;
  department.arrivals = {.poisson = {6, shift.mean_gap, shift.start, {1, 1}}};
  return SimulateDepartment(RandomizeStepTimes(department, shift.spread), rng);
}

inline const auto kShifts = mt::StructOf(Shift{}, mt::Member(&Shift::beds, mt::Uniform(1, 4)),
                                         mt::Member(&Shift::doctors, mt::Uniform(1, 2)),
                                         mt::Member(&Shift::nurses, mt::Uniform(1, 2)),
                                         mt::Member(&Shift::step_scale, mt::Uniform(0.5, 2.0)),
                                         mt::Member(&Shift::spread, mt::Uniform(0.1, 0.5)),
                                         mt::Member(&Shift::mean_gap, mt::Uniform(10.0, 40.0)),
                                         mt::Member(&Shift::start, mt::Uniform(0.0, 100.0)));

// A meal and a bolus at the start, and 120 steps.
struct Meal {
  Patient patient;
  double start_glucose = 6;
  double feed = 0;
  double grams = 50;
  double bolus = 2;
  double step = 1;
};

inline glycemic::Trajectory SimulateMeal(const Meal& meal) {
  return glycemic::SimulateOpenLoop({meal.patient,
                                     meal.start_glucose,
                                     meal.feed,
                                     {{0, meal.grams}},
                                     {{0, meal.bolus}},
                                     120 * meal.step,
                                     meal.step});
}

// Within 15% of its default.
inline auto VaryParameter(double Patient::* parameter) {
  const double value = Patient().*parameter;
  return mt::Member(parameter, mt::Uniform(0.85 * value, 1.15 * value));
}

inline const auto kPatients = mt::StructOf(
    Patient{}, VaryParameter(&Patient::weight), VaryParameter(&Patient::vg),
    VaryParameter(&Patient::vi), VaryParameter(&Patient::egp0), VaryParameter(&Patient::f01),
    VaryParameter(&Patient::gf), VaryParameter(&Patient::gr), VaryParameter(&Patient::kr),
    VaryParameter(&Patient::k12), VaryParameter(&Patient::ag), VaryParameter(&Patient::tg),
    VaryParameter(&Patient::ti), VaryParameter(&Patient::ke), VaryParameter(&Patient::ka1),
    VaryParameter(&Patient::ka2), VaryParameter(&Patient::ka3), VaryParameter(&Patient::sit),
    VaryParameter(&Patient::sid), VaryParameter(&Patient::sie));

inline const auto kMeals = mt::StructOf(Meal{}, mt::Member(&Meal::patient, kPatients),
                                        mt::Member(&Meal::start_glucose, mt::Uniform(3.0, 11.0)),
                                        mt::Member(&Meal::feed, mt::Uniform(1.0, 10.0)),
                                        mt::Member(&Meal::grams, mt::Uniform(10.0, 80.0)),
                                        mt::Member(&Meal::bolus, mt::Uniform(1.0, 6.0)),
                                        mt::Member(&Meal::step, mt::Uniform(1.0, 2.0)));

}  // namespace simulators

#endif  // METAMORPH_TESTS_BENCHMARKS_DISCOVERY_SIMULATOR_SUBJECTS_H_
