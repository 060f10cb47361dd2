#ifndef METAMORPH_SRC_INFERENCE_SCREENING_H_
#define METAMORPH_SRC_INFERENCE_SCREENING_H_

// A quick statistic that ranks inputs by their evidence against a claim. It only selects inputs for
// a hypothesis test on fresh runs, so it has no error rate of its own.

#include <limits>
#include <span>

#include "inference/hypothesis_test.h"

namespace metamorph::internal {

// A shift is the most common fault, so the noise of the other scores must seldom outrank it.
inline constexpr double kSecondaryWeight = 0.8;

struct ScreeningScore {
  // Roughly standard normal or lower if the claim holds. -infinity if there are no values.
  double z = -std::numeric_limits<double>::infinity();
  double effect_size = 0;  // Of the same statistic, in its standard deviations.
};

// The strongest evidence, in any column, of a difference that its claim forbids. A strict order
// counts as a weak one.
// `skips_constant_moments` leaves out the columns of the next function.
ScreeningScore ScoreViolation(std::span<const Column> columns, bool skips_constant_moments = false);

// The greatest forbidden difference of unbounded moments between arms that have both been constant,
// in the output's unit; 0 if there is none. Their z is the highest possible, although a rare
// outcome often explains them, so they need a ranking of their own.
double ScoreConstantMoments(std::span<const Column> columns);

// On the scale of `z`: how much further one arm's most extreme value lies than the other's, which
// ranks cannot show. Heavy tails make it large by chance, so it is only fit for ranking.
double ScoreOutliers(std::span<const Column> columns);

// The strongest evidence that the transformation has the effect that one claim needs: a change in
// a strict order's direction, or any change at all.
ScreeningScore ScoreChange(std::span<const Column> columns, std::size_t claim_index);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_INFERENCE_SCREENING_H_
