#include <algorithm>

#include "cli/report/assets.h"
#include "cli/report/report_text.h"
#include "cli/report/sections.h"
#include "cli/report/test_entries.h"
#include "format/result_text.h"
#include "record/fields.h"

namespace metamorph::report {
namespace {

using records::Assertion;
using records::GetEnumName;
using records::Record;
using records::Status;

// These limits bound the load time of a page with 10,000 tests.
constexpr std::size_t kMaxFigureBytes = 4'000'000;
constexpr std::size_t kMaxEntriesPerTest = 50;
constexpr std::size_t kMaxExpandedTestCount = 20;
constexpr std::size_t kMaxUngroupedTestCount = 200;

constexpr char kExpectedViolationTag[] =
    "<b class=\"tag expected-violation\">violated as expected</b> ";

bool IsExpectedViolation(const Assertion& assertion) {
  return assertion.findings.verdict == Verdict::kViolated && assertion.IsPassed();
}

bool IsUnexpectedViolation(const Assertion& assertion) {
  return assertion.findings.verdict == Verdict::kViolated && !assertion.IsPassed();
}

bool IsFailing(const Record& record) { return record.status < Status::kPassed; }

bool IsViolated(const Record& record) {
  return IsFailing(record) && std::ranges::any_of(record.assertions, IsUnexpectedViolation);
}

bool HasMetamorphicResults(const Record& record) {
  return !record.assertions.empty() || !record.studies.empty() || !record.discoveries.empty();
}

std::string GetSuiteName(const Record& record) {
  return record.test_name.substr(0, record.test_name.find('.'));
}

std::string_view GetHeaderClass(const ReportData& data) {
  if (std::ranges::any_of(data.selected_run, IsViolated)) return "violated";
  if (HasFailure(data)) return "failed";
  return SelectByStatus(data.selected_run, Status::kPassed).empty() ? "skipped" : "passed";
}

void AddVerdictTag(Html& out, const Assertion& assertion) {
  if (IsExpectedViolation(assertion)) {
    out << kExpectedViolationTag;
    return;
  }
  out << "<b class=\"tag "
      << (IsUnexpectedViolation(assertion) ? "violated"
          : assertion.IsPassed()           ? "passed"
                                           : "failed")
      << "\">" << GetEnumName(assertion.findings.verdict);
  if (assertion.expected_verdict == Verdict::kViolated) out << ", but a violation was expected";
  out << "</b> ";
}

// A definition list, so that the values wrap on a narrow screen.
void AddResultText(Html& out, const Findings& findings) {
  const internal::ResultText text = internal::DescribeResult(RemoveReplayCommand(findings));
  out << "<h3>" << text.headline << "</h3><dl>";
  for (const auto& [label, value] : text.fields) out << "<dt>" << label << "<dd>" << value;
  out << "</dl>";
}

class PageRenderer {
 public:
  explicit PageRenderer(const ReportData& data) : data_(data) {}

  std::string RenderPage() {
    out_ << "<!doctype html>\n<html lang=en><meta charset=utf-8>"
            "<meta name=viewport content=\"width=device-width,initial-scale=1\">"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\"><title>"
         << FormatHeadline(data_) << " - metamorph</title><style>\n"
         << kStyleSheet << "</style>\n";
    AddHeader();
    out_ << "<main>";
    AddFailingTests();
    AddUnrecordedFailures();
    AddPassedTests();
    AddSkippedTests();
    if (!data_.analyses.empty()) out_ << "<h2>Mutation analysis</h2>";
    for (const MutationAnalysis& analysis : data_.analyses) AddMutationAnalysis(out_, analysis);
    AddOtherRuns();
    out_ << "</main>\n<script>\n" << kScript << "</script></html>\n";
    return out_.str();
  }

