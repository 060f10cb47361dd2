#ifndef METAMORPH_SRC_FORMAT_TEXT_H_
#define METAMORPH_SRC_FORMAT_TEXT_H_

// Formats numbers for messages. metamorph/internal/print.h has the functions for users' values.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "metamorph/internal/print.h"

namespace metamorph::internal {

// The column at which the values in a Result's text begin.
inline constexpr std::size_t kReportMargin = 19;

// "1 run", "2,000 runs".
std::string FormatCount(std::int64_t count, std::string_view noun);
// "a, b and c".
std::string JoinWithAnd(const std::vector<std::string>& items);

// With `digits` significant digits, or all digits before the decimal point.
std::string FormatSignificant(double value, int digits = 3);
// With `decimal_count` digits after the decimal point, in any locale.
std::string FormatFixed(double value, int decimal_count);
// With enough digits to show a difference of `resolution`.
std::string FormatToResolution(double value, double resolution);
// 0.125 as "12.5%".
std::string FormatPercent(double share);
// The same with a fixed number of decimals, for tables. Only 0 is "0.0%", and only 1 is "100.0%".
std::string FormatPercent(double share, int decimal_count);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_TEXT_H_
