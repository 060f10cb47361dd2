// Relations of the department model, for which there is no test oracle.
#include "department.h"

#include <metamorph/metamorph.h>

#include <algorithm>
#include <vector>

#include "scenarios.h"

namespace ed {
namespace {

namespace mt = metamorph;

// Relations in distribution, which a single run may violate.

TEST(Department, MoreBedsShortenTheStay) {
  EXPECT_STAT_METAMORPHIC(SimulateDepartment, MakeBusyDepartment(),
                          mt::On(&Department::beds, mt::Add(2)),
                          mt::Of(&Outcome::mean_stay, mt::Decreases()));
}

// In this scenario the beds and the doctor are saturated.
TEST(Department, AddingToAllSaturatedResourcesLowersTheirUtilisation) {
  EXPECT_STAT_METAMORPHIC(
      SimulateDepartment, MakeBusyDepartment(),
      mt::Then(mt::On(&Department::beds, mt::Add(6)), mt::On(&Department::doctors, mt::Add(2))),
      mt::All(mt::Of(SelectUtilisation("bed"), mt::Decreases()),
              mt::Of(SelectUtilisation("doctor"), mt::Decreases())));
}

TEST(Department, AddingToTheBottleneckRaisesOtherUtilisations) {
  EXPECT_STAT_METAMORPHIC(SimulateDepartment, MakeBusyDepartment(),
                          mt::On(&Department::beds, mt::Add(2)),
                          mt::All(mt::Of(SelectUtilisation("doctor"), mt::Increases()),
                                  mt::Of(SelectUtilisation("nurse"), mt::Increases()),
                                  mt::Of(SelectUtilisation("clerk"), mt::Increases()),
                                  mt::Of(SelectUtilisation("triage_nurse"), mt::Increases())));
}

// In every run.

TEST(Department, NursesBeyondTheNumberOfBedsChangeNothing) {
  const auto has_nurse_per_bed = [](const Department& d) { return d.nurses >= d.beds; };
  EXPECT_METAMORPHIC(SimulateDepartment, mt::Generate(GenerateDepartment),
                     mt::On(&Department::nurses, mt::Add(3)),
                     mt::Of(&Outcome::stays, mt::Unchanged()), mt::Assume(has_nurse_per_bed));
}

TEST(Department, DoublingPatientsAndResourcesPreservesMeanStay) {
  const auto duplicate_department = [](Department& d) {
    for (int* units : {&d.beds, &d.doctors, &d.nurses, &d.clerks, &d.triage_nurses}) *units *= 2;
    std::vector<Patient> duplicated;
    for (const Patient& patient : d.arrivals.scheduled)
      duplicated.insert(duplicated.end(), 2, patient);
    d.arrivals.scheduled = duplicated;
  };
  EXPECT_METAMORPHIC(SimulateDepartment, mt::Generate(GenerateDepartment), duplicate_department,
                     mt::All(mt::Of(&Outcome::mean_stay, mt::Unchanged()),
                             mt::Of(&Outcome::utilisation, mt::Unchanged()),
                             mt::Of(&Outcome::waiting, mt::ScaledBy(2)),
                             mt::Of(&Outcome::events, mt::ScaledBy(2))));
}

// Plausible but unsound relations, which the correct simulator violates.

// The paper's Figure 2. It is a scheduling anomaly, which the lesson follows through the trace.
TEST(Unsound, ASecondNurseNeverLengthensTheStay) {
  EXPECT_VIOLATED(mt::Check(SimulateDepartment, Department{},
                            mt::On(&Department::nurses, mt::Add(1)),
                            mt::Of(&Outcome::mean_stay, mt::DoesNotIncrease())));
}

TEST(Unsound, ScalingTimesByTenScalesVarianceByTen) {
  EXPECT_VIOLATED(mt::CheckStat(SimulateDepartment, MakeUncongestedDepartment(), ScaleTimes(10),
                                mt::Of(&Outcome::total_time, mt::Variance(mt::ScaledBy(10)))));
}

TEST(Sound, ScalingTimesByTenScalesVarianceByAHundred) {
  EXPECT_STAT_METAMORPHIC(SimulateDepartment, MakeUncongestedDepartment(), ScaleTimes(10),
                          mt::Of(&Outcome::total_time, mt::Variance(mt::ScaledBy(100))));
}

// One patient, who holds a bed for eight of the ten steps.
Department GenerateSinglePatientDepartment(mt::Rng& rng) {
  return {.beds = 1, .times = GenerateDepartment(rng).times, .arrivals = {.scheduled = {{0}}}};
}

TEST(Unsound, LengtheningEachStepLowersMaxUtilisation) {
  const auto get_max_utilisation = [](const Outcome& outcome) {
    double maximum = 0;
    for (const auto& [resource, fraction] : outcome.utilisation)
      maximum = std::max(maximum, fraction);
    return maximum;
  };
  EXPECT_VIOLATED(mt::Check(SimulateDepartment, mt::Generate(GenerateSinglePatientDepartment),
                            AddToStepTimes(10),
                            mt::Of(get_max_utilisation, mt::DoesNotIncrease())));
}

// Longer steps move a resource's fraction of the time towards its fraction of the steps.
TEST(Sound, LengtheningEachStepLowersUtilisationAboveItsStepFraction) {
  const auto bed_above_eight_tenths = [](const Department& d) {
    double total = 0;
    for (const Duration& time : d.times) total += time.low;
    return 5 * (d.times[0].low + d.times[1].low) < total;
  };
  EXPECT_METAMORPHIC(SimulateDepartment, mt::Generate(GenerateSinglePatientDepartment),
                     AddToStepTimes(10), mt::Of(SelectUtilisation("bed"), mt::Decreases()),
                     mt::Assume(bed_above_eight_tenths));
}

}  // namespace
}  // namespace ed
