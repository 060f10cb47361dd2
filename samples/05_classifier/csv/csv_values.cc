#include "csv_values.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <cstdlib>
#include <map>
#include <string_view>
#include <variant>

namespace csv {
namespace {

// Whether `digits` has the form 12,345,678.
bool HasValidGrouping(std::string_view digits, char separator) {
  if (digits.starts_with('+') || digits.starts_with('-')) digits.remove_prefix(1);
  if (digits.size() % 4 == 0 || digits.starts_with('0')) return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if ((digits[i] == separator) != ((digits.size() - i) % 4 == 0)) return false;
  }
  return true;
}

// Turns 1.0 and 1,00 into 1. It works on the text, since an ID may have too many digits for a
// double. Three zeros may be a group of thousands, and stay.
std::string RemoveZeroFraction(const std::string& text) {
  const std::size_t mark = text.find_first_of(".,");
  const bool has_zero_fraction = mark != std::string::npos && text.size() - mark != 4 &&
                                 text.find_first_not_of('0', mark + 1) == std::string::npos;
  return has_zero_fraction && ParseAnyNumber(text) ? text.substr(0, mark) : text;
}

}  // namespace

std::optional<double> ParseNumber(std::string text, char decimal_mark) {
  if (text.empty() || text.find_first_not_of("0123456789+-.,eE") != std::string::npos) {
    return std::nullopt;
  }
  const char group_separator = decimal_mark == '.' ? ',' : '.';
  if (const std::size_t last = text.rfind(group_separator); last != std::string::npos) {
    const std::string integer_part =
        text.substr(0, std::min(text.find(decimal_mark), text.find_first_of("eE")));
    if (last >= integer_part.size() || !HasValidGrouping(integer_part, group_separator)) {
      return std::nullopt;
    }
    std::erase(text, group_separator);
  }
  std::ranges::replace(text, decimal_mark, '.');
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> ParseAnyNumber(const std::string& text) {
  const std::optional<double> value = ParseNumber(text, '.');
  return value ? value : ParseNumber(text, ',');
}

std::vector<std::string> ReadCategories(const File& file, std::size_t column, bool exact,
                                        const std::string& advice) {
  std::vector<std::string> categories;
  categories.reserve(file.rows.size());
  std::map<std::variant<double, std::string>, std::size_t> first_row_by_key;
  for (const Row& row : file.rows) {
    const std::string& cell = row.cells.at(column);
    categories.push_back(exact ? cell : RemoveZeroFraction(cell));
    if (exact) continue;
    std::variant<double, std::string> key = boost::to_lower_copy(categories.back());
    if (const auto number = ParseAnyNumber(cell); number && std::abs(*number) < 0x1p53)
      key = *number;
    const std::size_t first =
        first_row_by_key.try_emplace(key, categories.size() - 1).first->second;
    if (categories[first] != categories.back()) {
      file.ThrowError(row.line,
                      std::string("'").append(cell).append("' may or may not mean the same as '") +
                          file.rows[first].cells[column] + "' on line " +
                          std::to_string(file.rows[first].line) + "; " + advice);
    }
  }
  return categories;
}

}  // namespace csv
