#include "metamorph/internal/print.h"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>

namespace metamorph::internal {
namespace {

template <class... Arguments>
std::string ToChars(Arguments... arguments) {
  std::array<char, 64> buffer;
  return {buffer.data(),
          std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

// By default, to_chars would write 100000 as 1e+05.
template <class T>
std::string FormatShortest(T value) {
  const bool is_fixed = std::abs(value) >= T{1} / 10000 && std::abs(value) < static_cast<T>(1e20);
  return is_fixed ? ToChars(value, std::chars_format::fixed) : ToChars(value);
}

// Writes a double at round-trip precision, unless the user's printer has set a format.
class RoundTripFacet : public std::num_put<char> {
 protected:
  using std::num_put<char>::do_put;
  iter_type do_put(iter_type out, std::ios_base& stream, char fill, double value) const override {
    if ((stream.flags() & std::ios_base::floatfield) != 0 || stream.precision() != 6 ||
        stream.width() != 0) {
      return std::num_put<char>::do_put(out, stream, fill, value);
    }
    return std::ranges::copy(FormatRoundTrip(value), out).out;
  }
};

}  // namespace

std::string FormatRoundTrip(float value) { return FormatShortest(value); }
std::string FormatRoundTrip(double value) { return FormatShortest(value); }
std::string FormatRoundTrip(long double value) { return FormatShortest(value); }

// Labels are compared in this form, so different texts must never give the same one.
std::string QuoteString(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (character == '\n') {
      quoted += "\\n";
    } else if (byte < ' ' || byte == 0x7f) {
      quoted += (byte < 16 ? "\\x0" : "\\x") + ToChars(int{byte}, 16);
    } else {
      if (character == '"' || character == '\\') quoted += '\\';
      quoted += character;
    }
  }
  return quoted + '"';
}

std::string FormatUnit(long double seconds_per_tick) {
  const auto seconds = static_cast<double>(seconds_per_tick);
  constexpr std::pair<double, const char*> kUnits[] = {
      {1e-9, "ns"}, {1e-6, "us"}, {1e-3, "ms"}, {1, "s"}, {60, "min"}, {3600, "h"}, {86400, "d"}};
  for (const auto& [length, name] : kUnits) {
    if (seconds == length) return name;
  }
  return "x " + FormatRoundTrip(seconds) + " s";
}

std::string PrintThroughStream(void (*write)(std::ostream&, const void*), const void* value) {
  static const std::locale kLocale(std::locale::classic(), new RoundTripFacet);
  std::ostringstream out;
  out.imbue(kLocale);
  write(out, value);
  return std::move(out).str();
}

void ListPrinter::Add(const std::string& element) {
  text_ += printed_count_++ == 0 ? "" : ", ";
  text_ += element;
}

void ListPrinter::AddMember(std::string_view name, const std::string& member) {
  ++count_;
  Add(name.empty() ? member : std::string(name) + ": " + member);
}

std::string ListPrinter::Finish() const {
  if (printed_count_ == count_) return "{" + text_ + "}";
  return "{" + text_ + ", ... " +
         FormatInteger(static_cast<std::int64_t>(count_ - printed_count_)) + " more}";
}

std::string EscapeInvalidUtf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string escaped;
  for (auto begin = text.begin(); begin != text.end();) {
    auto end = begin;
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
    // XML also excludes the last two.
    if (code == utf::illegal || code == utf::incomplete || code == 0xfffe || code == 0xffff) {
      escaped += "\\x" + ToChars(int{static_cast<unsigned char>(*begin++)}, 16);
    } else {
      escaped.append(std::exchange(begin, end), end);
    }
  }
  return escaped;
}

std::string TruncateText(std::string_view text) {
  std::size_t length = 800;
  if (text.size() <= length) return EscapeInvalidUtf8(text);
  // A character has at most three continuation bytes.
  for (int i = 0; i < 3 && (text[length] & 0xc0) == 0x80; ++i) --length;
  return EscapeInvalidUtf8(text.substr(0, length)) + "... (truncated)";
}

std::string FormatInteger(std::int64_t count) {
  std::string digits = std::to_string(count);
  for (auto index = std::ssize(digits) - 3; index > (count < 0 ? 1 : 0); index -= 3) {
    digits.insert(digits.begin() + index, ',');
  }
  return digits;
}

}  // namespace metamorph::internal
