#ifndef METAMORPH_SRC_INFERENCE_SAMPLE_SIZE_H_
#define METAMORPH_SRC_INFERENCE_SAMPLE_SIZE_H_

// The power of a sequential test that ends at a given sample size: that of a baseline, or of
// Runs(n) with an expectation.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "inference/hypothesis_test.h"

namespace metamorph::internal {

// The sample size at which a test of the claim passes unless it has rejected, if there is one.
std::optional<std::int64_t> GetFinalRunCount(const TestParameters& parameters, const Claim& claim);

// Below it, even samples that do not overlap may not reach `alpha`.
std::int64_t GetMinFinalRunCount(double alpha);

// The sample size for each side of a two-sample t-test with these parameters, and at least the
// above.
std::int64_t ComputeBaselineRunCount(const TestParameters& parameters);

// The lambda for a difference of two ranks in [0, 1] that rejects the smallest shift at
// `run_count`.
double ComputeFinalLambda(double alpha, double run_count);

// The normal shift, in standard deviations, that is caught with Power by `run_count`, where the
// column has this share of Alpha.
double ComputeDetectableShift(const TestParameters& parameters, const Claim& claim, double weight,
                              double run_count);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_INFERENCE_SAMPLE_SIZE_H_
