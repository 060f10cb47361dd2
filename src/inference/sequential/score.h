#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_SCORE_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_SCORE_H_

// The interface of a statistic. A new statistic implements Score and is added to a StoppingRule.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "inference/hypothesis_test.h"
#include "inference/sequential/e_process.h"

namespace metamorph::internal::sequential {

// Arm indices. The expected arm is the source, mapped by the claim.
inline constexpr std::size_t kExpected = 0;
inline constexpr std::size_t kObserved = 1;
inline constexpr std::array kArms = {kExpected, kObserved};
template <class Value>
using PerArm = std::array<Value, kArms.size()>;

// Directions are +1 for an observed arm above the expected one, and -1 for one below it.
inline constexpr std::array kDirections = {1, -1};
constexpr bool IsForbidden(Order order, int direction) { return Direction(order) != direction; }
// Whether the direction is forbidden, or required by a strict order.
constexpr bool IsTested(Order order, int direction) {
  return IsForbidden(order, direction) || IsStrict(order);
}

// The runs since the previous look.
struct Batch {
  std::size_t GetRunCount() const { return arms[kExpected].GetRunCount(); }

  PerArm<Series> arms;
  // One number per run, whose average is the mean or the variance; see ColumnSummary::unit().
  PerArm<std::vector<double>> mean_terms;
  PerArm<std::vector<double>> variance_terms;
  // Whether scores should refit, after scoring the batch. If so, the sorted reference sample.
  bool should_refit = false;
  PerArm<std::vector<double>> sorted_reference;
};

// The difference that a pass must rule out.
struct Margin {
  // A shift of `detect` standard deviations can be confined to this share of the runs.
  double GetMinShare() const { return detect * detect / 2; }
  // Detect standard deviations of an indicator with this mean.
  double GetShareMargin(double share) const {
    return std::max(detect * std::sqrt(std::max(0.0, share * (1 - share))), GetMinShare());
  }
  Margin Scale(double factor) const {
    return {detect * factor, absolute ? std::optional(*absolute * factor) : std::nullopt};
  }

  double detect = 0;               // In standard deviations.
  std::optional<double> absolute;  // In the unit of the claimed statistic; takes precedence.
  bool may_pass = true;  // If not, a score may skip the evidence that only affects a pass.
};

// What the runs so far say about one statistic.
struct Evidence {
  Exclusion& GetExclusion(int direction) { return exclusions[direction > 0 ? 0 : 1]; }

  // Against the claim.
  double log_e_value = -kInfinity;
  double weight = 1;     // Its share of the score's significance level.
  bool is_exact = true;  // If not, a rare outcome could overturn it, so it has a waiting period.
  // From scores that were fitted on the runs that they score. It may only delay a pass.
  double in_sample_log_e_value = -kInfinity;
  double z_score = 0;  // Orders the estimates, and never decides.
  // Primary statistics are always reported, and the others only when they are at fault.
  bool is_primary = false;

  // For a pass: against a rise and against a fall by the margin. The default rules out both.
  std::array<Exclusion, 2> exclusions = {};

  // For a strict order: for a change in its direction, and against one as large as the margin.
  double change_log_e_value = -kInfinity;
  double optimistic_change_log_e_value = -kInfinity;  // Assumes that the largest |d| was seen.
  Exclusion change_exclusion = {};

  // For ScaledBy and ShiftedBy: the claimed change beyond the tolerance, in margins.
  Measurement claimed_change = {};
};

// A family of bounded functions of one run's output, each with an e-process for the difference
// between the arms.
class Score {
 public:
  virtual ~Score() = default;

  // Scores the batch with functions that were fitted on earlier runs only. It may then refit.
  virtual void Update(const Batch& batch) = 0;
  // Appends one element for each statistic. A statistic keeps its index from look to look.
  virtual void Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const = 0;
  virtual std::optional<ColumnEstimate> Describe(const Margin& margin, std::size_t index) const = 0;
};

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_SCORE_H_
