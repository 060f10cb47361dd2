#include "statuses.h"

#include <metamorph/metamorph.h>
#include <metamorph/sensitivity.h>

#include <cstdlib>
#include <vector>

namespace mt = metamorph;

// It precedes Loops.RetryOnce, whose timeout ends a mutant's evaluation.
TEST(Faults, RetryOnce) { EXPECT_VIOLATED(mt::Check(RetryOnce, 1, mt::Add(1), mt::Unchanged())); }

TEST(Adult, Child) { EXPECT_FALSE(IsAdult(5)); }
TEST(Adult, Parent) { EXPECT_TRUE(IsAdult(40)); }
TEST(Loops, ComputeBitWidthParity) { EXPECT_EQ(ComputeBitWidthParity(4), 1); }
TEST(Loops, RetryOnce) { EXPECT_EQ(RetryOnce(1), 1); }
TEST(Pointers, Null) { EXPECT_EQ(GetValueOrZero(nullptr), 0); }
TEST(Memory, Small) { EXPECT_TRUE(Allocate(false)); }

TEST(Range, Middle) {
  const int values[] = {0, 5, 20};
  EXPECT_TRUE(IsInRange(values, 1));
}

TEST(Faults, AreDetected) {
  EXPECT_VIOLATED(mt::Check(DoubleValue, 2, mt::Add(1), mt::Unchanged()));
  EXPECT_EQ(TripleValue(2), 6);
}

TEST(Environment, UpdatesNoBaseline) {
  EXPECT_EQ(std::getenv("METAMORPH_UPDATE_BASELINES"), nullptr);
}

TEST(Outputs, Scale) {
  mt::RecordOutput("scaled", std::vector{Scale(2), Scale(1)});
  mt::RecordOutput("zero", Scale(0));
  EXPECT_GE(Scale(2), 0);
}

TEST(Broken, Fails) { EXPECT_TRUE(IsAdult(1)); }
TEST(Excluded, DISABLED_Fails) { FAIL(); }
TEST(Excluded, Skipped) { GTEST_SKIP(); }
