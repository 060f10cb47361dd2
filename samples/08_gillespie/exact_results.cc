#include "exact_results.h"

#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>
#include <cmath>
#include <numeric>

namespace gillespie {
namespace {

constexpr std::size_t kInitialMonomerCount = 100;

// Element n is the probability of n monomers, which stays 0 for an odd n.
using Probabilities = std::vector<double>;

void EvaluateMasterEquation(const Probabilities& probabilities, Probabilities& derivatives,
                            double /*time*/) {
  derivatives.assign(probabilities.size(), 0);
  for (std::size_t n = 2; n <= kInitialMonomerCount; n += 2) {
    const double binding_propensity = 0.001 * static_cast<double>(n * (n - 1)) / 2;
    const double splitting_propensity =
        0.01 * static_cast<double>(kInitialMonomerCount - (n - 2)) / 2;
    const double net_flow =  // From n monomers to n - 2.
        binding_propensity * probabilities[n] - splitting_propensity * probabilities[n - 2];
    derivatives[n] -= net_flow;
    derivatives[n - 2] += net_flow;
  }
}

CountDistribution MakeCountDistribution(Probabilities probabilities) {
  std::partial_sum(probabilities.begin(), probabilities.end(), probabilities.begin());
  const double total = probabilities.back();  // 1, up to rounding.
  for (double& probability : probabilities) probability /= total;
  return {std::move(probabilities)};
}

}  // namespace

Moments ComputeBirthDeathMoments() {
  return {EvaluateAtTimePoints([](double time) { return 100 * std::exp(-0.01 * time); }),
          EvaluateAtTimePoints([](double time) {
            return 2100 * std::exp(-0.01 * time) * (1 - std::exp(-0.01 * time));
          })};
}

std::vector<boost::math::poisson> ComputeImmigrationDeathDistributions() {
  return EvaluateAtTimePoints(
      [](double time) { return boost::math::poisson(10 * (1 - std::exp(-0.1 * time))); });
}

// A batch of age s has Binomial(5, exp(-0.2 s)) survivors, and batches arrive at rate 1. The mean
// and variance are the integrals over s of that binomial's first and second moments.
Moments ComputeBatchImmigrationMoments() {
  return {EvaluateAtTimePoints([](double time) { return 25 * (1 - std::exp(-0.2 * time)); }),
          EvaluateAtTimePoints([](double time) {
            return 25 * (1 - std::exp(-0.2 * time)) + 50 * (1 - std::exp(-0.4 * time));
          })};
}

std::vector<CountDistribution> ComputeDimerisationDistributions() {
  constexpr int kStepsPerTimePoint = 200;
  boost::numeric::odeint::runge_kutta4_classic<Probabilities> stepper;
  Probabilities probabilities(kInitialMonomerCount + 1);
  probabilities.back() = 1;
  return EvaluateAtTimePoints([&](double /*time*/) {
    for (int step = 0; step < kStepsPerTimePoint; ++step) {
      stepper.do_step(EvaluateMasterEquation, probabilities, 0.0, 1.0 / kStepsPerTimePoint);
    }
    return MakeCountDistribution(probabilities);
  });
}

}  // namespace gillespie
