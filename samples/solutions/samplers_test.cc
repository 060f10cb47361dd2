// Solutions to the exercises of lesson 2.

#include <metamorph/metamorph.h>

#include "02_samplers/samplers.h"

namespace samplers {
namespace {

namespace mt = metamorph;

// Shared seeds halve the independent values in a batch. That doubles the variance of their mean
// and does not change the mean itself, so a test of means cannot detect it.
TEST(SamplersSolution, Exercise1SharedSeedDoublesTheVariance) {
  const Batch batch{.item_count = 16, .worker_count = 1};
  const auto double_workers = mt::On(&Batch::worker_count, mt::Multiply(2));
  EXPECT_STAT_METAMORPHIC(Buggy::DrawBatchNoise, batch, double_workers, mt::Mean(mt::Unchanged()));
  EXPECT_STAT_METAMORPHIC(Buggy::DrawBatchNoise, batch, double_workers,
                          mt::Variance(mt::ScaledBy(2)));
}

// With the bug the new probability has no effect, and a weak order allows that.
TEST(SamplersSolution, Exercise2WeakOrderMissesAnIgnoredParameter) {
  EXPECT_STAT_METAMORPHIC(Buggy::DrawNegativeBinomial,
                          ParameterUpdate{.initial = 0.5, .updated = 0.5},
                          mt::On(&ParameterUpdate::updated, mt::Add(0.1)), mt::DoesNotIncrease());
}

// The buggy shuffle moves element 6 to a mean index of 9.1, and element 19 to 10.4.
TEST(SamplersSolution, Exercise3OtherIndicesGiveALargerEffect) {
  const ShuffleInput input{.element_count = 20, .tracked_index = 6};
  const auto move_to_last = mt::On(&ShuffleInput::tracked_index, mt::Add(13));
  EXPECT_STAT_METAMORPHIC(Fixed::DrawIndexAfterShuffle, input, move_to_last, mt::Unchanged());
  EXPECT_VIOLATED(
      mt::CheckStat(Buggy::DrawIndexAfterShuffle, input, move_to_last, mt::Unchanged()));
}

// Counting over 1,000 draws in one run multiplies the effect size by about sqrt(1000).
TEST(SamplersSolution, Exercise4CountingRareItemsGivesALargerEffect) {
  const auto make_counter = [](auto draw_is_rare_item) {
    return [=](bool common_first, Rng& rng) {
      int rare_count = 0;
      for (int draw = 0; draw < 1000; ++draw)
        rare_count += draw_is_rare_item(common_first, rng) ? 1 : 0;
      return rare_count;
    };
  };
  const auto reorder = [](bool common_first) { return !common_first; };
  EXPECT_STAT_METAMORPHIC(make_counter(Fixed::DrawIsRareItem), false, reorder, mt::Unchanged());
  EXPECT_VIOLATED(
      mt::CheckStat(make_counter(Buggy::DrawIsRareItem), false, reorder, mt::Unchanged()));
}

}  // namespace
}  // namespace samplers
