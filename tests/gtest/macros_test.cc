#include <gtest/gtest-spi.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "gtest/progress.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

TEST(Macros, ExpectFailsOnceAtTheCallSiteAndContinues) {
  testing::TestPartResultArray failures;
  int line = 0;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&failures);
    EXPECT_METAMORPHIC(Square, Uniform(1.0, 2.0), Add(1), Unchanged()) << "my note";
    line = __LINE__ - 1;
  }
  ASSERT_EQ(failures.size(), 1);
  const testing::TestPartResult& failure = failures.GetTestPartResult(0);
  EXPECT_TRUE(failure.nonfatally_failed());
  EXPECT_EQ(failure.line_number(), line);
  EXPECT_STREQ(failure.file_name(), __FILE__);
  // On a line of its own, or it would become part of the replay command.
  EXPECT_NE(std::string(failure.message()).find("\nmy note"), std::string::npos);
}

TEST(Macros, AssertReturns) {
  EXPECT_FATAL_FAILURE(
      {
        ASSERT_METAMORPHIC(Square, 1.0, Add(1), Unchanged());
        ADD_FAILURE();
      },
      "Violated");
  EXPECT_FATAL_FAILURE(ASSERT_STAT_METAMORPHIC(DrawCentered, 1.0, Add(1), Unchanged()), "Violated");
  EXPECT_NONFATAL_FAILURE(EXPECT_STAT_METAMORPHIC(DrawCentered, 1.0, Add(1), Unchanged()),
                          "Violated");
}

TEST(Macros, ExpectViolatedAcceptsOnlyViolated) {
  ASSERT_VIOLATED(Check(Square, 1.0, Add(1), Unchanged()));
  EXPECT_NONFATAL_FAILURE(EXPECT_VIOLATED(Check(Square, 1.0, Add(-2), Unchanged())), "Holds");
  EXPECT_NONFATAL_FAILURE(EXPECT_VIOLATED(Check(Square, 1.0, Add(0), Unchanged())), "Error");
  EXPECT_NONFATAL_FAILURE(
      EXPECT_VIOLATED(CheckStat(DrawCentered, 1.0, Add(1), ShiftedBy(1), MaxRuns(20))),
      "Undecided");
}

TEST(Macros, BehaveAsOneStatement) {
  int arguments = 0;
  int notes = 0;
  int one = 1;
  if (arguments == 0)
    EXPECT_METAMORPHIC([one, &notes](double x) { return x * one + notes; }, ++arguments, Add(1),
                       ShiftedBy(1))
        << ++notes;
  else
    FAIL();
  EXPECT_EQ(arguments, 1);
  EXPECT_EQ(notes, 0);
}

TEST(Macros, AreCompatibleWithDeathTests) {
  EXPECT_METAMORPHIC(Square, Uniform(0.0, 1.0), Negate(), Unchanged(), Threads(2));
  EXPECT_DEATH(std::abort(), "");
}

// Boost.Random does not promise these. The recipe, in Python: xoshiro256++ seeded by SplitMix64
// from 1 gives words w; a real is w / 2**64, and an integer up to n is w // (2**64 // (n + 1)).
TEST(Draws, AreTheSameOnEveryToolchain) {
  Rng rng(1);
  EXPECT_EQ(rng(), 14971601782005023387U);
  EXPECT_EQ(internal::DrawReal(rng, 0, 1), 0.7471047161582187);
  EXPECT_EQ(internal::DrawUpTo(rng, 999), 100U);
}

internal::ProgressLog::Seconds now;

std::string SimulateProgress(int runs, double seconds_each) {
  std::ostringstream out;
  internal::ProgressLog log("A.B", &out, [] { return now; });
  for (int run = 0; run < runs; ++run) {
    now += internal::ProgressLog::Seconds(seconds_each);
    log.CountRun(runs);
  }
  return out.str();
}

TEST(Progress, ShowsADifferenceThatIsWaiting) {
  std::ostringstream out;
  internal::ProgressLog log("A.B", &out, [] { return now; });
  log.get_waiting_estimate = [] {
    Estimate estimate;
    estimate.observed = 2;
    return estimate;
  };
  now += internal::ProgressLog::Seconds(10);
  log.CountRun(100);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "So far the mean differs by +2,", out.str());
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "OutputRange(low, high)", out.str());
}

TEST(Progress, IsSilentForAQuickCheckAndRateLimitedForALongOne) {
  EXPECT_EQ(SimulateProgress(2000, 0.002), "");
  const std::string hour = SimulateProgress(3600, 1);
  EXPECT_TRUE(
      hour.starts_with("[ PROGRESS ] A.B: 5 of about 3,600 runs in 5 s; about 60 min remaining\n"))
      << hour;
  // At 5, 10, ... 320 seconds, and then every five minutes.
  EXPECT_EQ(std::ranges::count(hour, '\n'), 7 + 10);
}

}  // namespace
}  // namespace metamorph::test
