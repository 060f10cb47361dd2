#include "check/discovery/constant.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "metamorph/internal/print.h"

namespace metamorph::internal {
namespace {

struct IrrationalNumber {
  double value;
  const char* code;
  const char* text;
};

constexpr auto kIrrationalNumbers = std::to_array<IrrationalNumber>({
    {std::numbers::pi, "std::numbers::pi", "pi"},
    {std::numbers::sqrt2, "std::numbers::sqrt2", "sqrt(2)"},
    {std::numbers::ln2, "std::numbers::ln2", "ln(2)"},
    {std::numbers::e, "std::numbers::e", "e"},
    {1 / std::numbers::e, "std::exp(-1.0)", "exp(-1)"},
    {std::numbers::ln2 * std::numbers::log10e, "std::log10(2.0)", "log10(2)"},
    {std::numbers::sqrt3, "std::numbers::sqrt3", "sqrt(3)"},
    {std::numbers::ln10, "std::numbers::ln10", "ln(10)"},
    {std::numbers::inv_pi, "std::numbers::inv_pi", "(1 / pi)"},
    {1.2599210498948732, "std::cbrt(2.0)", "cbrt(2)"},
    {1.5874010519681994, "std::cbrt(4.0)", "cbrt(4)"},
    {1.189207115002721, "std::pow(2.0, 0.25)", "2^(1/4)"},
    {1.681792830507429, "std::pow(2.0, 0.75)", "2^(3/4)"},
});

// Larger terms would match many values by chance.
constexpr int kMaxDenominator = 16;
constexpr double kMaxNumerator = 64;

// The double nearest to `mantissa` * 10^exponent, which prints without further digits.
double ScaleByPowerOfTen(double mantissa, double exponent) {
  const double power = std::pow(10, std::abs(exponent));
  return exponent < 0 ? mantissa / power : mantissa * power;
}

double RoundToDigits(double value, int digit_count) {
  const double exponent = std::floor(std::log10(std::abs(value))) - (digit_count - 1);
  return ScaleByPowerOfTen(std::round(ScaleByPowerOfTen(value, -exponent)), exponent);
}

// A fraction of `factor`, or of 1 if that is null.
std::optional<Constant> SnapMultiple(double value, double tolerance,
                                     const IrrationalNumber* factor) {
  const double unit = factor == nullptr ? 1 : factor->value;
  for (int denominator = 1; denominator <= kMaxDenominator; ++denominator) {
    const double numerator = std::round(std::abs(value) / unit * denominator);
    const double magnitude = numerator * unit / denominator;
    if (numerator > kMaxNumerator || !(std::abs(magnitude - std::abs(value)) <= tolerance))
      continue;
    if (factor == nullptr && 1000 % denominator == 0)
      return MakeDecimalConstant(value < 0 ? -magnitude : magnitude);
    const std::string count = std::to_string(static_cast<int>(numerator));
    Constant constant{magnitude, count + ".0", count};
    if (factor != nullptr) {
      constant.code = (numerator == 1 ? "" : count + " * ") + factor->code;
      constant.text = (numerator == 1 ? "" : count + " ") + factor->text;
    }
    const std::string divisor = denominator == 1 ? "" : " / " + std::to_string(denominator);
    constant.code += divisor;
    constant.text += divisor;
    return value < 0 ? NegateConstant(constant) : constant;
  }
  return std::nullopt;
}

}  // namespace

Constant MakeDecimalConstant(double value) {
  const bool is_int = std::abs(value) < 1e9 && value == std::floor(value);
  std::string digits = is_int ? std::to_string(static_cast<int>(value)) : FormatRoundTrip(value);
  return {value == 0 ? 0 : value, digits, digits};
}

Constant NegateConstant(const Constant& constant) {
  if (constant.value == 0) return constant;
  if (constant.value < 0)
    return {-constant.value, constant.code.substr(1), constant.text.substr(1)};
  return {-constant.value, "-" + constant.code, "-" + constant.text};
}

std::optional<Constant> SnapFraction(double value, double tolerance) {
  return SnapMultiple(value, tolerance, nullptr);
}

std::optional<Constant> SnapExactValue(double value, double tolerance) {
  if (!std::isfinite(value)) return std::nullopt;
  if (auto fraction = SnapFraction(value, tolerance)) return fraction;
  for (const IrrationalNumber& factor : kIrrationalNumbers) {
    if (auto multiple = SnapMultiple(value, tolerance, &factor)) return multiple;
  }
  for (int digit_count = 1; digit_count <= 6; ++digit_count) {
    // At least four further digits must be 0, so that few other values pass.
    const double max_error = std::abs(value) * std::pow(10, -digit_count - 5);
    const double rounded = RoundToDigits(value, digit_count);
    if (std::abs(rounded - value) <= std::min(tolerance, max_error))
      return MakeDecimalConstant(rounded);
  }
  return std::nullopt;
}

std::optional<Constant> SnapEstimate(double low, double high) {
  constexpr double kMaxRelativeRadius = 0.08;
  const double center = (low + high) / 2;
  const double radius = (high - low) / 2;
  if (!(radius < kMaxRelativeRadius * std::abs(center))) return std::nullopt;
  const double one_digit = RoundToDigits(center, 1);
  if (std::abs(one_digit - center) <= radius) return MakeDecimalConstant(one_digit);
  if (std::abs(std::abs(center) - std::numbers::ln2) <= radius)
    return SnapExactValue(std::copysign(std::numbers::ln2, center), 1e-12);
  const double two_digits = RoundToDigits(center, 2);
  if (std::abs(two_digits - center) <= radius && RoundToDigits(low, 2) == RoundToDigits(high, 2))
    return MakeDecimalConstant(two_digits);
  return std::nullopt;
}

double RoundDownToSimpleNumber(double value) {
  const double exponent = std::floor(std::log10(value));
  const double mantissa = ScaleByPowerOfTen(value, -exponent);
  return ScaleByPowerOfTen(mantissa >= 5 ? 5 : (mantissa >= 2 ? 2 : 1), exponent);
}

double RoundUpToPowerOfTen(double value) {
  return ScaleByPowerOfTen(1, std::ceil(std::log10(value)));
}

}  // namespace metamorph::internal
