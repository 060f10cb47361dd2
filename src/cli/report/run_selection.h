#ifndef METAMORPH_SRC_CLI_REPORT_RUN_SELECTION_H_
#define METAMORPH_SRC_CLI_REPORT_RUN_SELECTION_H_

#include <string>
#include <vector>

#include "cli/report/report_data.h"

namespace metamorph::report {

// Partitions `all_records` into `selected_run` and `other_runs`, and warns of rebuilt programs.
// The selected run is the launch `run_id`, or the latest run if `run_id` is empty. Consecutive
// launches, such as shards, form one run until one repeats a test or uses a rebuilt program.
ReportData SelectRun(std::vector<records::Record> all_records, const std::string& run_id);

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_RUN_SELECTION_H_
