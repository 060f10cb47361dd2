#include "format/text.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/join.hpp>
#include <charconv>
#include <cmath>

namespace metamorph::internal {
namespace {

std::string FormatDouble(double value, std::chars_format format, int precision) {
  std::array<char, 400> buffer;  // DBL_MAX has 309 digits.
  return {
      buffer.data(),
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format, precision).ptr};
}

}  // namespace

std::string FormatCount(std::int64_t count, std::string_view noun) {
  return FormatInteger(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string JoinWithAnd(const std::vector<std::string>& items) {
  if (items.size() < 2) return boost::join(items, "");
  return boost::join(std::vector(items.begin(), items.end() - 1), ", ") + " and " + items.back();
}

std::string FormatSignificant(double value, int digits) {
  const double magnitude = std::abs(value);
  if (magnitude >= 1 && magnitude < 1e15) {
    digits = std::max(digits, static_cast<int>(std::log10(magnitude)) + 1);
  }
  return FormatDouble(value, std::chars_format::general, digits);
}

std::string FormatFixed(double value, int decimal_count) {
  return FormatDouble(value, std::chars_format::fixed, decimal_count);
}

std::string FormatToResolution(double value, double resolution) {
  const double digits = std::ceil(std::log10(std::abs(value / resolution))) + 2;
  return FormatSignificant(
      value, std::isfinite(digits) ? static_cast<int>(std::clamp(digits, 4.0, 17.0)) : 4);
}

// A share just under 1 must not print as 100%.
std::string FormatPercent(double share) {
  return FormatSignificant(100 * share, share > 0.999 ? 7 : 3) + "%";
}

std::string FormatPercent(double share, int decimal_count) {
  const double step = std::pow(10.0, -decimal_count);
  const double percent = 100 * share;
  if (share > 0 && percent < step / 2) return "<" + FormatFixed(step, decimal_count) + "%";
  if (share < 1 && percent >= 100 - step / 2)
    return ">" + FormatFixed(100 - step, decimal_count) + "%";
  return FormatFixed(percent, decimal_count) + "%";
}

}  // namespace metamorph::internal
