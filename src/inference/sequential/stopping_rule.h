#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_STOPPING_RULE_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_STOPPING_RULE_H_

// Turns the evidence of a set of scores into the conditions for stopping.

#include <cstddef>
#include <memory>
#include <vector>

#include "inference/sequential/score.h"

namespace metamorph::internal::sequential {

// The state of the test at one look.
struct Look {
  Margin margin;
  double run_count = 0;
  double effective_run_count = 0;
  bool is_exact = true;   // If not, every rejection is provisional.
  bool may_pass = false;  // Whether there are enough runs to have seen a rare fault.
  double power = 0;
};

struct Status {
  // A significant difference, which a rare outcome cannot overturn, or could.
  bool has_exact_rejection = false;
  bool has_provisional_rejection = false;
  bool is_growing = false;             // Some e-value is on course to become significant.
  bool is_equivalent = false;          // Each statistic has ruled out its margin.
  double min_effect_size = kInfinity;  // Of the equivalence tests that are still open.

  // As in Evidence, over all statistics.
  double change_log_e_value = -kInfinity;
  double optimistic_change_log_e_value = -kInfinity;
  double no_change_log_e_value = kInfinity;
  // The greatest 95% confidence limits of Evidence::claimed_change.
  double min_claimed_change = 0;
  double max_claimed_change = 0;

  bool HasRejection() const { return has_exact_rejection || has_provisional_rejection; }
};

// Which statistics are reported as at fault.
enum class Blame {
  kNone,
  kDifferences,  // Those that are significant, or have a z-score that chance hardly explains.
  kOpenTests,    // Those that have not ruled out their margin.
};

struct RankedEstimate {
  ColumnEstimate estimate;
  bool is_primary = false;
  double z_score = 0;
};

class StoppingRule {
 public:
  // `weight` is this rule's share of the significance level `alpha`.
  StoppingRule(double alpha, double weight) : alpha_(alpha), weight_(weight) {}

  // The weights of the scores must have a sum of at most 1. Only the last score may add statistics.
  void AddScore(std::unique_ptr<Score> score, double weight);
  void Update(const Batch& batch);
  const Status& Evaluate(const Look& look);
  const Status& status() const { return status_; }
  bool HasScores() const { return !scores_.empty(); }

  // Requires every equivalence test to pass again, at the next margin.
  void ReopenEquivalenceTests() { has_passed_.clear(); }
  // Removes the scores. Later ones use a part of the significance level that was reserved.
  void DiscardScores();

  // The primary statistics, and of each score the most significant other one that is at fault.
  std::vector<RankedEstimate> Describe(Blame blame) const;

 private:
  struct WeightedScore {
    std::unique_ptr<Score> score;
    double weight = 0;
  };

  // Calls visit(score, index in the score, evidence, index in the rule), with the overall weight.
  template <class Visitor>
  void VisitEvidence(const Margin& margin, Visitor visit) const;
  bool IsSignificant(const Evidence& evidence) const;

  double alpha_;
  double weight_;
  double restart_count_ = 0;
  std::vector<WeightedScore> scores_;
  std::vector<bool> has_passed_;
  Margin margin_;
  Status status_;
};

// Consecutive looks are this share of the run count apart, once a pass is possible.
inline constexpr double kLookSpacing = 1.0 / 32;

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_STOPPING_RULE_H_
