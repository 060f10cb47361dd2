// A statistical check of a generated source without Cases.

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include <array>
#include <chrono>
#include <cmath>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "metamorph/metamorph.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

enum class Style { kEuropean, kAmerican, kAsian };

struct Contract {
  double rate = 0.05;
  double dividend = 0;
  double notional = 100;
  int step_count = 50;
  Style style = Style::kEuropean;
};

const auto kContracts =
    StructOf(Contract(), Member(&Contract::rate, Uniform(0.0, 0.2)),
             Member(&Contract::dividend, Uniform(0.0, 0.2)),
             Member(&Contract::notional, LogUniform(1e-3, 1e9)),
             Member(&Contract::style, OneOf(Style::kEuropean, Style::kAmerican, Style::kAsian)));

using Fault = double (*)(const Contract&);

// The follow-up is shifted by fault(contract) standard deviations.
template <class RelationType, class... Options>
Result SearchContracts(Fault fault, RelationType relation, Options... options) {
  const auto subject = [fault](const Contract& contract, Rng& rng) {
    return DrawCentered(contract.step_count > 50 ? fault(contract) : 0, rng);
  };
  return CheckStat(subject, kContracts, On(&Contract::step_count, Add(1)), relation, options...);
}

const Fault kNoFault = [](const Contract&) { return 0.0; };
const Fault kLargeNotional = [](const Contract& contract) {
  return contract.notional > 2e8 ? 2.0 : 0.0;
};

std::string GetRegion(const Result& result) { return result.findings().search.value().region; }

TEST(Sources, LogUniformGivesEachDecadeTheSameProbability) {
  std::array<int, 4> counts{};
  const auto count_decade = [&counts](int x) {
    return x < 0 || ++counts.at(static_cast<std::size_t>(std::log10(x))) > 0;
  };
  EXPECT_METAMORPHIC(count_decade, LogUniform(1, 9999), Negate(), Unchanged(), Cases(8000));
  // Each count is Binomial(8000, 1/4), whose standard deviation is 38.7.
  for (const int count : counts) EXPECT_NEAR(count, 2000, 6 * 38.7);
  EXPECT_TRUE(IsError(Check(Identity, LogUniform(0.0, 1.0), Add(1), Increases()),
                      ErrorCode::kInvalidLogUniformBounds, {"0", "1"}));
}

TEST(Sources, NestAndKeepTheOtherMembers) {
  struct Book {
    std::vector<Contract> contracts;
    std::chrono::minutes horizon{1};
    std::string name = "rates";
  };
  const auto books = StructOf(
      Book(), Member(&Book::contracts, VectorOf(kContracts, 1)),
      Member(&Book::horizon, OneOf(std::chrono::minutes(5),
                                   Uniform(std::chrono::hours(1), std::chrono::hours(2)))));
  std::set<std::int64_t> horizons;
  std::set<Style> styles;
  const auto subject = [&](const Book& book) {
    horizons.insert(book.horizon.count());
    styles.insert(book.contracts[0].style);
    return book.contracts[0].step_count == 50 && book.name.starts_with("rates");
  };
  const auto is_true = Satisfies([](bool a, bool b) { return a && b; });
  EXPECT_METAMORPHIC(subject, books, On(&Book::name, Append('!')), is_true);
  EXPECT_EQ(horizons, (std::set<std::int64_t>{5, 60, 120}));
  EXPECT_EQ(styles.size(), 3U);
}

TEST(PerRunShrinking, MovesTowardTheBaseAndRoundValues) {
  const auto subject = [](const Contract& contract) {
    return contract.notional > 4321 && contract.style != Style::kEuropean ? contract.step_count : 0;
  };
  const Result result = Check(subject, kContracts, On(&Contract::step_count, Add(1)), Unchanged());
  ASSERT_VIOLATED(result);
  EXPECT_THAT(
      result.findings().example->source_input,
      testing::MatchesRegex(
          R"(\{rate: 0.05, dividend: 0, notional: [4-6][0-9]00, step_count: 50, style: kA[a-z]*\})"));

  const auto third = [](const std::vector<int>& values) {
    return values.size() > 2 && values[2] > 70 ? values[2] : 0;
  };
  EXPECT_EQ(Check(third, VectorOf(Uniform(0, 99), Uniform(0, 12)), Add(1), Unchanged())
                .findings()
                .example->source_input,
            "{0, 0, 70}");
}

