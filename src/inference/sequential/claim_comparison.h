#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_CLAIM_COMPARISON_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_CLAIM_COMPARISON_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "inference/hypothesis_test.h"
#include "inference/sequential/column_comparison.h"
#include "inference/sequential/joint_comparison.h"

namespace metamorph::internal::sequential {

// Run counts, counted from the current look.
struct RunForecast {
  double until_milestone = kInfinity;  // To a minimum run count or the end of a waiting period.
  double expected = 0;                 // To a decision, typically.
  double sufficient = 0;               // To a decision, except with a probability of about Alpha.
  bool may_pass = false;               // Whether some column is past its minimum run count.
};

// Decides one claim, from the tests of its columns and of their joint distribution.
class ClaimComparison {
 public:
  struct Outcome {
    Verdict verdict = Verdict::kHolds;
    Reason reason = Reason::kNone;
    std::size_t column_index = 0;  // In the claim.
    std::size_t arm_index = 0;
  };

  // `weight` is the claim's share of Alpha. `total_column_count` includes those of other claims.
  ClaimComparison(std::span<const Column> columns, const TestParameters& parameters, double weight,
                  std::size_t total_column_count);

  // Consumes the runs of `columns`.
  void Update(std::span<Column> columns);
  // Returns nothing while more runs are needed, and retires the columns that need none.
  // `is_rare_event`: no output has varied. `is_last_look`: MaxRuns is reached.
  std::optional<Outcome> Evaluate(std::span<Column> columns, bool is_rare_event, bool is_last_look);
  // At a final sample size: without a rejection, the claim passes for good.
  std::optional<Outcome> Conclude(std::span<Column> columns, double run_count);

  // Requires the claim to pass again, at the current Detect.
  void Reopen();

  void UpdateForecast(RunForecast& forecast) const;
  std::vector<RankedEstimate> Describe(Blame blame, bool blame_missing_change) const;
  std::optional<DependencePlot> MakePlot(const ColumnEstimate& estimate) const {
    return joint_->MakePlot(estimate, tests_);
  }

  std::size_t column_count() const { return tests_.size(); }
  const ColumnSummary& summary(std::size_t column) const { return tests_[column].summary(); }
  const std::optional<ChangeResolution>& resolution() const { return resolution_; }
  // Set by Conclude if the claim had not passed before.
  const std::optional<double>& detectable_shift() const { return detectable_shift_; }
  bool is_seeking_change() const { return is_seeking_change_; }
  bool HasRejection() const {
    return HasRejection(&Status::has_exact_rejection) ||
           HasRejection(&Status::has_provisional_rejection);
  }
  bool HasRejection(bool Status::* kind) const;

 private:
  std::optional<Outcome> EvaluateColumn(std::size_t index, bool is_last_look);
  std::optional<Outcome> EvaluateJoint(bool is_last_look);
  std::optional<Outcome> SeekChange(bool is_last_look);
  void StartResolvingChange();
  void ResolveChange(ColumnComparison& test, bool is_last_look);
  std::optional<std::size_t> FindNearlyConstantArm() const;
  Outcome ConfirmProvisionalRejection() const;
  double GetPassScale() const;
  double GetEffectSize(std::size_t index) const;
  double GetMinDetect() const;

  const TestParameters& parameters_;
  double weight_;
  std::vector<ColumnComparison> tests_;
  std::vector<bool> has_passed_;  // By column.
  std::optional<JointComparison> joint_;
  bool has_joint_passed_ = false;
  bool is_rare_event_ = false;
  bool is_seeking_change_;  // Whether a strict order still lacks evidence of its change.
  bool must_resolve_change_;
  std::optional<std::size_t> resolving_column_;
  bool has_measured_full_reference_ = false;
  std::optional<ChangeResolution> resolution_;
  std::optional<double> detectable_shift_;
};

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_CLAIM_COMPARISON_H_
