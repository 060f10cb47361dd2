#include <algorithm>

#include "cli/report/chart.h"
#include "cli/report/report_text.h"
#include "cli/report/sections.h"

namespace metamorph::report {
namespace {

void AddRateRow(Html& out, std::string_view name, const Rate& rate, std::string_view css_class) {
  AddBarRow(out, name, FormatPercent(rate.value) + " of " + FormatCount(rate.total, "follow-up"),
            {{0, 1, "track"}, {0, rate.value, "rate"}, {rate.low, rate.high, "interval"}},
            css_class);
}

void AddRateFigures(Html& out, const StudyResult& result, bool by_strength) {
  out << "<div class=figures>";
  for (const SubjectFindings& subject : result.subjects) {
    Html rows;
    for (const RelationFindings& relation : subject.relations) {
      AddRateRow(rows, relation.name, relation.violations, "");
      if (!by_strength) continue;
      for (const auto& [strength, rate] : relation.strengths)
        AddRateRow(rows, strength, rate, "indented");
    }
    AddBarAxis(rows, MakeProportionAxis());
    std::string title = subject.name;
    if (subject.accuracy) title += " (accuracy " + FormatPercent(subject.accuracy->value) + ")";
    AddFigure(out, title, rows,
              {{"rate", "violation rate"}, {"interval", "95% confidence interval"}});
  }
  out << "</div>";
}

bool HasSweep(const SubjectFindings& subject) {
  return std::ranges::any_of(subject.relations, [](const RelationFindings& relation) {
    return !relation.strengths.empty();
  });
}

}  // namespace

void AddStudy(Html& out, const records::Study& study) {
  out << "<section class=item><h3>";
  if (!study.title.empty()) out << study.title << ": ";
  out << "Violation rate of each relation, over " << FormatCount(study.result.inputs, "input")
      << "</h3>";
  AddRateFigures(out, study.result, false);
  if (std::ranges::any_of(study.result.subjects, HasSweep)) {
    out << "<details><summary>By strength</summary>";
    AddRateFigures(out, study.result, true);
    out << "</details>";
  }
  out << "<details><summary>Tables and comparisons</summary><pre class=wide>" << study.report_text
      << "</pre></details></section>";
}

}  // namespace metamorph::report
