#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "format/decision_text.h"
#include "inference/hypothesis_test.h"
#include "metamorph/metamorph.h"
#include "metamorph/stats.h"

namespace metamorph::internal {
namespace {

using Values = std::vector<double>;
using Draw = std::function<double(Rng&)>;
using enum Method;

constexpr Claim kMean{.statistic = Statistic::kMean};
constexpr Claim kVariance{.statistic = Statistic::kVariance};
constexpr Claim kMedian{.statistic = Statistic::kQuantile};

template <class Member, class Value>
Claim SetMember(Claim claim, Member Claim::* member, Value value) {
  claim.*member = value;
  return claim;
}

Claim SetOrder(Order order, Claim claim = {}) { return SetMember(claim, &Claim::order, order); }

Draw MakeNormal(double mean = 0, double sd = 1) {
  return [=](Rng& rng) { return std::normal_distribution<>(mean, sd)(rng); };
}

Values RepeatValues(std::initializer_list<std::pair<double, std::size_t>> groups) {
  Values values;
  for (const auto& [value, count] : groups) values.insert(values.end(), count, value);
  return values;
}

Column MakeColumn(const Claim& claim, Values source, Values follow_up) {
  Column column;
  column.claim = claim;
  column.epsilon = std::numeric_limits<double>::epsilon();
  column.source().values = std::move(source);
  column.follow_up().values = std::move(follow_up);
  return column;
}

Column MakeCategoricalColumn(Values source, Values follow_up) {
  Column column = MakeColumn({}, std::move(source), std::move(follow_up));
  column.categorical = true;
  for (int i = 0; i < 100; ++i) column.categories.push_back("c" + std::to_string(i));
  return column;
}

TestParameters MakeParameters(std::size_t runs, std::vector<Method> methods, double alpha = 1e-6) {
  TestParameters parameters;
  parameters.runs = static_cast<std::int64_t>(runs);
  parameters.methods = std::move(methods);
  parameters.alpha = alpha;
  return parameters;
}

Decision RunTest(std::vector<Column> columns, std::vector<Method> methods = {},
                 double alpha = 1e-6) {
  const std::size_t runs = columns[0].source().GetRunCount();
  return MakeFixedSampleTest(MakeParameters(runs, std::move(methods), alpha))
      ->ConsumeBatch(columns)
      .value();
}

class FixedSample : public testing::Test {
 protected:
  Values DrawSample(const Draw& draw, std::size_t size) {
    Values values(size);
    for (double& value : values) value = draw(rng_);
    return values;
  }

  Column DrawColumn(const Claim& claim, const Draw& source, const Draw& follow_up,
                    std::size_t runs = 400) {
    Values first = DrawSample(source, runs);
    return MakeColumn(claim, std::move(first), DrawSample(follow_up, runs));
  }

  Reason GetReason(const Claim& claim, const Draw& source, const Draw& follow_up,
                   std::vector<Method> methods = {}) {
    return RunTest({DrawColumn(claim, source, follow_up)}, std::move(methods)).reason;
  }

  // A run is a batch whose values share one random level, and so say no more than one value does.
  Column DrawPooledColumn(const Claim& claim, double shift) {
    Column column = MakeColumn(SetMember(claim, &Claim::pooled, true), {}, {});
    for (Series* arm : {&column.source(), &column.follow_up()}) {
      for (int run = 0; run < 100; ++run) {
        const double level = MakeNormal(arm == &column.source() ? 0 : shift)(rng_);
        arm->values.insert(arm->values.end(), rng_() % 30, level);
        arm->ends.push_back(arm->values.size());
      }
    }
    return column;
  }

  // Of 1,000 checks at an Alpha of 5%. More than 83 has a probability of 4e-6 at the nominal rate.
  static int CountFailures(const std::function<std::vector<Column>()>& make,
                           const std::vector<Method>& methods = {}) {
    int failures = 0;
    for (int i = 0; i < 1000; ++i) {
      failures += RunTest(make(), methods, 0.05).verdict == Verdict::kHolds ? 0 : 1;
    }
    return failures;
  }
  static constexpr int kMaxFailureCount = 83;