 private:
  void AddHeader() {
    out_ << "<header class=" << GetHeaderClass(data_) << "><p class=brand>metamorph</p><h1>"
         << FormatHeadline(data_) << "</h1><p>" << FormatRunSummary(data_) << "</p><p class=aside>"
         << FormatScope(data_) << "</p>";
    if (!data_.other_runs.empty()) {
      out_ << "<p><a href=#other-runs>" << FormatOtherRunsNotice(data_) << "</a></p>";
    }
    out_ << "<div class=warnings>";
    for (const MutationAnalysis& analysis : data_.analyses) {
      if (!analysis.IsBelowMinScore()) continue;
      out_ << "<p><code>" << analysis.name << "</code>: " << FormatMutationResult(analysis)
           << ".</p>";
    }
    for (const auto& [file, predicate, cause] : data_.warnings) {
      out_ << "<p><code>" << file << "</code> " << predicate << (cause.empty() ? "" : ": ") << cause
           << ".</p>";
    }
    out_ << "</div>";
    if (!data_.selected_run.empty()) {
      out_ << "<div class=filters hidden><input type=search placeholder=\"Filter by test name\" "
              "aria-label=\"Filter by test name\"> <select aria-label=\"Filter by status\">"
              "<option value=test>any status<option>violated";
      for (const std::string_view name : records::GetEnumNames(Status{})) {
        out_ << "<option>" << name;
      }
      out_ << "</select> <output></output></div>";
    }
    out_ << "</header>\n";
  }

  void AddFailingTests() {
    std::size_t test_count = 0;
    for (const Record& record : SelectFailing(data_.selected_run)) {
      if (test_count == 0) out_ << "<h2>Failures</h2>";
      AddTest(record, ++test_count <= kMaxExpandedTestCount);
    }
  }

  void AddUnrecordedFailures() {
    const std::vector<CtestFailure> failures = FindUnrecordedFailures(data_);
    if (!failures.empty()) out_ << "<h2>Failures in ctest</h2>";
    for (const CtestFailure& failure : failures) {
      out_ << "<details class=\"test failed\"><summary><span>" << failure.test_name
           << "</span><small><b class=tag>failed</b></small></summary><pre class=item>"
           << failure.output << "</pre></details>\n";
    }
  }

  void AddPassedTests() {
    const std::span<const Record> passed = SelectByStatus(data_.selected_run, Status::kPassed);
    if (passed.empty()) return;
    const std::int64_t listed_count = std::ranges::count_if(passed, HasMetamorphicResults);
    const bool group_by_suite = static_cast<std::size_t>(listed_count) > kMaxUngroupedTestCount;
    out_ << "<h2>Passed</h2>";
    for (auto begin = passed.begin(); begin != passed.end();) {
      const std::string suite_name = GetSuiteName(*begin);
      const auto end = std::find_if(begin, passed.end(), [&](const Record& record) {
        return GetSuiteName(record) != suite_name;
      });
      const std::span<const Record> suite(begin, end);
      begin = end;
      const std::int64_t test_count = std::ranges::count_if(suite, HasMetamorphicResults);
      if (test_count == 0) continue;
      if (group_by_suite) {
        out_ << "<details class=suite><summary><span>" << suite_name << "</span><small>"
             << FormatCount(test_count, "test") << "</small></summary>";
      }
      for (const Record& record : suite) {
        if (HasMetamorphicResults(record)) AddTest(record, false);
      }
      if (group_by_suite) out_ << "</details>";
    }
    if (listed_count < std::ssize(passed)) {
      out_ << "<p class=aside>Not listed: "
           << FormatCount(std::ssize(passed) - listed_count, "test")
           << " that passed without a metamorphic assertion.</p>";
    }
  }

  void AddSkippedTests() {
    const std::span<const Record> skipped = SelectByStatus(data_.selected_run, Status::kSkipped);
    if (!skipped.empty()) out_ << "<h2>Skipped</h2>";
    for (const Record& record : skipped) AddTest(record, false);
  }

  void AddOtherRuns() {
    if (data_.other_runs.empty()) return;
    out_ << "<h2 id=other-runs>Other runs</h2><details class=\"item card\"><summary>"
         << FormatOtherRunsNotice(data_) << "</summary><ul>";
    for (const Record& record : data_.other_runs) {
      out_ << "<li>" << FormatTestTitle(record) << " <span class=location>"
           << GetEnumName(record.status) << ", " << FormatTimestamp(record.started_us) << "</span>";
    }
    out_ << "</ul></details>";
  }

