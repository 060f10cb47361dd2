#include <iostream>
#include <memory>

#include "cli/commands.h"
#include "cli/report/report.h"

namespace metamorph::cli {

void AddReportCommand(CLI::App& app) {
  const auto options = std::make_shared<report::ReportOptions>();
  CLI::App& command =
      *app.add_subcommand("report", "Generate index.html and summary.md from the tests' records");
  command.footer("Tests write records when METAMORPH_REPORT_DIR names a directory.");

  command
      .add_option("directory", options->report_directory,
                  "The directory with the records and ctest.xml")
      ->envname("METAMORPH_REPORT_DIR")
      ->required();
  command
      .add_option("--run", options->run_id, "The ID of the run to report (default: the latest run)")
      ->envname("METAMORPH_RUN_ID");
  command
      .add_option("--mutation", options->mutation_directories,
                  "Also report the mutation analyses under this directory")
      ->allow_extra_args(false);
  command.callback([options] { report::WriteReport(*options, std::cout, std::cerr); });
}

}  // namespace metamorph::cli
