// The decisions of the sequential test in single cases. Its error rates are in tests/calibration.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "calibration/scenarios.h"
#include "calibration/vectors.h"

namespace metamorph::calibration {
namespace {

using internal::Reason;
using enum Order;
using enum Statistic;

constexpr std::uint64_t kSeed = 1;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

Output MakeNormal(double deviation = 1, double mean = 0) {
  return MakeAffineOutput(FindShape("normal"), deviation, mean);
}
Output MakeConstant(double value) {
  return [value](double) { return value; };
}
const Coupling& GetSharedCoupling() { return FindCoupling("shared"); }
Trial RunScenario(const Scenario& scenario) { return Simulate(scenario, kSeed); }
Verdict GetVerdict(const Scenario& scenario) { return RunScenario(scenario).decision.verdict; }
const Estimate& GetFirstEstimate(const Trial& trial) {
  return trial.decision.estimates.at(0).estimate;
}

TEST(Passing, IdenticalSidesTakeTheRunsThatWouldShowARareFault) {
  // 0.995^598 < 0.05: a fault in Detect^2 / 2 of the runs has shown 95 times in 100.
  const Trial trial =
      RunScenario(MakePairedScenario(Claim(), MakeNormal(), MakeNormal(), GetSharedCoupling()));
  EXPECT_EQ(trial.decision.verdict, Verdict::kHolds);
  EXPECT_EQ(trial.runs, 600);
}

TEST(Passing, OneOutlierDelaysItByABoundedRunCount) {
  Scenario scenario = MakePairedScenario(Claim(), MakeNormal(), MakeNormal());
  scenario.parameters.max_runs = 20'000;
  scenario.draw = [common = scenario.draw, run_count = 0](Rng& rng, std::size_t component,
                                                          auto& source, auto& follow_up) mutable {
    common(rng, component, source, follow_up);
    if (++run_count == 5) source.back() = 1e9;
  };
  EXPECT_EQ(GetVerdict(scenario), Verdict::kHolds);
}

TEST(Passing, ReportsTheDetectableDifference) {
  const Trial trial =
      RunScenario(MakePairedScenario(MakeClaim(kMean), MakeNormal(20, 5), MakeNormal(20, 5)));
  EXPECT_EQ(trial.decision.verdict, Verdict::kHolds);
  EXPECT_NEAR(GetFirstEstimate(trial).detectable, 2, 0.2);
  EXPECT_FALSE(GetFirstEstimate(trial).at_fault);
}

TEST(Passing, HigherPowerTakesMoreRuns) {
  Scenario scenario = MakePairedScenario(MakeClaim(kMean), MakeNormal(), MakeNormal());
  const double common = SimulateTrials(scenario, 20, kSeed).GetMeanRunCount();
  scenario.parameters.power = 0.9999;
  EXPECT_GT(SimulateTrials(scenario, 20, kSeed).GetMeanRunCount(), 2 * common);
}

TEST(Failing, AGrossShiftFailsSoonAndIsMeasuredInTheOutputsUnits) {
  Claim claim;
  claim.scale = 10;
  const Trial trial = RunScenario(MakePairedScenario(claim, MakeNormal(1, 5), MakeNormal(10, 80)));
  EXPECT_EQ(trial.decision.reason, Reason::kDiffers);
  EXPECT_LT(trial.runs, 100);
  const Estimate& estimate = GetFirstEstimate(trial);
  EXPECT_EQ(estimate.measure, Measure::kMean);
  EXPECT_TRUE(estimate.at_fault);
  EXPECT_NEAR(estimate.source, 5, 0.7);
  EXPECT_NEAR(estimate.expected, 10 * estimate.source, 1e-9);
  EXPECT_NEAR(estimate.observed, 80, 7);
  EXPECT_LT(estimate.low, estimate.observed - estimate.expected);
  EXPECT_GT(estimate.high, estimate.observed - estimate.expected);
}

TEST(Failing, EachStatisticIsTestedAlone) {
  EXPECT_EQ(GetVerdict(MakePairedScenario(MakeClaim(kMean), MakeNormal(), MakeNormal(3))),
            Verdict::kHolds);
  EXPECT_EQ(GetVerdict(MakePairedScenario(MakeClaim(kVariance), MakeNormal(), MakeNormal(1, 3))),
            Verdict::kHolds);
  EXPECT_EQ(GetVerdict(MakePairedScenario(MakeClaim(kQuantile), MakeNormal(), MakeNormal(3))),
            Verdict::kHolds);

  const Trial variance =
      RunScenario(MakePairedScenario(MakeClaim(kVariance), MakeNormal(), MakeNormal(3)));
  EXPECT_EQ(variance.decision.verdict, Verdict::kViolated);
  EXPECT_NEAR(GetFirstEstimate(variance).observed, 9, 0.5);
  const Trial tail = RunScenario(
      MakePairedScenario(MakeClaim(kQuantile, kEqual, 0.9), MakeNormal(), MakeNormal(3)));
  EXPECT_EQ(tail.decision.verdict, Verdict::kViolated);
  EXPECT_NEAR(GetFirstEstimate(tail).observed, 3 * 1.2816,
              GetFirstEstimate(tail).high - GetFirstEstimate(tail).low);  // R: qnorm(0.9)
}

TEST(Failing, AClaimAboutOneStatisticWaitsForRareOutcomes) {
  const Trial trial =
      RunScenario(MakePairedScenario(MakeClaim(kMean), MakeConstant(0), MakeConstant(1)));
  EXPECT_EQ(trial.decision.verdict, Verdict::kViolated);
  EXPECT_LT(std::pow(0.999, static_cast<double>(trial.runs)), 1e-6);
}

TEST(Failing, AnotherShapeWithTheSameMomentsIsCaught) {
  const auto even = [](double u) { return FindShape("uniform").GetStandardizedQuantile(u); };
  const Trial trial = RunScenario(MakePairedScenario(Claim(), MakeNormal(), even));
  EXPECT_EQ(trial.decision.verdict, Verdict::kViolated);
  EXPECT_EQ(GetFirstEstimate(trial).measure, Measure::kShare);
}

TEST(Failing, NamesTheComponentAtFault) {
  const Trial trial =
      RunScenario(MakeMixedScenario(30, MakePairedScenario(Claim(), MakeNormal(), MakeNormal(1, 1)),
                                    MakePairedScenario(Claim(), MakeNormal(), MakeNormal())));
  EXPECT_EQ(trial.decision.estimates.at(0).column, 10);
  for (const internal::ColumnEstimate& entry : trial.decision.estimates) {
    EXPECT_TRUE(entry.column == 10 || !entry.estimate.at_fault);
  }
}

TEST(Failing, NamesTheCategoryAtFault) {
  const auto die = [](double u) { return std::floor(6 * u); };
  const auto loaded = [](double u) { return std::min(5.0, std::floor(8 * u)); };
  const Trial trial = RunScenario(MakeCategorical(MakePairedScenario(Claim(), die, loaded)));
  EXPECT_EQ(trial.decision.verdict, Verdict::kViolated);
  EXPECT_EQ(GetFirstEstimate(trial).category, "5");
}

TEST(Failing, InfinityIsAnOutcomeOfItsOwn) {
  const auto hangs = [](double u) { return u > 0.9 ? kInfinity : u; };
  const auto ends = [](double u) { return u; };
  EXPECT_EQ(GetVerdict(MakePairedScenario(Claim(), ends, hangs)), Verdict::kViolated);
  EXPECT_EQ(GetVerdict(MakePairedScenario(MakeClaim(kDistribution, kIncreases), ends, hangs)),
            Verdict::kHolds);
  EXPECT_EQ(GetVerdict(MakePairedScenario(MakeClaim(kDistribution, kDoesNotIncrease), ends, hangs)),
            Verdict::kViolated);
}

TEST(Orders, AStrictOneNeedsAChangeAndAWeakOneDoesNot) {
  const auto with = [](Order order, double shift) {
    return RunScenario(MakePairedScenario(MakeClaim(kDistribution, order), MakeNormal(),
                                          MakeNormal(1, shift)))
        .decision;
  };
  EXPECT_EQ(with(kDoesNotIncrease, 0).verdict, Verdict::kHolds);
  EXPECT_EQ(with(kDecreases, -0.2).verdict, Verdict::kHolds);
  EXPECT_EQ(with(kDecreases, 0.5).reason, Reason::kDiffers);
  const Scenario same = MakePairedScenario(MakeClaim(kDistribution, kDecreases), MakeNormal(),
                                           MakeNormal(), GetSharedCoupling());
  EXPECT_EQ(RunScenario(same).decision.reason, Reason::kNoChange);
}

TEST(Orders, AChangeFarBelowDetectCountsWhenEveryRunShowsIt) {
  EXPECT_EQ(GetVerdict(MakePairedScenario(MakeClaim(kMean, kIncreases), MakeNormal(),
                                          MakeNormal(1, 1e-4), GetSharedCoupling())),
            Verdict::kHolds);
}

TEST(Scales, NoMagnitudeChangesTheVerdict) {
  for (const double scale : {1e-300, 1e-20, 1.0, 1e150, 1e300}) {
    SCOPED_TRACE(scale);
    for (const Statistic statistic : {kDistribution, kMean, kQuantile}) {
      const auto against = [&](double shift) {
        return SetDetect(0.5, MakePairedScenario(MakeClaim(statistic), MakeNormal(scale),
                                                 MakeNormal(scale, shift * scale)));
      };
      EXPECT_EQ(GetVerdict(against(0)), Verdict::kHolds);
      EXPECT_EQ(GetVerdict(against(2)), Verdict::kViolated);
    }
  }
}

TEST(Scales, AToleranceFarAboveTheValuesAcceptsAnyDifference) {
  for (const Statistic statistic : {kDistribution, kMean, kVariance, kQuantile}) {
    Claim claim = MakeClaim(statistic);
    claim.within = 1e20;
    EXPECT_EQ(GetVerdict(MakePairedScenario(claim, MakeNormal(1e-300), MakeNormal(1e-299))),
              Verdict::kHolds);
  }
}

TEST(Scales, RoundingIsNoFaultButSmallValuesDiffer) {
  EXPECT_EQ(GetVerdict(MakePairedScenario(Claim(), MakeConstant(0.1 + 0.2), MakeConstant(0.3))),
            Verdict::kHolds);
  EXPECT_EQ(GetVerdict(MakePairedScenario(Claim(), MakeConstant(1e-20), MakeConstant(1.01e-20))),
            Verdict::kViolated);

  Claim tenth;
  tenth.scale = 0.1;
  const auto count = [](double u) { return std::floor(30 * u); };
  Scenario floats =
      MakePairedScenario(tenth, count, [&](double u) { return static_cast<float>(count(u)) / 10; });
  floats.epsilon = std::numeric_limits<float>::epsilon();
  EXPECT_EQ(GetVerdict(floats), Verdict::kHolds);
}

TEST(MaxRuns, TooFewLeaveItUndecidedAndTheAdviceSuffices) {
  for (const Claim& claim : {Claim(), MakeClaim(kMean), MakeClaim(kVariance), MakeClaim(kQuantile),
                             MakeClaim(kDistribution, kIncreases)}) {
    Scenario scenario =
        MakePairedScenario(claim, MakeNormal(), MakeNormal(1, IsStrict(claim.order) ? 0.1 : 0));
    scenario.parameters.max_runs = 100;
    const Trial trial = RunScenario(scenario);
    EXPECT_EQ(trial.decision.reason, Reason::kOutOfRuns);
    EXPECT_EQ(trial.runs, 100);
    EXPECT_LT(trial.decision.runs_needed, 100'000);
    scenario.parameters.max_runs = trial.decision.runs_needed;
    EXPECT_EQ(SimulateTrials(scenario, 30, kSeed).failed(), 0);
  }
}

TEST(MaxRuns, OneRunGivesAFiniteEstimate) {
  for (const Statistic statistic : {kDistribution, kMean, kVariance, kQuantile}) {
    for (const std::int64_t max_run_count : {1, 2, 3}) {
      Scenario scenario = MakePairedScenario(MakeClaim(statistic), MakeNormal(), MakeNormal());
      scenario.parameters.max_runs = max_run_count;
      const Trial trial = RunScenario(scenario);
      EXPECT_EQ(trial.decision.reason, Reason::kOutOfRuns);
      EXPECT_GT(trial.decision.runs_needed, 600);
      EXPECT_LT(trial.decision.runs_needed, 1'000'000);
      EXPECT_TRUE(std::isfinite(GetFirstEstimate(trial).low));
    }
  }
}

TEST(MaxRuns, EndingTheWaitingPeriodStillShowsTheDifference) {
  Scenario scenario = MakePairedScenario(MakeClaim(kMean), MakeNormal(), MakeNormal(1, 2));
  scenario.parameters.max_runs = 1000;
  const Trial trial = RunScenario(scenario);
  EXPECT_EQ(trial.decision.reason, Reason::kOutOfRuns);
  EXPECT_TRUE(GetFirstEstimate(trial).at_fault);
  EXPECT_GT(GetFirstEstimate(trial).low, 1.5);
}

TEST(Errors, HaveAReason) {
  EXPECT_EQ(
      RunScenario(MakeCategorical(MakePairedScenario(MakeClaim(kMean), GetZipfLabel, GetZipfLabel)))
          .decision.reason,
      Reason::kUnorderedCategories);
  const Trial empty = RunScenario(
      MakePooledScenario(Claim(), MakeNormal(), MakeNormal(), GetSharedCoupling(), /*longest=*/0));
  EXPECT_EQ(empty.decision.reason, Reason::kEmptyArm);
  EXPECT_EQ(empty.decision.arm_index, 1);
}

TEST(Memory, DoesNotGrowWithTheRunCount) {
  Scenario scenario;
  scenario.claim.pooled = true;
  scenario.parameters.detect = 0.5;
  scenario.draw = [](Rng& rng, std::size_t, auto& source, auto& follow_up) {
    source.insert(source.end(), 2000, DrawUniform(rng));
    follow_up.insert(follow_up.end(), 2000, DrawUniform(rng) + 1);
  };
  const Trial trial = RunScenario(scenario);
  EXPECT_EQ(trial.decision.verdict, Verdict::kViolated);
  EXPECT_EQ(trial.runs, 1382);  // The shortest waiting period, 100 ln(1e6).
  EXPECT_LT(trial.max_stored_value_count, 16 * 2 * 2000 * 3);
}

TEST(Rounding, AFrequentSentinelDoesNotHideSmallValues) {
  for (const double sentinel : {2147483647.0, 1e300, kInfinity}) {
    const auto make_output = [sentinel](double offset) {
      return [=](double u) { return u < 0.6 ? sentinel : offset + std::floor(12 * u); };
    };
    EXPECT_EQ(GetVerdict(MakePairedScenario(Claim(), make_output(0), make_output(100))),
              Verdict::kViolated);
    EXPECT_EQ(GetVerdict(MakePairedScenario(Claim(), make_output(0), make_output(0))),
              Verdict::kHolds);
  }
}

TEST(Rounding, ResidualsDifferOnlyIfNoLargerValueOccurs) {
  const auto make_output = [](double residual, double large_share) {
    return [=](double u) { return u < large_share ? 1 + u : residual * u; };
  };
  EXPECT_EQ(GetVerdict(
                MakePairedScenario(Claim(), make_output(1e-16, 0.002), make_output(-1e-15, 0.002))),
            Verdict::kHolds);
  const Trial trial =
      RunScenario(MakePairedScenario(Claim(), make_output(1e-16, 0), make_output(-1e-15, 0)));
  EXPECT_EQ(trial.decision.verdict, Verdict::kViolated);
  EXPECT_TRUE(trial.decision.may_be_rounding);
}

Output MakeBernoulli(double probability) {
  return [probability](double u) { return u < probability ? 1.0 : 0.0; };
}

TEST(DeclaredRange, RemovesTheWaitingPeriod) {
  Scenario scenario = MakePairedScenario(MakeClaim(kMean), MakeBernoulli(0.1), MakeBernoulli(0.9));
  EXPECT_EQ(RunScenario(scenario).runs, 13'816);
  scenario.range = {0, 1};
  EXPECT_EQ(GetVerdict(scenario), Verdict::kViolated);
  EXPECT_LE(RunScenario(scenario).runs, 100);

  scenario = MakePairedScenario(MakeClaim(kVariance), MakeBernoulli(0.02), MakeBernoulli(0.5));
  scenario.range = {0, 1};
  EXPECT_EQ(GetVerdict(scenario), Verdict::kViolated);
  EXPECT_LE(RunScenario(scenario).runs, 300);
}

TEST(ConstantArm, ARareCountExplainsASmallDifferenceOfMeans) {
  const auto decide = [](double source, double follow_up) {
    Scenario scenario =
        MakePairedScenario(MakeClaim(kMean), MakeConstant(source), MakeConstant(follow_up));
    scenario.uses_generator = true;
    return RunScenario(scenario).decision;
  };
  EXPECT_EQ(decide(0, 0.004).verdict, Verdict::kHolds);
  EXPECT_GE(decide(0, 0.004).estimates.at(0).estimate.detectable, 0.005);
  EXPECT_EQ(decide(0, 0.006).reason, Reason::kConstantArm);
  EXPECT_EQ(decide(0.5, 0.504).reason, Reason::kConstantArm);
}

TEST(Orders, NoChangeFoundIsUndecidedUnlessTheParameterIsIgnored) {
  const Claim increases = MakeClaim(kDistribution, kIncreases);
  EXPECT_EQ(RunScenario(MakePairedScenario(increases, MakeNormal(), MakeNormal())).decision.reason,
            Reason::kChangeNotFound);
  EXPECT_EQ(RunScenario(MakePairedScenario(increases, MakeBernoulli(1e-4), MakeBernoulli(1e-4),
                                           GetSharedCoupling()))
                .decision.reason,
            Reason::kChangeNotFound);
  const Trial ignored = RunScenario(
      MakePairedScenario(increases, MakeBernoulli(0.2), MakeBernoulli(0.2), GetSharedCoupling()));
  EXPECT_EQ(ignored.decision.verdict, Verdict::kViolated);
  EXPECT_GE(0.2 * static_cast<double>(ignored.runs), 2763);  // 2 ln(1e6) / 0.1^2
}

TEST(ClaimedChange, NarrowsTheMarginToATenthOfDetectAtMost) {
  const auto decide = [](double claimed_shift, double true_shift) {
    Claim claim = MakeClaim(kMean);
    claim.shift = claimed_shift;
    Scenario scenario =
        SetDetect(0.5, MakePairedScenario(claim, MakeNormal(), MakeNormal(1, true_shift)));
    scenario.must_resolve_change = true;
    return RunScenario(scenario).decision;
  };
  EXPECT_TRUE(decide(0.1, 0.1).change_resolutions.at(0).is_resolved);
  EXPECT_EQ(decide(0.1, 0).verdict, Verdict::kViolated);
  const internal::ChangeResolution too_small = decide(0.02, 0.02).change_resolutions.at(0);
  EXPECT_FALSE(too_small.is_resolved);
  EXPECT_NEAR(too_small.required_detect, 0.02, 0.005);
}

TEST(ClaimedChange, IsResolvedByTheRanksOfHeavyTails) {
  const Shape& cauchy = FindShape("Cauchy");
  for (const Claim& claim :
       {Claim{.scale = 2}, Claim{.shift = 1}, Claim{.shift = 1, .statistic = kQuantile}}) {
    for (const char* coupling : {"shared", "independent"}) {
      Scenario scenario = MakePairedScenario(claim, MakeAffineOutput(cauchy),
                                             MakeAffineOutput(cauchy, claim.scale, claim.shift),
                                             FindCoupling(coupling));
      scenario.must_resolve_change = true;
      const Trial trial = RunScenario(scenario);
      EXPECT_TRUE(trial.decision.change_resolutions.at(0).is_resolved);
      EXPECT_LT(trial.runs, 20'000);
    }
  }
}

TEST(PassDetect, OnlyMakesAPassComeSooner) {
  const auto decide = [](const Claim& claim, double shift) {
    Scenario scenario = MakePairedScenario(claim, MakeNormal(), MakeNormal(1, shift));
    scenario.parameters.pass_detect = 0.5;
    return RunScenario(scenario);
  };
  EXPECT_LT(decide(Claim(), 0).runs, 600);
  EXPECT_EQ(decide(MakeClaim(kDistribution, kIncreases), 0.12).decision.verdict, Verdict::kHolds);
  EXPECT_EQ(decide(MakeClaim(kMean), 2).runs, 13'816);
}

TEST(SetDetect, ContinuesAfterAPass) {
  for (const double shift : {0.0, 0.1}) {
    const Scenario scenario =
        SetDetect(2, MakePairedScenario(Claim(), MakeNormal(), MakeNormal(1, shift)));
    Simulation simulation(scenario, kSeed);
    const Trial coarse = simulation.RunUntilDecision();
    EXPECT_EQ(coarse.decision.verdict, Verdict::kHolds);
    simulation.hypothesis_test().SetDetect(0.05);
    const Trial fine = simulation.RunUntilDecision();
    EXPECT_EQ(fine.decision.verdict, shift == 0 ? Verdict::kHolds : Verdict::kViolated);
    EXPECT_GE(fine.runs, 2000);
  }
}

TEST(JointScores, NameAndSampleACorrelatedPair) {
  Scenario scenario = MakeVectorScenario(4, MakeCorrelatedPair(0), MakeCorrelatedPair(0.9));
  const Trial trial = RunScenario(scenario);
  EXPECT_EQ(trial.decision.verdict, Verdict::kViolated);
  EXPECT_EQ(GetFirstEstimate(trial).measure, Measure::kCorrelation);
  EXPECT_EQ(trial.decision.estimates.at(0).column, 0);
  EXPECT_EQ(trial.decision.estimates.at(0).other_column, 3);
  EXPECT_NEAR(GetFirstEstimate(trial).expected, 0, 0.3);
  EXPECT_NEAR(GetFirstEstimate(trial).observed, 0.891, 0.08);  // R: 6 / pi * asin(0.9 / 2)
  EXPECT_GE(trial.decision.dependence.value().observed_y.size(), 50);
  scenario.claim.marginals = true;
  EXPECT_EQ(GetVerdict(SetDetect(0.3, scenario)), Verdict::kHolds);
}

TEST(JointScores, FindTheLagOfALongSequence) {
  const auto repeat_after_40_steps = [](std::span<double> values) {
    for (std::size_t index = 40; index < 80; ++index) values[index] = values[index - 40];
  };
  const Trial trial =
      RunScenario(MakeVectorScenario(100, [](std::span<double>) {}, repeat_after_40_steps));
  EXPECT_EQ(GetFirstEstimate(trial).measure, Measure::kAutocorrelation);
  EXPECT_EQ(GetFirstEstimate(trial).lag, 40);
  // 40 of the 60 pairs at that lag are equal.
  EXPECT_NEAR(trial.decision.dependence.value().observed_by_lag.at(39), 40.0 / 60, 0.05);
}

TEST(JointScores, FindDependenceWithoutCorrelation) {
  const Trial trial = RunScenario(MakeVectorScenario(3, MakeBits(false), MakeBits(true)));
  EXPECT_EQ(trial.decision.verdict, Verdict::kViolated);
  EXPECT_EQ(GetFirstEstimate(trial).measure, Measure::kDependence);
}

}  // namespace
}  // namespace metamorph::calibration
