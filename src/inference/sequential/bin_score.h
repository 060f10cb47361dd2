#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_BIN_SCORE_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_BIN_SCORE_H_

#include <cstddef>
#include <vector>

#include "inference/sequential/partition.h"
#include "inference/sequential/score.h"

namespace metamorph::internal::sequential {

// Scores for equality in distribution. Each maps the bin of a value to [0, 1].
class BinScore final : public Score {
 public:
  // With a tolerance, `direction` selects the edge to which the expected values are moved, and only
  // monotone scores are used. Without one it is 0.
  // A test that ends at a final sample size gives most of its weight to the rank at `final_lambda`.
  BinScore(const ColumnSummary& summary, int direction, std::optional<double> final_lambda = {});

  void Update(const Batch& batch) override;
  void Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const override;
  std::optional<ColumnEstimate> Describe(const Margin& margin, std::size_t index) const override;

  const Partition& partition() const { return partition_; }
  const EProcess& GetDifference(std::size_t index) const { return functions_[index].difference; }

 private:
  struct Bin {
    PerArm<double> counts{};
    double low = kInfinity;  // Of the values that fell in the bin.
    double high = -kInfinity;
  };
  struct Function {
    std::size_t definition_index = 0;
    std::vector<float> values;  // By bin.
    EProcess difference;
  };

  std::size_t CountValue(std::size_t arm, double value);
  void ScoreSingleRuns(const Batch& batch);
  void ScorePooledRuns(const Batch& batch);
  void Refit(const Batch& batch);
  void FitLogRatios();
  PerArm<double> GetTotalCounts() const;
  double ComputeInSampleLogEValue(const Function& function) const;
  double ExcludeDivergence(const Margin& margin) const;

  const ColumnSummary& summary_;
  int direction_;
  std::optional<double> final_lambda_;
  ValueTolerance tolerance_;
  Partition partition_;
  std::vector<Bin> bins_;
  std::vector<Function> functions_;
  double scored_run_count_ = 0;   // Without Pooled.
  double unequal_run_count_ = 0;  // Of those, the runs whose arms fell in different bins.
  std::vector<PerArm<RunningRatio>> pooled_ratios_;  // By function.
};

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_BIN_SCORE_H_
