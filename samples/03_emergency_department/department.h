// VerySimpleED, the emergency department of Murphy et al. (2011), as one model on the engine.
#ifndef METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_DEPARTMENT_H_
#define METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_DEPARTMENT_H_

#include <array>
#include <iosfwd>

#include "engine.h"

namespace ed {

// The defaults are the set-up of the paper's Figure 2.
struct Department {
  int beds = 3;
  int doctors = 1;
  int nurses = 1;
  int clerks = 1;
  int triage_nurses = 1;
  // The paper gives no step times. These are fitted to Figure 2, and other sets fit it too.
  std::array<Duration, 10> times = {
      MakeFixedTime(6),   // TriagePatient
      MakeFixedTime(8),   // RegisterPatient
      MakeFixedTime(4),   // PlacedInBed
      MakeFixedTime(9),   // RNAssessment
      MakeFixedTime(9),   // MDAssessment
      MakeFixedTime(56),  // Tests
      MakeFixedTime(10),  // RNProcedure
      MakeFixedTime(17),  // MDProcedure
      MakeFixedTime(9),   // MDDischarge
      MakeFixedTime(12),  // RNDischarge
  };
  Arrivals arrivals = {.scheduled = {{2}, {8}, {14}, {20}, {26}}};

  bool operator==(const Department&) const = default;
};

// Gives each fixed time t the range from t * (1 - spread) to t * (1 + spread), with mode t.
Department RandomizeStepTimes(Department department, double spread,
                              Duration::Shape shape = Duration::Shape::kTriangular);

Model BuildModel(const Department& department);

Outcome SimulateDepartment(const Department& department, metamorph::Rng& rng);

std::ostream& operator<<(std::ostream& out, const Department& department);

}  // namespace ed

#endif  // METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_DEPARTMENT_H_
