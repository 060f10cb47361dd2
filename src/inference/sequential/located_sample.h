#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_LOCATED_SAMPLE_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_LOCATED_SAMPLE_H_

// Describes a sample against a known distribution in the output's unit. It knows the distribution
// only at the values that occurred.

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "inference/estimates.h"
#include "inference/hypothesis_test.h"
#include "inference/probability_bins.h"

namespace metamorph::internal::sequential {

class LocatedSample {
 public:
  // With a tolerance, only tails that differ in `direction` are described.
  explicit LocatedSample(int direction) : direction_(direction) {}

  void Add(double value, const ProbabilityInterval& interval);

  double value_count() const { return value_count_; }
  bool HasValueOutsideSupport() const { return outside_value_.has_value(); }

  // `run_count` is the number of independent runs. The first two are empty unless the sample has
  // values close to the distribution's quantiles.
  std::optional<ColumnEstimate> DescribeMedian(double detect, double run_count) const;
  std::optional<ColumnEstimate> DescribeSpread(double detect, double run_count) const;
  // The interval of values whose share differs most significantly.
  std::optional<ColumnEstimate> DescribeShare(double run_count) const;
  std::optional<ColumnEstimate> DescribeValueOutsideSupport(double run_count) const;

 private:
  struct Point {
    double value = 0;
    double probability = 0;
  };
  struct Bin {
    double count = 0;
    Point lowest{kInfinity};    // With the probability of a smaller value.
    Point highest{-kInfinity};  // With the probability of one that is not greater.
  };

  std::optional<double> InterpolateQuantile(double level) const;
  Measurement MeasureSampleQuantile(double level, double run_count) const;
  ColumnEstimate MakeShareEstimate(double expected, double count, double run_count) const;

  int direction_;
  double value_count_ = 0;
  std::vector<Point> first_points_;
  std::array<Bin, kProbabilityBinCount> bins_{};
  std::optional<double> outside_value_;
  double outside_count_ = 0;  // Of that value.
};

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_LOCATED_SAMPLE_H_
