#ifndef METAMORPH_SRC_CLI_REPORT_REPORT_H_
#define METAMORPH_SRC_CLI_REPORT_REPORT_H_

#include <iosfwd>
#include <string>
#include <vector>

namespace metamorph::report {

struct ReportOptions {
  std::string report_directory;
  std::vector<std::string> mutation_directories;  // Searched in addition to `report_directory`.
  std::string run_id;                             // Empty for the latest run.
};

// Writes index.html and summary.md into the report directory. Prints the headline to `out`, and
// each warning about a file to `error_out`. Throws std::runtime_error if it cannot write, or if
// there are no results.
void WriteReport(const ReportOptions& options, std::ostream& out, std::ostream& error_out);

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_REPORT_H_
