// Which seeds a check gives to its runs, and what it reports when they do not determine the output.

#include <map>
#include <random>
#include <set>
#include <stdexcept>
#include <string>

#include "metamorph/metamorph.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

// The number of distinct seeds that each source input receives.
template <class SourceType, class... Options>
std::map<int, std::size_t> CountSeeds(const SourceType& source, Options... options) {
  std::map<int, std::set<std::uint64_t>> seeds;
  const auto subject = [&seeds](int x, Rng& rng) { return x < 0 || seeds[x].insert(rng()).second; };
  EXPECT_METAMORPHIC(subject, source, Negate(), Unchanged(), options...);
  std::map<int, std::size_t> counts;
  for (const auto& [input, input_seeds] : seeds) counts[input] = input_seeds.size();
  return counts;
}

TEST(ListedInputs, ShareTheSeedsOfCases) {
  using Counts = std::map<int, std::size_t>;
  EXPECT_EQ(CountSeeds(1), (Counts{{1, 100}}));
  EXPECT_EQ(CountSeeds(Inputs(1, 2, 3), Cases(10)), (Counts{{1, 4}, {2, 3}, {3, 3}}));
  EXPECT_EQ(CountSeeds(Inputs(1, 2, 3), Cases(2)), (Counts{{1, 1}, {2, 1}, {3, 1}}));
  EXPECT_EQ(CountSeeds(Inputs(1, 2, 3), Assume([](int x) { return x != 2; })),
            (Counts{{1, 50}, {3, 50}}));
  EXPECT_EQ(CountSeeds(Inputs(1, 2, 3), AllowViolations(0.5)), (Counts{{1, 1}, {2, 1}, {3, 1}}));
}

TEST(ListedInputs, CountOnceHoweverManySeedsFail) {
  const auto subject = [](int x, Rng& rng) { return x > 10 && rng() % 4 == 0 ? x : 0; };
  const Result result = Check(subject, Inputs(0, 20, 30), Add(1), Unchanged(), Cases(300));
  EXPECT_EQ(result.violations(), (std::vector<std::int64_t>{1, 2}));
  EXPECT_EQ(result.cases(), 3);
  EXPECT_EQ(result.runs(), 300);
  EXPECT_EQ(result.findings().example->source_input, "20");
}

TEST(ListedInputs, GetSeveralSeedsAtEachStrengthOfASweep) {
  EXPECT_EQ(Check(DrawCentered, 0.0, Sweep(Add<int>, {1, 2}), Increases(), Cases(7)).runs(), 7);
}

TEST(FromOutput, GivesTheFollowUpItsOwnSeedInAStatisticalCheck) {
  const auto continue_walk = FromOutput([](double /*start*/, double end) { return end; });
  EXPECT_VIOLATED(CheckStat(DrawCentered, 0.0, continue_walk, Variance(ScaledBy(4))));
  // Applying one random mask twice would give the input back.
  const auto mask = [](unsigned bits, Rng& rng) { return bits ^ static_cast<unsigned>(rng() % 4); };
  EXPECT_STAT_METAMORPHIC(mask, 0U, FromOutput([](unsigned, unsigned output) { return output; }),
                          Unchanged(), Detect(0.3));
}

TEST(Sweep, KeepsTheUndecidedInputsOfAViolatedStrength) {
  const auto subject = [](int x, Rng& rng) { return (x < 5 ? 20 * x : 0) + DrawNoise(rng); };
  const Result result = CheckStat(subject, Inputs(0, 9), Sweep(Add<int>, {1}), Unchanged(),
                                  IndependentSeeds(), MaxRuns(200), AllowViolations(0.5));
  EXPECT_EQ(result.verdict(), Verdict::kUndecided) << result;
}

void ExpectNoReplayCommand(const Result& result) {
  EXPECT_FALSE(result.holds());
  EXPECT_TRUE(result.findings().has_own_entropy) << result;
  EXPECT_EQ(result.report().find("METAMORPH_SEED"), std::string::npos);
}

TEST(OwnEntropy, ReplacesTheReplayCommand) {
  Rng engine;
  const auto ignores_generator = [&engine](double x, Rng& rng) {
    return rng(), DrawCentered(x, engine);
  };
  const auto takes_no_generator = [&engine](double x) { return DrawCentered(x, engine); };
  ExpectNoReplayCommand(CheckStat(ignores_generator, 0.0, Add(1), Unchanged()));
  ExpectNoReplayCommand(CheckStat(takes_no_generator, 0.0, Add(1), Unchanged()));
  ExpectNoReplayCommand(Check(takes_no_generator, 0.0, Add(1), Unchanged()));
  EXPECT_FALSE(CheckStat(DrawCentered, 0.0, Add(1), Unchanged()).findings().has_own_entropy);
  EXPECT_FALSE(Check(DrawCentered, 0.0, Add(1), Unchanged()).findings().has_own_entropy);
}

TEST(Exceptions, AThrownStringKeepsItsText) {
  EXPECT_TRUE(IsError(Check([](int) -> int { throw "no license"; }, 0, Add(1), Unchanged()),
                      ErrorCode::kException, {"a string", "no license"}));
  EXPECT_TRUE(
      IsError(Check([](int) -> int { throw std::string("no disk"); }, 0, Add(1), Unchanged()),
              ErrorCode::kException, {"a string", "no disk"}));
}

TEST(Exceptions, FromDescribeAreAnErrorEvenForAMismatchWithinTheFloor) {
  const auto subject = [](double x) { return x == 10 ? 1e-17 : std::fmod(x, 10); };
  const auto describe = Describe([](double) -> std::string { throw std::domain_error("no text"); });
  EXPECT_TRUE(IsError(Check(subject, Inputs(1.0, 2.0, 0.0), Add(10), Unchanged(), describe),
                      ErrorCode::kException, {"std::domain_error"}));
}

}  // namespace
}  // namespace metamorph::test
