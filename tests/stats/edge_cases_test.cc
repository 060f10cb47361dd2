// Inputs on which well-known libraries had bugs, then each class of bug against every test.
// Expected values are from exact arithmetic, with only the last normal or t tail in floating point.

#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "metamorph/stats.h"
#include "stats/two_sample_tests.h"

namespace metamorph::stats {
namespace {

using Values = std::vector<double>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr Options kGreater{.alternative = Alternative::kGreater};

Values Tabulate(int count, const std::function<double(int)>& value) {
  Values values(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) values[static_cast<std::size_t>(i)] = value(i);
  return values;
}

Values ScaleAndShift(Values values, double scale, double shift = 0) {
  for (double& value : values) value = value * scale + shift;
  return values;
}

testing::AssertionResult IsClose(double actual, double expected) {
  if (std::abs(actual - expected) <= 1e-9 * std::abs(expected)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual << " is not " << expected;
}

testing::AssertionResult HasResult(const TestResult& result, double statistic, double p_value) {
  return IsClose(result.statistic, statistic) ? IsClose(result.p_value, p_value)
                                              : IsClose(result.statistic, statistic);
}

std::string GetErrorMessage(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

#define EXPECT_INVALID_ARGUMENT(call, message) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, message, GetErrorMessage([&] { call; }))

TEST(SignedRank, TiesDifferencesThatAreEqualInDecimal) {  // scipy/scipy#17667
  const Values x = {0.4, 0.8, 1.3, 2.4, 0.9, 1.7, 0.2, 3.1};
  const Values y = {0.3, 0.7, 1.4, 2.2, 0.7, 1.4, 0.4, 2.7};
  EXPECT_TRUE(HasResult(SignedRankTest(x, y, kGreater), 29, 21.0 / 256));
}

TEST(SignedRank, TreatsRoundingDifferencesAsZero) {  // scipy/scipy#26082
  const Values y = {0.3, 0.3, 0.6, 1.2, 3.3, 0.3, 0.6, 1};
  Values x = y;
  for (double& value : x) value = std::nextafter(value, 9);
  x.back() = 2;
  EXPECT_TRUE(HasResult(SignedRankTest(x, y), 1, 1));
  EXPECT_TRUE(HasResult(SignedRankTest(x, y, {.tie_tolerance = 0}), 36, 2.0 / 256));
}

TEST(SignedRank, IsExactAtAHalfIntegerStatistic) {  // scipy/scipy#19872
  const Values x = {12, 15, 9, 20, 14, 11, 18, 16, 13};
  const Values y = {10, 12, 11, 15, 10, 12, 13, 10, 6};
  const auto result = stats::SignedRankTest(x, y, {.alternative = stats::Alternative::kGreater});
  EXPECT_EQ(result.p_value, 6.0 / 512);
  EXPECT_EQ(result.statistic, 41.5);
}

TEST(SignedRank, GivesPValueOneForIdenticalPairs) {  // scipy/scipy#6805
  const Values x = Tabulate(30, [](int i) { return i % 7; });
  for (const Zeros zeros : {Zeros::kDrop, Zeros::kPratt, Zeros::kSplit}) {
    EXPECT_EQ(SignedRankTest(x, x, {.method = PValueMethod::kAsymptotic, .zeros = zeros}).p_value,
              1);
  }
}

TEST(SignedRank, ExcludesPrattZerosFromNullDistribution) {  // scipy/scipy#10223
  const Values x = Tabulate(80, [](int i) { return i < 14 ? 1 : -(i < 24); });
  EXPECT_TRUE(
      HasResult(SignedRankTest(x, Values(80), {.zeros = Zeros::kPratt, .continuity = false}), 959,
                0.41421617824252505));
}

TEST(SignedRank, ComputesSmallExactUpperTail) {  // scipy/scipy#26026
  const Values x = Tabulate(80, [](int i) { return i < 6 ? -(i + 1) : i + 1; });
  const Options exact{.alternative = Alternative::kGreater, .method = PValueMethod::kExact};
  EXPECT_TRUE(HasResult(SignedRankTest(x, Values(80), exact), 3219, 3.6974973381120337e-22));
}

Values MakeEveryThirdNegative(int count) {
  return Tabulate(count, [](int i) { return i % 3 == 1 ? -(i + 1) : i + 1; });
}

TEST(SignedRank, ReportsExactMethodAtFiftyPairs) {  // scipy/scipy#15969
  const SignedRankResult result = SignedRankTest(MakeEveryThirdNegative(50), Values(50));
  EXPECT_TRUE(HasResult(result, 833, 0.05935623218713815));
  EXPECT_EQ(result.negative_rank_sum, 50 * 51 / 2.0 - 833);
  EXPECT_EQ(result.method, PValueMethod::kExact);
}

TEST(SignedRank, ApproximatesOnRequestAndAboveFiftyPairs) {  // scipy/scipy#15969
  const Options normal{.method = PValueMethod::kAsymptotic};
  EXPECT_TRUE(HasResult(SignedRankTest(MakeEveryThirdNegative(50), Values(50), normal), 833,
                        0.059783172006659994));
  EXPECT_EQ(SignedRankTest(MakeEveryThirdNegative(51), Values(51)).method,
            PValueMethod::kAsymptotic);
}

TEST(RankSum, HandlesTieSizeWhoseCubeOverflows) {  // scipy/scipy#4017
  const Values x = Tabulate(1500, [](int i) { return i % 10 < 3; });
  const Values y = Tabulate(1500, [](int i) { return i % 4 == 0; });
  EXPECT_TRUE(HasResult(RankSumTest(x, y), 1181250, 0.0021685686209721926));
}

TEST(RankSum, UsesCorrectTailOfAsymmetricDistribution) {  // JuliaStats/HypothesisTests.jl#337
  const Values x = {1, 2, 2, 3, 5};
  const Values y = {2, 3, 4, 4, 6, 7, 7, 9};
  EXPECT_TRUE(HasResult(RankSumTest(x, y, {.alternative = Alternative::kLess}), 6.5, 30.0 / 1287));
  EXPECT_TRUE(HasResult(RankSumTest(y, x, kGreater), 33.5, 30.0 / 1287));
}

TEST(RankSum, RejectsNaN) {  // scipy/scipy#4067
  EXPECT_INVALID_ARGUMENT(RankSumTest(Values{4.5, kNaN, 0.5}, Values{kNaN, 3.5}),
                          "RankSumTest: x[1] is NaN");
}

TEST(Welch, GivesPValueOneForEqualConstants) {  // scipy/scipy#14418
  EXPECT_TRUE(HasResult(WelchTTest(Values(12, 0.3), Values(35, 0.3)), 0, 1));
}

TEST(Welch, IsAccurateAtLargeOffset) {  // scipy/scipy#14418
  const TTestResult result = WelchTTest(ScaleAndShift({1, 4, 2, 7, 3, 5, 4}, 1, 1e15),
                                        ScaleAndShift({6, 9, 4, 8, 11, 7}, 1, 1e15));
  EXPECT_TRUE(HasResult(result, -3.0494707219376576, 0.012706888348313619));
  EXPECT_TRUE(IsClose(result.df, 9.684661690176219));
}

TEST(Welch, ComputesDegreesOfFreedomAtSmallScale) {  // scipy/scipy#26169
  const TTestResult result = WelchTTest(ScaleAndShift({2, 5, 3, 6, 4}, 0x1p-300),
                                        ScaleAndShift({6, 9, 7, 12, 8, 5}, 0x1p-300));
  EXPECT_TRUE(HasResult(result, -3.101319367330914, 0.013545018489790589));
  EXPECT_TRUE(IsClose(result.df, 8.525930101465615));
}

TEST(PairedT, HandlesVarianceOverflow) {  // scipy/scipy#26113
  EXPECT_TRUE(HasResult(
      PairedTTest(ScaleAndShift({5, 7, 4, 9, 6}, 0x1p600), ScaleAndShift({4, 4, 5, 5, 3}, 0x1p600)),
      std::sqrt(5), 0.08900934250008567));
}

TEST(KolmogorovSmirnov, EvaluatesDistanceAfterEachTieGroup) {  // scipy/scipy#6575
  EXPECT_TRUE(
      HasResult(KolmogorovSmirnovTest(Values{0, 0, 0, 0, 1, 1, 1, 2}, Values{1, 1, 2, 2, 2, 2, 3}),
                33.0 / 56, 261.0 / 6435));
}

TEST(BrownForsythe, RejectsSamplesOfSizeTwo) {  // jasp-stats/jasp-desktop#313
  EXPECT_INVALID_ARGUMENT(BrownForsytheTest(Values{0.1, 0.7}, Values{0.2, 1.9}), "equally far");
}

TEST(BrownForsythe, GivesPValueOneForBalancedBinarySamples) {  // jasp-stats/jasp-desktop#313
  const Values x = Tabulate(20, [](int i) { return i % 2; });
  EXPECT_TRUE(HasResult(BrownForsytheTest(x, x), 0, 1));
  EXPECT_TRUE(
      HasResult(BrownForsytheTest(ScaleAndShift(x, 0.6, 0.1), ScaleAndShift(x, 0.6, 7.3)), 0, 1));
}

// Large samples bracket the median with a strided subsample, which an adversarial order can bias.
TEST(BrownForsythe, FindsTheMedianOfLargeSamplesInAnyOrder) {
  for (const int size : {16'384, 16'385}) {
    const Values ascending = Tabulate(size, [](int i) { return i; });
    const int half = size / 2;
    const double distance = half * (size - half) / static_cast<double>(size);
    Values adversarial = ascending;
    for (std::size_t i = 0; i < 1024; ++i) std::swap(adversarial[16 * i], adversarial[i]);
    EXPECT_TRUE(IsClose(BrownForsytheTest(ascending, Values(3)).estimate, distance));
    EXPECT_TRUE(IsClose(BrownForsytheTest(adversarial, Values(3)).estimate, distance));
  }
  const Values tied = Tabulate(20'000, [](int i) { return i % 5 == 0; });
  EXPECT_TRUE(IsClose(BrownForsytheTest(tied, Values(3)).estimate, 0.2));
}

TEST(Fisher, ComputesVerySmallPValue) {  // brentp/fishers_exact_test#27
  EXPECT_TRUE(HasResult(FisherExactTest(Values{40, 2}, Values{5, 90}), 360, 1.484697570483999e-26));
}

TEST(Fisher, IncludesEquallyLikelyTable) {  // scipy/scipy#4130
  EXPECT_TRUE(
      HasResult(FisherExactTest(Values{3, 17}, Values{10, 10}), 3.0 / 17, 0.040742395024931176));
}

class TwoSampleTests : public testing::TestWithParam<TwoSampleTest> {
 protected:
  static double ComputePValue(const Values& x, const Values& y, const Options& options = {}) {
    return GetParam().p_value(x, y, options);
  }

  const Values x_ = Tabulate(24, [](int i) { return i * 7 % 13 - 6; });
  const Values y_ = Tabulate(24, [](int i) { return i * 5 % 9 - 3; });
};

TEST_P(TwoSampleTests, AreScaleInvariant) {
  for (const double scale : {0x1p-1074, 0x1p-600, 0x1p-300, 0x1p-290, 0x1p290, 0x1p600, 0x1p1021}) {
    EXPECT_TRUE(IsClose(ComputePValue(ScaleAndShift(x_, scale), ScaleAndShift(y_, scale)),
                        ComputePValue(x_, y_)))
        << scale;
  }
}

TEST_P(TwoSampleTests, AreShiftInvariant) {
  for (const double offset : {1e9, 1e15, -8e15}) {
    EXPECT_TRUE(IsClose(ComputePValue(ScaleAndShift(x_, 1, offset), ScaleAndShift(y_, 1, offset)),
                        ComputePValue(x_, y_)))
        << offset;
  }
}

TEST_P(TwoSampleTests, IgnoreRoundingError) {
  const auto tenths = [](const Values& values) {
    return Tabulate(24, [&](int i) { return values[static_cast<std::size_t>(i)] / 10; });
  };
  EXPECT_TRUE(IsClose(ComputePValue(ScaleAndShift(x_, 0.1), tenths(y_)), ComputePValue(x_, y_)));
  EXPECT_NEAR(
      ComputePValue(ScaleAndShift(ScaleAndShift(x_, 1, 7), 0.1), tenths(ScaleAndShift(x_, 1, 7))),
      ComputePValue(x_, x_), 1e-9);
}

TEST_P(TwoSampleTests, ApplyTieTolerance) {
  const Options with_tolerance{.tie_tolerance = 0.1};
  EXPECT_EQ(ComputePValue({1, 1.01, 1}, {1.02, 1, 1}, with_tolerance), 1);
  if (GetParam().is_rank_based) {
    EXPECT_TRUE(IsClose(ComputePValue(ScaleAndShift(x_, 1, 0.01), y_, with_tolerance),
                        ComputePValue(x_, y_)));
  }
}

TEST_P(TwoSampleTests, GivesPValueOneForEqualConstants) {
  for (const Alternative alternative : {Alternative::kTwoSided, Alternative::kLess}) {
    for (const std::size_t size : {7U, 70U}) {
      EXPECT_EQ(ComputePValue(Values(size), Values(size), {.alternative = alternative}), 1);
      EXPECT_EQ(
          ComputePValue(Values(size, 0.1 + 0.2), Values(size, 0.3), {.alternative = alternative}),
          1);
    }
  }
}

TEST_P(TwoSampleTests, CompareConstantWithVaryingSample) {
  const double p_value = ComputePValue(Values(24, 0.3), ScaleAndShift(x_, 1, 5));
  EXPECT_GE(p_value, 0);
  EXPECT_LT(p_value, 0.01);
}

TEST_P(TwoSampleTests, RankOrRejectInfinities) {
  Values infinite = x_, finite = x_;
  infinite[0] = -kInfinity, finite[0] = -100;
  infinite[1] = kInfinity, finite[1] = 100;
  if (GetParam().is_rank_based) {
    Values y = y_;
    y[0] = y[1] = 0;
    EXPECT_TRUE(IsClose(ComputePValue(infinite, y), ComputePValue(finite, y)));
  } else {
    EXPECT_INVALID_ARGUMENT(ComputePValue(infinite, y_), "[0] is infinite");
  }
}

TEST_P(TwoSampleTests, ReportInvalidArguments) {
  Values with_nan = y_;
  with_nan[23] = kNaN;
  EXPECT_INVALID_ARGUMENT(ComputePValue(x_, with_nan), "[23] is NaN");
  EXPECT_INVALID_ARGUMENT(ComputePValue({}, {}), "needs at least");
  EXPECT_INVALID_ARGUMENT(ComputePValue(x_, y_, {.confidence = 95}),
                          "confidence must be in (0, 1), but is 95");
  EXPECT_INVALID_ARGUMENT(ComputePValue(x_, y_, {.tie_tolerance = -1}), "tie_tolerance");
  if (GetParam().is_paired) {
    EXPECT_INVALID_ARGUMENT(ComputePValue(x_, {1, 2, 3}), " 24");
  }
}

INSTANTIATE_TEST_SUITE_P(Stats, TwoSampleTests, testing::ValuesIn(kTwoSampleTests),
                         testing::PrintToStringParamName());

// On outputs of 0 and 1 each rank test reduces to a comparison of counts, whose z is known.
TEST(RankTests, HandleTieSizeWhoseCubeOverflowsInt64) {
  constexpr int kSize = 1'200'000;
  const Values x = Tabulate(kSize, [](int i) { return i < 1100; });
  const Values y = Tabulate(kSize, [](int i) { return i >= kSize - 1000; });
  const double total = 2.0 * kSize;
  const double unpaired = std::erfc(100 / std::sqrt(2 * 2100 * (total - 2100) / (total - 1)));
  const double is_paired = std::erfc(100 / std::sqrt(2 * 2100));
  EXPECT_TRUE(IsClose(RankSumTest(x, y, {.continuity = false}).p_value, unpaired));
  EXPECT_TRUE(IsClose(MoodTest(x, y).p_value, unpaired));
  EXPECT_TRUE(IsClose(SignedRankTest(x, y, {.zeros = Zeros::kPratt, .continuity = false}).p_value,
                      is_paired));
  EXPECT_TRUE(IsClose(FriedmanTest({x, y}).p_value, is_paired));
}

TEST(OneSampleT, HandlesScalesOffsetsAndConstants) {
  const Values x = {1, 4, 2, 7, 3, 5};
  const double p_value = OneSampleTTest(x, 2).p_value;
  for (const double scale : {0x1p-1074, 0x1p1020}) {
    EXPECT_TRUE(IsClose(OneSampleTTest(ScaleAndShift(x, scale), 2 * scale).p_value, p_value));
  }
  EXPECT_TRUE(IsClose(OneSampleTTest(ScaleAndShift(x, 1, 1e15), 1e15 + 2).p_value, p_value));
  EXPECT_EQ(OneSampleTTest(Values(9, 0.1 + 0.2), 0.3).p_value, 1);
  EXPECT_EQ(OneSampleTTest(Values(9, 0.4), 0.3).p_value, 0);
}

TEST(OneSampleT, IsAccurateWithLeadingOutlier) {
  Values x = Tabulate(100'000, [](int i) { return i == 0 ? 1e9 + 0.1 : 0.1 * (i % 7); });
  const double error = OneSampleTTest(x).standard_error;
  std::swap(x.front(), x.back());
  EXPECT_NEAR(OneSampleTTest(x).standard_error / error, 1, 1e-12);
}

TEST(Shifts, AreUnboundedWhenTheSamplesAreTooSmall) {
  const Shift shift = RankSumShift(Values{3, 9}, Values{1, 2});
  EXPECT_EQ(shift.estimate, 4.5);
  EXPECT_EQ(shift.interval.low, -kInfinity);
  EXPECT_EQ(SignedRankShift(Values{3, 9}, Values{1, 2}).interval.high, kInfinity);
}

TEST(Counts, HandleDegenerateInputs) {
  EXPECT_EQ(FisherExactTest(Values{0, 5}, Values{0, 8}).p_value, 1);
  EXPECT_EQ(ChiSquareTest(Table{{0, 5}, {0, 8}}).p_value, 1);
  EXPECT_EQ(ChiSquareTest(Values{4, 5, 1}, Values{1, 1, 0}).p_value, 0);
  EXPECT_EQ(BinomialTest(0, 9, 0).p_value, 1);
  EXPECT_EQ(BinomialTest(1, 9, 0).p_value, 0);
  EXPECT_EQ(BinomialTest(8, 9, 1).p_value, 0);
  EXPECT_TRUE(Holm({}).empty());
}

TEST(Counts, ReportInvalidArguments) {
  EXPECT_INVALID_ARGUMENT(ChiSquareTest(Values{0.2, 0.8}),
                          "observed[0] must be an integer, but is 0.2");
  EXPECT_INVALID_ARGUMENT(ChiSquareTest(Values{2, 8}, Values{1, 1, 1}), "but expected has 3");
  EXPECT_INVALID_ARGUMENT(ChiSquareTest(Table{{1, 2}, {3, -4}}), "counts[1][1] is negative");
  EXPECT_INVALID_ARGUMENT(FisherExactTest(Values{1, 2, 3}, Values{1, 2, 3}), "2 x 2");
  EXPECT_INVALID_ARGUMENT(FisherExactTest(Values{1, kNaN}, Values{1, 2}), "x[1] is NaN");
  EXPECT_INVALID_ARGUMENT(BinomialTest(10, 9), "successes must be in [0, 9], but is 10");
  EXPECT_INVALID_ARGUMENT(BinomialTest(1, 9, kNaN), "probability");
  EXPECT_INVALID_ARGUMENT(Holm(Values{0.1, 5}), "in [0, 1], but one is 5");
}

TEST(ExactMethods, ThrowAboveSizeLimits) {
  const Options exact{.method = PValueMethod::kExact};
  const Values large_sample(10'001);
  EXPECT_INVALID_ARGUMENT(RankSumTest(large_sample, large_sample, exact), "40,000");
  EXPECT_INVALID_ARGUMENT(SignedRankTest(large_sample, large_sample, exact), "1,000 pairs");
  EXPECT_INVALID_ARGUMENT(KolmogorovSmirnovTest(large_sample, large_sample, exact), "10,000");
}

}  // namespace
}  // namespace metamorph::stats
