#include "department.h"

#include <utility>

namespace ed {

Department RandomizeStepTimes(Department department, double spread, Duration::Shape shape) {
  for (Duration& time : department.times) {
    time = {shape, time.mode * (1 - spread), time.mode, time.mode * (1 + spread)};
  }
  return department;
}

Model BuildModel(const Department& department) {
  const auto& times = department.times;
  Step in_bed = MakeSequenceStep({
      MakeWorkStep("PlacedInBed", times[2]),
      MakeWorkStep("RNAssessment", times[3], "nurse"),
      MakeWorkStep("MDAssessment", times[4], "doctor"),
      MakeWorkStep("Tests", times[5]),
      MakeWorkStep("RNProcedure", times[6], "nurse"),
      MakeWorkStep("MDProcedure", times[7], "doctor"),
      MakeWorkStep("MDDischarge", times[8], "doctor"),
      MakeWorkStep("RNDischarge", times[9], "nurse"),
  });
  return {.resources = {{"bed", department.beds},
                        {"doctor", department.doctors},
                        {"nurse", department.nurses},
                        {"clerk", department.clerks},
                        {"triage_nurse", department.triage_nurses}},
          .process = MakeSequenceStep({
              MakeWorkStep("TriagePatient", times[0], "triage_nurse"),
              MakeWorkStep("RegisterPatient", times[1], "clerk"),
              HoldResource("bed", std::move(in_bed)),
          }),
          .arrivals = department.arrivals};
}

Outcome SimulateDepartment(const Department& department, metamorph::Rng& rng) {
  return Simulate(BuildModel(department), rng);
}

}  // namespace ed
