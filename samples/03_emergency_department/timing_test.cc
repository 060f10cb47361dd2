// Relations of the step times, and the faults that they detect.
#include "timing.h"

#include <metamorph/metamorph.h>

#include <algorithm>

#include "faults.h"
#include "scenarios.h"

namespace ed {
namespace {

namespace mt = metamorph;

auto MakeDurationInputs() {
  return mt::Inputs(MakeFixedTime(7), MakeUniformTime(5, 10), MakeUniformTime(0, 1),
                    MakeTriangularTime(2, 3, 9), MakeTriangularTime(3, 4, 4),
                    MakeTriangularTime(4, 4, 4));
}

TEST(Timing, ScalingTheRangeScalesTheDraw) {
  const auto multiply_by_ten = [](Duration time) { return time * 10; };
  EXPECT_METAMORPHIC(DrawTime, MakeDurationInputs(), multiply_by_ten, mt::ScaledBy(10));
}

TEST(Timing, ShiftingTheRangeShiftsTheDraw) {
  const auto add_three = [](Duration time) { return time + 3; };
  EXPECT_METAMORPHIC(DrawTime, MakeDurationInputs(), add_three, mt::ShiftedBy(3));
}

TEST(Timing, ReflectingTheRangeReflectsTheDistribution) {
  const auto reflect = [](Duration time) {
    return Duration{time.shape, 30 - time.high, 30 - time.mode, 30 - time.low};
  };
  EXPECT_STAT_METAMORPHIC(DrawTime, mt::Inputs(MakeUniformTime(5, 10), MakeTriangularTime(2, 3, 9)),
                          reflect, mt::MappedBy([](double minutes) { return 30 - minutes; }));
}

TEST(Timing, TriangularWithModeAtMaximumIsMaximumOfTwoUniforms) {
  const auto draw_maximum_of_two = [](const Duration& time, mt::Rng& rng) {
    const double first = DrawTime(MakeUniformTime(time.low, time.high), rng);
    return std::max(first, DrawTime(MakeUniformTime(time.low, time.high), rng));
  };
  EXPECT_STAT_METAMORPHIC(DrawTime, MakeTriangularTime(5, 10, 10), mt::Against(draw_maximum_of_two),
                          mt::Unchanged());
}

TEST(Timing, FixedTimeDoesNotAdvanceTheGenerator) {
  const auto draw_after_fixed_time = [](const Duration& time, mt::Rng& rng) {
    DrawTime(MakeFixedTime(3), rng);
    return DrawTime(time, rng);
  };
  EXPECT_METAMORPHIC(DrawTime, MakeDurationInputs(), mt::Against(draw_after_fixed_time),
                     mt::Unchanged());
}

TEST(Timing, ScalingStepTimesScalesTheStay) {
  EXPECT_STAT_METAMORPHIC(MakeMeanStaySubject(DrawTime), MakeUncongestedDepartment(),
                          ScaleTimes(10), mt::ScaledBy(10));
}

// The paper's test, but at the default Alpha. At 5% it would fail one correct run in twenty.
mt::Result CheckMeanWithWelchTest(double (*draw)(const Duration&, mt::Rng&)) {
  return mt::CheckStat(MakeMeanStaySubject(draw), MakeUncongestedDepartment(), ScaleTimes(10),
                       mt::Mean(mt::ScaledBy(10)), mt::Runs(100), mt::Using(mt::Method::kWelch));
}

TEST(Timing, CorrectDrawPassesWelchTest) {
  const mt::Result result = CheckMeanWithWelchTest(DrawTime);
  EXPECT_TRUE(result.holds()) << result.report();
}

TEST(SeededFaults, AreAllDetectedByComparingDistributions) {
  for (const auto draw : {DrawWithRaisedMinimum, DrawWithLoweredMaximum, DrawWithNarrowedRange}) {
    EXPECT_VIOLATED(mt::CheckStat(MakeMeanStaySubject(draw), MakeUncongestedDepartment(),
                                  ScaleTimes(10), mt::ScaledBy(10)));
  }
}

TEST(SeededFaults, WelchTestDetectsTwoOfThree) {
  EXPECT_VIOLATED(CheckMeanWithWelchTest(DrawWithRaisedMinimum));
  EXPECT_VIOLATED(CheckMeanWithWelchTest(DrawWithLoweredMaximum));
  // More runs would not help: [a+1, b-1] has the right mean.
  EXPECT_TRUE(CheckMeanWithWelchTest(DrawWithNarrowedRange).holds());
}

}  // namespace
}  // namespace ed
