#include "cli/report/html.h"

#include <array>
#include <cstdio>

namespace metamorph::report {

Html& Html::operator<<(std::string_view text) {
  for (const char c : text) {
    if (c == '&') {
      markup_ += "&amp;";
    } else if (c == '<') {
      markup_ += "&lt;";
    } else if (c == '>') {
      markup_ += "&gt;";
    } else if (c == '"') {
      markup_ += "&quot;";
    } else if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' && c != '\r') {
      markup_ += "&#xFFFD;";
    } else {
      markup_ += c;
    }
  }
  return *this;
}

Html& Html::operator<<(const Html& other) {
  markup_ += other.markup_;
  return *this;
}

Html& Html::operator<<(double coordinate) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.1f", coordinate);
  markup_ += digits.data();
  return *this;
}

}  // namespace metamorph::report
