// A subject that sleeps, so that the ranks need no core each.

#include <metamorph/metamorph.h>

#include <chrono>
#include <thread>

#include "support/subjects.h"

namespace metamorph::test {
namespace {

TEST(Ranks, FiveMillisecondsPerRun) {
  const auto slow = [](double x, Rng& rng) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return DrawCentered(x, rng);
  };
  EXPECT_STAT_METAMORPHIC(slow, 0.0, Add(1), ShiftedBy(1), IndependentSeeds(), Detect(0.2));
}

}  // namespace
}  // namespace metamorph::test
