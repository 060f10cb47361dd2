#ifndef METAMORPH_TESTS_CALIBRATION_SCENARIOS_H_
#define METAMORPH_TESTS_CALIBRATION_SCENARIOS_H_

// The relations that the calibration tries, each over the shapes and couplings that suit it.

#include <cmath>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "calibration/shapes.h"
#include "calibration/simulation.h"

namespace metamorph::calibration {

inline constexpr double kDetect = 0.1;

struct Family {
  std::string name;
  std::vector<Scenario> scenarios;
};

// Relations that hold, mostly on the very edge of what they claim.
std::vector<Family> MakeTrueRelations();
// Relations that are broken by exactly Detect.
std::vector<Family> MakeFaults();

// An output as a function of a uniform level.
using Output = std::function<double(double level)>;

inline Output MakeAffineOutput(const Shape& shape, double scale = 1, double shift = 0) {
  return [&shape, scale, shift](double level) { return scale * shape.quantile(level) + shift; };
}

// The shape, with its standard deviation multiplied and its mean kept.
inline Output MakeScaledOutput(const Shape& shape, double factor) {
  return [&shape, factor](double level) {
    return shape.mean + factor * (shape.quantile(level) - shape.mean);
  };
}

Scenario MakePairedScenario(const Claim& claim, Output source, Output follow_up,
                            const Coupling& coupling = FindCoupling("independent"));

// Batches of 0 to 6 values for the source, and 0 to `longest` for the follow-up. Half of the values
// repeat the one before, so a batch holds less evidence than its length suggests.
Scenario MakePooledScenario(Claim claim, Output source, Output follow_up, const Coupling& coupling,
                            int longest = 6);

// Batches at Detect 0.5, of which 4 in 5 are empty and a few are long. The values of a batch lie
// close together. The follow-up's are higher by `shift` standard deviations.
Scenario MakeBurstScenario(Statistic statistic, double shift, const Shape& shape,
                           const Coupling& coupling);

// `count` components, of which one is drawn as in `odd` and the others as in `usual`.
Scenario MakeMixedScenario(std::size_t count, Scenario distinct, const Scenario& common);

// One of 200 labels, label k with a chance that falls as 1 / k.
inline double GetZipfLabel(double level) { return std::floor(std::pow(201.0, level)); }

inline Claim MakeClaim(Statistic statistic, Order order = Order::kEqual, double quantile = 0.5) {
  Claim claim;
  claim.statistic = statistic;
  claim.order = order;
  claim.quantile = quantile;
  return claim;
}

using ShapeFilter = std::function<bool(const Shape&)>;
inline bool IsAnyShape(const Shape&) { return true; }
inline bool HasMean(const Shape& shape) { return shape.moments >= Shape::kMean; }
inline bool HasVariance(const Shape& shape) { return shape.moments >= Shape::kVariance; }
inline bool IsContinuous(const Shape& shape) { return shape.continuous; }
// Most values are below the mean, so the mean and the ranks can disagree.
inline bool IsSkewedRight(const Shape& shape) {
  return HasMean(shape) && shape.quantile(0.6) < shape.mean - 0.05 * shape.deviation;
}
inline bool IsWhole(const Shape& shape) { return shape.whole; }

// One scenario for each coupling and each shape that passes the filter.
Family MakeFamilyOverShapes(std::string name, const ShapeFilter& filter,
                            const std::function<Scenario(const Shape&, const Coupling&)>& make);

Family MakeFamilyOverCouplings(std::string name,
                               const std::function<Scenario(const Coupling&)>& make);

inline Scenario SetDetect(double detect, Scenario scenario) {
  scenario.parameters.detect = detect;
  return scenario;
}

inline Scenario MakeCategorical(Scenario scenario) {
  scenario.categorical = true;
  return scenario;
}

}  // namespace metamorph::calibration

#endif  // METAMORPH_TESTS_CALIBRATION_SCENARIOS_H_
