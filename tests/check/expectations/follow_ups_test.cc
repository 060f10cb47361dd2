#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "metamorph/metamorph.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

const auto kTwoSteps = FollowUps(Add(1), Add(2));

TEST(LinearCombination, ShowsEveryInputAndOutputOfARun) {
  EXPECT_METAMORPHIC(Square, Uniform(-5.0, 5.0), kTwoSteps,
                     LinearCombination({1, -2, 1}, EqualTo(2)));
  const Result result = Check(Square, 3.0, kTwoSteps, LinearCombination({1, -2, 1}, AtMost(0)));
  ASSERT_TRUE(IsViolated(result, "y0 - 2 y1 + y2 should be at most 0"));
  EXPECT_EQ(result.findings().example->follow_up_input, "1: 4\n2: 5");
  EXPECT_EQ(result.findings().example->outputs, "y0 = 9\ny1 = 16\ny2 = 25");
}

TEST(LinearCombination, AcceptsRoundingButNoMore) {
  const auto line = [](double x) { return 1e9 + 0.1 * x; };
  EXPECT_METAMORPHIC(line, Uniform(0.0, 9.0), kTwoSteps, LinearCombination({1, -2, 1}, EqualTo(0)));
  EXPECT_VIOLATED(
      Check(line, Uniform(0.0, 9.0), kTwoSteps, LinearCombination({1, -2, 1}, EqualTo(1))));
  const auto sine = [](double x) { return std::sin(x); };
  EXPECT_METAMORPHIC(sine, Inputs(0.0, Uniform(0.0, 3.0)), Add(2 * std::numbers::pi),
                     LinearCombination({1, -1}, EqualTo(0)));
  const auto huge = [](std::int64_t x) { return (std::int64_t{1} << 60) + x * x; };
  EXPECT_METAMORPHIC(huge, std::int64_t{3}, kTwoSteps, LinearCombination({1, -2, 1}, EqualTo(2)));
  EXPECT_VIOLATED(
      Check(huge, std::int64_t{3}, kTwoSteps, LinearCombination({1, -2, 1}, EqualTo(3))));
}

TEST(LinearCombination, TakesAFunctionOfTheInputAndOneOrdinaryTransformation) {
  int call_count = 0;
  const auto twice_the_input = [&call_count](double x) { return ++call_count, 2 * x; };
  EXPECT_METAMORPHIC(DrawCentered, 3.0, Negate(),
                     LinearCombination({1, -1}, EqualTo(twice_the_input)));
  EXPECT_EQ(call_count, 1);
}

TEST(LinearCombination, UnderMeanShowsTheMeanOfEveryArm) {
  const auto noisy_square = [](double x, Rng& rng) { return x * x + DrawNoise(rng); };
  EXPECT_STAT_METAMORPHIC(noisy_square, 1.0, kTwoSteps,
                          Mean(LinearCombination({1, -2, 1}, EqualTo(2))), IndependentSeeds());
  const Result result =
      CheckStat(noisy_square, 1.0, kTwoSteps, Mean(LinearCombination({1, -2, 1}, AtMost(0))),
                IndependentSeeds(), Detect(0.4));
  ASSERT_TRUE(IsViolated(result, "mean y2 = "));
  EXPECT_NEAR(result.estimates().at(0).observed, 2, 0.4);
  // With shared seeds the noise cancels, up to rounding.
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.1, kTwoSteps,
                          Mean(LinearCombination({1, -2, 1}, EqualTo(0))));
}

TEST(LinearCombination, TakesItsBoundsFromThoseOfTheOutputs) {
  const auto draw_share = [](double x, Rng& rng) { return DrawUnit(rng) < x * x / 4 ? 1.0 : 0.0; };
  const auto is_linear = Mean(LinearCombination({1, -2, 1}, EqualTo(0)));
  const Result result = CheckStat(draw_share, 0.0, kTwoSteps, is_linear, OutputRange(0, 1));
  EXPECT_VIOLATED(result);
  EXPECT_LT(result.runs(), 1000);
  EXPECT_TRUE(IsError(CheckStat(DrawCentered, 9.0, kTwoSteps, is_linear, OutputRange(0, 1)),
                      ErrorCode::kOutputOutOfRange));
}

