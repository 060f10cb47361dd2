#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <vector>

#include "metamorph/metamorph.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

bool DrawSuccess(double probability, Rng& rng) { return DrawUnit(rng) < probability; }

std::vector<double> DrawTwoCenters(double first, Rng& rng) {
  return {first + DrawNoise(rng), 10 + DrawNoise(rng)};
}

TEST(KnownValue, OfAMeanIsTheExpectedSideOfTheFailure) {
  EXPECT_DISTRIBUTION(DrawCentered, 3.0, Mean(EqualTo(3)));
  const Result result = CheckDistribution(DrawCentered, 3.5, Mean(EqualTo(3)), Detect(0.4));
  EXPECT_TRUE(IsViolated(result, "Violated: the mean of the output should be 3."));
  EXPECT_EQ(result.estimates().at(0).expected, 3);
  EXPECT_NEAR(result.estimates().at(0).observed, 3.5, 0.15);
  EXPECT_EQ(result.report().find("ollow-up"), std::string::npos) << result;
}

TEST(KnownValue, BoundsAShareFromEitherSide) {
  EXPECT_DISTRIBUTION(DrawSuccess, Inputs(0.9, 0.97, 1.0), Mean(AtLeast(0.9)));
  EXPECT_DISTRIBUTION(DrawSuccess, Inputs(0.0, 0.1), Mean(AtMost(0.1)));
  const Result result = CheckDistribution(DrawSuccess, 0.7, Mean(AtLeast(0.9)));
  EXPECT_TRUE(IsViolated(result, "the mean is at least 0.9"));
  EXPECT_LT(result.runs(), 600);
  EXPECT_VIOLATED(CheckDistribution(DrawSuccess, 0.3, Mean(AtMost(0.1))));
}

TEST(KnownValue, OfAVarianceIsComparedWithTheVariance) {
  EXPECT_DISTRIBUTION(DrawScaled, 2.0, Variance(EqualTo(4)));
  EXPECT_DISTRIBUTION(DrawScaled, 2.0, Variance(AtMost(5)));
  const Result result =
      CheckDistribution(DrawScaled, 2.0, Variance(EqualTo(2)), OutputRange(-6, 6));
  EXPECT_TRUE(IsViolated(result, "the variance is 2"));
  EXPECT_NEAR(result.estimates().at(0).observed, 4, 1);
  EXPECT_TRUE(IsError(CheckDistribution(DrawScaled, 2.0, Variance(EqualTo(-1))),
                      ErrorCode::kArgumentOutOfRange));
}

TEST(KnownValue, OfAQuantileHoldsOnAnAtomAndInAContinuum) {
  const auto draw_uniform = [](double width, Rng& rng) { return width * DrawUnit(rng); };
  EXPECT_DISTRIBUTION(draw_uniform, 10.0, Quantile(0.9, EqualTo(9)));
  EXPECT_DISTRIBUTION(draw_uniform, 10.0, Quantile(0.2, AtMost(7)));
  EXPECT_VIOLATED(CheckDistribution(draw_uniform, 10.0, Quantile(0.9, EqualTo(8))));
  EXPECT_VIOLATED(CheckDistribution(draw_uniform, 10.0, Quantile(0.2, AtLeast(3))));
  EXPECT_DISTRIBUTION(DrawSuccess, 0.7, Quantile(0.5, EqualTo(1)));
  EXPECT_VIOLATED(CheckDistribution(DrawSuccess, 0.3, Quantile(0.5, EqualTo(1))));
}

