// A discovery: the effect of each member of the input on each output, as a grid.

#include <algorithm>
#include <string>
#include <vector>

#include "cli/report/sections.h"

namespace metamorph::report {
namespace {

void AddGridRow(Html& out, const Discovery& discovery, const std::string& transformation) {
  out << "<td>" << transformation << "</td>";
  for (const std::string& output : discovery.outputs) {
    out << "<td>";
    for (const DiscoveredRelation& relation : discovery.relations) {
      if (relation.transformation != transformation || relation.output != output) continue;
      out << "<div" << std::string_view(relation.statistical ? " class=statistical" : "")
          << " title=\"" << relation.effect << "\">" << relation.symbol << "</div>";
    }
    out << "</td>";
  }
}

// One row for each transformation of the relations that `is_included` accepts.
void AddGridRows(Html& out, const Discovery& discovery, const std::string& title,
                 auto is_included) {
  std::vector<std::string> transformations;
  for (const DiscoveredRelation& relation : discovery.relations) {
    if (is_included(relation) && std::ranges::count(transformations, relation.transformation) == 0)
      transformations.push_back(relation.transformation);
  }
  if (transformations.empty()) transformations.emplace_back("no relation found");
  out << "<tbody><tr><th scope=rowgroup rowspan=" << std::to_string(transformations.size()) << ">"
      << title << "</th>";
  for (std::size_t i = 0; i < transformations.size(); ++i) {
    if (i > 0) out << "</tr><tr>";
    AddGridRow(out, discovery, transformations[i]);
  }
  out << "</tr></tbody>";
}

}  // namespace

void AddDiscovery(Html& out, const Discovery& discovery) {
  out << "<section class=item><h3>Discovered relations</h3>"
         "<p>They describe the subject's present behaviour, bugs included. "
         "A relation in italics holds in distribution, and the others in every run.</p>";
  for (const std::string& warning : discovery.warnings)
    out << "<p><b class=tag>likely bug</b> " << warning << "</p>";
  out << "<div class=grid><table><thead><tr><th>Member</th><th>Transformation</th>";
  for (const std::string& output : discovery.outputs) out << "<th>" << output << "</th>";
  out << "</tr></thead>";
  for (const std::string& member : discovery.members) {
    AddGridRows(out, discovery, member, [&member](const DiscoveredRelation& relation) {
      return relation.members == std::vector{member};
    });
  }
  const auto is_joint = [](const DiscoveredRelation& relation) {
    return relation.members.size() != 1;
  };
  if (std::ranges::any_of(discovery.relations, is_joint))
    AddGridRows(out, discovery, "Joint or custom", is_joint);
  out << "</table></div><details><summary>Report</summary><pre class=wide>" << discovery.report
      << "</pre></details><details><summary>Tests</summary><pre class=wide>" << discovery.test_code
      << "</pre></details></section>";
}

}  // namespace metamorph::report
