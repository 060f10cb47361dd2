#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_MOMENT_SCORES_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_MOMENT_SCORES_H_

// Scores that compare the mean and the variance.

#include <memory>

#include "inference/sequential/column_summary.h"
#include "inference/sequential/score.h"

namespace metamorph::internal::sequential {

// Each score keeps a reference to `summary`.

// Under a bare equality these two only test for equivalence. Bounded scores reject for them.
std::unique_ptr<Score> MakeMeanScore(const ColumnSummary& summary);
std::unique_ptr<Score> MakeVarianceScore(const ColumnSummary& summary);
}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_MOMENT_SCORES_H_
