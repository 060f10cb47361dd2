#ifndef METAMORPH_SRC_CLI_REPORT_SECTIONS_H_
#define METAMORPH_SRC_CLI_REPORT_SECTIONS_H_

#include <string>

#include "cli/report/html.h"
#include "cli/report/report_data.h"

namespace metamorph::report {

// Adds each figure for which the statistical check has data.
void AddCheckFigures(Html& out, const Findings& findings);
void AddSearchFigure(Html& out, const SearchPlot& plot);
void AddDependenceFigures(Html& out, const DependencePlot& plot);
void AddStudy(Html& out, const records::Study& study);
void AddDiscovery(Html& out, const Discovery& discovery);

void AddMutationAnalysis(Html& out, const MutationAnalysis& analysis);

std::string RenderHtmlPage(const ReportData& data);
std::string RenderMarkdownSummary(const ReportData& data);

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_SECTIONS_H_
