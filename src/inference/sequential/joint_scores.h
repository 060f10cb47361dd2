#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_JOINT_SCORES_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_JOINT_SCORES_H_

// Scores for the dependence between components. Each run of their batches is one whole output, as
// the mid-ranks of its components among earlier values, mapped to [-1, 1].

#include <cstddef>
#include <memory>
#include <vector>

#include "inference/sequential/score.h"

namespace metamorph::internal::sequential {

// Up to this many components, every pair is scored and neighbours are found among whole outputs.
inline constexpr std::size_t kMaxPairwiseComponentCount = 64;

// The product of the ranks of each pair of components.
std::unique_ptr<Score> MakeCorrelationScore(std::size_t component_count);
// The share of follow-up outputs among the nearest earlier outputs.
std::unique_ptr<Score> MakeNeighborScore(std::size_t component_count);

// The mean product of the ranks that are a lag apart, for each lag up to half the length.
class AutocorrelationScore : public Score {
 public:
  virtual std::vector<double> GetCorrelationsByLag(std::size_t arm) const = 0;
};
std::unique_ptr<AutocorrelationScore> MakeAutocorrelationScore(std::size_t component_count);

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_JOINT_SCORES_H_
