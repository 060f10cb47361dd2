#include "stats/distributions.h"

#include "stats/argument_validator.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/tools/toms748_solve.hpp>

namespace metamorph::stats {
namespace {

namespace math = boost::math;

// By default Boost works in long double, which is several times slower and differs by processor.
using Policy = math::policies::policy<math::policies::promote_double<false>,
                                      math::policies::overflow_error<math::policies::ignore_error>>;
// Except for counts: in double, Boost 1.74 keeps only seven digits at billions of trials.
using LongDoublePolicy =
    math::policies::policy<math::policies::overflow_error<math::policies::ignore_error>>;
using Normal = math::normal_distribution<double, Policy>;
using Student = math::students_t_distribution<double, Policy>;
using ChiSquare = math::chi_squared_distribution<double, Policy>;
using FisherF = math::fisher_f_distribution<double, Policy>;
using Binomial = math::binomial_distribution<double, LongDoublePolicy>;

}  // namespace

double ComputeNormalTail(double z) { return cdf(complement(Normal(), z)); }

double ComputeNormalCritical(double tail) {
  return tail > 0 ? quantile(complement(Normal(), tail)) : kInfinity;
}

double ComputeStudentTail(double t, double df) { return cdf(complement(Student(df), t)); }

double ComputeStudentCritical(double tail, double df) {
  if (tail <= 0) return kInfinity;
  // Cached: the quantile costs more than the rest of a small t-test, and repeated tests reuse it.
  thread_local struct {
    double tail = 0, df = 0, critical = 0;
  } cache;
  if (cache.tail != tail || cache.df != df)
    cache = {tail, df, quantile(complement(Student(df), tail))};
  return cache.critical;
}

double ComputeChiSquareTail(double x, double df) {
  if (x <= 0) return 1;
  return std::isinf(x) ? 0 : cdf(complement(ChiSquare(df), x));
}

double ComputeFTail(double f, double df_numerator, double df_denominator) {
  if (std::isinf(f * df_numerator)) return 0;
  return cdf(complement(FisherF(df_numerator, df_denominator), f));
}

double ComputeFCritical(double tail, double df_numerator, double df_denominator) {
  return tail > 0 ? quantile(complement(FisherF(df_numerator, df_denominator), tail)) : kInfinity;
}

double ComputeBinomialPmf(double k, double n, double p) { return pdf(Binomial(n, p), k); }

double ComputeBinomialCdf(double k, double n, double p) {
  if (k < 0) return 0;
  return k >= n ? 1 : math::ibetac(k + 1, n - k, p, LongDoublePolicy());
}

double ComputeBinomialUpperTail(double k, double n, double p) {
  if (k > n) return 0;
  return k <= 0 ? 1 : math::ibeta(k, n - k + 1, p, LongDoublePolicy());
}

double ComputeBinomialLowerBound(double k, double n, double tail) {
  return k > 0 && tail > 0 ? math::ibeta_inv(k, n - k + 1, tail, Policy()) : 0;
}

double ComputeBinomialUpperBound(double k, double n, double tail) {
  return k < n && tail > 0 ? math::ibetac_inv(k + 1, n - k, tail, Policy()) : 1;
}

double FindRootOfIncreasing(const std::function<double(double)>& function, double guess,
                            double step) {
  double previous = guess;
  double previous_value = function(previous);
  if (previous_value > 0) step = -step;
  double next = previous + step;
  double next_value = function(next);
  while ((next_value > 0) == (previous_value > 0)) {
    previous = next;
    previous_value = next_value;
    step *= 2;
    next += step;
    next_value = function(next);
  }
  if (next < previous) {
    std::swap(previous, next);
    std::swap(previous_value, next_value);
  }
  std::uintmax_t max_iterations = 100;
  const auto has_converged = [](double a, double b) { return std::abs(a - b) < 1e-12; };
  const auto [low, high] =
      math::tools::toms748_solve(function, previous, next, previous_value, next_value,
                                 has_converged, max_iterations, Policy());
  return (low + high) / 2;
}

double TailProbabilities::ComputePValue(Alternative alternative) const {
  if (alternative == Alternative::kTwoSided) return std::min(1.0, 2 * std::min(lower, upper));
  return std::min(1.0, alternative == Alternative::kLess ? lower : upper);
}

TailProbabilities ComputeNormalTails(double deviation_from_null, double variance, bool continuity) {
  if (variance <= 0) return {};
  const double correction = continuity ? 0.5 : 0;
  const double sd = std::sqrt(variance);
  return {ComputeNormalTail((-deviation_from_null - correction) / sd),
          ComputeNormalTail((deviation_from_null - correction) / sd)};
}

TailProbabilities ComputeIntervalTails(const Options& options) {
  const double noncoverage = 1 - options.confidence;
  if (options.alternative == Alternative::kTwoSided) return {noncoverage / 2, noncoverage / 2};
  return options.alternative == Alternative::kGreater ? TailProbabilities{noncoverage, 0}
                                                      : TailProbabilities{0, noncoverage};
}

}  // namespace metamorph::stats
