#include "cli/mutate/suppression.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <stdexcept>

namespace metamorph::mutate {
namespace {

constexpr llvm::StringRef kKeywordPrefix = "NOMUTATE";

// Lexing tells comments from string literals that resemble them.
std::vector<llvm::StringRef> FindComments(const std::string& text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.c_str(), text.c_str(), text.c_str() + text.size());
  lexer.SetCommentRetentionState(true);
  std::vector<llvm::StringRef> comments;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    if (token.isNot(clang::tok::comment)) continue;
    comments.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  }
  return comments;
}

[[noreturn]] void ThrowCommentError(const Source& source, std::size_t line,
                                    const std::string& message) {
  throw std::runtime_error(source.name() + ":" + std::to_string(line) + ": " + message);
}

// Parses the optional "(name, name...)" at the start of `text`.
std::set<Operator> ParseOperatorList(llvm::StringRef text, const Source& source, std::size_t line) {
  if (!text.consume_front("(")) return {};
  if (!text.contains(')')) ThrowCommentError(source, line, "the list of operators has no \")\"");
  std::set<Operator> operators;
  for (const llvm::StringRef name : llvm::split(text.split(')').first, ',')) {
    const auto found = std::ranges::find(kOperatorNames, std::string_view(name.trim()));
    if (found == kOperatorNames.end()) {
      ThrowCommentError(
          source, line,
          "an operator must be one of " +
              llvm::join(std::vector<llvm::StringRef>(kOperatorNames.begin(), kOperatorNames.end()),
                         ", ") +
              ", but is \"" + name.trim().str() + "\"");
    }
    operators.insert(static_cast<Operator>(found - kOperatorNames.begin()));
  }
  return operators;
}

}  // namespace

std::vector<Suppression> ParseSuppressions(const Source& source) {
  std::vector<Suppression> suppressions;
  std::vector<Suppression> open_blocks;
  for (llvm::StringRef comment : FindComments(source.text())) {
    while (!(comment = comment.substr(comment.find(kKeywordPrefix))).empty()) {
      const std::size_t line =
          source.GetPosition(static_cast<std::size_t>(comment.data() - source.text().data())).line;
      const llvm::StringRef keyword = comment.take_while(
          [](unsigned char byte) { return clang::isAsciiIdentifierContinue(byte); });
      comment = comment.drop_front(keyword.size());
      const std::set<Operator> operators = ParseOperatorList(comment, source, line);
      if (keyword == "NOMUTATE") {
        suppressions.push_back({{line, line}, operators});
      } else if (keyword == "NOMUTATENEXTLINE") {
        suppressions.push_back({{line + 1, line + 1}, operators});
      } else if (keyword == "NOMUTATEBEGIN") {
        open_blocks.push_back({{line, line}, operators});
      } else if (keyword == "NOMUTATEEND") {
        if (open_blocks.empty())
          ThrowCommentError(source, line, "NOMUTATEEND has no NOMUTATEBEGIN");
        suppressions.emplace_back(open_blocks.back()).lines.last = line;
        open_blocks.pop_back();
      } else {
        ThrowCommentError(source, line,
                          "the keyword must be NOMUTATE, NOMUTATENEXTLINE, NOMUTATEBEGIN or "
                          "NOMUTATEEND, but is " +
                              keyword.str());
      }
    }
  }
  if (!open_blocks.empty()) {
    ThrowCommentError(source, open_blocks.back().lines.first, "NOMUTATEBEGIN has no NOMUTATEEND");
  }
  return suppressions;
}

}  // namespace metamorph::mutate
