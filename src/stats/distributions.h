#ifndef METAMORPH_SRC_STATS_DISTRIBUTIONS_H_
#define METAMORPH_SRC_STATS_DISTRIBUTIONS_H_

// The statistics layer's interface to Boost.Math, which is slow to compile. The functions use upper
// tails, so that a small probability is never computed as 1 - p.

#include <functional>

#include "metamorph/stats.h"

namespace metamorph::stats {

// ComputeXTail(x) is P(X > x), and ComputeXCritical(tail) is its inverse.
double ComputeNormalTail(double z);
double ComputeNormalCritical(double tail);
double ComputeStudentTail(double t, double df);
double ComputeStudentCritical(double tail, double df);
double ComputeChiSquareTail(double x, double df);
double ComputeFTail(double f, double df_numerator, double df_denominator);
double ComputeFCritical(double tail, double df_numerator, double df_denominator);

// P(X = k), P(X <= k) and P(X >= k) for X ~ Binomial(n, p).
double ComputeBinomialPmf(double k, double n, double p);
double ComputeBinomialCdf(double k, double n, double p);
double ComputeBinomialUpperTail(double k, double n, double p);
// The Clopper-Pearson bounds on p, each with a non-coverage probability of at most `tail`.
double ComputeBinomialLowerBound(double k, double n, double tail);
double ComputeBinomialUpperBound(double k, double n, double tail);

// The root of an increasing function. Bracketing starts at `guess`, with a step size of `step`.
double FindRootOfIncreasing(const std::function<double(double)>& function, double guess,
                            double step);

// P(T <= t) and P(T >= t) for the observed statistic t.
struct TailProbabilities {
  double lower = 1;
  double upper = 1;

  double ComputePValue(Alternative alternative) const;
};

// The normal approximation for a statistic that is `deviation_from_null` above its null mean.
TailProbabilities ComputeNormalTails(double deviation_from_null, double variance, bool continuity);

// The probabilities that a confidence interval lies above, and below, the true value. Zero makes
// that end unbounded.
TailProbabilities ComputeIntervalTails(const Options& options);

}  // namespace metamorph::stats

#endif  // METAMORPH_SRC_STATS_DISTRIBUTIONS_H_
