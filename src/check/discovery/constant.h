#ifndef METAMORPH_SRC_CHECK_DISCOVERY_CONSTANT_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_CONSTANT_H_

// Simple constants, such as 2, 1/2 or pi, to which fitted values are snapped.

#include <optional>
#include <string>

namespace metamorph::internal {

struct Constant {
  bool operator==(const Constant& other) const { return value == other.value; }

  double value = 0;
  std::string code = "0";  // A C++ expression: "2 * std::numbers::pi".
  std::string text = "0";  // A formula: "2 pi".
};

// For a value with a short decimal form.
Constant MakeDecimalConstant(double value);

Constant NegateConstant(const Constant& constant);

// The simplest constant within `tolerance` of a value that was fitted without noise.
std::optional<Constant> SnapExactValue(double value, double tolerance);

// The same among fractions only.
std::optional<Constant> SnapFraction(double value, double tolerance);

// The constant in a confidence interval, if the interval is narrow enough to single one out.
std::optional<Constant> SnapEstimate(double low, double high);

// The largest of 1, 2 and 5 times a power of 10 that does not exceed `value`, which is positive.
double RoundDownToSimpleNumber(double value);

// The least power of 10 that is not below `value`, which is positive.
double RoundUpToPowerOfTen(double value);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_CONSTANT_H_
