#include "functions.h"

#include <cmath>
#include <numbers>

namespace series {
namespace {

constexpr double kHalfPi = std::numbers::pi / 2;

// Taylor series, for |x| <= pi / 4.
double SumSine(double x) {
  double term = x;
  double sum = x;
  for (int k = 1; k <= 8; ++k) {
    term *= -x * x / ((2 * k) * (2 * k + 1));
    sum += term;
  }
  return sum;
}

double SumCosine(double x) {
  double term = 1;
  double sum = 1;
  for (int k = 1; k <= 8; ++k) {
    term *= -x * x / ((2 * k - 1) * (2 * k));
    sum += term;
  }
  return sum;
}

struct ReducedAngle {
  int quadrant;
  double remainder;
};

ReducedAngle ReduceAngle(double x) {
  const double count = std::floor(x / kHalfPi + 0.5);
  return {static_cast<int>(count - 4 * std::floor(count / 4)), x - count * kHalfPi};
}

// x + sign x^3 / 3 + x^5 / 5 + ...: atanh for sign 1, and atan for -1. For |x| <= 0.27.
double SumOddPowers(double x, double sign) {
  double power = x;
  double sum = x;
  for (int k = 1; k <= 14; ++k) {
    power *= sign * x * x;
    sum += power / (2 * k + 1);
  }
  return sum;
}

double ComputeLogarithm(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    exponent -= 1;
  }
  return exponent * std::numbers::ln2 + 2 * SumOddPowers((mantissa - 1) / (mantissa + 1), 1);
}

}  // namespace

double Abs(double x) { return x < 0 ? -x : x; }

double Asinh(double x) {
  if (x < 0) return -Asinh(-x);
  return Log1p(x + x * x / (1 + std::sqrt(1 + x * x)));
}

double Atan(double x) {
  if (x < 0) return -Atan(-x);
  if (x > 1) return kHalfPi - Atan(1 / x);
  if (x <= 2 - std::numbers::sqrt3) return SumOddPowers(x, -1);
  return std::numbers::pi / 6 +
         SumOddPowers((std::numbers::sqrt3 * x - 1) / (std::numbers::sqrt3 + x), -1);
}

double Cos(double x) {
  const ReducedAngle angle = ReduceAngle(x);
  if (angle.quadrant == 0) return SumCosine(angle.remainder);
  if (angle.quadrant == 1) return -SumSine(angle.remainder);
  if (angle.quadrant == 2) return -SumCosine(angle.remainder);
  return SumSine(angle.remainder);
}

double Log1p(double x) {
  if (x > -0.25 && x < 0.25) return 2 * SumOddPowers(x / (2 + x), 1);
  return ComputeLogarithm(1 + x);
}

double Log10(double x) { return ComputeLogarithm(x) / std::numbers::ln10; }

double Sin(double x) {
  const ReducedAngle angle = ReduceAngle(x);
  if (angle.quadrant == 0) return SumSine(angle.remainder);
  if (angle.quadrant == 1) return SumCosine(angle.remainder);
  if (angle.quadrant == 2) return -SumSine(angle.remainder);
  return -SumCosine(angle.remainder);
}

// Lambert's continued fraction.
double Tan(double x) {
  const ReducedAngle angle = ReduceAngle(x);
  double denominator = 19;
  for (int k = 8; k >= 0; --k)
    denominator = 2 * k + 1 - angle.remainder * angle.remainder / denominator;
  return angle.quadrant % 2 == 0 ? angle.remainder / denominator : -denominator / angle.remainder;
}

}  // namespace series
