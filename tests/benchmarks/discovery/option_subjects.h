#ifndef METAMORPH_TESTS_BENCHMARKS_DISCOVERY_OPTION_SUBJECTS_H_
#define METAMORPH_TESTS_BENCHMARKS_DISCOVERY_OPTION_SUBJECTS_H_

// Two of QuantLib's engines for a European call. The catalogue was fixed before they were tried.

#include <metamorph/metamorph.h>

namespace options {

namespace mt = metamorph;

struct Call {
  double spot = 100;
  double strike = 100;
  double rate = 0.05;
  double dividend = 0;
  double volatility = 0.2;
  int days = 365;
};

struct Valuation {
  double value = 0;
  double delta = 0;
  double gamma = 0;
};

Valuation PriceByFormula(const Call& call);

// From 32 paths.
double PriceByMonteCarlo(const Call& call, mt::Rng& rng);

inline const auto kCalls = mt::StructOf(Call{}, mt::Member(&Call::spot, mt::Uniform(80.0, 120.0)),
                                        mt::Member(&Call::strike, mt::Uniform(80.0, 120.0)),
                                        mt::Member(&Call::rate, mt::Uniform(0.01, 0.08)),
                                        mt::Member(&Call::dividend, mt::Uniform(0.01, 0.08)),
                                        mt::Member(&Call::volatility, mt::Uniform(0.15, 0.45)),
                                        mt::Member(&Call::days, mt::Uniform(90, 720)));

}  // namespace options

#endif  // METAMORPH_TESTS_BENCHMARKS_DISCOVERY_OPTION_SUBJECTS_H_