  void AddTestSummary(const Record& record) {
    out_ << "<summary><span>" << FormatTestTitle(record) << "</span><small>";
    if (record.started_us > 0 && record.finished_us > record.started_us) {
      out_ << "<time>" << FormatDuration(record.finished_us - record.started_us) << "</time> ";
    }
    if (std::ranges::any_of(record.assertions, IsExpectedViolation)) out_ << kExpectedViolationTag;
    if (!record.studies.empty()) out_ << "<b class=tag>study</b> ";
    if (!record.discoveries.empty()) out_ << "<b class=tag>discovery</b> ";
    if (IsViolated(record)) out_ << "<b class=\"tag violated\">violated</b> ";
    out_ << "<b class=tag>" << GetEnumName(record.status) << "</b></small></summary>";
  }

  void AddTest(const Record& record, bool is_expanded) {
    out_ << "<details class=\"test " << GetEnumName(record.status)
         << (IsViolated(record) ? " violated" : "") << "\"" << (is_expanded ? " open" : "") << ">";
    AddTestSummary(record);

    // A test that passed has intercepted its failed assertions, so they are listed as results.
    std::vector<TestEntry> entries;
    if (IsFailing(record)) entries = ListFailures(record);
    const std::size_t failure_count = entries.size();
    for (const Assertion& assertion : record.assertions) {
      if (assertion.IsPassed() || !IsFailing(record)) {
        entries.push_back(MakeAssertionEntry(assertion));
      }
    }
    const std::size_t shown_count = std::min(entries.size(), kMaxEntriesPerTest);
    for (std::size_t i = 0; i < shown_count; ++i) AddEntry(entries[i], i < failure_count);
    if (entries.size() > shown_count) {
      out_ << "<p class=item>The test's record has "
           << FormatCount(static_cast<std::int64_t>(entries.size() - shown_count), "more result")
           << ".</p>";
    }
    if (!record.skip_reason.empty()) out_ << "<p class=item>" << record.skip_reason << "</p>";
    for (const records::Study& study : record.studies) AddStudy(out_, study);
    for (const Discovery& discovery : record.discoveries) AddDiscovery(out_, discovery);
    out_ << "</details>\n";
  }

  void AddEntry(const TestEntry& entry, bool is_failure) {
    const Findings* findings = entry.assertion == nullptr ? nullptr : &entry.assertion->findings;
    out_ << "<section class=item><p class=location>";
    if (findings != nullptr) AddVerdictTag(out_, *entry.assertion);
    out_ << entry.location;
    if (findings != nullptr && findings->duration_us > 0) {
      out_ << " <time>" << FormatDuration(findings->duration_us) << "</time>";
    }
    out_ << "</p>";
    if (findings != nullptr) AddResultText(out_, *findings);
    if (!entry.message.empty()) out_ << "<pre>" << entry.message << "</pre>";
    if (!entry.raw_message.empty()) {
      out_ << "<details><summary>GoogleTest's message</summary><pre>" << entry.raw_message
           << "</pre></details>";
    }
    if (is_failure && !entry.replay_command.empty()) {
      out_ << "<p class=replay><code>" << entry.replay_command
           << "</code><button>Copy</button></p>";
    }
    if (findings != nullptr && findings->statistical) AddFiguresWithinLimit(*findings);
    out_ << "</section>";
  }

  void AddFiguresWithinLimit(const Findings& findings) {
    if (figure_bytes_ >= kMaxFigureBytes) {
      out_ << "<p class=aside>Figures are omitted: the page has reached its size limit.</p>";
      return;
    }
    const std::size_t size_before = out_.str().size();
    AddCheckFigures(out_, findings);
    figure_bytes_ += out_.str().size() - size_before;
  }

  const ReportData& data_;
  Html out_;
  std::size_t figure_bytes_ = 0;
};

}  // namespace

std::string RenderHtmlPage(const ReportData& data) { return PageRenderer(data).RenderPage(); }

}  // namespace metamorph::report
