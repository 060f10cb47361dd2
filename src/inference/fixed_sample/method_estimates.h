#ifndef METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_METHOD_ESTIMATES_H_
#define METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_METHOD_ESTIMATES_H_

// Selects the estimate that describes each fixed-sample test.

#include <vector>

#include "inference/fixed_sample/sample.h"
#include "inference/hypothesis_test.h"

namespace metamorph::internal::fixed_sample {

// One number per run, whose mean is the statistic.
struct RunScores {
  std::vector<double> expected;
  std::vector<double> observed;
  double source = 0;  // The statistic before the relation maps it.
  double unit = 1;    // The statistic's own unit is this, to the given power.
  int power = 1;
};

RunScores ComputeMeanScores(const Sample& sample);
RunScores ComputeVarianceScores(const Sample& sample);

// Each leaves the claim's tolerance in `detectable`.
Estimate EstimateForMethod(const Sample& sample, Method method);
Estimate EstimateQuantile(const Sample& sample, double level);
Estimate EstimateShare(double expected, double observed, double runs);

}  // namespace metamorph::internal::fixed_sample

#endif  // METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_METHOD_ESTIMATES_H_
