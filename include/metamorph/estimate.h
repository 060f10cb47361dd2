#ifndef METAMORPH_ESTIMATE_H_
#define METAMORPH_ESTIMATE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace metamorph {

enum class Verdict { kHolds, kViolated, kUndecided, kError };

// The textbook tests that Using(...) can name.
enum class Method {
  kWelch,
  kStudent,
  kPairedT,
  kRankSum,
  kSignedRank,
  kMood,
  kBrownForsythe,
  kF,
  kKolmogorovSmirnov,
};

// What an estimate measures.
enum class Measure {
  kMean,
  kVariance,
  kQuantile,         // The value at `Estimate::quantile`.
  kRank,             // The chance that a follow-up output exceeds an expected one; 0.5 if alike.
  kSpread,           // The interquartile range, for outputs whose variance says little.
  kShare,            // The share of runs that give `Estimate::category`.
  kCorrelation,      // The rank correlation with `Estimate::other_component`.
  kAutocorrelation,  // The mean rank correlation of components that are `Estimate::lag` apart.
  kDependence,       // The share of follow-up outputs among the nearest neighbours of an output.
};

// One measured statistic of one component of the output, on both sides of a statistical check.
struct Estimate {
  std::int64_t input = 0;
  std::string component;  // Such as "mean_stay" or "[3]"; empty for a plain number.
  Measure measure = Measure::kMean;
  double quantile = 0;
  std::string category;
  std::string other_component;
  std::int64_t lag = 0;

  double source = 0;    // Of the source outputs.
  double expected = 0;  // What the relation makes of `source`; for an order, `source` itself.
  double observed = 0;  // Of the follow-up outputs.
  double low = 0;       // A 95% interval for observed - expected. It describes, and never decides.
  double high = 0;
  double detectable = 0;  // The difference that the check would have caught.
  bool at_fault = false;  // Whether this is a reason why the check did not pass.

  std::optional<Method> method;  // With Runs(n): the test, and its p-value.
  double p_value = 1;

  std::int64_t follow_up = 0;  // Its index under FollowUps or in a sweep.
};

// The data for a plot of a dependence that differs: either the scatter sample or the lags.
struct DependencePlot {
  std::string x_component;
  std::string y_component;
  std::vector<double> expected_x;
  std::vector<double> expected_y;
  std::vector<double> observed_x;
  std::vector<double> observed_y;
  std::vector<double> expected_by_lag;  // Element i is the autocorrelation at lag i + 1.
  std::vector<double> observed_by_lag;
};

}  // namespace metamorph

#endif  // METAMORPH_ESTIMATE_H_
