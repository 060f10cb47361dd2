// How a statistical check samples, and its errors. The hypothesis tests have their own tests.

#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

using Doubles = std::vector<double>;

Doubles DrawBatch(int size, Rng& rng) {
  Doubles batch(static_cast<std::size_t>(size));
  for (double& value : batch) value = DrawNoise(rng);
  return batch;
}

TEST(Sampling, CountsTheRunsThatItTakes) {
  std::int64_t calls = 0;
  const auto counted = [&calls](double x, Rng& rng) { return ++calls, DrawCentered(x, rng); };
  const Result result = CheckStat(counted, Inputs(0.0, 1.0), Add(1), ShiftedBy(1));
  EXPECT_EQ(2 * result.runs(), calls);
  calls = 0;
  EXPECT_EQ(CheckStat(counted, 0.0, Add(1), ShiftedBy(1), Runs(100)).runs(), 100);
  EXPECT_EQ(calls, 200);
}

TEST(Sampling, SharesSeedsUnlessIndependentOrUnpaired) {
  const auto pairs_agree = [](auto... options) {
    std::array<std::vector<double>, 2> draws;
    const auto subject = [&](std::size_t side, Rng& rng) {
      return draws[side].emplace_back(DrawNoise(rng));
    };
    EXPECT_STAT_METAMORPHIC(subject, std::size_t{0}, Add(1), Mean(Unchanged()), options...);
    return draws[0] == draws[1];
  };
  EXPECT_TRUE(pairs_agree(Detect(1)));
  EXPECT_FALSE(pairs_agree(Detect(1), IndependentSeeds()));
  EXPECT_TRUE(pairs_agree(Runs(50), Using(Method::kPairedT)));
  EXPECT_FALSE(pairs_agree(Runs(50), Using(Method::kWelch)));
}

TEST(Sampling, RandomizesTheOrderOfArms) {
  int calls = 0;
  const auto order_dependent = [&calls](double /*x*/, Rng& rng) {
    return calls++ % 2 + DrawNoise(rng);
  };
  EXPECT_STAT_METAMORPHIC(order_dependent, 0.0, Add(1), Unchanged());
}

TEST(Sampling, NamesTheFailingInputAndComponent) {
  const auto subject = [](double x, Rng& rng) {
    return std::array{DrawNoise(rng), DrawCentered(x > 2 ? 1 : 0, rng)};
  };
  const Result result = CheckStat(subject, Inputs(0.0, 1.5, 5.0), Add(1), Unchanged());
  EXPECT_TRUE(IsViolated(result, "1 of 3 inputs; it is input #1, at component [1]"));
  const Estimate& estimate = result.estimates().front();
  EXPECT_EQ(estimate.input, 1);
  EXPECT_NEAR(estimate.observed - estimate.expected, 1, 1e-9);
  EXPECT_EQ(result.findings().sketch->component, "[1]");
  EXPECT_STAT_METAMORPHIC(subject, Inputs(0.0, 1.5, 5.0), Add(1), Unchanged(),
                          AllowViolations(0.34));
}

TEST(Sampling, DistinguishesLargeIntegers) {
  const auto subject = [](int x, Rng& rng) {
    return (std::int64_t{1} << 62) + x + static_cast<int>(rng() % 4);
  };
  EXPECT_STAT_METAMORPHIC(subject, 0, Add(1), ShiftedBy(1));
  EXPECT_VIOLATED(CheckStat(subject, 0, Add(1), Unchanged()));
}

TEST(Sampling, ComparesLabelsByFrequency) {
  const auto coin = [](double p, Rng& rng) { return DrawUnit(rng) < p ? "heads" : "tails"; };
  const auto flip = [](const std::string& side) { return side == "heads" ? "tails" : "heads"; };
  EXPECT_STAT_METAMORPHIC(coin, 0.3, Add(0.4), MappedBy(flip));
  EXPECT_TRUE(IsViolated(CheckStat(coin, 0.3, Add(0.4), Unchanged()), "outputs that are \""));
}

