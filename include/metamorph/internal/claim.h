#ifndef METAMORPH_INTERNAL_CLAIM_H_
#define METAMORPH_INTERNAL_CLAIM_H_

#include <optional>

#include "metamorph/internal/require_cxx20.h"

namespace metamorph::internal {

// How the follow-up output compares with the expected one, scale * source + shift.
enum class Order { kEqual, kIncreases, kDecreases, kDoesNotIncrease, kDoesNotDecrease };

enum class Statistic { kDistribution, kMean, kVariance, kQuantile };

// What a claim compares the output with.
enum class Reference { kSource, kValue, kDistribution, kBaseline };

// Where an output lies in a known distribution. An interval results from a discrete distribution,
// from rounding, and from a tolerance.
struct ProbabilityInterval {
  double lower = 0;  // The probability of a smaller output.
  double upper = 0;  // The probability of one that is not greater.
  bool is_in_support = true;
};

constexpr bool IsStrict(Order order) {
  return order == Order::kIncreases || order == Order::kDecreases;
}

// +1 if the order allows an increase, -1 if it allows a decrease, 0 for equality.
constexpr int Direction(Order order) {
  if (order == Order::kEqual) return 0;
  return order == Order::kIncreases || order == Order::kDoesNotDecrease ? 1 : -1;
}

// One leaf of a relation, as plain data. It applies to every component of its part of the output.
template <class Real>
struct BasicClaim {
  bool IsIdentity() const { return scale == 1 && shift == 0; }
  // Whether the reference is exact, so that only the output is random.
  bool IsKnown() const {
    return reference == Reference::kValue || reference == Reference::kDistribution;
  }
  bool HasExplicitTolerance() const { return within || within_relative; }

  // The largest difference from `expected` that Within and WithinRelative accept.
  Real GetTolerance(Real expected) const {
    const Real relative = within_relative.value_or(0) * (expected < 0 ? -expected : expected);
    return relative > within.value_or(0) ? relative : within.value_or(0);
  }

  Order order = Order::kEqual;
  // These apply to the statistic: Variance(ScaledBy(100)) has a scale of 100.
  Real scale = 1;
  Real shift = 0;
  bool mapped = false;     // MappedBy: the source values arrive already mapped.
  bool predicate = false;  // Satisfies: the typed shell compares the outputs.
  std::optional<Real> within = {};
  std::optional<double> within_relative = {};
  Statistic statistic = Statistic::kDistribution;
  double quantile = 0.5;
  bool pooled = false;
  bool marginals = false;  // Marginals: the claim excludes the dependence between components.
  Reference reference = Reference::kSource;
};

// As the user wrote it: long double holds every 64-bit integer.
using ExactClaim = BasicClaim<long double>;
// In the unit of a statistical check's column.
using Claim = BasicClaim<double>;

Claim RoundClaim(const ExactClaim& claim);

// The default relative tolerance, epsilon^(2/3): the last third of the digits may be rounding
// error.
double GetRelativeRoundingTolerance(double epsilon);

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_CLAIM_H_
