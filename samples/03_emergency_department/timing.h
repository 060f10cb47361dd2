#ifndef METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_TIMING_H_
#define METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_TIMING_H_

#include <metamorph/rng.h>

#include <iosfwd>

namespace ed {

// How long a step takes, in minutes.
struct Duration {
  enum class Shape { kFixed, kUniform, kTriangular };

  Shape shape = Shape::kFixed;
  double low = 0;
  double mode = 0;  // Used by the triangular distribution only.
  double high = 0;

  bool operator==(const Duration&) const = default;
};

constexpr Duration MakeFixedTime(double minutes) {
  return {Duration::Shape::kFixed, minutes, minutes, minutes};
}
constexpr Duration MakeUniformTime(double low, double high) {
  return {Duration::Shape::kUniform, low, low, high};
}
constexpr Duration MakeTriangularTime(double low, double mode, double high) {
  return {Duration::Shape::kTriangular, low, mode, high};
}

constexpr Duration operator*(Duration time, double factor) {
  return {time.shape, time.low * factor, time.mode * factor, time.high * factor};
}
constexpr Duration operator+(Duration time, double minutes) {
  return {time.shape, time.low + minutes, time.mode + minutes, time.high + minutes};
}

// Draws one time between `low` and `high`.
double DrawTime(const Duration& time, metamorph::Rng& rng);

std::ostream& operator<<(std::ostream& out, const Duration& time);

}  // namespace ed

#endif  // METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_TIMING_H_
