#ifndef METAMORPH_SRC_CLI_REPORT_REPORT_TEXT_H_
#define METAMORPH_SRC_CLI_REPORT_REPORT_TEXT_H_

// The text that the HTML page, the Markdown summary and the terminal output share.

#include <cstdint>
#include <string>

#include "cli/report/report_data.h"
#include "format/text.h"

namespace metamorph::report {

using internal::FormatCount;
using internal::FormatInteger;
using internal::FormatPercent;
using internal::FormatSignificant;

std::string FormatTimestamp(std::int64_t unix_microseconds);
// To three significant digits: "250 µs", "1.5 ms", "12 s".
std::string FormatDuration(std::int64_t microseconds);
// "file:line", or an empty string if `file` is empty.
std::string FormatLocation(const std::string& file, int line);
std::string FormatTestTitle(const records::Record& record);

// Counts every kind of failure that the report knows of, and states failures first.
std::string FormatHeadline(const ReportData& data);
// The number of assertions and the start time. Empty without records.
std::string FormatRunSummary(const ReportData& data);
// Which failures the report covers, and which it cannot know of.
std::string FormatScope(const ReportData& data);
// Empty if `data.other_runs` is.
std::string FormatOtherRunsNotice(const ReportData& data);
// The score, and MIN_SCORE if the score is below it.
std::string FormatMutationResult(const MutationAnalysis& analysis);

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_REPORT_TEXT_H_
