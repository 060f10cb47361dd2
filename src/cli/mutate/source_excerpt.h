#ifndef METAMORPH_SRC_CLI_MUTATE_SOURCE_EXCERPT_H_
#define METAMORPH_SRC_CLI_MUTATE_SOURCE_EXCERPT_H_

// A source line with a mutant's code marked, for the terminal summary and the report. Independent
// of Clang.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace metamorph::mutate {

// One-based. Columns count characters, not bytes.
struct Position {
  std::size_t line = 1;
  std::size_t column = 1;
};

inline bool IsUtf8LeadByte(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

inline std::size_t CountCharacters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, IsUtf8LeadByte));
}

// The byte offset of the character at the zero-based `index`, or the size of `text`.
inline std::size_t FindCharacter(std::string_view text, std::size_t index) {
  const auto found =
      std::ranges::find_if(text, [&](char byte) { return IsUtf8LeadByte(byte) && index-- == 0; });
  return static_cast<std::size_t>(found - text.begin());
}

struct MarkedLine {
  std::string prefix;
  std::string marked;
  std::string suffix;
};

// Splits `line`, which contains `begin`, around [begin, end). Long parts are truncated, and each
// control character becomes a space, so that every character occupies one column.
inline MarkedLine MarkRange(std::string line, Position begin, Position end) {
  constexpr std::size_t kMaxPartLength = 100;
  const auto truncate_end = [](const std::string& text) {
    const std::size_t size = FindCharacter(text, kMaxPartLength);
    return size == text.size() ? text : text.substr(0, size) + "...";
  };
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  line.erase(line.find_last_not_of(' ') + 1);
  const std::size_t first = FindCharacter(line, begin.column - 1);
  const std::size_t last =
      end.line > begin.line ? line.size() : std::max(first, FindCharacter(line, end.column - 1));
  std::string prefix = line.substr(0, first);
  if (const std::size_t length = CountCharacters(prefix); length > kMaxPartLength) {
    prefix.replace(0, FindCharacter(prefix, length - kMaxPartLength), "...");
  }
  return {prefix, truncate_end(line.substr(first, last - first)), truncate_end(line.substr(last))};
}

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_SOURCE_EXCERPT_H_