TEST(Search, PassesATrueRelationAndStatesItsSensitivity) {
  const Result result = SearchContracts(kNoFault, Unchanged());
  EXPECT_TRUE(
      HasVerdict(Verdict::kHolds, result, "0.1 in all inputs, 0.32 in 10% of them, or 1 in 1%"));
  EXPECT_EQ(result.cases(), 1024);
  EXPECT_EQ(SearchContracts(kNoFault, Unchanged(), Candidates(20)).cases(), 20);
}

TEST(Search, LocatesAndShrinksAFailure) {
  const Result result = SearchContracts(kLargeNotional, Unchanged(), IndependentSeeds());
  ASSERT_VIOLATED(result);
  EXPECT_THAT(GetRegion(result),
              testing::MatchesRegex(
                  "notional >= about 20[0-9]000000; rate, dividend, style have no influence"));
  EXPECT_THAT(
      result.findings().example->source_input,
      testing::MatchesRegex(
          R"(\{rate: 0.05, dividend: 0, notional: [23][0-9][0-9]000000, step_count: 50, style: kEuropean\})"));
  const SearchPlot& plot = result.findings().search->plot.value();
  EXPECT_EQ(plot.x.name, "notional");
  EXPECT_GT(plot.effect_sizes.back(), 1);
  EXPECT_LT(plot.effect_sizes.front(), 1);
}

TEST(Search, FindsAConditionOnTwoMembers) {
  const Fault fault = [](const Contract& contract) {
    return contract.dividend > contract.rate && contract.style == Style::kAmerican ? 2.0 : 0.0;
  };
  const Result result = SearchContracts(fault, Unchanged());
  ASSERT_VIOLATED(result);
  EXPECT_THAT(GetRegion(result),
              testing::AnyOf("rate < dividend and style = kAmerican; notional has no influence",
                             "dividend > rate and style = kAmerican; notional has no influence"));
  const Fault box = [](const Contract& contract) {
    return contract.dividend > 0.15 && contract.rate < 0.05 ? 2.0 : 0.0;
  };
  EXPECT_THAT(GetRegion(SearchContracts(box, Unchanged())),
              testing::MatchesRegex("rate <= about 0.0[45][0-9]* and dividend >= about 0.15.*"));
}

TEST(Search, ARejectedOrFailingRangeEndDoesNotHideABound) {
  const auto has_high_rate = Assume([](const Contract& contract) { return contract.rate > 0.02; });
  const Fault high_rate = [](const Contract& contract) { return contract.rate > 0.18 ? 2.0 : 0.0; };
  EXPECT_THAT(GetRegion(SearchContracts(high_rate, Unchanged(), has_high_rate)),
              testing::StartsWith("rate >= about 0.18"));
  const Fault both_ends = [](const Contract& contract) {
    return contract.rate < 0.01 || contract.rate > 0.19 ? 2.0 : 0.0;
  };
  EXPECT_THAT(GetRegion(SearchContracts(both_ends, Unchanged())),
              testing::MatchesRegex("rate [<>]= about.*"));
}

TEST(Search, FindsRareOutliersAndADeterministicCorner) {
  const auto outliers = [](double x, Rng& rng) {
    return x > 0.8 && rng() % 20 == 0 ? 1000 : DrawCentered(x, rng);
  };
  EXPECT_VIOLATED(CheckStat(DrawCentered, Uniform(0.0, 1.0), Against(outliers), Unchanged(),
                            IndependentSeeds()));
  const auto corner = [](double x, Rng& rng) { return x >= 1 ? x : DrawNoise(rng); };
  EXPECT_VIOLATED(CheckStat(corner, Uniform(0.0, 1.0), Multiply(1.001), Unchanged()));
}

TEST(Search, TriesTheEndsOfRangesAndZeroAndOne) {
  for (const double special : {-7.0, 0.0, 1.0, 9.0}) {
    const auto other = [special](double x, Rng& rng) {
      return x == special ? throw std::domain_error("special") : DrawCentered(x, rng);
    };
    const Result result = CheckStat(DrawCentered, Uniform(-7.0, 9.0), Against(other), Unchanged());
    EXPECT_TRUE(IsError(result, ErrorCode::kException));
    EXPECT_EQ(std::stod(result.findings().example->source_input), special);
  }
}

