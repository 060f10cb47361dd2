#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>
#include <vector>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"
#include "stats/ties.h"

namespace metamorph::stats {
namespace {

constexpr std::size_t kMaxExactSize = 10'000;

// The distance between the empirical CDFs after i values of x and j of y, times n * m. It is an
// integer, so equal distances compare equal.
struct Distance {
  double n = 0;
  double m = 0;
  Alternative alternative = Alternative::kTwoSided;

  double operator()(double i, double j) const {
    const double cdf_difference = i * m - j * n;
    if (alternative == Alternative::kTwoSided) return std::abs(cdf_difference);
    return alternative == Alternative::kLess ? cdf_difference : -cdf_difference;
  }
};

// The probability that i of the first step_count_ pooled values belong to x, under random
// assignment to samples of sizes n and m. Only i in [low_, end_) is tracked; probabilities below
// `negligible` are dropped.
class LatticePathDistribution {
 public:
  LatticePathDistribution(double n, double m, double negligible)
      : n_(n), m_(m), negligible_(negligible), probabilities_(static_cast<std::size_t>(n) + 2) {
    probabilities_[0] = 1;
  }

  void Advance(double count) {
    if (count > kMaxSingleSteps) return AdvanceManySteps(count);
    for (; count > 0 && low_ < end_; --count) AdvanceOneStep();
  }

  // Removes the states at either end for which is_absorbed(x_count, y_count), and returns their
  // total probability.
  template <class Predicate>
  double RemoveAbsorbed(const Predicate& is_absorbed) {
    double removed = 0;
    const auto try_remove = [&](std::size_t i) {
      const auto x_count = static_cast<double>(i);
      if (!is_absorbed(x_count, step_count_ - x_count)) return probabilities_[i] < negligible_;
      removed += probabilities_[i];
      return true;
    };
    while (low_ < end_ && try_remove(low_)) ++low_;
    while (low_ < end_ && try_remove(end_ - 1)) --end_;
    return removed;
  }

 private:
  static constexpr double kMaxSingleSteps = 16;

  void AdvanceOneStep() {
    const double weight = 1 / (n_ + m_ - step_count_);
    double x_remaining = n_ - static_cast<double>(low_);
    double y_remaining = m_ - step_count_ + static_cast<double>(low_);
    double carry = 0;
    for (std::size_t i = low_; i < end_; ++i) {
      const double scaled_probability = probabilities_[i] * weight;
      probabilities_[i] = scaled_probability * y_remaining++ + carry;
      carry = scaled_probability * x_remaining--;
    }
    probabilities_[end_++] = carry;
    ++step_count_;
    RemoveAbsorbed([](double /*x_count*/, double /*y_count*/) { return false; });
  }

  // The number assigned to x is hypergeometric. Its terms are computed outward from the mode.
  void AdvanceManySteps(double count) {
    std::vector<double> next_probabilities(probabilities_.size());
    std::vector<double> terms(static_cast<std::size_t>(count) + 1);
    std::size_t low = next_probabilities.size();
    std::size_t end = 0;
    for (std::size_t i = low_; i < end_; ++i) {
      const double x_remaining = n_ - static_cast<double>(i);
      const double y_remaining = m_ - step_count_ + static_cast<double>(i);
      const double mode =
          std::floor((count + 1) * (x_remaining + 1) / (x_remaining + y_remaining + 2));
      auto first = static_cast<std::size_t>(mode);
      std::size_t last = first;
      double total = terms[first] = 1;
      for (double k = mode, term = 1; term > negligible_; ++k) {
        term *= (x_remaining - k) * (count - k) / ((k + 1) * (y_remaining - count + k + 1));
        if (term > 0) total += terms[++last] = term;
      }
      for (double k = mode, term = 1; term > negligible_; --k) {
        term *= k * (y_remaining - count + k) / ((x_remaining - k + 1) * (count - k + 1));
        if (term > 0) total += terms[--first] = term;
      }
      const double weight = probabilities_[i] / total;
      for (std::size_t k = first; k <= last; ++k) next_probabilities[i + k] += weight * terms[k];
      low = std::min(low, i + first);
      end = std::max(end, i + last + 1);
    }
    probabilities_ = std::move(next_probabilities);
    low_ = low;
    end_ = end;
    step_count_ += count;
  }

