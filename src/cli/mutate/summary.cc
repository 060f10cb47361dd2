#include <algorithm>

#include <iomanip>
#include <map>
#include <set>

#include "cli/mutate/reports.h"
#include "format/text.h"

namespace metamorph::mutate {
namespace {

using internal::FormatCount;
using internal::FormatPercent;

constexpr std::size_t kMaxRowCount = 25;  // The JSON reports contain all rows.

void PrintOmittedRowCount(std::ostream& out, std::size_t rows) {
  if (rows > kMaxRowCount) out << "  and " << rows - kMaxRowCount << " more\n";
}

void PrintMarkedLine(std::ostream& out, const Source& source, const Span& span) {
  const Position begin = source.GetPosition(span.begin);
  const auto [prefix, marked, suffix] =
      MarkRange(std::string(source.GetLine(begin.line)), begin, source.GetPosition(span.end));
  constexpr int kNumberWidth = 6;
  std::string underline(std::max<std::size_t>(CountCharacters(marked), 1), '~');
  underline.front() = '^';
  out << std::setw(kNumberWidth) << begin.line << " | " << prefix << marked << suffix << '\n'
      << std::setw(kNumberWidth) << "" << " | " << std::string(CountCharacters(prefix), ' ')
      << underline << '\n';
}

// In the format of compiler diagnostics, which editors can parse.
void PrintSurvivors(std::ostream& out, const Plan& plan) {
  if (ComputeScore(plan).GetCount(Status::kSurvived) > 0) {
    out << "\nSurviving mutants, which no test detected:\n";
  }
  for (const Mutant& mutant : plan.mutants) {
    if (mutant.status != Status::kSurvived) continue;
    const Source& source = plan.sources[mutant.span.source];
    const auto [line, column] = source.GetPosition(mutant.span.begin);
    out << source.name() << ':' << line << ':' << column << ": " << mutant.description;
    if (const double sensitivity = GetMaxSensitivity(mutant.sensitivity);
        !mutant.sensitivity.empty()) {
      out << " ("
          << kSensitivityClassNames.at(static_cast<std::size_t>(ClassifySensitivity(sensitivity)));
      if (sensitivity > 0) out << ", S = " << sensitivity;
      out << ')';
    }
    out << '\n';
    PrintMarkedLine(out, source, mutant.span);
  }
}

// One row for each file and reason, with the lines concerned.
void PrintMutantLines(std::ostream& out, const Plan& plan, const std::set<Status>& statuses,
                      const char* title) {
  std::map<std::pair<std::size_t, std::string>, std::vector<std::size_t>> rows;
  for (const Mutant& mutant : plan.mutants) {
    if (!statuses.contains(mutant.status)) continue;
    const std::string reason =
        mutant.status == Status::kCompileError ? "the change does not compile" : mutant.reason;
    rows[{mutant.span.source, reason}].push_back(
        plan.sources[mutant.span.source].GetPosition(mutant.span.begin).line);
  }
  if (!rows.empty()) out << '\n' << title << ":\n";
  for (const auto& [key, lines] : rows) {
    const std::set<std::size_t> distinct(lines.begin(), lines.end());
    out << "  " << plan.sources[key.first].name() << ": " << lines.size()
        << (distinct.size() == 1 ? " on line" : " on lines");
    for (const std::size_t line : distinct) out << (line == *distinct.begin() ? " " : ", ") << line;
    out << (key.second.empty() ? "" : " (" + key.second + ")") << '\n';
  }
}

void PrintKills(std::ostream& out, const Plan& plan, const Baseline& baseline, bool matrix) {
  const std::vector<SelectedSet> selected_sets = ComputeReducedSuite(plan, baseline);
  if (selected_sets.empty()) return;
  if (matrix) {
    struct Row {
      std::size_t test = 0, kill_count = 0, unique_kill_count = 0;
    };
    std::vector<Row> rows(baseline.tests.size());
    for (std::size_t test = 0; test < rows.size(); ++test) rows[test].test = test;
    for (const Mutant& mutant : plan.mutants) {
      for (const std::size_t test : mutant.killed_by) {
        ++rows[test].kill_count;
        if (mutant.killed_by.size() == 1) ++rows[test].unique_kill_count;
      }
    }
    std::ranges::stable_sort(rows, std::greater(), &Row::kill_count);
    out << "\n  kills unique  test\n";
    for (std::size_t i = 0; i < std::min(rows.size(), kMaxRowCount); ++i) {
      out << std::setw(7) << rows[i].kill_count << std::setw(7) << rows[i].unique_kill_count << "  "
          << baseline.tests[rows[i].test].display_name << '\n';
    }
    PrintOmittedRowCount(out, rows.size());
  }
  out << "\nReduced test suite (" << selected_sets.size() << " of "
      << FormatCount(std::ssize(baseline.tests), "test") << "), with the kills that each test adds"
      << (matrix ? "" : " (MATRIX may reduce it further)") << ":\n";
  for (const SelectedSet& selected : selected_sets) {
    out << std::setw(7) << "+" + std::to_string(selected.added_count) << "  "
        << baseline.tests[selected.index].display_name << '\n';
  }
}

void PrintSensitivity(std::ostream& out, const Plan& plan, const Baseline& baseline) {
  const auto format_name = [&](const ReferenceOutput& reference) {
    return baseline.tests[reference.test].display_name + ", " + reference.name;
  };
  if (!baseline.rejected_references.empty()) out << "\nRecorded outputs that cannot be used:\n";
  for (std::size_t i = 0; i < std::min(baseline.rejected_references.size(), kMaxRowCount); ++i) {
    out << "  " << format_name(baseline.rejected_references[i]) << ": "
        << baseline.rejected_references[i].rejection_reason << '\n';
  }
  PrintOmittedRowCount(out, baseline.rejected_references.size());
  if (baseline.references.empty()) return;

  const SensitivityTable table(plan, baseline);
  out << "\nSensitivity, from " << FormatCount(std::ssize(baseline.references), "recorded output")
      << ':';
  for (std::size_t i = 0; i < kSensitivityClassNames.size(); ++i) {
    out << (i == 0 ? " " : ", ") << table.counts.at(i) << ' ' << kSensitivityClassNames.at(i);
  }
  out << '\n';
  if (table.curve.empty()) return;
  out << "  Detection rate of the non-equivalent mutants, by an oracle's relative tolerance:\n";
  for (const double tolerance : {1e-12, 1e-9, 1e-6, 1e-3, 1e-2, 1e-1, 1.0}) {
    const double detection_rate =
        ComputeDetectionRate(table.max_sensitivities, tolerance).value_or(0);
    out << std::setw(9) << tolerance << std::setw(8) << FormatPercent(detection_rate) << "  "
        << std::string(static_cast<std::size_t>(40 * detection_rate), '#') << '\n';
  }
  if (!table.revealing_outputs.empty())
    out << "  Outputs that reveal every mutant of the classes large and error:\n";
  for (const SelectedSet& selected : table.revealing_outputs) {
    const ReferenceOutput& reference = baseline.references[selected.index];
    out << std::setw(9) << "+" + std::to_string(selected.added_count) << "  "
        << format_name(reference) << " (magnitude " << ComputeMaxNorm(reference.values) << ")\n";
  }
}

}  // namespace

void PrintSummary(std::ostream& out, const Plan& plan, const Baseline& baseline,
                  const Options& options) {
  out << std::setprecision(3);
  PrintSurvivors(out, plan);
  PrintMutantLines(out, plan, {Status::kNoCoverage}, "Mutants that no test covers");
  PrintMutantLines(out, plan, {Status::kIgnored, Status::kCompileError},
                   "Mutants excluded from the score");
  PrintKills(out, plan, baseline, options.matrix);
  PrintSensitivity(out, plan, baseline);

  const MutationScore score = ComputeScore(plan);
  out << "\nMutants: " << score.GetCount(Status::kKilled) << " killed, "
      << score.GetCount(Status::kTimeout) << " timed out, " << score.GetCount(Status::kSurvived)
      << " survived, " << score.GetCount(Status::kNoCoverage) << " not covered, "
      << score.excluded_count() << " excluded\n";
  if (baseline.skipped_count > 0) out << "Skipped tests: " << baseline.skipped_count << '\n';
  if (options.changed_since)
    out << "Scope: the lines changed since " << *options.changed_since << '\n';
  out << "Mutation score: " << score.FormatScore() << '\n';
  if (score.covered_count() != score.valid_count()) {
    out << "Covered score:  " << score.FormatCoveredScore() << '\n';
  }
}

}  // namespace metamorph::mutate
