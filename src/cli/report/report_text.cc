#include "cli/report/report_text.h"

#include <array>
#include <boost/algorithm/string/join.hpp>
#include <ctime>
#include <set>

namespace metamorph::report {
namespace {

using records::Record;
using records::Status;

std::string FormatTestCounts(const std::vector<Record>& sorted_records) {
  const auto count_tests = [&](Status status) {
    return std::ssize(SelectByStatus(sorted_records, status));
  };
  const std::string total = FormatCount(std::ssize(sorted_records), "test");
  const std::int64_t failed_count = count_tests(Status::kFailed);
  const std::int64_t unfinished_count = count_tests(Status::kUnfinished);
  const std::int64_t skipped_count = count_tests(Status::kSkipped);

  std::string text;
  if (failed_count > 0) {
    text = FormatInteger(failed_count) + " of " + total + " failed";
    if (unfinished_count > 0) text += ", " + FormatInteger(unfinished_count) + " did not finish";
  } else if (unfinished_count > 0) {
    text = FormatInteger(unfinished_count) + " of " + total + " did not finish";
  } else {
    text = FormatCount(count_tests(Status::kPassed), "test") + " passed";
  }
  if (skipped_count > 0) text += ", " + FormatInteger(skipped_count) + " skipped";
  return text;
}

}  // namespace

std::string FormatTimestamp(std::int64_t unix_microseconds) {
  const std::time_t seconds = unix_microseconds / 1'000'000;
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S UTC", std::gmtime(&seconds));
  return text.data();
}

std::string FormatDuration(std::int64_t microseconds) {
  const auto value = static_cast<double>(microseconds);
  if (microseconds < 1000) return FormatSignificant(value) + " \xC2\xB5s";
  if (microseconds < 999'500) return FormatSignificant(value / 1e3) + " ms";
  return FormatSignificant(value / 1e6) + " s";
}

std::string FormatLocation(const std::string& file, int line) {
  return file.empty() ? "" : file + ":" + std::to_string(line);
}

std::string FormatTestTitle(const Record& record) {
  if (record.test_name.empty()) return "(outside a test)";
  if (record.repeat_index == 0) return record.test_name;
  const std::int64_t iteration = std::int64_t{record.repeat_index} + 1;
  return record.test_name + " (iteration " + std::to_string(iteration) + ")";
}

std::string FormatHeadline(const ReportData& data) {
  std::vector<std::string> clauses;
  if (!FindUnrecordedFailures(data).empty()) {
    clauses.push_back(FormatCount(std::ssize(data.ctest_results->failures), "failure") +
                      " in ctest");
  }
  if (const std::int64_t count = CountScoresBelowMinimum(data); count > 0) {
    clauses.push_back(FormatCount(count, "mutation score") + " below MIN_SCORE");
  }
  if (data.unreadable_file_count > 0) {
    clauses.push_back(FormatCount(data.unreadable_file_count, "file") + " could not be read");
  }
  if (!data.selected_run.empty()) {
    clauses.insert(SelectFailing(data.selected_run).empty() ? clauses.end() : clauses.begin(),
                   FormatTestCounts(data.selected_run));
  }
  if (clauses.empty()) return data.analyses.empty() ? "No results" : "Mutation analysis";
  return boost::join(clauses, "; ");
}

std::string FormatRunSummary(const ReportData& data) {
  if (data.selected_run.empty()) return "";
  std::int64_t assertion_count = 0;
  for (const Record& record : data.selected_run) assertion_count += std::ssize(record.assertions);
  return FormatCount(assertion_count, "metamorphic assertion") + ", in the run of " +
         FormatTimestamp(GetRunStartTime(data)) + ".";
}

std::string FormatScope(const ReportData& data) {
  std::set<std::string_view> program_paths;
  for (const Record& record : data.selected_run) program_paths.insert(record.program_path);
  std::string text = "Scope: records from " + FormatCount(std::ssize(program_paths), "program");
  if (data.ctest_results) {
    text += ", ctest's results for " + FormatCount(data.ctest_results->test_count, "test");
  }
  if (!data.analyses.empty()) {
    text += ", " + FormatCount(std::ssize(data.analyses), "mutation target");
  }
  return text + (data.ctest_results
                     ? ". Not covered: the build and other steps of the job."
                     : ". Not covered: programs that wrote no record (there is no ctest.xml for "
                       "this run), the build and other steps of the job.");
}

std::string FormatOtherRunsNotice(const ReportData& data) {
  if (data.other_runs.empty()) return "";
  std::string text =
      "Not counted: " + FormatCount(std::ssize(data.other_runs), "test") + " from other runs";
  if (const auto failing = SelectFailing(data.other_runs); !failing.empty()) {
    text += ", of which " + FormatInteger(std::ssize(failing)) + " failed or did not finish";
  }
  return text + ".";
}

std::string FormatMutationResult(const MutationAnalysis& analysis) {
  std::string text = analysis.ComputeScore().FormatScore();
  if (analysis.changed_since) text += " on the changed lines";
  if (analysis.IsBelowMinScore()) {
    text += ", below MIN_SCORE " + FormatSignificant(*analysis.min_score, 6) + "%";
  }
  return text;
}

}  // namespace metamorph::report
