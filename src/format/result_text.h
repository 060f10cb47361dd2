#ifndef METAMORPH_SRC_FORMAT_RESULT_TEXT_H_
#define METAMORPH_SRC_FORMAT_RESULT_TEXT_H_

#include <string>
#include <utility>
#include <vector>

#include "metamorph/result.h"

namespace metamorph::internal {

// The parts that Result::report joins.
struct ResultText {
  std::string headline;
  std::vector<std::pair<std::string, std::string>> fields;  // Labels and their non-empty values.
};

ResultText DescribeResult(const Findings& findings);
// The headline, and then one aligned line for each field.
std::string JoinResultText(const ResultText& parts);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_RESULT_TEXT_H_
