#ifndef METAMORPH_SRC_CLI_REPORT_REPORT_DATA_H_
#define METAMORPH_SRC_CLI_REPORT_REPORT_DATA_H_

// Everything that a report shows, as loaded from the report directory.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/report/ctest_results.h"
#include "cli/report/mutation_analysis.h"
#include "record/record.h"

namespace metamorph::report {

// Printed as "<file> <predicate>: <cause>".
struct FileWarning {
  std::string file;
  std::string predicate;
  std::string cause;  // May be empty, and may quote the file.
};

struct ReportData {
  std::vector<records::Record> selected_run;  // Sorted by status, then by test name.
  // The latest record of each test that is absent from the selected run, in the same order.
  std::vector<records::Record> other_runs;
  std::optional<CtestResults> ctest_results;
  std::vector<MutationAnalysis> analyses;
  std::vector<FileWarning> warnings;
  std::int64_t unreadable_file_count = 0;
};

// `sorted_records` is sorted by status.
std::span<const records::Record> SelectByStatus(const std::vector<records::Record>& sorted_records,
                                                records::Status status);
// The records whose status is "failed" or "unfinished".
std::span<const records::Record> SelectFailing(const std::vector<records::Record>& sorted_records);

// Returns 0 if the selected run is empty.
std::int64_t GetRunStartTime(const ReportData& data);

// The ctest failures for which the selected run has no failing record of the same name.
std::vector<CtestFailure> FindUnrecordedFailures(const ReportData& data);

std::int64_t CountScoresBelowMinimum(const ReportData& data);

// Whether the report knows of any failure, in a record or elsewhere.
bool HasFailure(const ReportData& data);

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_REPORT_DATA_H_
