#include "cli/report/report_data.h"

#include <algorithm>
#include <set>
#include <string_view>

namespace metamorph::report {

using records::Record;
using records::Status;

std::span<const Record> SelectByStatus(const std::vector<Record>& sorted_records, Status status) {
  const auto [begin, end] = std::ranges::equal_range(sorted_records, status, {}, &Record::status);
  return {begin, end};
}

std::span<const Record> SelectFailing(const std::vector<Record>& sorted_records) {
  return {sorted_records.begin(),
          std::ranges::lower_bound(sorted_records, Status::kPassed, {}, &Record::status)};
}

std::int64_t GetRunStartTime(const ReportData& data) {
  if (data.selected_run.empty()) return 0;
  return std::ranges::min_element(data.selected_run, {}, &Record::started_us)->started_us;
}

std::vector<CtestFailure> FindUnrecordedFailures(const ReportData& data) {
  if (!data.ctest_results) return {};
  // A multiset, since two programs may have a test of the same name.
  std::multiset<std::string_view> recorded_names;
  for (const Record& record : SelectFailing(data.selected_run)) {
    recorded_names.insert(record.test_name);
  }
  std::vector<CtestFailure> failures;
  for (const CtestFailure& failure : data.ctest_results->failures) {
    if (recorded_names.extract(failure.test_name).empty()) failures.push_back(failure);
  }
  return failures;
}

std::int64_t CountScoresBelowMinimum(const ReportData& data) {
  return std::ranges::count_if(data.analyses, &MutationAnalysis::IsBelowMinScore);
}

bool HasFailure(const ReportData& data) {
  return !SelectFailing(data.selected_run).empty() || !FindUnrecordedFailures(data).empty() ||
         CountScoresBelowMinimum(data) > 0 || data.unreadable_file_count > 0;
}

}  // namespace metamorph::report