TEST(Sampling, PoolsBatchesOfAnyLength) {
  EXPECT_STAT_METAMORPHIC(DrawBatch, 3, Add(4), Pooled(Unchanged()));
  EXPECT_VIOLATED(CheckStat(DrawBatch, 3, Add(4), Pooled(ShiftedBy(1))));
  EXPECT_TRUE(IsError(CheckStat(DrawBatch, 3, Add(4), Unchanged()), ErrorCode::kLengthChanged,
                      {"", "3 elements", "7 elements"}));
  const auto variable_length = [](int /*x*/, Rng& rng) {
    return DrawBatch(rng() % 50 == 0 ? 1 : 2, rng);
  };
  EXPECT_TRUE(
      IsError(CheckStat(variable_length, 0, Add(1), Unchanged()), ErrorCode::kLengthChanged));
}

TEST(Sampling, ReportsAutocorrelatedRuns) {
  std::array<double, 2> walks{};
  const auto stateful = [&walks](std::size_t side, Rng& rng) {
    return walks[side] += static_cast<double>(side) + DrawUnit(rng);
  };
  EXPECT_TRUE(IsViolated(CheckStat(stateful, std::size_t{0}, Add(1), Mean(Unchanged())),
                         "keeps state between runs"));
  EXPECT_EQ(CheckStat(DrawCentered, 0.0, Add(1), Mean(Unchanged())).findings().advice, "");
}

TEST(NeverVacuous, WhenTheSubjectIsNotRandom) {
  const auto fixed_seed = [](double x) {
    Rng own(42);
    return DrawCentered(x, own);
  };
  EXPECT_TRUE(
      IsError(CheckStat(fixed_seed, 0.0, Add(1), ShiftedBy(1)), ErrorCode::kDeterministicSubject));
  EXPECT_TRUE(IsError(CheckStat(fixed_seed, 0.0, Add(1), Unchanged(), Runs(50)),
                      ErrorCode::kDeterministicSubject));
  EXPECT_TRUE(
      IsError(CheckStat([](double x, std::minstd_rand&) { return x; }, 0.0, Add(1), ShiftedBy(1)),
              ErrorCode::kDeterministicSubject));

  // A constant output is valid if the subject drew from its generator, and so is a rare outcome
  // from its own entropy.
  EXPECT_STAT_METAMORPHIC([](double x, std::minstd_rand& engine) { return engine() > 0 ? x : 0; },
                          0.0, Add(1), ShiftedBy(1));
  int calls = 0;
  const auto rare_outcome = [&calls](double /*x*/) {
    ++calls;
    return calls % 5000 == 0;
  };
  EXPECT_STAT_METAMORPHIC(rare_outcome, 0.0, Add(1), Unchanged());
}

TEST(NeverVacuous, InAStatisticalCheck) {
  EXPECT_TRUE(
      IsError(CheckStat(DrawCentered, 1.0, Multiply(1), Unchanged()), ErrorCode::kInputUnchanged));
  EXPECT_TRUE(IsError(CheckStat(DrawCentered, 0.0, Add(1), ShiftedBy(1).Within(2)),
                      ErrorCode::kChangeWithinTolerance));
  EXPECT_TRUE(IsError(
      CheckStat(DrawCentered, 1.0, Add(1), Unchanged(), Assume([](double) { return false; })),
      ErrorCode::kTooManyRejections));
  const auto rare = [](double bad, Rng& rng) { return rng() % 20 == 0 ? bad : DrawNoise(rng); };
  EXPECT_TRUE(IsError(CheckStat(rare, 0.0, Add(std::nan("")), Unchanged()), ErrorCode::kNanOutput));
  EXPECT_TRUE(
      IsError(CheckStat(rare, HUGE_VAL, Negate(), Mean(Unchanged())), ErrorCode::kInfiniteOutput));
  EXPECT_TRUE(
      IsError(CheckStat([](int, Rng& rng) { return rng(), Doubles(); }, 0, Add(1), Unchanged()),
              ErrorCode::kEmptyOutput));
  EXPECT_FALSE(
      CheckStat([](int, Rng& rng) { return rng(), Doubles(); }, 0, Add(1), Pooled(Unchanged()))
          .holds());
}

