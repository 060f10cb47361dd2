#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_SHARE_SCORES_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_SHARE_SCORES_H_

// Scores that compare the share of one kind of value. Each keeps a reference to `summary`.

#include <memory>

#include "inference/sequential/column_summary.h"
#include "inference/sequential/score.h"

namespace metamorph::internal::sequential {

// The share of infinite values, which the moments leave out.
std::unique_ptr<Score> MakeInfinityScore(const ColumnSummary& summary);
// The share of each category.
std::unique_ptr<Score> MakeCategoryScore(const ColumnSummary& summary);

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_SHARE_SCORES_H_
