#include "reference.h"

#include <cmath>
#include <numbers>

namespace distributions {

constexpr Real kPi = std::numbers::pi_v<Real>;

Real Reference::DrawUniform() { return (static_cast<Real>(rng_() >> 1) + 0.5L) * 0x1p-63L; }

Real Reference::DrawSign() { return DrawUniform() < 0.5L ? -1 : 1; }

Real Reference::DrawExponential() { return -std::log(DrawUniform()); }

Real Reference::DrawNormal() {
  const Real radius = std::sqrt(2 * DrawExponential());
  return radius * std::cos(kPi * DrawUniform());
}

// Robert (1995): rejection from a shifted exponential.
Real Reference::DrawNormalTail(Real lower_bound) {
  const Real rate = (lower_bound + std::hypot(lower_bound, 2.0L)) / 2;
  while (true) {
    const Real x = lower_bound + DrawExponential() / rate;
    if (2 * DrawExponential() > (x - rate) * (x - rate)) return x;
  }
}

// Marsaglia and Tsang (2000). Above a shape of 1e9, under 1e-10 of the proposals would be rejected.
Real Reference::DrawGamma(Real shape) {
  if (shape < 1) {
    const Real factor = std::exp(-DrawExponential() / shape);
    return factor * DrawGamma(shape + 1);
  }
  const Real d = shape - 1 / 3.0L;
  while (true) {
    const Real z = DrawNormal();
    const Real root = 1 + z / std::sqrt(9 * d);
    const Real v = root * root * root;
    if (v > 0 && (shape > 1e9L || -DrawExponential() < z * z / 2 + d * (1 - v + std::log(v))))
      return d * v;
  }
}

Real Reference::DrawBeta(Real a, Real b) {
  const Real x = DrawGamma(a);
  return x / (x + DrawGamma(b));
}

Real Reference::DrawGeometric(Real probability) {
  return std::floor(DrawExponential() / -std::log1p(-probability));
}

// Devroye (1986), X.4.3: recursion on a uniform order statistic, here the one nearest the mean.
Real Reference::DrawBinomial(Real trial_count, Real probability) {
  if (trial_count == 0) return 0;
  if (probability > 0.5L) return trial_count - DrawBinomial(trial_count, 1 - probability);
  const Real rank = std::floor(trial_count * probability) + 1;
  const Real x = DrawBeta(rank, trial_count + 1 - rank);
  if (x > probability) return DrawBinomial(rank - 1, probability / x);
  return rank + DrawBinomial(trial_count - rank, (probability - x) / (1 - x));
}

// The same recursion on an arrival time of a Poisson process.
Real Reference::DrawPoisson(Real rate) {
  const Real rank = std::floor(rate) + 1;
  const Real time = DrawGamma(rank);
  return time > rate ? DrawBinomial(rank - 1, rate / time) : rank + DrawPoisson(rate - time);
}

Real Reference::DrawHypergeometric(Real marked_count, Real unmarked_count, Real draw_count) {
  Real hit_count = 0;
  for (int index = 0; index < draw_count; ++index) {
    if (DrawUniform() * (marked_count + unmarked_count - index) < marked_count - hit_count)
      ++hit_count;
  }
  return hit_count;
}

// Chambers, Mallows and Stuck (1976), in the form of Weron (1996).
Real Reference::DrawStable(Real alpha, Real beta) {
  const Real angle = kPi * (DrawUniform() - 0.5L);
  const Real w = DrawExponential();
  if (alpha == 1) {
    const Real t = kPi / 2 + beta * angle;
    return (t * std::tan(angle) - beta * std::log(kPi / 2 * w * std::cos(angle) / t)) * 2 / kPi;
  }
  const Real skew = beta * std::tan(kPi * alpha / 2);
  const Real phase = alpha * angle + std::atan(skew);
  const Real ratio = std::cos(angle - phase) / w;
  return std::sin(phase) / ratio *
         std::pow(std::hypot(1.0L, skew) * ratio / std::cos(angle), 1 / alpha);
}

// Rejection from a uniform or, by 1 - cos(x) >= 2 (x / pi)^2, from a normal.
Real Reference::DrawVonMises(Real concentration) {
  while (true) {
    const Real z = concentration < 1 ? 0 : DrawNormal();
    const Real x = concentration < 1 ? kPi * (2 * DrawUniform() - 1)
                                     : z * kPi / (2 * std::sqrt(concentration));
    const Real sine = std::sin(x / 2);
    if (std::abs(x) < kPi && DrawExponential() > 2 * concentration * sine * sine - z * z / 2)
      return x;
  }
}

}  // namespace distributions
