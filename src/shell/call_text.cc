#include "shell/call_text.h"

#include <cctype>
#include <cstddef>

#include "metamorph/internal/field_names.h"

namespace metamorph::internal {
namespace {

bool IsIdentifierCharacter(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' ||
         (character & 0x80) != 0;
}

// The index after the token that starts at `index`.
std::size_t FindTokenEnd(std::string_view text, std::size_t index) {
  const char first = text[index++];
  if (IsIdentifierCharacter(first)) {
    while (index < text.size() && (IsIdentifierCharacter(text[index]) || text[index] == '\''))
      ++index;
  } else if (first == '"' || first == '\'') {
    while (index < text.size() && text[index] != first) index += text[index] == '\\' ? 2 : 1;
    ++index;
  }
  return index;
}

}  // namespace

std::vector<std::string_view> SplitArguments(std::string_view text) {
  std::vector<std::string_view> arguments;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t index = 0;; index = FindTokenEnd(text, index)) {
    const char character = index < text.size() ? text[index] : '\0';
    if (character == '(' || character == '[' || character == '{') ++depth;
    if (character == ')' || character == ']' || character == '}') --depth;
    const bool last = character == '\0' || depth < 0;
    if (last || (character == ',' && depth == 0)) {
      if (begin < index && text[begin] == ' ') ++begin;
      arguments.push_back(text.substr(begin, index - begin));
      begin = index + 1;
    }
    if (last) return arguments;
  }
}

std::vector<std::string> ExtractMemberNames(std::string_view text, std::string_view function) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < text.size();) {
    const std::size_t end = FindTokenEnd(text, index);
    if (text.substr(index, end - index) == function && end < text.size() && text[end] == '(') {
      std::string_view name = SplitArguments(text.substr(end + 1)).front();
      if (name.starts_with('&')) name.remove_prefix(name.find_last_of("&:") + 1);
      names.emplace_back(IsQuotable(name) ? name : "");
    }
    index = end;
  }
  return names;
}

std::string_view ExtractLastIdentifier(const char* signature) {
  const std::string_view text = signature;
  std::size_t end = text.size();
  while (end > 0 && !IsIdentifierCharacter(text[end - 1])) --end;
  std::size_t begin = end;
  while (begin > 0 && IsIdentifierCharacter(text[begin - 1])) --begin;
  // A value without a name is spelled as a cast number.
  if (std::isdigit(static_cast<unsigned char>(signature[begin])) != 0) return "";
  return text.substr(begin, end - begin);
}

bool IsQuotable(std::string_view code) { return code.size() <= 48 && !code.starts_with('['); }

}  // namespace metamorph::internal
