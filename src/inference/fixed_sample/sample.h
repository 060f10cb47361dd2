#ifndef METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_SAMPLE_H_
#define METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_SAMPLE_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "inference/estimates.h"
#include "inference/hypothesis_test.h"

namespace metamorph::internal::fixed_sample {

inline double ComputeMean(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

// One arm of a Sample.
struct SampleArm {
  std::vector<double> values;         // Finite: each infinity is replaced by a finite value.
  std::vector<double> with_infinity;  // The original values, if any is infinite.
  std::span<const std::size_t> ends;  // As in Series.
  double low = 0;
  double high = 0;
  double mean = 0;
  double variance = 0;

  const std::vector<double>& GetOriginalValues() const {
    return with_infinity.empty() ? values : with_infinity;
  }
  double count() const { return static_cast<double>(values.size()); }

  // One number for each run, whose mean is the mean of score(index) over all values. For batches
  // it is the run's influence on that ratio, so that the run stays the unit of evidence.
  template <class Score>
  std::vector<double> ComputeRunScores(Score score) const {
    std::vector<double> scores(ends.empty() ? values.size() : ends.size());
    if (ends.empty()) {
      for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = score(i);
      return scores;
    }
    for (std::size_t run = 0, i = 0; run < ends.size(); ++run) {
      double sum = 0;
      for (; i < ends[run]; ++i) sum += score(i);
      scores[run] = sum;
    }
    ConvertSumsToInfluences(scores);
    return scores;
  }

 private:
  void ConvertSumsToInfluences(std::vector<double>& sums) const;
};

// A column prepared for arithmetic: the source is mapped through the claim, and both arms
// are in a unit that keeps fourth powers from overflowing. Neither arm may be empty.
struct Sample {
  // Under Variance the claim applies to the statistic, so the values stay unmapped.
  Sample(const Column& column, const Claim& claim_to_test);

  // The standard deviation of both arms pooled.
  double GetStandardDeviation() const {
    return std::sqrt((expected.variance + observed.variance) / 2);
  }
  // How far a value near `value` can be from another through rounding alone.
  double GetRoundingTolerance(double value) const {
    return absolute_rounding + relative_rounding * std::abs(value);
  }
  bool HasTolerance() const { return claim.GetTolerance(1) > 0; }
  // The claim's tolerance around `value`, both in this sample's unit.
  double GetTolerance(double value) const { return claim.GetTolerance(value * unit) / unit; }
  double GetAbsoluteTolerance() const { return claim.within.value_or(0) / unit; }
  double GetRelativeTolerance() const { return claim.within_relative.value_or(0); }

  const Column& column;
  Claim claim;
  SampleArm expected;
  SampleArm observed;
  double unit = 1;  // A power of two. A value times this is in the output's own units.
  double absolute_rounding = 0;
  double relative_rounding = 0;
};

}  // namespace metamorph::internal::fixed_sample

#endif  // METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_SAMPLE_H_
