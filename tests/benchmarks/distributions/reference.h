#ifndef METAMORPH_TESTS_BENCHMARKS_DISTRIBUTIONS_REFERENCE_H_
#define METAMORPH_TESTS_BENCHMARKS_DISTRIBUTIONS_REFERENCE_H_

#include "metamorph/rng.h"

namespace distributions {

// With more digits and a wider exponent than `double`, an intermediate result stays accurate.
using Real = long double;

// Slow samplers in standard form, written for accuracy at extreme parameters.
class Reference {
 public:
  explicit Reference(metamorph::Rng& rng) : rng_(rng) {}

  Real DrawUniform();  // Strictly between 0 and 1.
  Real DrawSign();
  Real DrawExponential();
  Real DrawNormal();
  Real DrawNormalTail(Real lower_bound);
  Real DrawGamma(Real shape);
  Real DrawBeta(Real a, Real b);
  Real DrawGeometric(Real probability);  // The failures before the first success.
  Real DrawBinomial(Real trial_count, Real probability);
  Real DrawPoisson(Real rate);
  Real DrawHypergeometric(Real marked_count, Real unmarked_count, Real draw_count);
  Real DrawStable(Real alpha, Real beta);
  Real DrawVonMises(Real concentration);

 private:
  metamorph::Rng& rng_;
};

}  // namespace distributions

#endif  // METAMORPH_TESTS_BENCHMARKS_DISTRIBUTIONS_REFERENCE_H_
