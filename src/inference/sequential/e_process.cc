#include "inference/sequential/e_process.h"

#include <algorithm>
#include <numbers>

namespace metamorph::internal::sequential {
namespace {

// The mixture has equal weights on lambda * bound = 0.9, 0.45, ..., 0.9 / 512. A ratio of 2 loses
// at most a ninth of the optimal growth rate, and the least value is optimal for Detect = 0.001.
constexpr double kMaxLambda = 0.9;
constexpr int kLambdaCount = 10;
// In an equivalence test, the most adverse run so far multiplies the product by at least 0.2.
constexpr double kMaxExclusionLambda = 0.8;

// log(1 + x) - x + x^2 / 2. Divided by x^3, it decreases on (-1, 1).
double ComputeLogRemainder(double x) { return std::log1p(x) - x + x * x / 2; }

}  // namespace

void EProcess::Rescale(double scale) {
  const double ratio = scale_ / scale;
  sum_ *= ratio;
  square_sum_ *= ratio * ratio;
  cube_sum_ *= ratio * ratio * ratio;
  absolute_cube_sum_ *= ratio * ratio * ratio;
  scale_ = scale;
  inverse_scale_ = 1 / scale;
}

double EProcess::GetScaledVariance() const {
  return count_ > 1 ? std::max(0.0, square_sum_ - sum_ * sum_ / count_) / (count_ - 1) : 0;
}

Measurement EProcess::MeasureMean() const {
  const double count = std::max(count_, 1.0);
  // Student's 97.5% quantile is the normal one times 1 + 1.3 / count, within 0.4% from 16 runs on.
  return {GetMean(), GetStandardDeviation() / std::sqrt(count) * (1 + 1.3 / count)};
}

double EProcess::ComputeZScore(int direction, double offset) const {
  const double excess = direction * GetMean() - offset;
  return excess > 0 ? excess / MeasureMean().standard_error : 0;
}

// For g in [-1, 1], log(1 + lambda g) >= lambda g - (lambda g)^2 / 2 + |g|^3 R(+-lambda), where R
// is ComputeLogRemainder and the sign is that of g. Equality holds at -1, 0 and 1.
double EProcess::ComputeLogProduct(int direction, double lambda, double offset) const {
  const double positive_cube_sum = (absolute_cube_sum_ + direction * cube_sum_) / 2;
  const double negative_cube_sum = absolute_cube_sum_ - positive_cube_sum;
  const double log_product = lambda * direction * sum_ - lambda * lambda * square_sum_ / 2 +
                             positive_cube_sum * ComputeLogRemainder(lambda) +
                             negative_cube_sum * ComputeLogRemainder(-lambda);
  // Each factor is divided by the greatest mean that the hypothesis allows it.
  return offset == 0 ? log_product : log_product - count_ * std::log1p(lambda * offset / scale_);
}

double EProcess::ComputeLogEValue(int direction, double bound, double offset) const {
  const double excess = direction * sum_ - count_ * (offset / scale_);
  if (!(excess > 0)) return -kInfinity;
  // Any one term is a lower bound of the mixture, so only those next to the optimum are evaluated.
  const double max_lambda = kMaxLambda * scale_ / std::max(bound, scale_);
  const int index = std::clamp(std::ilogb(max_lambda * square_sum_ / excess), 0, kLambdaCount - 2);
  const double lambda = max_lambda / (1 << index);
  return std::max(ComputeLogProduct(direction, lambda, offset),
                  ComputeLogProduct(direction, lambda / 2, offset)) -
         std::log(kLambdaCount);
}

Exclusion EProcess::ExcludeMargin(int direction, double margin, double offset,
                                  double margin_variation) const {
  // Constant outputs have no margin, and their difference is known exactly.
  if (!(margin > 0)) {
    const bool is_excluded = count_ > 0 && direction * GetMean() <= offset;
    return {.log_e_value = is_excluded ? kInfinity : -kInfinity};
  }
  // The rest is in units of the largest of |d| and the hypothesized mean.
  EProcess sums = *this;
  sums.Rescale(std::max(scale_, offset + margin));
  const double scaled_margin = std::max(margin / sums.scale_, std::numeric_limits<double>::min());
  const double variance = sums.GetScaledVariance();
  const double margin_variance = std::pow(scaled_margin * margin_variation, 2);
  const double normal_lambda = 1 / ((variance + margin_variance) / scaled_margin + scaled_margin);
  double lambda = normal_lambda;
  if (variance > 0) {
    // The optimum for two outcomes with this skewness, reduced where rare runs carry the variance.
    const double mean = sums.sum_ / count_;
    const double third_moment = sums.cube_sum_ / count_ - mean * (3 * variance + mean * mean);
    lambda = 1 / (1 / lambda + std::clamp(direction * third_moment / variance, 0.0, 1.0));
    lambda /= std::sqrt(1 + lambda * lambda * sums.absolute_cube_sum_ / sums.square_sum_);
  }
  lambda = std::min(lambda, kMaxExclusionLambda);
  // The derivative of the log of a typical factor, by which the margin's noise is multiplied.
  const double slope = lambda / (1 - lambda * std::max(0.0, direction * sums.sum_ / count_));
  return {.log_e_value = sums.ComputeLogProduct(-direction, lambda, 0) -
                         count_ * (std::log1p(-lambda * ((offset + margin) / sums.scale_)) +
                                   slope * slope * margin_variance / 2),
          .effect_size = scaled_margin / std::sqrt(variance + margin_variance),
          .lambda_ratio = lambda / normal_lambda};
}

double ComputeShareDivergence(double share, double probability) {
  const auto compute_term = [](double p, double q) { return p > 0 ? p * std::log(p / q) : 0; };
  return compute_term(share, probability) + compute_term(1 - share, 1 - probability);
}

// The mixture has equal weights on the log odds ratios 16, 8, ..., 16 / 512.
double ComputeShareLogEValue(double count, double run_count, double probability, int direction) {
  if (!(direction * (count - run_count * probability) > 0)) return -kInfinity;
  constexpr double kMaxLogOddsRatio = 16;
  const double optimum =
      std::abs(std::log(count / (run_count - count) * (1 - probability) / probability));
  const int index = std::clamp(std::ilogb(kMaxLogOddsRatio / std::min(optimum, kMaxLogOddsRatio)),
                               0, kLambdaCount - 2);
  const auto compute_log_ratio = [&](double log_odds_ratio) {
    return count * log_odds_ratio -
           run_count * std::log1p(probability * std::expm1(log_odds_ratio));
  };
  const double log_odds_ratio = direction * kMaxLogOddsRatio / (1 << index);
  return std::max(compute_log_ratio(log_odds_ratio), compute_log_ratio(log_odds_ratio / 2)) -
         std::log(kLambdaCount);
}

}  // namespace metamorph::internal::sequential
