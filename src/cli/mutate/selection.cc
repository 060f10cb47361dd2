#include "cli/mutate/selection.h"

#include <algorithm>

#include "cli/mutate/changed_lines.h"

namespace metamorph::mutate {

MutantSelection::MutantSelection(std::vector<Source> sources,
                                 const std::optional<std::string>& changed_since,
                                 const std::filesystem::path& git_log) {
  for (Source& source : sources) {
    std::vector<LineRange> lines = {kAllLines};
    if (changed_since) lines = FindChangedLines(source.path(), *changed_since, git_log);
    if (lines.empty()) continue;
    changed_lines_.push_back(std::move(lines));
    suppressions_.push_back(ParseSuppressions(source));
    sources_.push_back(std::move(source));
  }
}

void MutantSelection::ApplyTo(Plan& plan) const {
  const auto get_lines = [&](const Span& span) {
    const Source& source = sources_[span.source];
    return LineRange{source.GetPosition(span.begin).line, source.GetPosition(span.end).line};
  };
  std::erase_if(plan.mutants, [&](const Mutant& mutant) {
    const LineRange lines = get_lines(mutant.span);
    return std::ranges::none_of(changed_lines_[mutant.span.source],
                                [&](const LineRange& range) { return range.Overlaps(lines); });
  });
  for (Mutant& mutant : plan.mutants) {
    const std::size_t line = get_lines(mutant.span).first;
    if (std::ranges::any_of(suppressions_[mutant.span.source], [&](const Suppression& suppression) {
          return suppression.Matches(line, mutant.kind);
        })) {
      mutant.status = Status::kIgnored;
      mutant.reason = "suppressed by a comment";
    }
  }
}

}  // namespace metamorph::mutate