  Rng rng_{2024};
};

// The text of an error decision includes `words`.
void ExpectError(const Decision& decision, const char* words, const Claim& claim = {}) {
  EXPECT_EQ(decision.verdict, Verdict::kError);
  ClaimEntry entry;
  entry.claim.statistic = claim.statistic;
  entry.claim.order = claim.order;
  Findings findings;
  DescribeDecision(entry, decision, {}, findings);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, findings.cause + findings.advice);
}

TEST_F(FixedSample, EveryMethodIsTheTestOfItsName) {
  const Column column =
      DrawColumn(SetMember({}, &Claim::scale, 2), MakeNormal(), MakeNormal(0.5, 3), 40);
  const Values& x = column.follow_up().values;
  Values y = column.source().values;
  for (double& value : y) value *= 2;
  const std::vector<std::pair<Method, double>> expected = {
      {kWelch, stats::WelchTTest(x, y).p_value},
      {kStudent, stats::StudentTTest(x, y).p_value},
      {kPairedT, stats::PairedTTest(x, y).p_value},
      {kRankSum, stats::RankSumTest(x, y).p_value},
      {kSignedRank, stats::SignedRankTest(x, y).p_value},
      {kMood, stats::MoodTest(x, y).p_value},
      {kBrownForsythe, stats::BrownForsytheTest(x, y).p_value},
      {kF, stats::FTest(x, y).p_value},
      {kKolmogorovSmirnov, stats::KolmogorovSmirnovTest(x, y).p_value}};
  for (const auto& [method, p_value] : expected) {
    const Decision above = RunTest({column}, {method}, p_value * 1.001);
    const Estimate& estimate = above.estimates.at(0).estimate;
    EXPECT_EQ(estimate.method, method);
    EXPECT_DOUBLE_EQ(estimate.p_value, p_value);
    EXPECT_LT(estimate.low, estimate.observed - estimate.expected);
    EXPECT_GT(estimate.high, estimate.observed - estimate.expected);
    EXPECT_EQ(above.verdict, Verdict::kViolated);
    EXPECT_EQ(RunTest({column}, {method}, p_value * 0.999).verdict, Verdict::kHolds);
  }
}

TEST_F(FixedSample, ClaimsGetTheTestsThatSuitThem) {
  const auto get_selected_methods = [&](const std::vector<Claim>& claims,
                                        std::vector<Method> named = {}) {
    std::vector<Column> columns;
    columns.reserve(claims.size());
    for (const Claim& claim : claims)
      columns.push_back(DrawColumn(claim, MakeNormal(), MakeNormal()));
    std::vector<Method> methods;
    for (const auto& entry : RunTest(columns, std::move(named)).estimates) {
      methods.push_back(entry.estimate.method.value());
    }
    return methods;
  };
  EXPECT_EQ(get_selected_methods({{}}), std::vector({kRankSum, kMood}));
  EXPECT_EQ(get_selected_methods({SetMember({}, &Claim::within, 1)}),
            std::vector({kRankSum, kBrownForsythe}));
  EXPECT_EQ(get_selected_methods({SetOrder(Order::kDoesNotIncrease)}), std::vector({kRankSum}));
  EXPECT_EQ(get_selected_methods({kMean, kVariance}), std::vector({kWelch, kWelch}));
  EXPECT_EQ(get_selected_methods({kMean, kVariance}, {kStudent, kF}), std::vector({kStudent, kF}));
}

TEST_F(FixedSample, OnlyPairedTestsShareSeeds) {
  const auto shares = [](const TestParameters& parameters) {
    return MakeFixedSampleTest(parameters)->SharesSeeds();
  };
  TestParameters paired = MakeParameters(30, {kPairedT, kSignedRank});
  EXPECT_TRUE(shares(paired));
  paired.independent_seeds = true;
  EXPECT_FALSE(shares(paired));
  EXPECT_FALSE(shares(MakeParameters(30, {})));
  EXPECT_FALSE(shares(MakeParameters(30, {kPairedT, kMood})));
}

TEST_F(FixedSample, OrdersAreOneSidedTests) {
  for (const Method method : {kWelch, kPairedT, kRankSum, kSignedRank, kKolmogorovSmirnov}) {
    const auto get_reason = [&](Order order, double shift) {
      return GetReason(SetOrder(order), MakeNormal(), MakeNormal(shift), {method});
    };
    EXPECT_EQ(get_reason(Order::kIncreases, 1), Reason::kNone);
    EXPECT_EQ(get_reason(Order::kIncreases, 0), Reason::kNoChange);
    EXPECT_EQ(get_reason(Order::kIncreases, -1), Reason::kDiffers);
    EXPECT_EQ(get_reason(Order::kDecreases, -1), Reason::kNone);
    EXPECT_EQ(get_reason(Order::kDoesNotIncrease, 0), Reason::kNone);
    EXPECT_EQ(get_reason(Order::kDoesNotIncrease, 1), Reason::kDiffers);
    EXPECT_EQ(get_reason(Order::kDoesNotDecrease, 1), Reason::kNone);
  }
}

TEST_F(FixedSample, AStrictOrderNeedsOneComponentToMoveAndNoneToOpposeIt) {
  const auto draw_shifted_column = [&](double by) {
    return DrawColumn(SetOrder(Order::kIncreases), MakeNormal(), MakeNormal(by));
  };
  EXPECT_EQ(RunTest({draw_shifted_column(0), draw_shifted_column(1)}).reason, Reason::kNone);
  EXPECT_EQ(RunTest({draw_shifted_column(-1), draw_shifted_column(1)}).reason, Reason::kDiffers);
  Column other_claim = draw_shifted_column(0);
  other_claim.claim_index = 1;
  const Decision decision = RunTest({draw_shifted_column(1), other_claim});
  EXPECT_EQ(decision.reason, Reason::kNoChange);
  EXPECT_EQ(decision.estimates.at(0).column, 1U);
}

TEST_F(FixedSample, AVarianceClaimAppliesToTheVarianceAlone) {
  const Claim ninefold = SetMember(kVariance, &Claim::scale, 9);
  for (const Method method : {kWelch, kF, kBrownForsythe, kMood}) {
    EXPECT_EQ(GetReason(ninefold, MakeNormal(), MakeNormal(50, 3), {method}), Reason::kNone);
    EXPECT_EQ(GetReason(ninefold, MakeNormal(), MakeNormal(0, 9), {method}), Reason::kDiffers);
    EXPECT_EQ(GetReason(SetOrder(Order::kDecreases, kVariance), MakeNormal(0, 3), MakeNormal(50),
                        {method}),
              Reason::kNone);
    EXPECT_EQ(GetReason(ninefold, MakeNormal(0, 1e200), MakeNormal(0, 9e200), {method}),
              Reason::kDiffers);
  }
  EXPECT_EQ(GetReason(SetMember(kVariance, &Claim::shift, 8e80), MakeNormal(0, 1e40),
                      MakeNormal(0, 3e40)),
            Reason::kNone);
}

TEST_F(FixedSample, WithinAcceptsADifferenceOfItsSize) {
  for (const Claim& claim : {Claim{}, kMean, kMedian}) {
    for (const Claim& tolerant :
         {SetMember(claim, &Claim::within, 2), SetMember(claim, &Claim::within_relative, 0.02)}) {
      EXPECT_EQ(GetReason(tolerant, MakeNormal(-100), MakeNormal(-98.1)), Reason::kNone);
      EXPECT_EQ(GetReason(tolerant, MakeNormal(-100), MakeNormal(-101.9)), Reason::kNone);
      EXPECT_EQ(GetReason(tolerant, MakeNormal(-100), MakeNormal(-97)), Reason::kDiffers);
      EXPECT_EQ(GetReason(tolerant, MakeNormal(-100), MakeNormal(-103)), Reason::kDiffers);
      EXPECT_EQ(
          GetReason(SetOrder(Order::kIncreases, tolerant), MakeNormal(100), MakeNormal(101.5)),
          Reason::kNoChange);
    }
  }
  EXPECT_EQ(GetReason(SetMember({}, &Claim::within, 2), MakeNormal(), MakeNormal(0, 2)),
            Reason::kDiffers);
  for (const Method method : {kWelch, kF}) {
    const Claim tolerant = SetMember(kVariance, &Claim::within_relative, 3);
    EXPECT_EQ(GetReason(tolerant, MakeNormal(), MakeNormal(0, 2), {method}), Reason::kNone);
    EXPECT_EQ(GetReason(tolerant, MakeNormal(), MakeNormal(0, 4), {method}), Reason::kDiffers);
  }
}

TEST_F(FixedSample, RoundingIsNoDifference) {
  const Values counts = DrawSample([](Rng& rng) { return static_cast<double>(rng() % 4); }, 5000);
  Values tenths = counts, floats = counts;
  for (double& value : tenths) value /= 10;
  for (double& value : floats) value = static_cast<float>(value / 10);
  const Claim tenth = SetMember({}, &Claim::scale, 0.1);
  Column in_floats = MakeColumn(tenth, counts, floats);
  in_floats.epsilon = std::numeric_limits<float>::epsilon();
  const std::vector<Column> columns = {
      MakeColumn(tenth, counts, tenths), in_floats,
      MakeColumn(SetMember(kVariance, &Claim::scale, 0.01), counts, tenths),
      MakeColumn({}, Values(5000, 1), Values(5000, 1 + 1e-13))};
  const Decision decision = RunTest(columns, {kWelch, kStudent, kPairedT, kRankSum, kSignedRank,
                                              kMood, kBrownForsythe, kF, kKolmogorovSmirnov});
  EXPECT_EQ(decision.estimates.size(), 30U);
  for (const ColumnEstimate& entry : decision.estimates) EXPECT_GT(entry.estimate.p_value, 0.99);
  EXPECT_EQ(RunTest({columns[2]}, {kPairedT}, 0.9).verdict, Verdict::kHolds);
}

TEST_F(FixedSample, SmallValuesAndHugeOffsetsAreNotAllEqual) {
  EXPECT_EQ(GetReason({}, MakeNormal(0, 1e-200), MakeNormal(1e-200, 1e-200)), Reason::kDiffers);
  EXPECT_EQ(GetReason({}, MakeNormal(1e12), MakeNormal(1e12 + 1)), Reason::kDiffers);
  EXPECT_EQ(GetReason(kMean, MakeNormal(1e12), MakeNormal(1e12)), Reason::kNone);
}

TEST_F(FixedSample, OneAlphaCoversAllColumns) {
  const int failures = CountFailures([&] {
    std::vector<Column> columns(20);
    for (Column& column : columns) column = DrawColumn(kMean, MakeNormal(), MakeNormal(), 20);
    return columns;
  });
  EXPECT_LE(failures, kMaxFailureCount);
  EXPECT_GE(failures, 15);
}

TEST_F(FixedSample, TheMostSignificantDifferenceComesFirst) {
  const Decision decision = RunTest({DrawColumn(kMean, MakeNormal(), MakeNormal()),
                                     DrawColumn(kMean, MakeNormal(), MakeNormal(1)),
                                     DrawColumn(kMean, MakeNormal(), MakeNormal(2))});
  ASSERT_EQ(decision.estimates.size(), 3U);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(decision.estimates[i].column, 2 - i);
    EXPECT_EQ(decision.estimates[i].estimate.at_fault, i < 2);
  }
}

