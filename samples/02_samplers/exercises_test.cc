// Starter code for README.md. Run it with `./run lesson 2 exercises`. In each exercise, delete the
// GTEST_SKIP line and complete the TODO. No other file depends on this one.

#include <metamorph/metamorph.h>

#include "samplers.h"

namespace samplers {
namespace {

namespace mt = metamorph;

TEST(Exercise1, EffectOfTheSharedSeedOnMeanAndVariance) {
  GTEST_SKIP() << "Not solved yet.";
  const Batch batch{.item_count = 16, .worker_count = 1};
  const auto double_workers = mt::On(&Batch::worker_count, mt::Multiply(2));
  // TODO: replace this relation by two that the buggy sampler satisfies, one for each statistic.
  EXPECT_STAT_METAMORPHIC(Buggy::DrawBatchNoise, batch, double_workers, mt::Unchanged());
}

TEST(Exercise2, WeakOrderOnTheBuggyNegativeBinomial) {
  GTEST_SKIP() << "Not solved yet.";
  const ParameterUpdate probability{.initial = 0.5, .updated = 0.5};
  const auto raise_probability = mt::On(&ParameterUpdate::updated, mt::Add(0.1));
  // TODO: claim the weak order, and explain the result.
  EXPECT_STAT_METAMORPHIC(Buggy::DrawNegativeBinomial, probability, raise_probability,
                          mt::Decreases());
}

TEST(Exercise3, DetectsTheShuffleAtTheDefaultEffectSize) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: choose two indices for which this passes with --gtest_repeat=100.
  const ShuffleInput input{.element_count = 20, .tracked_index = 0};
  const auto move_index = mt::On(&ShuffleInput::tracked_index, mt::Add(10));
  EXPECT_VIOLATED(mt::CheckStat(Buggy::DrawIndexAfterShuffle, input, move_index, mt::Unchanged()));
}

TEST(Exercise4, DetectsTheWeightedDrawAtTheDefaultEffectSize) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: change what one run does, so that this passes with --gtest_repeat=100.
  const auto subject = [](bool common_first, Rng& rng) {
    return Buggy::DrawIsRareItem(common_first, rng);
  };
  const auto reorder = [](bool common_first) { return !common_first; };
  EXPECT_VIOLATED(mt::CheckStat(subject, false, reorder, mt::Unchanged()));
}

}  // namespace
}  // namespace samplers
