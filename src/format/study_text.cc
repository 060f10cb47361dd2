// A study's result as text.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ostream>
#include <string>
#include <tuple>
#include <vector>

#include "format/text.h"
#include "metamorph/study/result.h"

namespace metamorph {
namespace {

using TableRow = std::vector<std::string>;

constexpr double kSignificanceLevel = 0.05;
constexpr std::size_t kMaxPrintedInputCount = 3;
constexpr std::size_t kMaxPrintedPairCount = 3;

using internal::FormatFixed;

std::string FormatRate(double rate) { return internal::FormatPercent(rate, 1); }

std::string FormatPValue(double p) {
  return p < 1e-6 ? "p < 1e-06" : "p = " + internal::FormatSignificant(p, 2);
}

std::string FormatFraction(const Rate& rate) {
  return internal::FormatInteger(rate.count) + " of " + internal::FormatInteger(rate.total);
}

std::string FormatInterval(const Rate& rate) {
  return FormatRate(rate.low) + " to " + FormatRate(rate.high);
}

std::string FormatFirstInputs(const std::vector<std::int64_t>& inputs) {
  std::string text;
  for (std::size_t i = 0; i < std::min(inputs.size(), kMaxPrintedInputCount); ++i) {
    text += (i == 0 ? "" : ", ") + std::to_string(inputs[i]);
  }
  if (inputs.size() <= kMaxPrintedInputCount) return text;
  return text + " and " + std::to_string(inputs.size() - kMaxPrintedInputCount) + " more";
}

std::size_t CountCodePoints(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

// The first and last columns are left-aligned. Columns with only a heading are omitted.
std::string FormatTable(const std::vector<TableRow>& rows) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    std::size_t width = 0;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      width = std::max(width, CountCodePoints(rows[i][column]));
    }
    if (width == 0) continue;
    width = std::max(width, CountCodePoints(rows[0][column]));
    const bool left = column == 0 || column + 1 == rows[0].size();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::string& cell = rows[i][column];
      const std::string padding(width - CountCodePoints(cell), ' ');
      lines[i] += "  " + (left ? cell + padding : padding + cell);
    }
  }
  std::string text;
  for (const std::string& line : lines)
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return text;
}

TableRow MakeRow(const RelationFindings& relation) {
  const Rate& rate = relation.violations;
  std::string distances;
  if (const auto& d = relation.jaccard) {
    distances = FormatFixed(d->mean, 2) + " (" + FormatFixed(d->lower_quartile, 2) + " " +
                FormatFixed(d->median, 2) + " " + FormatFixed(d->upper_quartile, 2) + ")";
  }
  return {relation.name,
          FormatFraction(rate),
          FormatRate(rate.value),
          FormatInterval(rate),
          relation.accuracy ? FormatRate(relation.accuracy->value) : "",
          distances,
          FormatFirstInputs(relation.violating_inputs)};
}

std::string FormatStrengthRates(const RelationFindings& relation) {
  if (relation.strengths.size() < 2 || relation.violations.count == 0) return "";
  std::string text;
  for (const auto& [strength, violations] : relation.strengths) {
    text += (text.empty() ? "" : ", ") + FormatRate(violations.value) + " at " + strength;
  }
  return "  " + relation.name + ": " + text + "\n";
}

// The pairs count only once Friedman's test has found a difference.
std::string FormatComparison(const std::string& indent, const std::string& question,
                             const std::optional<Comparison>& comparison) {
  if (!comparison) return "";
  const bool is_significant = comparison->p_value < kSignificanceLevel;
  std::string text = indent + question + (is_significant ? " Yes" : " No evidence") +
                     " (Friedman " + FormatFixed(comparison->statistic, 1) + ", " +
                     FormatPValue(comparison->p_value) + ").\n";
  if (!is_significant) return text;

  std::vector<PairComparison> pairs = comparison->pairs;
  std::erase_if(pairs,
                [](const PairComparison& p) { return p.holm_p_value >= kSignificanceLevel; });
  std::ranges::sort(pairs, {}, [](const PairComparison& p) {
    return std::tuple(-std::abs(p.difference), p.first, p.second);
  });
  for (std::size_t i = 0; i < std::min(pairs.size(), kMaxPrintedPairCount); ++i) {
    const PairComparison& pair = pairs[i];
    const bool is_second_higher = pair.difference > 0;
    text += indent + "  " + (is_second_higher ? pair.second : pair.first) + " is " +
            FormatFixed(100 * std::abs(pair.difference), 1) + " points above " +
            (is_second_higher ? pair.first : pair.second) + " (Wilcoxon with Holm, " +
            FormatPValue(pair.holm_p_value) + ")\n";
  }
  if (pairs.empty()) text += indent + "  No pair differs significantly.\n";
  if (pairs.size() > kMaxPrintedPairCount) {
    text += indent + "  Pairs with smaller differences: " +
            std::to_string(pairs.size() - kMaxPrintedPairCount) + ".\n";
  }
  return text;
}

std::string FormatSubject(const SubjectFindings& subject, int top_k) {
  std::string text = "\n" + subject.name;
  if (subject.accuracy) {
    text += ": correct on " + FormatFraction(*subject.accuracy) + " source inputs (" +
            FormatRate(subject.accuracy->value) + ")";
  }
  std::vector<TableRow> rows = {{"relation", "violations", "rate", "95% interval", "accuracy",
                                 "top-" + std::to_string(top_k) + " Jaccard (quartiles)",
                                 "inputs"}};
  for (const RelationFindings& relation : subject.relations) rows.push_back(MakeRow(relation));
  if (subject.relations.size() > 1) {
    rows.push_back(MakeRow({"all together", subject.violations, {}, {}, {}, {}}));
  }
  text += "\n" + FormatTable(rows);
  for (const RelationFindings& relation : subject.relations) text += FormatStrengthRates(relation);
  if (subject.violations.count > 0) {
    text += FormatComparison("  ", "Are some relations violated more often?",
                             subject.relation_comparison);
  }
  return text + FormatComparison("  ", "Do the relations change the accuracy?",
                                 subject.accuracy_comparison);
}

}  // namespace

std::string StudyResult::report() const {
  std::string text = "Study of " + internal::FormatCount(inputs, "input") +
                     " (METAMORPH_SEED=" + std::to_string(seed) + ")\n";
  for (const SubjectFindings& each : subjects) text += FormatSubject(each, top_k);
  if (subject_comparison) text += "\n";
  return internal::EscapeInvalidUtf8(
      text + FormatComparison("", "Do some subjects violate the relations more often?",
                              subject_comparison));
}

std::ostream& operator<<(std::ostream& out, const Rate& rate) {
  return out << FormatFraction(rate) << " (" << FormatRate(rate.value) << "; 95% interval "
             << FormatInterval(rate) << ")";
}

std::ostream& operator<<(std::ostream& out, const StudyResult& result) {
  return out << result.report();
}

}  // namespace metamorph