TEST(NeverVacuous, TooFewRunsReportsTheRequiredSampleSize) {
  EXPECT_TRUE(HasVerdict(Verdict::kUndecided,
                         CheckStat(DrawCentered, 0.0, Add(1), ShiftedBy(1), MaxRuns(50)),
                         "runs would do"));
  EXPECT_TRUE(IsError(CheckStat(DrawCentered, 0.0, Add(1), ShiftedBy(1), Runs(5)),
                      ErrorCode::kTestNotApplicable));
}

TEST(PassingCheck, ReportsTheDetectableEffectSize) {
  EXPECT_TRUE(HasVerdict(Verdict::kHolds, CheckStat(DrawCentered, 0.0, Add(1), ShiftedBy(1)),
                         "0.1 standard deviations"));
  const auto two_scales = [](double /*x*/, Rng& rng) {
    return std::array{DrawCentered(0, rng), 1000 * DrawCentered(0, rng)};
  };
  EXPECT_TRUE(HasVerdict(Verdict::kHolds, CheckStat(two_scales, 0.0, Add(1), Unchanged()),
                         "in the mean of [1]"));
  // 600 runs without a failure bound its rate by about 0.005.
  const auto succeeds = [](double /*x*/, Rng& rng) { return rng() != 0; };
  EXPECT_TRUE(HasVerdict(Verdict::kHolds, CheckStat(succeeds, 0.0, Add(1), Mean(Unchanged())),
                         "a change of 0.005 in the mean"));
}

TEST(PassingCheck, RulesOutNoChangeForSomeInput) {
  EXPECT_TRUE(HasVerdict(Verdict::kHolds, CheckStat(DrawCentered, 0.0, Add(0.02), ShiftedBy(0.02)),
                         "a change of 0.02 in the mean"));
  EXPECT_TRUE(IsError(CheckStat(DrawCentered, 0.0, Add(0.0035), ShiftedBy(0.0035)),
                      ErrorCode::kChangeBelowDetect, {"", "0.003"}));
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, Add(0.0035), ShiftedBy(0.0035), Detect(0.03));
  // A mean of 0 cannot show a factor, but one other input is enough.
  EXPECT_TRUE(
      IsError(CheckStat(DrawCentered, 0.0, Against(DrawCentered), Mean(ScaledBy(2)), Detect(1)),
              ErrorCode::kChangeMayBeZero));
  EXPECT_STAT_METAMORPHIC(DrawCentered, Inputs(0.0, 5.0, 0.0), Multiply(2), Mean(ScaledBy(2)));
}

TEST(Limits, OneLongBatchDoesNotDominateTheForecast) {
  int calls = 0;
  const auto long_first_batch = [&calls](int /*x*/, Rng& rng) {
    return DrawBatch(++calls <= 2 ? 30'000 : 100, rng);
  };
  const Result result = CheckStat(long_first_batch, 0, Add(1), Pooled(Mean(Unchanged())));
  EXPECT_TRUE(result.holds()) << result.report();
}

TEST(Limits, AreReportedEarly) {
  const Result wide =
      CheckStat([](int, Rng& rng) { return DrawBatch(10'001, rng); }, 0, Add(1), Unchanged());
  EXPECT_TRUE(IsError(wide, ErrorCode::kTooManyComponents, {10'001, 10'000}));
  EXPECT_EQ(wide.runs(), 1);
  const Result fine = CheckStat(DrawCentered, 0.0, Add(1), ShiftedBy(1), Detect(1e-6));
  EXPECT_TRUE(IsError(fine, ErrorCode::kRunLimit));
  EXPECT_EQ(fine.runs(), 0);
  const auto batch = [](int /*x*/, Rng& rng) { return DrawBatch(10'000, rng); };
  EXPECT_TRUE(
      IsError(CheckStat(batch, 0, Add(1), Unchanged(), Runs(100'000)), ErrorCode::kStorageLimit));
  EXPECT_TRUE(IsError(CheckStat(batch, 0, Add(1), Pooled(Mean(Unchanged())), Runs(100'000)),
                      ErrorCode::kComponentStorageLimit));
  EXPECT_TRUE(IsError(CheckStat([](int, Rng& rng) { return std::to_string(rng()); }, 0, Add(1),
                                Unchanged(), IndependentSeeds()),
                      ErrorCode::kTooManyCategories, {1000}));
}

}  // namespace
}  // namespace metamorph::test
