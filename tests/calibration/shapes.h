#ifndef METAMORPH_TESTS_CALIBRATION_SHAPES_H_
#define METAMORPH_TESTS_CALIBRATION_SHAPES_H_

// Distributions of outputs, and ways in which a shared seed can tie two of them together.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "metamorph/rng.h"

namespace metamorph::calibration {

struct Shape {
  // The moments that exist and that the rarest 0.1% of runs do not dominate.
  enum Moments { kNone, kMean, kVariance };

  std::string name;
  double (*quantile)(double level);
  Moments moments = kVariance;
  bool continuous = true;
  bool whole = false;  // Its values are integers.
  double mean = 0;     // These two are integrated from the quantile function.
  double deviation = 0;

  double GetStandardizedQuantile(double level) const {
    return (quantile(level) - mean) / deviation;
  }
};

const std::vector<Shape>& GetShapes();
const Shape& FindShape(std::string_view name);

// Uniform on (0, 1).
inline double DrawUniform(Rng& rng) { return (static_cast<double>(rng() >> 12) + 0.5) * 0x1p-52; }
double NormalQuantile(double level);

struct Coupling {
  std::string name;
  // The follow-up's level, which is uniform if the source's is.
  double (*couple_level)(double level, Rng& rng);

  std::pair<double, double> DrawLevels(Rng& rng) const {
    const double level = DrawUniform(rng);
    return {level, couple_level(level, rng)};
  }
};

const std::vector<Coupling>& GetCouplings();
const Coupling& FindCoupling(std::string_view name);

}  // namespace metamorph::calibration

#endif  // METAMORPH_TESTS_CALIBRATION_SHAPES_H_
