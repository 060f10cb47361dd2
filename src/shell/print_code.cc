#include "metamorph/internal/print_code.h"

#include <boost/algorithm/string/erase.hpp>

namespace metamorph::internal {

std::string ExtractTypeName(const char* signature) {
  // GCC and Clang both end it with "T = <type>]".
  std::string name = signature;
  name = name.substr(name.find("T = ") + 4);
  name.pop_back();
  for (const char* scope : {"{anonymous}::", "(anonymous namespace)::", "__cxx11::", "__1::"})
    boost::erase_all(name, scope);
  // GCC qualifies a local type with its function.
  for (std::size_t end = 0; (end = name.find(")::")) != std::string::npos;) {
    const std::size_t delimiter = name.find_last_of("< ", name.rfind('(', end));
    const std::size_t begin = delimiter == std::string::npos ? 0 : delimiter + 1;
    name.erase(begin, end + 3 - begin);
  }
  return name;
}

bool AppendRealLiteral(const std::string& digits, const char* suffix, std::string& code) {
  code += digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + suffix;
  return digits.find('n') == std::string::npos;  // "inf" and "nan".
}

bool AppendStringLiteral(std::string_view text, std::string& code) {
  const std::string quoted = EscapeInvalidUtf8(QuoteString(text));
  code += quoted;
  // A hexadecimal escape would absorb the digits after it.
  return quoted.find("\\x") == std::string::npos;
}

}  // namespace metamorph::internal