TEST_F(FixedSample, TheDetectableDifferenceMatchesAPowerCalculation) {
  const double detectable = RunTest({DrawColumn(kMean, MakeNormal(), MakeNormal(), 2000)})
                                .estimates.at(0)
                                .estimate.detectable;
  // R: power.t.test(2000, sig.level = 1e-6, power = 0.95)$delta
  EXPECT_NEAR(detectable, 0.207, 0.012);
}

TEST_F(FixedSample, ReportsTheRunCountThatCouldReachAlpha) {
  const auto get_required_run_count = [&](const Claim& claim, std::vector<Method> methods,
                                          std::size_t runs) {
    return RunTest({DrawColumn(claim, MakeNormal(), MakeNormal(), runs)}, std::move(methods))
        .runs_needed;
  };
  EXPECT_EQ(get_required_run_count({}, {kRankSum}, 5), 12);  // 2 / C(24, 12) < 1e-6 < 2 / C(22, 11)
  EXPECT_EQ(get_required_run_count({}, {kRankSum}, 12), 0);
  EXPECT_EQ(get_required_run_count({}, {kSignedRank}, 20), 21);  // 2 / 2^21 < 1e-6 < 2 / 2^20
  EXPECT_EQ(get_required_run_count(SetOrder(Order::kIncreases), {kSignedRank}, 3), 20);
  EXPECT_EQ(get_required_run_count({}, {kRankSum, kKolmogorovSmirnov}, 12),
            13);  // Each has half of Alpha.
  EXPECT_EQ(get_required_run_count(kMean, {}, 1), 2);
  EXPECT_EQ(get_required_run_count(kVariance, {}, 2), 3);
  // The 21 largest values must all be able to come from one side.
  EXPECT_EQ(get_required_run_count(SetMember(kMedian, &Claim::quantile, 0.99), {}, 100), 1025);
  EXPECT_EQ(RunTest({MakeCategoricalColumn({0, 1, 0}, {1, 1, 0})}).runs_needed, 12);
}