TEST(KnownValue, AppliesToEachComponent) {
  EXPECT_DISTRIBUTION(DrawTwoCenters, 1.0, Mean(EqualTo({1, 10})));
  EXPECT_DISTRIBUTION(DrawTwoCenters, 1.0, Variance(EqualTo(1)));
  EXPECT_DISTRIBUTION(DrawTwoCenters, 10.0, Pooled(Mean(EqualTo(10))));
  EXPECT_TRUE(
      IsViolated(CheckDistribution(DrawTwoCenters, 1.0, Mean(EqualTo({1, 11})), Detect(0.4)),
                 "component [1]"));
  EXPECT_TRUE(IsError(CheckDistribution(DrawTwoCenters, 1.0, Mean(EqualTo({1, 2, 3}))),
                      ErrorCode::kOracleSize, {"", 3, 2}));
  EXPECT_TRUE(IsError(CheckDistribution(DrawTwoCenters, 1.0, Mean(EqualTo({1, NAN}))),
                      ErrorCode::kInvalidKnownValue));
}

TEST(KnownValue, TakesAToleranceAndADurationInAnyUnit) {
  using Minutes = std::chrono::duration<double, std::ratio<60>>;
  const auto draw_wait = [](double mean, Rng& rng) { return Minutes(DrawCentered(mean, rng)); };
  const auto two_minutes = Mean(EqualTo(std::chrono::seconds(120)));
  EXPECT_DISTRIBUTION(draw_wait, 2.0, two_minutes);
  EXPECT_DISTRIBUTION(draw_wait, 2.4, two_minutes.Within(std::chrono::seconds(30)));
  EXPECT_VIOLATED(CheckDistribution(draw_wait, 3.0, two_minutes.Within(0.5), Detect(0.4)));
}

TEST(Oracle, IsEvaluatedOnceForEachInput) {
  std::atomic<int> call_count = 0;
  const auto known_mean =
      Mean(EqualTo([&call_count](double center) { return ++call_count, center; }));
  EXPECT_DISTRIBUTION(DrawCentered, Inputs(1.0, 2.0, 3.0), known_mean, Threads(2));
  EXPECT_EQ(call_count.exchange(0), 3);
  EXPECT_DISTRIBUTION(DrawCentered, Uniform(0.0, 5.0), known_mean, Candidates(32), Threads(2));
  EXPECT_EQ(call_count, 32);
}

TEST(KnownValue, IsSearchedOverGeneratedInputs) {
  const auto biased_above_8 = [](double center, Rng& rng) {
    return DrawCentered(center + (center > 8 ? 1 : 0), rng);
  };
  const Result result = CheckDistribution(biased_above_8, Uniform(0.0, 10.0),
                                          Mean(EqualTo(Identity)), OutputRange(-3, 14));
  ASSERT_TRUE(IsViolated(result, "the input >= about"));
  EXPECT_GT(std::stod(result.findings().example->source_input), 8);
}

TEST(KnownValue, OfAShareOrAQuantileIsSearchedAmongInputsWithEqualOutputs) {
  const auto cube = [](double x) { return x * x * x; };
  const auto draw_biased = [&](double x, Rng& rng) {
    return DrawSuccess(cube(x) + (x > 0.7 && x < 0.8 ? 0.3 : 0), rng);
  };
  EXPECT_VIOLATED(CheckDistribution(draw_biased, Uniform(0.0, 1.0), Mean(EqualTo(cube))));
  const auto clip = [](double x) { return std::max(0.0, x); };
  const auto draw_clipped = [&](double x, Rng& rng) {
    return clip(DrawCentered(x > 8 ? x - 1 : x, rng));
  };
  EXPECT_VIOLATED(
      CheckDistribution(draw_clipped, Uniform(-10.0, 10.0), Quantile(0.5, EqualTo(clip))));
}

// A payout of 1,000 on average, with the probability 10^-rarity.
double DrawPayout(double rarity, Rng& rng) {
  return DrawUnit(rng) < std::pow(10, -rarity) ? 2000 * DrawUnit(rng) : 0;
}
double ComputeMeanPayout(double rarity) { return 1000 * std::pow(10, -rarity); }

