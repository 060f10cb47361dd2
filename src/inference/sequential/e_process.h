#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_E_PROCESS_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_E_PROCESS_H_

// The e-process of every test in this directory. docs/statistics.md has the theorem and its proof.

#include <cmath>
#include <limits>

#include "inference/estimates.h"

namespace metamorph::internal::sequential {

// The evidence against a mean of at least a margin.
struct Exclusion {
  double log_e_value = kInfinity;
  double effect_size = kInfinity;  // The margin, in standard deviations of one difference.
  // Its lambda, over the one that is optimal for normal differences.
  double lambda_ratio = 0;
};

// The product of (1 + lambda d) over a stream of differences d, for every lambda at once: it stores
// the power sums that give a lower bound of the product. A direction is +1 for d, or -1 for -d.
class EProcess {
 public:
  void Add(double difference, double repeat_count = 1) {
    if (std::abs(difference) > scale_) Rescale(std::abs(difference));
    const double scaled = difference * inverse_scale_;
    const double square = repeat_count * scaled * scaled;
    count_ += repeat_count;
    sum_ += repeat_count * scaled;
    square_sum_ += square;
    cube_sum_ += square * scaled;
    absolute_cube_sum_ += square * std::abs(scaled);
  }

  // An e-value for the hypothesis that direction * d has a conditional mean of at most `offset`.
  // It is exact if `bound` is a constant that no |d| can exceed.
  double ComputeLogEValue(int direction, double bound, double offset = 0) const;
  // The same for one lambda, which must be a constant below 1 / |d|.
  double ComputeFixedLogEValue(int direction, double lambda) const {
    return direction * sum_ > 0 ? ComputeLogProduct(direction, lambda * scale_, 0) : -kInfinity;
  }

  // Tests the hypothesis that direction * d has a mean of at least offset + margin, with the lambda
  // that is best for a mean of `offset`. An estimated margin has a relative standard error of
  // margin_variation / sqrt(count()), which counts as further noise.
  Exclusion ExcludeMargin(int direction, double margin, double offset = 0,
                          double margin_variation = 0) const;

  double count() const { return count_; }
  double GetMean() const { return count_ > 0 ? sum_ / count_ * scale_ : 0; }
  double GetStandardDeviation() const { return std::sqrt(GetScaledVariance()) * scale_; }
  Measurement MeasureMean() const;
  // How far the mean of direction * d lies above `offset`, in standard errors.
  double ComputeZScore(int direction, double offset = 0) const;

 private:
  void Rescale(double scale);
  double GetScaledVariance() const;
  // `lambda` is in units of 1 / scale_, and below 1.
  double ComputeLogProduct(int direction, double lambda, double offset) const;

  // The largest |d|. The sums are of d / scale_, so that no power overflows.
  double scale_ = std::numeric_limits<double>::min();
  double inverse_scale_ = 1 / scale_;
  double count_ = 0;
  double sum_ = 0;
  double square_sum_ = 0;
  double cube_sum_ = 0;
  double absolute_cube_sum_ = 0;
};

// The Kullback-Leibler divergence of two Bernoulli distributions.
double ComputeShareDivergence(double share, double probability);

// An e-value against an event's known probability, for a higher one if `direction` is +1. With
// d = indicator - probability, the product of (1 + lambda d) is a likelihood ratio, and lambda may
// be as large as 1 / probability. A run may count in part.
double ComputeShareLogEValue(double count, double run_count, double probability, int direction);

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_E_PROCESS_H_
