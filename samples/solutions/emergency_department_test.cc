// Solutions to the exercises of lesson 3.

#include <metamorph/metamorph.h>

#include <cmath>

#include "03_emergency_department/faults.h"
#include "03_emergency_department/scenarios.h"

namespace ed {
namespace {

namespace mt = metamorph;

TEST(EmergencyDepartmentSolution, Exercise1SecondNurseDoesNotLengthenStayInDistribution) {
  EXPECT_STAT_METAMORPHIC(SimulateDepartment, MakeBusyDepartment(),
                          mt::On(&Department::nurses, mt::Add(1)),
                          mt::Of(&Outcome::mean_stay, mt::DoesNotIncrease()));
}

TEST(EmergencyDepartmentSolution, Exercise2VarianceDetectsTheNarrowedRange) {
  EXPECT_VIOLATED(mt::CheckStat(MakeMeanStaySubject(DrawWithNarrowedRange),
                                MakeUncongestedDepartment(), ScaleTimes(10),
                                mt::Variance(mt::ScaledBy(100))));
}

// There are 6 whole numbers from 5 to 10 and 51 from 50 to 100, and n of them have the variance
// (n^2 - 1) / 12. So the mean still grows tenfold, but the variance only 74-fold.
TEST(EmergencyDepartmentSolution, Exercise3IntegerTimesScaleOnlyTheMean) {
  const auto subject = MakeMeanStaySubject([](const Duration& time, mt::Rng& rng) {
    return std::floor(DrawTime(MakeUniformTime(time.low, time.high + 1), rng));
  });
  EXPECT_VIOLATED(
      mt::CheckStat(subject, MakeUncongestedDepartment(), ScaleTimes(10), mt::ScaledBy(10)));
  EXPECT_STAT_METAMORPHIC(
      subject, MakeUncongestedDepartment(), ScaleTimes(10),
      mt::All(mt::Mean(mt::ScaledBy(10)), mt::Variance(mt::ScaledBy(2600.0 / 35))));
}

}  // namespace
}  // namespace ed