TEST_F(FixedSample, CategoriesGetFishersTest) {
  const Decision decision = RunTest({MakeCategoricalColumn(
      RepeatValues({{0, 40}, {1, 30}, {2, 30}}), RepeatValues({{0, 55}, {1, 43}, {2, 2}}))});
  const Estimate& estimate = decision.estimates.at(0).estimate;
  EXPECT_EQ(decision.verdict, Verdict::kViolated);
  EXPECT_EQ(estimate.category, "c2");
  EXPECT_EQ(estimate.expected, 0.3);
  EXPECT_EQ(estimate.observed, 0.02);
  EXPECT_EQ(estimate.p_value, stats::FisherExactTest(Values{2, 98}, Values{30, 70}).p_value);

  const Draw die = [](Rng& rng) { return static_cast<double>(rng() % 6); };
  EXPECT_LE(CountFailures([&] {
              return std::vector{MakeCategoricalColumn(DrawSample(die, 60), DrawSample(die, 60))};
            }),
            kMaxFailureCount);
}

TEST_F(FixedSample, AQuantileClaimAppliesToThatQuantileAlone) {
  const Claim ninetieth = SetMember(kMedian, &Claim::quantile, 0.9);
  EXPECT_EQ(GetReason(kMedian, MakeNormal(), MakeNormal(0, 5)), Reason::kNone);
  EXPECT_EQ(GetReason(ninetieth, MakeNormal(), MakeNormal(0, 5)), Reason::kDiffers);
  EXPECT_EQ(GetReason(SetOrder(Order::kIncreases, ninetieth), MakeNormal(), MakeNormal(0, 5)),
            Reason::kNone);
  EXPECT_EQ(RunTest({MakeColumn(kMedian, Values(30, 0), Values(30, 1))}).reason, Reason::kDiffers);
  // Both medians are 1, though nothing else is alike.
  const Column tied =
      MakeColumn(kMedian, RepeatValues({{0, 450}, {1, 550}}), RepeatValues({{1, 550}, {2, 450}}));
  EXPECT_EQ(RunTest({tied}, {}, 0.05).verdict, Verdict::kHolds);
  EXPECT_LE(CountFailures([&] {
              return std::vector{DrawColumn(kMedian, MakeNormal(), MakeNormal(0, 4), 100)};
            }),
            kMaxFailureCount);
}

