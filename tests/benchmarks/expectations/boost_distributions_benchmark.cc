// Every distribution of Boost.Math, against a sampler that inverts its distribution function.

#include <algorithm>
#include <boost/math/distributions.hpp>
#include <functional>
#include <string>

#include "benchmarks/expectations/trials.h"
#include "support/subjects.h"

namespace metamorph::benchmark {
namespace {

namespace math = boost::math;

template <class Distribution>
double DrawByInversion(const Distribution& distribution, Rng& rng) {
  const double level = (static_cast<double>(rng() >> 12) + 0.5) * 0x1p-52;
  if constexpr (internal::DiscreteDistribution<Distribution>) {
    auto value = static_cast<double>(support(distribution).first);
    while (cdf(distribution, value) < level) ++value;
    return value;
  } else {
    return quantile(distribution, level);
  }
}

// The faulty sampler draws from the same family with another parameter.
template <class Distribution>
void RunDistribution(const std::string& name, const Distribution& claimed,
                     const Distribution& faulty) {
  constexpr int kTrialCount = 10;
  for (const Distribution* const actual : {&claimed, &faulty}) {
    const std::function<double(int, Rng&)> draw = [actual](int, Rng& rng) {
      return DrawByInversion(*actual, rng);
    };
    RunTrials(name + (actual == &claimed ? "" : ", faulty"), kTrialCount,
              [&](internal::Option seed) {
                return CheckDistribution(draw, 0, DistributedAs(claimed), seed);
              });
  }
}

void RunAllDistributions() {
  RunDistribution<math::bernoulli>("bernoulli", {0.3}, {0.38});
  RunDistribution<math::binomial>("binomial", {20, 0.3}, {20, 0.32});
  RunDistribution("geometric", math::geometric(0.2), math::geometric(0.17));
  RunDistribution<math::hypergeometric>("hypergeometric", {30, 20, 100}, {32, 20, 100});
  RunDistribution<math::negative_binomial>("negative_binomial", {3, 0.4}, {3.4, 0.4});
  RunDistribution<math::poisson>("poisson", {4}, {4.4});
  RunDistribution<math::arcsine>("arcsine", {0, 1}, {0.05, 1});
  RunDistribution<math::beta_distribution<>>("beta", {0.2, 0.3}, {0.25, 0.3});
  RunDistribution<math::cauchy>("cauchy", {0, 1}, {0.4, 1});
  RunDistribution<math::chi_squared>("chi_squared", {3}, {3.4});
  RunDistribution<math::exponential>("exponential", {1}, {1.2});
  RunDistribution<math::extreme_value>("extreme_value", {0, 1}, {0.2, 1});
  RunDistribution<math::fisher_f>("fisher_f", {4, 3}, {2.5, 3});
  RunDistribution<math::gamma_distribution<>>("gamma", {0.05}, {0.06});
  RunDistribution("hyperexponential", math::hyperexponential({0.5, 0.5}, {1.0, 10.0}),
                  math::hyperexponential({0.6, 0.4}, {1.0, 10.0}));
  RunDistribution<math::inverse_chi_squared>("inverse_chi_squared", {3, 1}, {3, 1.2});
  RunDistribution<math::inverse_gamma>("inverse_gamma", {2, 1}, {2, 1.15});
  RunDistribution<math::inverse_gaussian>("inverse_gaussian", {1, 2}, {1.15, 2});
  RunDistribution<math::laplace>("laplace", {0, 1}, {0, 1.2});
  RunDistribution<math::logistic>("logistic", {0, 1}, {0.35, 1});
  RunDistribution<math::lognormal>("lognormal", {0, 3}, {0.6, 3});
  RunDistribution<math::non_central_beta>("non_central_beta", {2, 3, 1}, {2, 3, 2});
  RunDistribution<math::non_central_chi_squared>("non_central_chi_squared", {2, 3}, {2, 3.8});
  RunDistribution<math::non_central_f>("non_central_f", {3, 8, 1}, {3, 8, 2});
  RunDistribution<math::non_central_t>("non_central_t", {5, 1}, {5, 1.2});
  RunDistribution<math::normal>("normal", {1e9, 1e-3}, {1e9, 1.15e-3});
  RunDistribution<math::pareto>("pareto", {1, 0.5}, {1, 0.6});
  RunDistribution<math::rayleigh>("rayleigh", {1}, {1.1});
  RunDistribution<math::skew_normal>("skew_normal", {0, 1, 2}, {0, 1, 1.3});
  RunDistribution<math::students_t>("students_t", {2}, {3});
  RunDistribution<math::triangular>("triangular", {0, 1, 4}, {0, 1.4, 4});
  RunDistribution<math::uniform>("uniform", {0, 1}, {0, 0.97});
  RunDistribution<math::weibull>("weibull", {0.5, 1}, {0.58, 1});
}

}  // namespace
}  // namespace metamorph::benchmark

int main() { metamorph::benchmark::RunAllDistributions(); }
