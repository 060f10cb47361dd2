#include "metamorph/internal/claim.h"

#include <cmath>

namespace metamorph::internal {

Claim RoundClaim(const ExactClaim& claim) {
  const auto& [order, scale, shift, mapped, predicate, within, within_relative, statistic, quantile,
               pooled, marginals, reference] = claim;
  return {order,
          static_cast<double>(scale),
          static_cast<double>(shift),
          mapped,
          predicate,
          within ? std::optional(static_cast<double>(*within)) : std::nullopt,
          within_relative,
          statistic,
          quantile,
          pooled,
          marginals,
          reference};
}

double GetRelativeRoundingTolerance(double epsilon) { return std::pow(epsilon, 2.0 / 3); }

}  // namespace metamorph::internal