TEST_F(FixedSample, TheRunStaysTheUnitOfEvidenceInABatch) {
  for (const Claim& claim : {kMean, kVariance}) {
    EXPECT_LE(CountFailures([&] { return std::vector{DrawPooledColumn(claim, 0)}; }),
              kMaxFailureCount);
  }
  EXPECT_EQ(RunTest({DrawPooledColumn(kMean, 2)}).reason, Reason::kDiffers);
}

TEST_F(FixedSample, InfinityIsAnOutcomeForTheRankTests) {
  const double infinity = std::numeric_limits<double>::infinity();
  const Column column = MakeColumn({}, RepeatValues({{1, 90}, {infinity, 10}}),
                                   RepeatValues({{1, 10}, {infinity, 90}}));
  for (const Method method : {kRankSum, kSignedRank, kKolmogorovSmirnov}) {
    const Decision decision = RunTest({column}, {method});
    EXPECT_EQ(decision.reason, Reason::kDiffers);
    const Estimate& estimate = decision.estimates.at(0).estimate;
    EXPECT_NE(estimate.observed, estimate.expected);
    EXPECT_FALSE(std::isnan(estimate.low) || std::isnan(estimate.detectable));
  }
  ExpectError(RunTest({column}, {kWelch}), "an output is infinite");
}

