// Tests with every kind of outcome. recording_test.cc runs this program and reads its records.

#include <metamorph/metamorph.h>
#include <metamorph/study/record.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include "gtest/records.h"

namespace mt = metamorph;

namespace {

double DoubleValue(double x) { return 2 * x; }

mt::Result CheckScaling(double factor) {
  return mt::Check(DoubleValue, mt::Inputs(1.0, 2.0), mt::Multiply(3), mt::ScaledBy(factor));
}

void ExpectScaling(double factor) {
  EXPECT_METAMORPHIC(DoubleValue, mt::Inputs(1.0, 2.0), mt::Multiply(3), mt::ScaledBy(factor))
      << "<img src=x onerror=\"document.title='broken'\">";
}

// The queue's length after each of 24 hours.
std::vector<double> SimulateQueue(double load, mt::Rng& rng) {
  std::vector<double> lengths(24);
  double length = 0;
  for (double& entry : lengths) {
    entry = length = 0.7 * length + std::exponential_distribution<double>(1 / load)(rng);
  }
  return lengths;
}

void ExpectQueueScaling(double factor) {
  EXPECT_STAT_METAMORPHIC(SimulateQueue, 1.0, mt::Multiply(2), mt::ScaledBy(factor),
                          mt::Detect(0.5));
}

TEST(Passing, Holds) {
  ExpectScaling(3);
  ExpectQueueScaling(2);
}

TEST(Passing, ExpectsViolation) { EXPECT_VIOLATED(CheckScaling(4)); }

TEST(Passing, HasNoAssertion) { EXPECT_TRUE(CheckScaling(3).holds()); }

TEST(Passing, Skips) { GTEST_SKIP() << "No data here."; }

TEST(Passing, RecordsStudy) {
  mt::StudyResult study;
  study.inputs = 50;
  mt::SubjectFindings& subject = study.subjects.emplace_back();
  subject.name = "colour";
  subject.violations = {10, 50, 0.2, 0.1, 0.34};
  mt::RelationFindings& relation = subject.relations.emplace_back();
  relation.name = "lighting";
  relation.violations = subject.violations;
  mt::RecordStudy(study, "Leaves");
}

TEST(Failing, PerRun) { ExpectScaling(4); }

TEST(Failing, InDistribution) { ExpectQueueScaling(1.4); }

TEST(Failing, BeforeItsAssertion) { FAIL() << "No input."; }

TEST(EdgeCase, IsKilled) {
  ExpectScaling(4);
  ADD_FAILURE() << "Failure before the kill.";
  std::raise(SIGKILL);
}

TEST(EdgeCase, IsKilledInACheck) {
  mt::internal::RecordRunningCheck("queue_test.cc", 12, "the queue scales", "Input: 7");
  std::raise(SIGKILL);
}

TEST(EdgeCase, IsKilledAfterACheck) {
  mt::internal::RecordRunningCheck("queue_test.cc", 13, "the queue scales", "Input: 8");
  mt::internal::ClearRunningCheck();
  std::raise(SIGKILL);
}

TEST(EdgeCase, FailsThenHasManyAssertions) {
  ExpectScaling(4);
  for (int i = 0; i < 100; ++i) ExpectScaling(3);
}

TEST(EdgeCase, ReadsARelativePath) {
  double factor = 3;
  std::ifstream("factor.txt") >> factor;
  ExpectScaling(factor);
}

TEST(EdgeCase, HasManyAssertions) {
  for (int i = 0; i < 1000; ++i) ExpectScaling(3);
  ExpectScaling(4);
}

TEST(EdgeCase, AssertsInDeathTest) {
  ExpectScaling(3);
  for (const char* style : {"fast", "threadsafe"}) {
    GTEST_FLAG_SET(death_test_style, style);
    EXPECT_EXIT((ExpectQueueScaling(2), std::_Exit(0)), testing::ExitedWithCode(0), "");
  }
}

class Fixture : public testing::Test {
 protected:
  static void TearDownTestSuite() {
    ExpectScaling(4);
    ADD_FAILURE() << "Tear-down failed.";
  }
};

TEST_F(Fixture, FailsOutsideItsTest) { ExpectScaling(3); }

}  // namespace
