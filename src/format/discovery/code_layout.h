#ifndef METAMORPH_SRC_FORMAT_DISCOVERY_CODE_LAYOUT_H_
#define METAMORPH_SRC_FORMAT_DISCOVERY_CODE_LAYOUT_H_

// Lays out nested calls in lines of at most 100 columns.

#include <cstddef>
#include <string>
#include <vector>

namespace metamorph::internal {

// `head(arguments...)tail`, or `head` alone if there are no arguments.
struct CallExpression {
  std::string head;
  std::vector<CallExpression> arguments = {};
  std::string tail = {};
};

// The expression starts at `column`, in a line that is indented by `indent`, and `suffix_size`
// characters follow it. Its first `packed_count` arguments share a line if they fit.
std::string LayOutExpression(const CallExpression& expression, std::size_t column,
                             std::size_t indent, std::size_t suffix_size,
                             std::size_t packed_count = 0);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_DISCOVERY_CODE_LAYOUT_H_
