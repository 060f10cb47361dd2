// A quick, seeded part of what `./run calibrate` measures.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "calibration/scenarios.h"
#include "metamorph/metamorph.h"

namespace metamorph::calibration {
namespace {

constexpr std::uint64_t kSeed = 1;
// The probability that a test fails although the promised rate holds, when a change draws new runs.
constexpr double kSignificanceLevel = 1e-5;

// Simulates every `step`th scenario, and enough runs of each to make about `trials` in all.
VerdictCounts SimulateFamily(const Family& family, double alpha, std::size_t step,
                             std::size_t trials) {
  VerdictCounts counts;
  const auto each = static_cast<std::int64_t>(
      std::max<std::size_t>(1, trials / ((family.scenarios.size() + step - 1) / step)));
  for (std::size_t i = 0; i < family.scenarios.size(); i += step) {
    Scenario scenario = family.scenarios[i];
    scenario.parameters.alpha = alpha;
    counts += SimulateTrials(scenario, each, kSeed);
  }
  return counts;
}

TEST(Calibration, NoTrueRelationFailsAtTheDefaults) {
  for (const Family& family : MakeTrueRelations()) {
    EXPECT_EQ(SimulateFamily(family, TestParameters().alpha, 3, 1).failed(), 0) << family.name;
  }
}

// An undecided check counts as a false failure.
TEST(Calibration, FalseFailuresStayWithinAlpha) {
  for (const double alpha : {0.05, 0.002}) {
    VerdictCounts all;
    for (const Family& family : MakeTrueRelations()) all += SimulateFamily(family, alpha, 11, 1);
    EXPECT_GT(all.trials, 500);
    EXPECT_FALSE(IsSignificantlyAbove(all.failed(), all.trials, alpha, kSignificanceLevel))
        << all.failed();
  }
}

// An undecided check counts as a miss.
TEST(Calibration, FaultsOfTheSizeOfDetectAreCaught) {
  const double miss_rate = 1 - TestParameters().power;
  VerdictCounts all;
  for (const Family& family : MakeFaults()) {
    const Scenario& first = family.scenarios[0];
    const bool is_cheap = first.parameters.detect >= 0.5;
    // A large Alpha confirms a fault sooner, and hardly changes how often one passes.
    const VerdictCounts counts = SimulateFamily(family, 0.01, is_cheap ? 1 : 3,
                                                is_cheap               ? 400
                                                : first.components > 8 ? 1
                                                                       : 10);
    EXPECT_FALSE(IsSignificantlyAbove(counts.trials - counts.caught, counts.trials, miss_rate,
                                      kSignificanceLevel))
        << family.name << ": " << counts.caught << " of " << counts.trials << " were caught";
    all += counts;
  }
  EXPECT_FALSE(
      IsSignificantlyAbove(all.trials - all.caught, all.trials, miss_rate, kSignificanceLevel));
}

TEST(Calibration, APassTakesAboutAsFewRunsAsDocumented) {
  const Output normal = MakeAffineOutput(FindShape("normal"));
  // The runs of one check vary by about 1,000, so these means are good to about 60.
  EXPECT_LT(
      SimulateTrials(MakePairedScenario(MakeClaim(Statistic::kMean), normal, normal), 300, kSeed)
          .GetMeanRunCount(),
      2050);
  EXPECT_LT(
      SimulateTrials(MakePairedScenario(Claim(), normal, normal), 300, kSeed).GetMeanRunCount(),
      2150);
}

// The sides get one seed, which `coupling` turns into two levels.
Result CheckShape(const Shape& shape, const Coupling& coupling, double shift, std::uint64_t seed) {
  const auto subject = [&](bool follow_up, Rng& rng) {
    const auto [u, v] = coupling.DrawLevels(rng);
    return follow_up ? shape.quantile(v) + shift * shape.deviation : shape.quantile(u);
  };
  return CheckStat(
      subject, false, [](bool side) { return !side; }, Unchanged(), Detect(0.5), Seed(seed));
}

TEST(Calibration, ThePromisesHoldThroughThePublicInterface) {
  std::int64_t faults = 0;
  std::int64_t missed = 0;
  std::uint64_t seed = 0;
  for (const Shape& shape : GetShapes()) {
    for (const Coupling& coupling : GetCouplings()) {
      for (int trial = 0; trial < 4; ++trial) {
        const Result true_relation = CheckShape(shape, coupling, 0, ++seed);
        EXPECT_TRUE(true_relation.holds())
            << shape.name << ", " << coupling.name << ": " << true_relation;
        if (!HasMean(shape)) continue;
        ++faults;
        missed += CheckShape(shape, coupling, 0.5, ++seed).verdict() != Verdict::kViolated;
      }
    }
  }
  EXPECT_FALSE(IsSignificantlyAbove(missed, faults, 0.05, kSignificanceLevel)) << missed;
}

// The final index of a card if each index swaps with any index, instead of with a later one.
double DrawShuffledIndex(int card, Rng& rng) {
  constexpr int kCardCount = 20;
  for (int index = 0; index < kCardCount; ++index) {
    const auto other = static_cast<int>(DrawUniform(rng) * kCardCount);
    card = card == index ? other : (card == other ? index : card);
  }
  return card;
}

TEST(Calibration, APatternInPositionsIsCaughtThoughItsMomentsHardlyMove) {
  Scenario scenario;
  scenario.draw = [](Rng& rng, std::size_t, auto& source, auto& follow_up) {
    source.push_back(DrawShuffledIndex(0, rng));
    follow_up.push_back(DrawShuffledIndex(10, rng));
  };
  const VerdictCounts counts = SimulateTrials(scenario, 50, kSeed);
  EXPECT_FALSE(
      IsSignificantlyAbove(counts.trials - counts.caught, counts.trials, 0.05, kSignificanceLevel))
      << counts.passed;
}

// A sampler that enters its tail too often. Its standard deviation is only 5% too large.
TEST(Calibration, RareOutliersAreCaught) {
  const auto draw_with_outliers = [](double u) {
    // The 1 run in 128 that is nearest to the median goes beyond 3.44 instead.
    const double distance = std::abs(u - 0.5) * 256;
    return distance < 1 ? std::copysign(NormalQuantile(distance * 2.9e-4), u - 0.5)
                        : NormalQuantile(u);
  };
  const VerdictCounts counts =
      SimulateTrials(MakePairedScenario(Claim(), NormalQuantile, draw_with_outliers), 100, kSeed);
  EXPECT_FALSE(
      IsSignificantlyAbove(counts.trials - counts.caught, counts.trials, 0.1, kSignificanceLevel))
      << counts.caught;
}

TEST(Calibration, TheLossOfARareOutcomeIsCaught) {
  const auto rare = [](double u) { return u < 0.002 ? 1.0 : 0.0; };
  const VerdictCounts counts =
      SimulateTrials(MakePairedScenario(Claim(), rare, [](double) { return 0.0; }), 50, kSeed);
  EXPECT_FALSE(
      IsSignificantlyAbove(counts.trials - counts.caught, counts.trials, 0.05, kSignificanceLevel))
      << counts.passed;
}

}  // namespace
}  // namespace metamorph::calibration
