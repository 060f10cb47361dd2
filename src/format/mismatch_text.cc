#include "format/mismatch_text.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "format/claim_text.h"
#include "format/text.h"
#include "shell/components.h"

namespace metamorph::internal {
namespace {

void DescribeTypedMismatch(const ClaimEntry& entry, const ClaimOutputs& outputs,
                           Findings& findings) {
  Example& example = *findings.example;
  example.component = entry.name;
  example.observed = TruncateText(outputs.follow_up_text);
  if (entry.claim.predicate) {
    example.source_output = TruncateText(outputs.source_text);
    example.expected = "an output that satisfies the predicate";
  } else {
    example.expected = TruncateText(outputs.source_text);
    findings.advice =
        "The outputs were compared with their own operator==, which has no rounding tolerance. To "
        "compare them member by member, add .Within(...), or select members with Of(...).";
  }
}

std::string PrintShape(const Output& output, std::size_t cell_index) {
  const bool is_list = output.cells[cell_index].kind == Cell::Kind::kList;
  return PrintCell(output, cell_index) + (is_list ? ": " + PrintElement(output, cell_index) : "");
}

double GetMaxFiniteMagnitude(const Output& output) {
  double magnitude = 0;
  for (const Cell& cell : output.cells) {
    if (cell.is_number() && std::isfinite(cell.value))
      magnitude = std::max(magnitude, std::abs(cell.value));
  }
  return magnitude;
}

void DescribeNumericMismatch(const ClaimEntry& entry, const Mismatch& mismatch,
                             const Output& source, const Output& follow_up, Findings& findings) {
  Example& example = *findings.example;
  const ExactClaim& claim = entry.claim;
  const std::string unit = GetUnitSuffix(entry);
  const Cell& source_cell = source.cells[mismatch.cell_index];
  const Cell& observed_cell = follow_up.cells[mismatch.cell_index];
  const Cell::Kind kind = std::max(source_cell.kind, observed_cell.kind);
  const bool is_no_change = mismatch.kind == Mismatch::Kind::kNoChange;
  const long double expected = is_no_change ? source.GetNumber(source_cell) : mismatch.expected;
  const auto difference = static_cast<double>(follow_up.GetNumber(observed_cell) - expected);

  if (!claim.IsIdentity()) example.source_output = PrintCell(source, mismatch.cell_index) + unit;
  example.expected = FormatOrder(claim.order) + PrintNumber(expected, kind) + unit;
  if (const auto tolerance = static_cast<double>(mismatch.tolerance);
      std::isnormal(tolerance) && (is_no_change || !IsStrict(claim.order))) {
    example.expected +=
        (is_no_change ? " (by more than " : " (within ") + FormatSignificant(tolerance, 2) + ")";
  }
  example.observed = PrintCell(follow_up, mismatch.cell_index) + unit;
  if (difference == 0 || !std::isfinite(difference)) return;
  example.observed +=
      " (" + FormatSignificant(std::abs(difference)) + (difference > 0 ? " higher)" : " lower)");

  if (claim.HasExplicitTolerance() || kind == Cell::Kind::kInteger) return;
  const double plausible_rounding_error = kind == Cell::Kind::kFloat ? 1e-4 : 1e-8;
  if (is_no_change) {
    findings.advice = "The change is within the rounding tolerance. If it is real, add .Within(0).";
  } else if (std::abs(difference) < plausible_rounding_error * GetMaxFiniteMagnitude(source) ||
             std::abs(difference) < 100 * mismatch.tolerance ||
             // A few outputs that are all near zero do not determine a scale.
             (std::abs(difference) < 100 * GetEpsilon(kind) && findings.cases < 10)) {
    findings.advice = "If this difference is rounding error, accept it with .Within(...).";
  }
}

}  // namespace

void DescribeMismatch(const ClaimEntry& entry, const PerRunFailure& failure, Findings& findings) {
  const auto& [mismatch, outputs, arm_outputs] = failure;
  if (mismatch.kind == Mismatch::Kind::kTyped)
    return DescribeTypedMismatch(entry, outputs, findings);
  Example& example = *findings.example;
  const Output& source = outputs.arms[kSourceArm];
  const Output& follow_up = outputs.arms[kFirstFollowUpArm];
  if (entry.claim.mapped && !outputs.unmapped.cells.empty())
    example.source_output = PrintElement(outputs.unmapped, 0);
  if (mismatch.kind == Mismatch::Kind::kNoChange && !source.cells[0].is_number()) {
    example.component = entry.name;
    example.source_output = PrintElement(source, 0);
    example.expected = std::string("at least one component ") + FormatOrder(entry.claim.order) +
                       "its source value";
    example.observed = PrintElement(follow_up, 0);
    return;
  }
  example.component = GetComponentName(entry, source, mismatch.cell_index);
  if (mismatch.kind == Mismatch::Kind::kShape) {
    example.expected = PrintShape(source, mismatch.cell_index);
    example.observed = PrintShape(follow_up, mismatch.cell_index);
    if (example.expected == example.observed) {
      example.expected = PrintCell(source, mismatch.cell_index, /*with_enum_value=*/true);
      example.observed = PrintCell(follow_up, mismatch.cell_index, /*with_enum_value=*/true);
    }
  } else {
    DescribeNumericMismatch(entry, mismatch, source, follow_up, findings);
  }
}

}  // namespace metamorph::internal
