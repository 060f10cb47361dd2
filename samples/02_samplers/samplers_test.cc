// Each relation holds for the fixed sampler and catches the buggy one. None needs a known answer.

#include "samplers.h"

#include <cmath>
#include <cstdio>
#include <random>

#include <metamorph/metamorph.h>

namespace samplers {
namespace {

namespace mt = metamorph;

TEST(Gamma, ScalesWithScaleParameter) {
  const auto draw = [](double scale, Rng& rng) { return std::gamma_distribution<>(2, scale)(rng); };
  EXPECT_STAT_METAMORPHIC(draw, mt::Inputs(1e-9, 1.0, 1e9), mt::Multiply(3), mt::ScaledBy(3));
}

TEST(Binomial, MeanDependsOnlyOnCountTimesProbability) {
  const BinomialParameters trials{.count = 1e6, .probability = 4e-6};
  const auto scale_trials = mt::Then(mt::On(&BinomialParameters::count, mt::Multiply(1e10)),
                                     mt::On(&BinomialParameters::probability, mt::Multiply(1e-10)));
  EXPECT_STAT_METAMORPHIC(Fixed::DrawBinomial, trials, scale_trials, mt::Mean(mt::Unchanged()));
  EXPECT_VIOLATED(
      mt::CheckStat(Buggy::DrawBinomial, trials, scale_trials, mt::Mean(mt::Unchanged())));
}

TEST(StudentT, IsIndependentOfInitialParameter) {
  const ParameterUpdate degrees_of_freedom{.initial = 30, .updated = 30};
  const auto lower_initial = mt::On(&ParameterUpdate::initial, mt::Add(-10));
  EXPECT_STAT_METAMORPHIC(Fixed::DrawStudentT, degrees_of_freedom, lower_initial, mt::Unchanged());
  EXPECT_VIOLATED(
      mt::CheckStat(Buggy::DrawStudentT, degrees_of_freedom, lower_initial, mt::Unchanged()));
}

TEST(NegativeBinomial, DecreasesWithSuccessProbability) {
  const ParameterUpdate probability{.initial = 0.5, .updated = 0.5};
  const auto raise_probability = mt::On(&ParameterUpdate::updated, mt::Add(0.1));
  EXPECT_STAT_METAMORPHIC(Fixed::DrawNegativeBinomial, probability, raise_probability,
                          mt::Decreases());
  EXPECT_VIOLATED(
      mt::CheckStat(Buggy::DrawNegativeBinomial, probability, raise_probability, mt::Decreases()));
}

TEST(Beta, MeanIsInvariantUnderScalingBothShapes) {
  const BetaShapes shapes{.a = 0.5, .b = 0.5};
  const auto shrink_shapes = [](BetaShapes s) { return BetaShapes{s.a / 250, s.b / 250}; };
  EXPECT_STAT_METAMORPHIC(Fixed::DrawBeta, shapes, shrink_shapes, mt::Mean(mt::Unchanged()));
  // A NaN is never dropped: it ends the check with an error.
  const mt::Result buggy =
      mt::CheckStat(Buggy::DrawBeta, shapes, shrink_shapes, mt::Mean(mt::Unchanged()));
  EXPECT_EQ(buggy.verdict(), mt::Verdict::kError);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "NaN", buggy.report());
}

TEST(Poisson, DeviationScalesWithSquareRootOfRate) {
  const auto thousandfold_deviation =
      mt::MappedBy([](double n) { return 1e17 + 1e3 * (n - 1e11); });
  EXPECT_STAT_METAMORPHIC(Fixed::DrawPoisson, 1e11, mt::Multiply(1e6), thousandfold_deviation);
  EXPECT_VIOLATED(
      mt::CheckStat(Buggy::DrawPoisson, 1e11, mt::Multiply(1e6), thousandfold_deviation));
}

template <class Sampler>
double DrawStandardisedPoisson(double rate, Rng& rng) {
  return (Sampler::DrawPoisson(rate, rng) - rate) / std::sqrt(rate);
}

TEST(Poisson, SearchFindsTheFailingRates) {
  const auto rates = mt::LogUniform(1e6, 1e18);
  const auto reference_rate = [](double /*rate*/) { return 1e9; };
  EXPECT_STAT_METAMORPHIC(DrawStandardisedPoisson<Fixed>, rates, reference_rate, mt::Unchanged());
  const mt::Result buggy =
      mt::CheckStat(DrawStandardisedPoisson<Buggy>, rates, reference_rate, mt::Unchanged());
  EXPECT_VIOLATED(buggy);
  std::puts(buggy.report().c_str());
}

TEST(BatchNoise, IsIndependentOfWorkerCount) {
  const Batch batch{.item_count = 16, .worker_count = 1};
  const auto double_workers = mt::On(&Batch::worker_count, mt::Multiply(2));
  EXPECT_STAT_METAMORPHIC(Fixed::DrawBatchNoise, batch, double_workers, mt::Unchanged());
  EXPECT_VIOLATED(mt::CheckStat(Buggy::DrawBatchNoise, batch, double_workers, mt::Unchanged()));
}

TEST(MoleculeCount, IsIndependentOfReportCount) {
  const Reaction reaction{.slope = 0.4, .duration = 10, .report_count = 50};
  const auto reduce_reports = mt::On(&Reaction::report_count, mt::Add(-45));
  EXPECT_STAT_METAMORPHIC(Fixed::SimulateMoleculeCount, reaction, reduce_reports, mt::Unchanged());
  EXPECT_VIOLATED(
      mt::CheckStat(Buggy::SimulateMoleculeCount, reaction, reduce_reports, mt::Unchanged()));
}

// The last two bugs are smaller than the default Detect, so they need a smaller one.

TEST(Shuffle, IsIndependentOfInitialIndex) {
  const ShuffleInput input{.element_count = 20, .tracked_index = 0};
  const auto move_tracked_index = mt::On(&ShuffleInput::tracked_index, mt::Add(10));
  const auto small_effect_size = mt::Detect(0.03);
  EXPECT_STAT_METAMORPHIC(Fixed::DrawIndexAfterShuffle, input, move_tracked_index, mt::Unchanged(),
                          small_effect_size);
  EXPECT_VIOLATED(mt::CheckStat(Buggy::DrawIndexAfterShuffle, input, move_tracked_index,
                                mt::Unchanged(), small_effect_size));
}

TEST(WeightedDraw, IsIndependentOfItemOrder) {
  const auto reorder = [](bool common_first) { return !common_first; };
  const auto small_effect_size = mt::Detect(0.03);
  EXPECT_STAT_METAMORPHIC(Fixed::DrawIsRareItem, false, reorder, mt::Unchanged(),
                          small_effect_size);
  EXPECT_VIOLATED(
      mt::CheckStat(Buggy::DrawIsRareItem, false, reorder, mt::Unchanged(), small_effect_size));
}

// Passes on any standard library: the verdict must match a direct comparison of two draws.
TEST(StandardStudentT, IsViolatedOnlyIfTheLibraryHasTheBug) {
  const auto draw = [](double initial, Rng& rng) {
    std::student_t_distribution<> t(initial);
    t.param(std::student_t_distribution<>::param_type(30));
    return t(rng);
  };
  Rng first_rng(1), second_rng(1);
  if (draw(30, first_rng) == draw(20, second_rng)) {
    EXPECT_STAT_METAMORPHIC(draw, 30.0, mt::Add(-10), mt::Unchanged());
  } else {
    EXPECT_VIOLATED(mt::CheckStat(draw, 30.0, mt::Add(-10), mt::Unchanged()));
  }
}

}  // namespace
}  // namespace samplers
