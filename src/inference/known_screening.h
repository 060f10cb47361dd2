#ifndef METAMORPH_SRC_INFERENCE_KNOWN_SCREENING_H_
#define METAMORPH_SRC_INFERENCE_KNOWN_SCREENING_H_

// Screening scores for claims that give events an exact probability. Unlike a paired score, they do
// not overrate a few equal outputs.

#include "inference/hypothesis_test.h"
#include "inference/screening.h"

namespace metamorph::internal {

// For a known distribution, a known quantile, and a known mean of values in [0, 1].
bool HasKnownProbabilities(const Column& column);

ScreeningScore ScoreKnownProbabilities(const Column& column);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_INFERENCE_KNOWN_SCREENING_H_
