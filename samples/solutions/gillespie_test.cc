// Solutions to the exercises of lesson 8.

#include <metamorph/metamorph.h>

#include <boost/math/distributions/binomial.hpp>
#include <cmath>

#include "08_gillespie/exact_results.h"
#include "08_gillespie/simulator.h"

namespace gillespie {
namespace {

namespace mt = metamorph;

// The molecules decay independently, each after an exponential time.
TEST(GillespieSolution, Exercise1DecayIsBinomial) {
  const Model decay = {{100}, {{{1}, {0}, 0.05}}};
  const auto exact = EvaluateAtTimePoints(
      [](double time) { return boost::math::binomial(100, std::exp(-0.05 * time)); });
  EXPECT_DISTRIBUTION(Simulate, decay, mt::DistributedAs(exact));
}

// No reaction has two reactants, so the propensity fault changes nothing. The other two faults add
// or omit about one reaction at most. Births and deaths nearly balance, so one reaction moves the
// mean by only 0.01 / 0.21 molecules, against a standard deviation of at least 4.5.
TEST(GillespieSolution, Exercise2BirthDeathMissesTheFaults) {
  for (const auto simulate :
       {SimulateWithPropensityFault, SimulateWithWaitingTimeFault, SimulateWithSamplingFault}) {
    EXPECT_DISTRIBUTION(simulate, kBirthDeath,
                        mt::Mean(mt::EqualTo(ComputeBirthDeathMoments().means)));
  }
}

// The weights cancel any straight line: 2 - 3 + 1 = 0, and 2 * 1 - 3 * 2 + 1 * 4 = 0.
TEST(GillespieSolution, Exercise3MeanIsLinearInTheImmigrationRate) {
  const auto raise_rate = [](double step) {
    return [step](Model& model) { model.reactions[0].rate += step; };
  };
  EXPECT_STAT_METAMORPHIC(Simulate, kBatchImmigration, mt::FollowUps(raise_rate(1), raise_rate(3)),
                          mt::Mean(mt::LinearCombination({2, -3, 1}, mt::EqualTo(0))));
}

}  // namespace
}  // namespace gillespie
