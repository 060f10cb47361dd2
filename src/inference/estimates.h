#ifndef METAMORPH_SRC_INFERENCE_ESTIMATES_H_
#define METAMORPH_SRC_INFERENCE_ESTIMATES_H_

// Builds the estimates that both hypothesis tests report. They describe, and never decide.

#include <limits>
#include <vector>

#include "metamorph/estimate.h"

namespace metamorph::internal {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
// The 97.5% quantile of the standard normal distribution.
inline constexpr double kIntervalZScore = 1.959963984540054;

// Whether it describes the dependence between components.
constexpr bool IsJointMeasure(Measure measure) {
  return measure == Measure::kCorrelation || measure == Measure::kAutocorrelation ||
         measure == Measure::kDependence;
}

struct Measurement {
  double value = 0;
  double standard_error = 0;
};

// `difference` measures observed - expected. `source` is set to `expected`.
Estimate MakeEstimate(Measure measure, double expected, double observed, Measurement difference);
// The same for arms whose errors are independent.
Estimate MakeUnpairedEstimate(Measure measure, Measurement expected, Measurement observed);
// Multiplies every field that has the unit of the measure.
void ScaleEstimate(double factor, Estimate& estimate);

// minuend - subtrahend, but 0 for equal infinities.
inline double Subtract(double minuend, double subtrahend) {
  return minuend == subtrahend ? 0 : minuend - subtrahend;
}

// The least value with a share `level` of `values` at or below it. Reorders `values`.
double SelectQuantile(std::vector<double>& values, double level);
// `sample_size` is the number of independent runs that gave `values`.
Measurement MeasureQuantile(std::vector<double> values, double level, double sample_size);
Measurement MeasureShare(double count, double sample_size);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_INFERENCE_ESTIMATES_H_
