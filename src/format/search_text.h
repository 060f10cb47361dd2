#ifndef METAMORPH_SRC_FORMAT_SEARCH_TEXT_H_
#define METAMORPH_SRC_FORMAT_SEARCH_TEXT_H_

// The results of an input search as text.

#include <string>

#include "check/choice_analysis.h"
#include "metamorph/internal/plan.h"

namespace metamorph::internal {

// Such as "shape above about 8e+15; scale has no influence". Empty without conditions.
std::string FormatFailureRegion(const FailureRegion& region);

// The plan's assertion with `input_code` as its source. Empty if the plan is not from an assertion.
std::string FormatRegressionTest(const Plan& plan, const std::string& input_code);

// The name of a choice in a message or a plot.
std::string FormatChoiceName(const std::string& name);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_SEARCH_TEXT_H_
