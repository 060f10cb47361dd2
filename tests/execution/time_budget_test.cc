// Time budgets, on a simulated clock that each run advances by one millisecond.

#include <gmock/gmock.h>

#include <chrono>
#include <cmath>
#include <string>
#include <vector>

#include "execution/executor.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

using namespace std::chrono_literals;
using internal::Option;

std::chrono::milliseconds simulated_time;

double DrawSlowly(double centre, Rng& rng) {
  simulated_time += 1ms;
  return DrawCentered(centre, rng);
}

class TimeBudgetTest : public testing::Test {
 protected:
  TimeBudgetTest() {
    internal::read_budget_clock = [] { return internal::Seconds(simulated_time); };
  }
  ~TimeBudgetTest() override { internal::read_budget_clock = internal::GetSteadyTime; }

  // The relation is wrong by `error` standard deviations. Threads(1) stands for no option.
  static Result CheckShift(double error, Option first, Option second = Threads(1),
                           const std::vector<double>& inputs = {0}) {
    simulated_time = 0ms;
    return CheckStat(DrawSlowly, InputsIn(inputs), Add(5 + error), ShiftedBy(5), IndependentSeeds(),
                     Seed(1), first, second);
  }

  static void ExpectBudgetIsUsed(std::chrono::milliseconds budget) {
    EXPECT_GE(simulated_time, budget);
    EXPECT_LE(simulated_time, budget * 1.1);
  }

  const ScopedVariable no_budget_{"METAMORPH_TIME_BUDGET", ""};
};

// A pass takes at least 6 / Detect^2 pairs of runs, and on average about 18 / Detect^2.
TEST_F(TimeBudgetTest, MoreTimeReachesASmallerDetect) {
  for (const std::chrono::milliseconds budget : {2s, 30s, 200s}) {
    const Result result = CheckShift(0, TimeBudget(budget));
    ASSERT_TRUE(result.holds()) << result;
    ExpectBudgetIsUsed(budget);
    const double detect = result.findings().detect;
    const double scaled_run_count = static_cast<double>(result.runs()) * detect * detect;
    EXPECT_GE(scaled_run_count, 6);
    EXPECT_LE(scaled_run_count, 4 * 18 * 10);
    EXPECT_THAT(result.report(),
                testing::HasSubstr("effect size of " + internal::FormatRoundTrip(detect)));
  }
}

TEST_F(TimeBudgetTest, TooLittleTimeIsUndecided) {
  EXPECT_TRUE(HasVerdict(Verdict::kUndecided, CheckShift(0, TimeBudget(9ms)), "Detect(0.8)"));
  EXPECT_EQ(simulated_time, 10ms);
  EXPECT_TRUE(
      HasVerdict(Verdict::kUndecided, CheckShift(0, TimeBudget(1s), Detect(0.1)), "Detect(0.1)"));
  ExpectBudgetIsUsed(1s);
  EXPECT_EQ(CheckShift(0, TimeBudget(9ms), AllowViolations(0.4), {0, 1, 2}).verdict(),
            Verdict::kUndecided);
  EXPECT_EQ(simulated_time, 10ms);
}

TEST_F(TimeBudgetTest, InputsAndStrengthsShareTheBudget) {
  const Result inputs = CheckShift(0, TimeBudget(20s), Threads(1), {0, 1, 2, 3});
  EXPECT_TRUE(inputs.holds()) << inputs;
  EXPECT_LE(inputs.findings().detect, 0.4);
  ExpectBudgetIsUsed(20s);

  simulated_time = 0ms;
  const Result sweep = CheckStat(DrawSlowly, Inputs(0.0, 1.0), Sweep(Add<double>, {1.0, 2.0}),
                                 Increases(), IndependentSeeds(), TimeBudget(20s));
  EXPECT_TRUE(sweep.holds()) << sweep;
  EXPECT_LE(sweep.findings().detect, 0.4);
  ExpectBudgetIsUsed(20s);
}

TEST_F(TimeBudgetTest, ASmallShiftIsDetectedAndReplaysWithoutTheClock) {
  const Result original = CheckShift(0.05, TimeBudget(1000s));
  ASSERT_EQ(original.verdict(), Verdict::kViolated) << original;
  const std::string name = "METAMORPH_DETECT_HALVINGS";
  const std::string& command = original.findings().replay;
  ASSERT_THAT(command, testing::HasSubstr(name));
  const int halving_count = std::stoi(command.substr(command.find(name) + name.size() + 1));
  const ScopedVariable halvings(name.c_str(), std::to_string(halving_count).c_str());
  EXPECT_EQ(CheckShift(0.05, TimeBudget(1ms)).report(), original.report());
}

TEST_F(TimeBudgetTest, AWaitingPeriodIsNotShortened) {
  const Result result = CheckStat(DrawSlowly, 0.0, Add(0.3), Mean(Unchanged()), TimeBudget(10s));
  EXPECT_EQ(result.verdict(), Verdict::kUndecided) << result;
}

TEST_F(TimeBudgetTest, TheVariableOnlyAddsRuns) {
  const Result ordinary = CheckShift(0, Threads(1));
  {
    const ScopedVariable budget("METAMORPH_TIME_BUDGET", "0.001");
    EXPECT_EQ(CheckShift(0, Threads(1)).report(), ordinary.report());
  }
  const ScopedVariable budget("METAMORPH_TIME_BUDGET", "200");
  const Result extended = CheckShift(0, Threads(1));
  EXPECT_TRUE(extended.holds()) << extended;
  EXPECT_LT(extended.findings().detect, 0.1);
  ExpectBudgetIsUsed(200s);
  EXPECT_EQ(CheckShift(0, Runs(100)).runs(), 100);
}

TEST_F(TimeBudgetTest, MaxRunsEndsTheHalvingButKeepsThePass) {
  const Result result = CheckShift(0, TimeBudget(1h), MaxRuns(2000));
  EXPECT_TRUE(result.holds()) << result;
  EXPECT_EQ(result.runs(), 2000);
}

TEST_F(TimeBudgetTest, InvalidValuesAreErrors) {
  EXPECT_TRUE(
      IsError(CheckShift(0, TimeBudget(0s)), ErrorCode::kArgumentOutOfRange, {"TimeBudget"}));
  EXPECT_TRUE(IsError(CheckShift(0, TimeBudget(1s), Runs(9)), ErrorCode::kConflictWithRuns));
  for (const char* name : {"METAMORPH_TIME_BUDGET", "METAMORPH_DETECT_HALVINGS"}) {
    const ScopedVariable variable(name, "-1");
    EXPECT_TRUE(IsError(CheckShift(0, Threads(1)), ErrorCode::kInvalidEnvironmentVariable, {name}));
  }
}

}  // namespace
}  // namespace metamorph::test
