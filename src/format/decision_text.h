#ifndef METAMORPH_SRC_FORMAT_DECISION_TEXT_H_
#define METAMORPH_SRC_FORMAT_DECISION_TEXT_H_

// A statistical decision and its estimates, as text.

#include <string>

#include "inference/hypothesis_test.h"
#include "metamorph/internal/plan.h"
#include "metamorph/result.h"

namespace metamorph::internal {

// For an input that did not pass: adds what was expected and observed to `findings.example`, and
// sets the cause and the advice. `entry` is that of the decision's first estimate, or of its error.
void DescribeDecision(const ClaimEntry& entry, const Decision& decision,
                      const TestParameters& parameters, Findings& findings);

// The estimate, with its interval of values as the category: "between 1 and 2", "3 or more".
Estimate NameInterval(ColumnEstimate entry);
// For a progress line: a significant difference that is in its waiting period.
std::string FormatWaitingEstimate(const Estimate& estimate);

// What an estimate measures: "the mean", "the share of outputs that are "heads"".
std::string FormatMeasure(const Estimate& estimate);
// A value of that measure: a share in percent, and any other with the digits that differ.
std::string FormatEstimateValue(const Estimate& estimate, double value, const std::string& unit);
// A difference in that measure, with its unit.
std::string FormatEstimateDifference(const Estimate& estimate, double difference);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_DECISION_TEXT_H_
