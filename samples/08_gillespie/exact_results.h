// Exact results for the four models of simulator.h, at each time point of a Trajectory. They share
// no code or rate with the simulator, so a fault in it cannot cancel out.
#ifndef METAMORPH_SAMPLES_08_GILLESPIE_EXACT_RESULTS_H_
#define METAMORPH_SAMPLES_08_GILLESPIE_EXACT_RESULTS_H_

#include <boost/math/distributions/poisson.hpp>
#include <cstddef>
#include <utility>
#include <vector>

#include "simulator.h"

namespace gillespie {

// Returns function(1), function(2), ..., one for each element of a Trajectory.
template <class Function>
auto EvaluateAtTimePoints(Function function) {
  std::vector<decltype(function(1.0))> values;
  values.reserve(kTimePointCount);
  for (std::size_t time = 1; time <= kTimePointCount; ++time) {
    values.push_back(function(static_cast<double>(time)));
  }
  return values;
}

struct Moments {
  std::vector<double> means;
  std::vector<double> variances;
};

// A distribution on 0, 1, 2, ..., with the three names that DistributedAs needs. They are spelt as
// in Boost.Math, and an integer value_type declares it discrete.
struct CountDistribution {
  using value_type = int;
  // NOLINTBEGIN(readability-identifier-naming)
  friend double cdf(const CountDistribution& distribution, int count) {
    return distribution.cumulative_probabilities.at(static_cast<std::size_t>(count));
  }
  friend std::pair<int, int> support(const CountDistribution& distribution) {
    return {0, static_cast<int>(distribution.cumulative_probabilities.size()) - 1};
  }
  // NOLINTEND(readability-identifier-naming)

  std::vector<double> cumulative_probabilities;
};

Moments ComputeBirthDeathMoments();
std::vector<boost::math::poisson> ComputeImmigrationDeathDistributions();
Moments ComputeBatchImmigrationMoments();
// Integrates the master equation: one differential equation for the probability of each state.
std::vector<CountDistribution> ComputeDimerisationDistributions();

}  // namespace gillespie

#endif  // METAMORPH_SAMPLES_08_GILLESPIE_EXACT_RESULTS_H_
