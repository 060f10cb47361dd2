// A Result as text.

#include "metamorph/result.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <ostream>
#include <utility>

#include "format/decision_text.h"
#include "format/result_text.h"
#include "format/text.h"

namespace metamorph::internal {
namespace {

const char* GetVerdictName(Verdict verdict) {
  constexpr const char* kNames[] = {"holds", "violated", "undecided", "error"};
  return kNames[static_cast<int>(verdict)];
}

std::string FormatFailureLocation(const Findings& findings, const Example& example) {
  const std::string noun = findings.statistical ? "input" : "case";
  const std::string numbered = noun + " #" + std::to_string(example.index);
  std::string text;
  if (findings.verdict != Verdict::kViolated) {
    if (example.index > 0) text = numbered;
  } else if (findings.search) {
    text = numbered + ", found by a search of " + FormatCount(findings.cases, noun);
  } else if (findings.cases > 1) {
    text =
        FormatInteger(std::ssize(findings.violations)) + " of " + FormatCount(findings.cases, noun);
    if (findings.allowed > 0) text += " (" + FormatInteger(findings.allowed) + " allowed)";
    if (findings.allowed_rate > 0)
      text += " (significantly more than " + FormatPercent(findings.allowed_rate) + ")";
    text += (findings.violations.size() > 1 ? "; the first is " : "; it is ") + numbered;
  }
  if (example.shrink_steps > 0) {
    text +=
        (text.empty() ? "shrunk in " : ", shrunk in ") + FormatCount(example.shrink_steps, "step");
  }
  if (example.component.empty()) return text;
  return text + (text.empty() ? "" : ", at ") + (example.component[0] == '[' ? "component " : "") +
         example.component;
}

std::string FormatSampleSize(const Findings& findings) {
  if (findings.runs == 0) return "";
  const std::string count = FormatInteger(findings.runs);
  std::string text = count;
  if (findings.follow_up_count == 1) text += " source and " + count + " follow-up";
  if (findings.follow_up_count > 1)
    text += " source, shared by " + FormatCount(findings.follow_up_count, "follow-up");
  if (findings.statistical && findings.cases > 1)
    text += ", over " + FormatCount(findings.cases, "input");
  if (findings.baseline)
    text += "; the baseline has " + FormatInteger(findings.baseline->stored_runs) +
            (findings.cases > 1 ? " for each" : "");
  return text;
}

std::string FormatSignificanceLevel(const Findings& findings) {
  if (findings.verdict != Verdict::kViolated || findings.power == 0) return "";
  return "a true relation gets this verdict with probability at most " +
         FormatRoundTrip(findings.alpha) +
         (findings.unseen_share > 0
              ? ", unless the rarest " + FormatSignificant(100 * findings.unseen_share, 1) +
                    "% of runs carry the statistic"
              : "");
}

// Shifts with a root mean square of Detect over the inputs, in shares that the candidates
// represent.
std::string FormatSearchSensitivity(const Findings& findings) {
  constexpr double kMinAffectedCandidateCount = 5;
  std::string text = "a shift in standard deviations of " + FormatSignificant(findings.detect, 2) +
                     " in all inputs";
  for (const double share : {0.1, 0.01}) {
    if (share * static_cast<double>(findings.search->candidates) < kMinAffectedCandidateCount)
      break;
    text += (share == 0.1 ? ", " : ", or ") +
            FormatSignificant(findings.detect / std::sqrt(share), 2) + " in " +
            FormatPercent(share) + (share == 0.1 ? " of them" : "");
  }
  return text;
}

// The margin is Detect standard deviations of a violation's indicator, at the rate that is
// detected.
std::string FormatRateSensitivity(const Findings& findings) {
  const std::string power = ", with a power of " + FormatPercent(findings.power);
  if (findings.detect == 0) return "a violation rate that is higher by Detect" + power;
  double rate = findings.allowed_rate;
  for (int i = 0; i < 8; ++i)
    rate = std::min(
        1.0, findings.allowed_rate +
                 findings.detect * std::max(findings.detect / 2, std::sqrt(rate * (1 - rate))));
  return "a violation rate of " + FormatPercent(rate) + power;
}

// What a check that passed would have detected.
std::string FormatSensitivity(const Findings& findings) {
  if (findings.baseline && findings.baseline->is_recorded) return "";
  if (findings.allowed_rate > 0) return FormatRateSensitivity(findings);
  if (!findings.statistical) {
    return (findings.allowed > 0 ? "more than " + FormatCount(findings.allowed, "violation")
                                 : "any violation") +
           " in " + FormatCount(findings.cases, "case");
  }
  if (findings.search && findings.detect > 0) return FormatSearchSensitivity(findings);
  // The least sensitive component, for the first measure.
  auto estimate = findings.estimates.end();
  for (auto each = findings.estimates.begin(); each != findings.estimates.end(); ++each) {
    if (!(each->detectable > 0 && std::isfinite(each->detectable))) continue;
    if (estimate == findings.estimates.end() ||
        (each->measure == estimate->measure && each->detectable > estimate->detectable))
      estimate = each;
  }
  std::string text;
  if (findings.detect > 0)
    text = "an effect size of " + FormatRoundTrip(findings.detect) + " standard deviations";
  if (findings.power > 0)
    text += (text.empty() ? "" : ", ") + ("with a power of " + FormatPercent(findings.power));
  if (estimate != findings.estimates.end()) {
    text += (text.empty()          ? ""
             : findings.detect > 0 ? "; at worst, "
                                   : ", ") +
            ("a change of " + FormatEstimateDifference(*estimate, estimate->detectable)) + " in " +
            FormatMeasure(*estimate) +
            (estimate->component.empty() ? "" : " of " + estimate->component);
  }
  return text.empty() ? "only the effects that the selected tests can detect at this sample size"
                      : text;
}

}  // namespace

ResultText DescribeResult(const Findings& findings) {
  ResultText text{GetVerdictName(findings.verdict), {}};
  text.headline[0] = static_cast<char>(std::toupper(text.headline[0]));
  text.headline +=
      (findings.verdict == Verdict::kError ? " in checking that " : ": ") + findings.claim + ".";
  const auto add_field = [&text](const char* label, const std::string& value) {
    if (!value.empty()) text.fields.emplace_back(label, value);
  };
  add_field("Cause", findings.cause);
  if (const std::optional<Example>& example = findings.example) {
    add_field("Where", FormatFailureLocation(findings, *example));
    add_field(findings.follow_up_count == 0 ? "Input" : "Source input", example->source_input);
    add_field("Follow-up input", example->follow_up_input);
    add_field("Outputs", example->outputs);
    add_field("Source output", example->source_output);
    add_field("Expected", example->expected);
    add_field("Observed", example->observed);
    add_field("Also", example->also);
  }
  if (findings.search) {
    add_field("Fails for", findings.search->region);
    add_field("Regression test", findings.search->regression_test);
  }
  const bool holds = findings.verdict == Verdict::kHolds;
  if (findings.baseline && findings.baseline->is_recorded)
    add_field("Recorded", findings.baseline->path + "; nothing was compared");
  if (findings.allowed_rate > 0 && (holds || findings.verdict == Verdict::kUndecided)) {
    add_field("Violations", FormatInteger(std::ssize(findings.violations)) + " of " +
                                FormatInteger(findings.cases) + " (not significantly more than " +
                                FormatPercent(findings.allowed_rate) + ")");
  }
  if (holds && findings.allowed > 0) {
    add_field("Violations", FormatInteger(std::ssize(findings.violations)) + " of " +
                                FormatInteger(findings.cases) + " (" +
                                FormatInteger(findings.allowed) + " allowed)");
  }
  add_field("Runs", FormatSampleSize(findings));
  add_field("Significance", FormatSignificanceLevel(findings));
  if (holds) add_field("Would detect", FormatSensitivity(findings));
  add_field("Advice", findings.advice);
  add_field("Replay", findings.has_own_entropy
                          ? "not possible: the same seed gave different outputs, so the subject "
                            "has entropy or state "
                            "of its own. Take all randomness from a metamorph::Rng& parameter."
                          : findings.replay);
  return text;
}

std::string JoinResultText(const ResultText& parts) {
  std::string text = parts.headline;
  for (const auto& [label, value] : parts.fields) {
    text.append("\n  ").append(label).append(":").append(kReportMargin - 3 - label.size(), ' ');
    for (const char character : value) {
      text += character;
      if (character == '\n') text.append(kReportMargin, ' ');
    }
  }
  return EscapeInvalidUtf8(text);
}

}  // namespace metamorph::internal

namespace metamorph {

Result::Result(Findings findings) : findings_(std::move(findings)) {}
Result::Result(const Result&) = default;
Result::Result(Result&&) noexcept = default;
Result& Result::operator=(const Result&) = default;
Result& Result::operator=(Result&&) noexcept = default;
Result::~Result() = default;

std::string Result::report() const {
  return internal::JoinResultText(internal::DescribeResult(findings_));
}

std::ostream& operator<<(std::ostream& out, Verdict verdict) {
  return out << internal::GetVerdictName(verdict);
}
std::ostream& operator<<(std::ostream& out, const Result& result) { return out << result.report(); }

}  // namespace metamorph
