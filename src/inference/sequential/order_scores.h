#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_ORDER_SCORES_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_ORDER_SCORES_H_

// Scores that use the order of the values alone.

#include <memory>

#include "inference/sequential/column_summary.h"
#include "inference/sequential/score.h"

namespace metamorph::internal::sequential {

// Each score keeps a reference to `summary`.

// For a bare order: whether an observed value exceeds an independent expected one more often than
// the reverse.
std::unique_ptr<Score> MakeSuperiorityScore(const ColumnSummary& summary);
std::unique_ptr<Score> MakeQuantileScore(const ColumnSummary& summary);

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_ORDER_SCORES_H_
