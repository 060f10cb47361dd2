// Starter code for README.md. Run it with `./run lesson 3 exercises`. In each exercise, delete the
// GTEST_SKIP line and complete the TODO. No other file depends on this one.

#include <metamorph/metamorph.h>

#include <cmath>

#include "faults.h"
#include "scenarios.h"

namespace ed {
namespace {

namespace mt = metamorph;

// A triangular draw by inverse transform sampling, with a planted bug.
double DrawTriangular(const Duration& time, mt::Rng& rng) {
  const double width = time.high - time.low;
  const double peak = time.mode / time.high;
  const double u = DrawTime(MakeUniformTime(0, 1), rng);
  return time.low + width * (u < peak ? std::sqrt(u * peak) : 1 - std::sqrt((1 - u) * (1 - peak)));
}

TEST(FindTheBug, ScalingTheRangeScalesTheDraw) {
  const auto scale = [](Duration time) { return time * 10; };
  EXPECT_STAT_METAMORPHIC(DrawTriangular, MakeTriangularTime(2, 3, 9), scale, mt::ScaledBy(10));
}

TEST(FindTheBug, ShiftingTheRangeShiftsTheDraw) {
  const auto shift = [](Duration time) { return time + 30; };
  EXPECT_STAT_METAMORPHIC(DrawTriangular, MakeTriangularTime(2, 3, 9), shift, mt::ShiftedBy(30));
}

TEST(Exercise1, SoundRelationForASecondNurse) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: this is the unsound relation. Change the assertion and the input until it is sound.
  EXPECT_METAMORPHIC(SimulateDepartment, Department{}, mt::On(&Department::nurses, mt::Add(1)),
                     mt::Of(&Outcome::mean_stay, mt::DoesNotIncrease()));
}

TEST(Exercise2, OneStatisticDetectsTheNarrowedRange) {
  GTEST_SKIP() << "Not solved yet.";
  const auto relation = mt::Mean(mt::ScaledBy(10));  // TODO: choose another statistic.
  EXPECT_STAT_METAMORPHIC(MakeMeanStaySubject(DrawTime), MakeUncongestedDepartment(),
                          ScaleTimes(10), relation);
  EXPECT_VIOLATED(mt::CheckStat(MakeMeanStaySubject(DrawWithNarrowedRange),
                                MakeUncongestedDepartment(), ScaleTimes(10), relation));
}

TEST(Exercise3, ScalingWithIntegerStepTimes) {
  GTEST_SKIP() << "Not solved yet.";
  const auto subject = MakeMeanStaySubject([](const Duration& time, mt::Rng& rng) {
    return std::floor(DrawTime(MakeUniformTime(time.low, time.high + 1), rng));
  });
  const auto relation = mt::ScaledBy(10);  // TODO: state what holds for the mean and the variance.
  EXPECT_STAT_METAMORPHIC(subject, MakeUncongestedDepartment(), ScaleTimes(10), relation);
}

}  // namespace
}  // namespace ed
