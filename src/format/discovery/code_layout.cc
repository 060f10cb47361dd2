#include "format/discovery/code_layout.h"

#include <utility>

namespace metamorph::internal {
namespace {

constexpr std::size_t kColumnLimit = 100;
constexpr std::size_t kContinuationIndent = 4;

std::string FormatOnOneLine(const CallExpression& expression) {
  std::string text = expression.head;
  for (const CallExpression& argument : expression.arguments)
    text.append(&argument == expression.arguments.data() ? "(" : ", ")
        .append(FormatOnOneLine(argument));
  return text + (expression.arguments.empty() ? "" : ")") + expression.tail;
}

// The characters beyond the limit, and the number of lines, of a text that starts at `column`.
std::pair<std::size_t, std::size_t> MeasureLayout(const std::string& text, std::size_t column,
                                                  std::size_t suffix_size) {
  std::pair<std::size_t, std::size_t> cost;
  for (const char character : text + std::string(suffix_size, ' ')) {
    column = character == '\n' ? 0 : column + 1;
    cost.first += column > kColumnLimit ? 1 : 0;
    cost.second += character == '\n' ? 1 : 0;
  }
  return cost;
}

// The arguments, each starting at `column`, with the closing parenthesis.
std::string LayOutArguments(const CallExpression& call, std::size_t column, std::size_t suffix_size,
                            std::size_t packed_count) {
  std::string text;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const CallExpression& argument = call.arguments[i];
    const std::string flat = FormatOnOneLine(argument);
    if (i > 0 && i < packed_count && text.find('\n') == std::string::npos &&
        column + text.size() + flat.size() + 3 <= kColumnLimit) {
      text.append(", ").append(flat);
      continue;
    }
    if (i > 0) text.append(",\n").append(column, ' ');
    const bool is_last = i + 1 == call.arguments.size();
    text += LayOutExpression(argument, column, column,
                             is_last ? 1 + call.tail.size() + suffix_size : 1);
  }
  return text + ")" + call.tail;
}

}  // namespace

std::string LayOutExpression(const CallExpression& expression, std::size_t column,
                             std::size_t indent, std::size_t suffix_size,
                             std::size_t packed_count) {
  std::string flat = FormatOnOneLine(expression);
  if (expression.arguments.empty() || column + flat.size() + suffix_size <= kColumnLimit)
    return flat;
  // Align with the parenthesis, unless a continuation line overflows less or takes fewer lines.
  const std::size_t aligned_column = column + expression.head.size() + 1;
  const std::string aligned =
      LayOutArguments(expression, aligned_column, suffix_size, packed_count);
  const std::string indented =
      LayOutArguments(expression, indent + kContinuationIndent, suffix_size, packed_count);
  if (MeasureLayout(aligned, aligned_column, suffix_size) <=
      MeasureLayout(indented, indent + kContinuationIndent, suffix_size))
    return expression.head + "(" + aligned;
  return expression.head + "(\n" + std::string(indent + kContinuationIndent, ' ') + indented;
}

}  // namespace metamorph::internal