  double n_;
  double m_;
  double negligible_;
  std::vector<double> probabilities_;
  std::size_t low_ = 0;
  std::size_t end_ = 1;
  double step_count_ = 0;
};

// Sums the probabilities of the lattice paths as they first reach the observed distance. The
// distance is defined only at the end of a tie group.
double ComputeExactPValue(const PooledOrder& order, const Distance& distance, double observed,
                          double negligible) {
  LatticePathDistribution paths(distance.n, distance.m, negligible);
  double p_value = 0;
  order.ForEachTie([&](double x_count, double y_count) {
    paths.Advance(x_count + y_count);
    p_value += paths.RemoveAbsorbed([&](double i, double j) { return distance(i, j) >= observed; });
  });
  return std::min(1.0, p_value);
}

// Without ties, two samples of size n have a closed form (Gnedenko and Korolyuk, 1951). Its terms
// are C(2n, n - j) / C(2n, n) at each multiple j of `count_difference`.
double ComputeEqualSizesPValue(std::size_t n, std::size_t count_difference,
                               Alternative alternative) {
  double term = 1;
  double sign = 2;
  double p_value = 0;
  for (std::size_t j = 1; j <= n && term > std::max(1e-18 * p_value, 1e-305); ++j) {
    term *= static_cast<double>(n - j + 1) / static_cast<double>(n + j);
    if (j % count_difference != 0) continue;
    if (alternative != Alternative::kTwoSided) return term;
    p_value += sign * term;
    sign = -sign;
  }
  return std::min(1.0, p_value);
}

// Kolmogorov's limiting distribution, by the series that converges faster at z.
double ComputeAsymptoticPValue(double z, Alternative alternative) {
  if (alternative != Alternative::kTwoSided) return std::exp(-2 * z * z);
  constexpr double kPi = std::numbers::pi;
  double sum = 0;
  if (z < 1) {
    for (const double k : {7, 5, 3, 1}) sum += std::exp(-k * k * kPi * kPi / (8 * z * z));
    return 1 - std::sqrt(2 * kPi) / z * sum;
  }
  for (const double k : {5, 4, 3, 2, 1}) sum = std::exp(-2 * k * k * z * z) - sum;
  return 2 * sum;
}

}  // namespace

TestResult KolmogorovSmirnovTest(Sample x, Sample y, const Options& options) {
  const ArgumentValidator validator("KolmogorovSmirnovTest", options);
  const bool is_within_limit = std::max(x.size(), y.size()) <= kMaxExactSize;
  if (options.method == PValueMethod::kExact && !is_within_limit) {
    validator.ThrowInvalidArgument(
        "the exact method is limited to 10,000 values per sample; use kAsymptotic");
  }
  const bool exact = is_within_limit && options.method != PValueMethod::kAsymptotic;
  const PooledOrder order(validator, x, y, options);
  const double n = GetSampleSize(x);
  const double m = GetSampleSize(y);
  const Distance distance{n, m, options.alternative};
  double i = 0, j = 0;
  double observed = 0;
  double tie_group_count = 0;
  order.ForEachTie([&](double x_count, double y_count) {
    ++tie_group_count;
    i += x_count;
    j += y_count;
    observed = std::max(observed, distance(i, j));
  });
  TestResult result{observed / (n * m), 1,
                    exact ? PValueMethod::kExact : PValueMethod::kAsymptotic};
  if (observed == 0) return result;
  if (!exact) {
    result.p_value =
        ComputeAsymptoticPValue(result.statistic * std::sqrt(n * m / (n + m)), options.alternative);
  } else if (n == m && tie_group_count == n + m) {
    result.p_value = ComputeEqualSizesPValue(x.size(), static_cast<std::size_t>(observed / n),
                                             options.alternative);
  } else {
    // The least likely paths take most of the time, and only a small p-value depends on them.
    result.p_value = ComputeExactPValue(order, distance, observed, 1e-19);
    if (result.p_value < 1e-4)
      result.p_value = ComputeExactPValue(order, distance, observed, 1e-305);
  }
  return result;
}

}  // namespace metamorph::stats