TEST(KnownValue, ThatComesFromRareRunsNeitherFailsNorHidesAFault) {
  const auto known_mean = Mean(EqualTo(ComputeMeanPayout));
  const auto biased = [](double rarity, Rng& rng) {
    return DrawPayout(rarity, rng) + (rarity < 0.5 ? 500 : 0);
  };
  for (int seed = 0; seed < 3; ++seed) {
    EXPECT_DISTRIBUTION(DrawPayout, Inputs(3.8, 3.9, 4.0), known_mean, Seed(seed));
    EXPECT_DISTRIBUTION(DrawPayout, Uniform(0.0, 6.0), known_mean, Seed(seed));
    EXPECT_VIOLATED(CheckDistribution(biased, Uniform(0.0, 6.0), known_mean, Seed(seed)));
  }
}

TEST(KnownValue, WithRunsHasExactlyThatSampleSize) {
  // A t-test would reject the usual sample, in which every run succeeds.
  const Result result = CheckDistribution(DrawSuccess, 0.999, Mean(EqualTo(0.999)), Runs(200));
  EXPECT_TRUE(HasVerdict(Verdict::kHolds, result));
  EXPECT_EQ(result.runs(), 200);
  EXPECT_GT(result.findings().detect, 0.4);
  EXPECT_VIOLATED(CheckDistribution(DrawCentered, 5.0, Mean(EqualTo(3)), Runs(200)));
  EXPECT_TRUE(IsError(CheckDistribution(DrawCentered, 5.0, Mean(EqualTo(3)), Runs(10)),
                      ErrorCode::kCountOutOfRange));
}

TEST(KnownValue, WithRunsWaitsForTheRareOutcomesOfAMean) {
  // A third of these samples have no payout.
  for (int seed = 0; seed < 12; ++seed)
    EXPECT_DISTRIBUTION(DrawPayout, 2.0, Mean(EqualTo(ComputeMeanPayout)), Runs(100), Seed(seed));
  EXPECT_TRUE(IsViolated(CheckDistribution(DrawPayout, 1.0, Mean(EqualTo(5000)), Runs(100)),
                         "unless the rarest 0.1% of runs carry the statistic"));
}

TEST(KnownValue, IsNotMetByAConstantRealOutputInAnyUnit) {
  const auto stuck = [](double value, Rng& rng) { return rng(), value; };
  EXPECT_TRUE(HasVerdict(Verdict::kUndecided, CheckDistribution(stuck, Inputs(0.0, 0.0),
                                                                Mean(EqualTo(1e-4)), Detect(0.4))));
}

TEST(KnownValue, IsNotMetByAConstantOutputAtTheFirstOfSeveralInputs) {
  const auto stuck_at_first = [](double mean, Rng& rng) {
    return DrawCentered(mean, rng) * (mean < 1 ? 0 : 1);
  };
  const auto known_mean = Mean(EqualTo(Identity));
  EXPECT_TRUE(HasVerdict(Verdict::kUndecided, CheckDistribution(stuck_at_first, Inputs(1e-3, 5.0),
                                                                known_mean, Detect(0.4))));
}

TEST(KnownValue, ThatNoOutputCanHaveIsAnError) {
  EXPECT_TRUE(IsError(CheckDistribution(DrawSuccess, 0.5, Mean(AtMost(5))),
                      ErrorCode::kKnownValueOutOfRange));
  const auto draw_wait = [](double mean, Rng& rng) {
    return std::chrono::duration<double>(DrawCentered(mean, rng));
  };
  EXPECT_TRUE(IsError(CheckDistribution(draw_wait, 1.0, Variance(EqualTo(std::chrono::seconds(1)))),
                      ErrorCode::kDurationAsVariance));
}

TEST(KnownValue, NeedsARandomSubject) {
  EXPECT_TRUE(IsError(CheckDistribution(Identity, 3.0, Mean(EqualTo(3)), Detect(1)),
                      ErrorCode::kDeterministicSubject));
}

}  // namespace
}  // namespace metamorph::test
