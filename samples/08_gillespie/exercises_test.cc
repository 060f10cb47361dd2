// Starter code for README.md. Run it with `./run lesson 8 exercises`. In each exercise, delete the
// GTEST_SKIP line and complete the TODO. No other file depends on this one.

#include <metamorph/metamorph.h>

#include <boost/math/distributions/binomial.hpp>
#include <cmath>
#include <random>

#include "exact_results.h"
#include "simulator.h"

namespace gillespie {
namespace {

namespace mt = metamorph;

// The count of the immigration-death model at `end_time`, with a planted bug.
int SimulateCount(double end_time, mt::Rng& rng) {
  std::uniform_real_distribution<> uniform;
  int count = 0;
  for (double time = 0;;) {
    const double total_propensity = 1 + 0.1 * count;
    const double u = uniform(rng);
    time -= std::log1p(-u) / total_propensity;
    if (time > end_time) return count;
    count += u * total_propensity < 1 ? 1 : -1;
  }
}

boost::math::poisson ComputeCountDistribution(double time) {
  return {10 * (1 - std::exp(-0.1 * time))};
}

TEST(FindTheBug, LateCountIsPoisson) {
  EXPECT_DISTRIBUTION(SimulateCount, 200.0, mt::DistributedAs(ComputeCountDistribution));
}

TEST(FindTheBug, EarlyCountIsPoisson) {
  EXPECT_DISTRIBUTION(SimulateCount, 5.0, mt::DistributedAs(ComputeCountDistribution),
                      mt::Detect(0.1));
}

TEST(Exercise1, DecayIsBinomial) {
  GTEST_SKIP() << "Not solved yet.";
  const Model decay = {{100}, {{{1}, {0}, 0.05}}};
  // TODO: give the probability that one molecule survives until `time`.
  const auto exact =
      EvaluateAtTimePoints([](double time) { return boost::math::binomial(100, 1 / time); });
  EXPECT_DISTRIBUTION(Simulate, decay, mt::DistributedAs(exact));
}

TEST(Exercise2, BirthDeathMissesTheFaults) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: try each of the three faulty simulators, and explain each verdict.
  EXPECT_DISTRIBUTION(Simulate, kBirthDeath,
                      mt::Mean(mt::EqualTo(ComputeBirthDeathMoments().means)));
}

TEST(Exercise3, MeanIsLinearInTheImmigrationRate) {
  GTEST_SKIP() << "Not solved yet.";
  const auto raise_rate = [](double step) {
    return [step](Model& model) { model.reactions[0].rate += step; };
  };
  // TODO: choose the weights of the outputs at the rates 1, 2 and 4.
  EXPECT_STAT_METAMORPHIC(Simulate, kBatchImmigration, mt::FollowUps(raise_rate(1), raise_rate(3)),
                          mt::Mean(mt::LinearCombination({1, -2, 1}, mt::EqualTo(0))));
}

}  // namespace
}  // namespace gillespie