TEST_F(FixedSample, UnsupportedClaimsAreErrors) {
  const auto expect_error = [&](const Claim& claim, std::vector<Method> methods,
                                const char* words) {
    ExpectError(RunTest({DrawColumn(claim, MakeNormal(), MakeNormal())}, std::move(methods)), words,
                claim);
  };
  expect_error(kMean, {kMood}, "Mean takes kWelch");
  expect_error(kMean, {kWelch, kF}, "Using names kF");
  expect_error(kVariance, {kRankSum}, "Variance takes");
  expect_error(SetMember(kVariance, &Claim::shift, 1), {kF}, "takes a t-test");
  expect_error(SetOrder(Order::kIncreases), {kF}, "An order says nothing of spread");
  expect_error(SetMember({}, &Claim::within, 1), {kMood}, "equal medians");
  expect_error(kMedian, {kRankSum}, "leave out Using");
  ExpectError(RunTest({DrawPooledColumn({}, 0)}), "Pooled needs Mean or Variance");
  Values unique(50);
  std::ranges::generate(unique, [next = 0.0]() mutable { return next++; });
  ExpectError(RunTest({MakeCategoricalColumn(unique, unique)}), "No category came up often enough");
}

TEST_F(FixedSample, TheMacroTakesExactlyTheRequestedRuns) {
  int calls = 0;
  const auto wait = [&calls](double mean, Rng& rng) {
    ++calls;
    return std::exponential_distribution<>(1 / mean)(rng);
  };
  namespace mt = metamorph;
  EXPECT_STAT_METAMORPHIC(wait, 5.0, mt::Multiply(10), mt::Mean(mt::ScaledBy(10)), mt::Runs(100),
                          mt::Using(mt::Method::kWelch), mt::Alpha(0.001));
  EXPECT_EQ(calls, 200);
  EXPECT_VIOLATED(
      mt::CheckStat(wait, 5.0, mt::Multiply(10), mt::Mean(mt::ScaledBy(1)), mt::Runs(200)));
}

}  // namespace
}  // namespace metamorph::internal