TEST(Search, FindsSpreadAndDependence) {
  const auto independent = [](double /*x*/, Rng& rng) {
    return std::array{DrawNoise(rng), DrawNoise(rng)};
  };
  const auto wider = [](double x, Rng& rng) {
    return std::array{DrawNoise(rng), DrawScaled(x > 0.95 ? 2 : 1, rng)};
  };
  const auto dependent = [](double x, Rng& rng) {
    const double first = DrawNoise(rng);
    return std::array{first, x > 0.95 ? first : DrawNoise(rng)};
  };
  EXPECT_VIOLATED(
      CheckStat(independent, Generate(DrawUnit), Against(wider), Unchanged(), IndependentSeeds()));
  EXPECT_VIOLATED(CheckStat(independent, Generate(DrawUnit), Against(dependent), Unchanged(),
                            IndependentSeeds()));
}

TEST(Search, AStrictOrderNeedsOneChangeAndNoReversal) {
  EXPECT_TRUE(
      SearchContracts([](const Contract& contract) { return contract.rate > 0.1 ? 1.0 : 0.0; },
                      Increases())
          .holds());
  EXPECT_VIOLATED(SearchContracts(
      [](const Contract& contract) { return contract.rate > 0.005 ? 1.0 : -1.0; }, Increases()));
  EXPECT_FALSE(SearchContracts(kNoFault, Increases(), Candidates(16)).holds());
}

TEST(Search, ScreensTheSameRunsUnderALargerEnvironmentDetect) {
  const ScopedVariable variable("METAMORPH_DETECT", "0.5");
  int call_count = 0;
  const auto subject = [&call_count](double x, Rng& rng) {
    return ++call_count, DrawCentered(x, rng);
  };
  EXPECT_STAT_METAMORPHIC(subject, Uniform(0.0, 1.0), Add(1), DoesNotDecrease());
  EXPECT_GE(call_count, 2 * (1024 * 4 + 256 * 12 + 64 * 48 + 16 * 192));
}

TEST(Search, DoesNotDependOnTheExecutor) {
  const auto report = [](internal::Option executor) {
    return SearchContracts(kLargeNotional, Unchanged(), Candidates(64), Seed(4), executor).report();
  };
  EXPECT_EQ(report(Threads(3)), report(Threads(1)));
  EXPECT_EQ(report(Processes(1)), report(Threads(1)));
}

TEST(Search, IsUndecidedIfTheTimeBudgetEndsTheScreening) {
  const Result result =
      SearchContracts(kNoFault, Unchanged(), TimeBudget(std::chrono::nanoseconds(1)));
  EXPECT_EQ(result.verdict(), Verdict::kUndecided);
  EXPECT_EQ(result.findings().error.code, ErrorCode::kScreeningTimeExpired);
}

TEST(Search, PrintsARegressionTest) {
  const auto subject = [](const Contract& contract, Rng& rng) {
    return DrawCentered(contract.style == Style::kAsian ? contract.step_count : 0, rng);
  };
  const auto refine = On(&Contract::step_count, Add(5));
  EXPECT_NONFATAL_FAILURE(EXPECT_STAT_METAMORPHIC(subject, kContracts, refine, Unchanged(),
                                                  Candidates(256), Power(0.9)),
                          "EXPECT_STAT_METAMORPHIC(subject, metamorph::test::Contract{.rate = "
                          "0.05, .dividend = 0.0, .notional = 100.0, "
                          ".step_count = 50, .style = metamorph::test::Style::kAsian}, refine, "
                          "Unchanged(), Power(0.9));");
  EXPECT_EQ(internal::PrintCode(std::pair(1.5F, 2.0)), "std::pair<float, double>{1.5F, 2.0}");
  EXPECT_EQ(internal::PrintCode(HUGE_VAL), "");
}

TEST(Search, RejectsOptionsThatDoNotApply) {
  EXPECT_TRUE(IsError(SearchContracts(kNoFault, Unchanged(), Runs(100)), ErrorCode::kMissingCases,
                      {"Runs(100)"}));
  EXPECT_TRUE(IsError(SearchContracts(kNoFault, Unchanged(), AllowViolations(0.1)),
                      ErrorCode::kMissingCases));
  EXPECT_TRUE(IsError(SearchContracts(kNoFault, Unchanged(), Cases(2), Candidates(9)),
                      ErrorCode::kCandidatesWithoutSearch));
}

}  // namespace
}  // namespace metamorph::test
