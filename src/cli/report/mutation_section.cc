#include <algorithm>
#include <cmath>
#include <map>

#include "cli/report/chart.h"
#include "cli/report/report_text.h"
#include "cli/report/sections.h"

namespace metamorph::report {
namespace {

constexpr std::size_t kMinListedTestCount = 8;
constexpr std::int64_t kMaxListedMutantCount = 1000;
constexpr std::int64_t kMaxExpandedSurvivorCount = 10;

double ComputeRatio(std::int64_t count, std::int64_t total) {
  return static_cast<double>(count) / static_cast<double>(std::max<std::int64_t>(total, 1));
}

void AddScoresByFile(Html& out, const MutationAnalysis& analysis) {
  if (analysis.mutants.empty()) return;
  std::map<std::string, mutate::MutationScore> scores_by_file;
  for (const Mutant& mutant : analysis.mutants)
    scores_by_file[mutant.file].AddMutant(mutant.status);
  Html rows;
  for (const auto& [file, score] : scores_by_file) {
    const double detected_ratio = ComputeRatio(score.detected_count(), score.valid_count());
    const double covered_ratio = ComputeRatio(score.covered_count(), score.valid_count());
    AddBarRow(rows, file, score.FormatScore(),
              {{0, 1, "track"},
               {0, detected_ratio, "detected"},
               {detected_ratio, covered_ratio, "survived"}});
  }
  AddFigure(out, "Mutants by file", rows,
            {{"detected", "detected"}, {"survived", "survived"}, {"track", "not covered"}});
}

void AddKillingTests(Html& out, const MutationAnalysis& analysis) {
  if (analysis.killing_tests.empty()) return;
  const std::int64_t max_kill_count =
      std::ranges::max(analysis.killing_tests, {}, &KillingTest::kill_count).kill_count;
  Html rows;
  std::size_t count = 0;
  for (const KillingTest& killing_test : analysis.killing_tests) {
    if (count >= kMinListedTestCount && !killing_test.in_reduced_suite) break;
    AddBarRow(rows, killing_test.name, FormatInteger(killing_test.kill_count),
              {{0, ComputeRatio(killing_test.kill_count, max_kill_count),
                killing_test.in_reduced_suite ? "detected" : "redundant"}});
    ++count;
  }
  std::string note =
      analysis.has_kill_matrix
          ? ""
          : "Without MATRIX, a mutant may count only for the first test that kills it. ";
  if (count < analysis.killing_tests.size()) {
    note += "Not shown: " +
            FormatCount(static_cast<std::int64_t>(analysis.killing_tests.size() - count), "test") +
            ".";
  }
  AddFigure(out, "Mutants that each test kills", rows,
            {{"detected", "in the reduced test suite"}, {"redundant", "redundant"}}, note);
}

void AddSensitivityCurve(Html& out, const SensitivitySummary& sensitivity) {
  std::vector<Point> curve;
  for (const auto& [tolerance, detected] : sensitivity.curve) {
    if (tolerance > 0 && IsPlottable(tolerance)) curve.push_back({std::log10(tolerance), detected});
  }
  if (curve.size() < 2) return;
  const auto [first, last] = std::ranges::minmax(curve, {}, &Point::x);
  Axis x = MakeAxis(first.x, last.x, 1);
  for (Tick& tick : x.ticks) tick.label = FormatSignificant(std::pow(10.0, tick.value));
  constexpr std::string_view kTitle = "Detection rate by an oracle's relative tolerance";
  Chart chart(x, MakeProportionAxis(), kTitle);
  chart.AddLine(curve, "expected");
  for (const Point point : curve) chart.AddMarker(point, "expected");
  std::string note;
  for (const auto& [name, count] : sensitivity.class_counts) {
    note += (note.empty() ? "Mutants by sensitivity class: " : ", ") + std::to_string(count) + " " +
            name;
  }
  AddFigure(out, kTitle, chart.FinishSvg(), {}, note + ". The curve excludes equivalent mutants.");
}

// The mutant's line with its code marked, between the adjacent lines.
void AddSourceExcerpt(Html& out, const Mutant& mutant, const std::vector<std::string>& lines) {
  const std::size_t first_line = std::max<std::size_t>(mutant.begin.line - 1, 1);
  const std::size_t last_line = std::min(mutant.begin.line + 1, lines.size());
  out << "<pre class=\"wide source\">";
  for (std::size_t line = first_line; line <= last_line; ++line) {
    const auto [prefix, marked, suffix] =
        line == mutant.begin.line ? mutate::MarkRange(lines[line - 1], mutant.begin, mutant.end)
                                  : mutate::MarkRange(lines[line - 1], {}, {});
    out << "<span>" << std::to_string(line) << "</span>" << prefix;
    if (!marked.empty()) out << "<mark>" << marked << "</mark>";
    out << suffix << "\n";
  }
  out << "</pre>";
}

void AddMutantList(Html& out, const MutationAnalysis& analysis, std::string_view status_text,
                   mutate::Status status) {
  const std::int64_t total = analysis.ComputeScore().GetCount(status);
  if (total == 0) return;
  out << "<details";
  if (status == mutate::Status::kSurvived && total <= kMaxExpandedSurvivorCount) out << " open";
  out << "><summary>" << FormatCount(total, "mutant") << " " << status_text << "</summary><ul>";
  std::int64_t count = 0;
  for (const Mutant& mutant : analysis.mutants) {
    if (mutant.status != status || ++count > kMaxListedMutantCount) continue;
    out << "<li><span class=location>" << mutant.file << ":" << std::to_string(mutant.begin.line)
        << "</span> " << mutant.description;
    AddSourceExcerpt(out, mutant, analysis.source_lines.at(mutant.file));
  }
  if (total > kMaxListedMutantCount) out << "<li>The rest are in mutation.json.";
  out << "</ul></details>";
}

}  // namespace

void AddMutationAnalysis(Html& out, const MutationAnalysis& analysis) {
  const mutate::MutationScore score = analysis.ComputeScore();
  out << "<section class=\"item card\"><h3>" << analysis.name << ": " << score.FormatScore();
  if (score.covered_count() != score.valid_count()) out << "; " << score.FormatCoveredScore();
  out << "</h3><p class=location>Analysed " << FormatTimestamp(analysis.written_us);
  if (analysis.changed_since) out << ", only the lines changed since " << *analysis.changed_since;
  out << "</p><div class=figures>";
  AddScoresByFile(out, analysis);
  AddKillingTests(out, analysis);
  if (analysis.sensitivity) AddSensitivityCurve(out, *analysis.sensitivity);
  out << "</div>";
  AddMutantList(out, analysis, "survived", mutate::Status::kSurvived);
  AddMutantList(out, analysis, "that no test covers", mutate::Status::kNoCoverage);
  AddMutantList(out, analysis, "did not compile", mutate::Status::kCompileError);
  AddMutantList(out, analysis, "ignored", mutate::Status::kIgnored);
  out << "</section>";
}

}  // namespace metamorph::report