TEST(LinearCombination, NamesWhatItCannotCombine) {
  EXPECT_TRUE(IsError(Check(Square, 3.0, kTwoSteps, LinearCombination({1, -1}, AtMost(0))),
                      ErrorCode::kWeightCount, {2, 3}));
  EXPECT_TRUE(IsError(Check(Square, 3.0, kTwoSteps, LinearCombination({0, 0, 0}, AtMost(0))),
                      ErrorCode::kInvalidWeights));
  const auto zeros = [](int count) { return std::vector<double>(static_cast<std::size_t>(count)); };
  EXPECT_TRUE(IsError(Check(zeros, 1, kTwoSteps, LinearCombination({1, -2, 1}, AtMost(0))),
                      ErrorCode::kCombinationShape));
  const auto root = [](double x) { return std::sqrt(4.5 - x); };
  EXPECT_TRUE(HasVerdict(Verdict::kError,
                         Check(root, 3.0, kTwoSteps, LinearCombination({1, -2, 1}, AtMost(0))),
                         "The follow-up run returned NaN"));
}

TEST(FollowUps, CompareEachWithTheSource) {
  EXPECT_METAMORPHIC(Square, Uniform(1.0, 5.0),
                     FollowUps(Add(1), Multiply(3), Against([](double x) { return x * x + 1; })),
                     Increases());
  const Result result = Check(Square, 3.0, FollowUps(Add(1), Add(-1)), Increases());
  ASSERT_TRUE(IsViolated(result, "adding -1 to the input (follow-up 2)"));
  EXPECT_EQ(result.findings().example->outputs, "y0 = 9\ny1 = 16\ny2 = 4");
  EXPECT_TRUE(IsError(Check(Square, 3.0, FollowUps(Add(1), Add(0)), DoesNotDecrease()),
                      ErrorCode::kInputUnchanged));
  const auto add_step = MappedBy(
      [](double output, double input, double follow_up) { return output + follow_up - input; });
  EXPECT_METAMORPHIC(Identity, 3.0, kTwoSteps,
                     All(add_step, LinearCombination({1, -2, 1}, EqualTo(0))));
}

TEST(FollowUps, AndSweepsShareTheSourceRuns) {
  std::int64_t source_run_count = 0;
  std::int64_t other_run_count = 0;
  const auto subject = [&](double x, Rng& rng) {
    return ++(x == 0 ? source_run_count : other_run_count), DrawNoise(rng);
  };
  const auto sweep = Sweep(Add<double>, {1.0, 2.0, 3.0, 4.0, 5.0, 6.0});
  const Result result = CheckStat(subject, 0.0, sweep, Mean(Unchanged()), IndependentSeeds());
  EXPECT_TRUE(result.holds()) << result;
  EXPECT_EQ(source_run_count, result.runs());
  // A follow-up that has passed gets no further runs.
  EXPECT_LT(other_run_count, 6 * source_run_count);
  source_run_count = other_run_count = 0;
  EXPECT_METAMORPHIC(subject, 0.0, kTwoSteps, Unchanged(), Cases(10));
  EXPECT_EQ(source_run_count, 10);
  EXPECT_EQ(other_run_count, 20);
}

TEST(FollowUps, GiveTheSameResultOnEveryExecutor) {
  const auto check = [](internal::Option option) {
    const auto subject = [](double x, Rng& rng) { return DrawCentered(x == 3 ? 0.2 : 0, rng); };
    return CheckStat(subject, 0.0, FollowUps(Add(1), Add(2), Add(3)), Mean(Unchanged()),
                     IndependentSeeds(), Seed(1), option);
  };
  const Result serial = check(Threads(1));
  ASSERT_TRUE(IsViolated(serial, "(follow-up 3)"));
  EXPECT_EQ(serial.estimates().at(0).follow_up, 2);
  for (const internal::Option& option : {Threads(3), Processes(2)}) {
    const Result parallel = check(option);
    EXPECT_EQ(parallel.runs(), serial.runs());
    EXPECT_EQ(parallel.findings().example->outputs, serial.findings().example->outputs);
  }
}

}  // namespace
}  // namespace metamorph::test
