#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_DISTRIBUTION_SCORE_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_DISTRIBUTION_SCORE_H_

// Scores that compare one sample with a known distribution.

#include <memory>

#include "inference/sequential/column_summary.h"
#include "inference/sequential/score.h"

namespace metamorph::internal::sequential {

// With a tolerance, `direction` is that of the difference to test, and only monotone scores are
// used. Without one it is 0. The score keeps a reference to `summary`.
std::unique_ptr<Score> MakeDistributionScore(const ColumnSummary& summary, int direction);

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_DISTRIBUTION_SCORE_H_
