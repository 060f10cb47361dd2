// From constructed records to the HTML page and the Markdown summary.

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <stdexcept>

#include "cli/report/chart.h"
#include "cli/report/report_data.h"
#include "cli/report/report_fixture.h"
#include "cli/report/report_text.h"
#include "cli/report/run_selection.h"
#include "cli/report/sections.h"
#include "metamorph/rng.h"

namespace metamorph::report {
namespace {

namespace fs = std::filesystem;
using records::Assertion;
using records::Record;
using records::Status;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Assertion MakeAssertion(Verdict verdict, Verdict expected_verdict = Verdict::kHolds) {
  Assertion assertion{"queue_test.cc", 7, expected_verdict, {}, ""};
  assertion.findings.verdict = verdict;
  assertion.findings.claim = "the wait doubles";
  assertion.findings.replay = "./again";
  return assertion;
}

Estimate MakeMeanEstimate(const std::string& component, double expected, double observed) {
  Estimate estimate;
  estimate.component = component;
  estimate.expected = expected;
  estimate.observed = observed;
  estimate.low = observed - expected - 1;
  estimate.high = observed - expected + 1;
  return estimate;
}

std::string RenderFigures(const Findings& findings) {
  Html html;
  AddCheckFigures(html, findings);
  return html.str();
}

std::size_t CountOccurrences(const std::string& text, const std::string& substring) {
  std::size_t count = 0;
  for (auto offset = text.find(substring); offset != std::string::npos;
       offset = text.find(substring, offset + 1))
    ++count;
  return count;
}

class Page : public ReportFixture {
 protected:
  // Each record lasts one second, and starts after the previous one has finished.
  Record MakeNextRecord(const std::string& test_name, Status status,
                        const std::string& launch_id = "a") {
    Record record;
    record.test_name = test_name;
    record.status = status;
    record.launch_id = launch_id;
    record.program_path = "/nowhere/tests";
    record.started_us = clock_us_ += 2'000'000;
    record.finished_us = record.started_us + 1'000'000;
    record.assertions = {
        MakeAssertion(status == Status::kFailed ? Verdict::kViolated : Verdict::kHolds)};
    return record;
  }

  void SaveRecord(const Record& record) const {
    records::RecordWriter writer(directory(), record);
    for (const Assertion& assertion : record.assertions) writer.AppendAssertion(assertion);
  }

  // Each launch is a string of one-letter tests. Returns the latest run's tests and launches.
  std::string SelectLatestRun(const std::vector<std::string>& launches) {
    std::vector<Record> all_records;
    for (std::size_t i = 0; i < launches.size(); ++i) {
      for (const char test_name : launches[i]) {
        all_records.push_back(
            MakeNextRecord(std::string(1, test_name), Status::kPassed, std::to_string(i)));
      }
    }
    std::string tests;
    for (const Record& record : SelectRun(all_records, "").selected_run)
      tests += record.test_name + record.launch_id;
    return tests;
  }

 private:
  std::int64_t clock_us_ = 1'700'000'000'000'000;  // date -ud @1700000000: 2023-11-14 22:13:20
};

TEST_F(Page, ListsFailuresFirstWithTheirReplayCommands) {
  SaveRecord(MakeNextRecord("A.Passes", Status::kPassed));
  Record failed = MakeNextRecord("Z.Fails", Status::kFailed);
  failed.replay_command = "./whole-test";
  failed.failures = {{"queue_test.cc", 7, "GoogleTest's text", "at night"},
                     {"queue_test.cc", 9, "Expected equality"}};
  SaveRecord(failed);

  EXPECT_THAT(GenerateReport(),
              StartsWith("1 of 2 tests failed.\n2 metamorphic assertions, in the run of "
                         "2023-11-14 22:13:22 UTC.\nScope: records from 1 program. Not covered: "
                         "programs that wrote no record"));
  const std::string html = ReadFile("index.html");
  EXPECT_LT(html.find("Z.Fails"), html.find("A.Passes"));
  EXPECT_THAT(html, HasSubstr("<code>./again</code>"));
  EXPECT_THAT(html, HasSubstr("<code>./whole-test</code>"));
  EXPECT_EQ(CountOccurrences(html, "at night"), 1);
  EXPECT_THAT(ReadFile("summary.md"),
              HasSubstr("### `Z.Fails`\n\n`queue_test.cc:7`\n\n```text\nViolated: the wait "
                        "doubles.\nat night\n```\n\n```sh\n./again\n```"));
}

TEST_F(Page, ShowsTheFindingsWhateverTheStoredReportText) {
  Record record = MakeNextRecord("Matrix.Inverts", Status::kFailed);
  record.assertions[0].report_text = "unrelated";
  Findings& findings = record.assertions[0].findings;
  findings.example.emplace().source_input = "a: 1\n  b: 2";
  findings.advice = "Look.";
  record.failures = {{"queue_test.cc", 7, "unrelated", "at night:\n  all: beds"}};
  SaveRecord(record);
  GenerateReport();
  EXPECT_THAT(ReadFile("index.html"),
              HasSubstr("<h3>Violated: the wait doubles.</h3><dl><dt>Source input<dd>a: 1\n  b: 2"
                        "<dt>Advice<dd>Look.</dl><pre>at night:\n  all: beds</pre>"));
  EXPECT_THAT(ReadFile("index.html"), Not(HasSubstr("unrelated")));
}

TEST_F(Page, ShowsRecordsOfTheFirstRelease) {
  fs::copy(FORMAT_1_DIRECTORY, directory());
  EXPECT_THAT(GenerateReport(), StartsWith("1 of 4 tests failed, 1 did not finish, 1 skipped.\n"
                                           "10 metamorphic assertions"));
  const std::string html = ReadFile("index.html");
  EXPECT_EQ(CountOccurrences(html, "<dl>"), 10);
  for (const char* substring :
       {"<dt>Observed<dd>6 (2 lower)", "streamed message", "Tens(20)", "never changed the input",
        "p = 8.5e-16", "Distribution, in percent", "Quotients: ", "By strength", "No data."}) {
    EXPECT_THAT(html, HasSubstr(substring));
  }
}

TEST_F(Page, ShowsTheDurationsOfTestsAndChecks) {
  Record record = MakeNextRecord("A.Passes", Status::kPassed);
  record.assertions[0].findings.duration_us = 12'345;
  SaveRecord(record);
  GenerateReport();
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("queue_test.cc:7 <time>12.3 ms</time>"));
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("<small><time>1 s</time>"));
}

// These two classes are the only red ones in page.css.
TEST_F(Page, UsesRedOnlyForViolations) {
  for (const Verdict verdict : {Verdict::kViolated, Verdict::kUndecided, Verdict::kError}) {
    ReportData data;
    data.selected_run = {MakeNextRecord("A.Fails", Status::kFailed)};
    Findings& findings = data.selected_run[0].assertions[0].findings;
    findings.verdict = verdict;
    findings.statistical = true;
    findings.estimates = {MakeMeanEstimate("wait", 1, 2)};
    findings.estimates[0].at_fault = true;
    const std::string html = RenderHtmlPage(data);
    EXPECT_EQ(CountOccurrences(html, "var(--red)"), 2);
    for (const char* red_markup :
         {"<header class=violated>", "failed violated\"", "tag violated", "row violating"}) {
      EXPECT_EQ(CountOccurrences(html, red_markup) > 0, verdict == Verdict::kViolated)
          << red_markup;
    }
  }
}

TEST_F(Page, ReportsAMissedMinScoreInTheHeadline) {
  ReportData data;
  data.selected_run = {MakeNextRecord("A.Passes", Status::kPassed)};
  MutationAnalysis& analysis = data.analyses.emplace_back();
  analysis.name = "rule";
  analysis.mutants.emplace_back().status = mutate::Status::kKilled;
  analysis.mutants.push_back({"rule.cc", {1, 1}, {1, 2}, "", mutate::Status::kSurvived});
  analysis.source_lines["rule.cc"] = {"a + b"};
  analysis.min_score = 50;
  EXPECT_EQ(FormatHeadline(data), "1 test passed");
  analysis.min_score = 80;
  EXPECT_EQ(FormatHeadline(data), "1 mutation score below MIN_SCORE; 1 test passed");
  EXPECT_THAT(RenderMarkdownSummary(data), HasSubstr("(50%), below MIN_SCORE 80%"));
  EXPECT_THAT(RenderHtmlPage(data), HasSubstr("<header class=failed>"));
}

TEST_F(Page, DoesNotCountAnExpectedViolationAsAFailure) {
  Record record = MakeNextRecord("Bug.IsCaught", Status::kPassed);
  record.assertions = {MakeAssertion(Verdict::kViolated, Verdict::kViolated)};
  SaveRecord(record);
  EXPECT_THAT(GenerateReport(), StartsWith("1 test passed."));
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("violated as expected"));
  EXPECT_THAT(ReadFile("index.html"), Not(HasSubstr("Failures")));
}

TEST_F(Page, StartsANewRunWhenATestRepeats) {
  EXPECT_EQ(SelectLatestRun({"ABC", "AB"}), "A1B1");
  EXPECT_EQ(SelectLatestRun({"C", "ABC"}), "A1B1C1");
  EXPECT_EQ(SelectLatestRun({"AA"}), "A0A0") << "--gtest_repeat";
  EXPECT_EQ(SelectLatestRun({"AC", "B"}), "A0B1C0") << "shards";
  EXPECT_EQ(SelectLatestRun({"AC", "B", "AC"}), "A2C2") << "the second shard has yet to run again";
  EXPECT_EQ(SelectLatestRun({"AC", "B", "AC", "B"}), "A2B3C2");
}

TEST_F(Page, StartsANewRunWhenAProgramIsRebuilt) {
  const Record before = MakeNextRecord("Old.Name", Status::kFailed, "a");
  Record after = MakeNextRecord("New.Name", Status::kPassed, "b");
  after.built_us = after.started_us - 1;
  SaveRecord(before);
  SaveRecord(after);
  EXPECT_THAT(GenerateReport(), StartsWith("1 test passed."));
  EXPECT_THAT(GenerateReport(),
              HasSubstr("Not counted: 1 test from other runs, of which 1 failed"));
}

TEST_F(Page, MergesOverlappingLaunchesIntoOneRun) {
  Record first = MakeNextRecord("Same.Test", Status::kFailed, "rank 0");
  const Record second = MakeNextRecord("Same.Test", Status::kPassed, "rank 1");
  first.finished_us = second.finished_us;
  EXPECT_EQ(SelectRun({first, second}, "").selected_run.size(), 2);
}

TEST_F(Page, SelectsOnlyTheNamedRunAndRejectsAnUnknownId) {
  SaveRecord(MakeNextRecord("A.First", Status::kFailed, "job 1"));
  SaveRecord(MakeNextRecord("A.Second", Status::kPassed, "job 2"));
  EXPECT_THAT(GenerateReport("job 1"), StartsWith("1 of 1 test failed."));
  EXPECT_THAT([&] { GenerateReport("job 3"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("\"job 3\"")));
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("<h1>No results"));
}

TEST_F(Page, WarnsOfAProgramThatIsNewerThanItsResults) {
  WriteFile("program", "");
  Record record = MakeNextRecord("A.Passes", Status::kPassed);
  record.program_path = directory() / "program";
  SaveRecord(record);
  EXPECT_THAT(GenerateReport(), HasSubstr("program was rebuilt after these results"));
}

TEST_F(Page, NamesUnreadableFilesAndShowsTheOthers) {
  SaveRecord(MakeNextRecord("A.Passes", Status::kPassed));
  WriteFile("empty.record.json", "");
  WriteFile("newer.record.json", R"({"format": 2})");
  WriteFile("unrelated.json", "{");
  WriteFile("x/mutation.json", "[]");
  WriteFile("x/ctest.xml", "<testsuite><testcase");

  const std::string output = GenerateReport();
  EXPECT_THAT(output, HasSubstr("4 files could not be read; 1 test passed."));
  for (const std::string& text : {output, ReadFile("index.html"), ReadFile("summary.md")}) {
    for (const char* substring :
         {"empty.record.json", "invalid JSON", "but is 2", "x/mutation.json", "x/ctest.xml"}) {
      EXPECT_THAT(text, HasSubstr(substring));
    }
  }
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("A.Passes"));
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("<header class=failed>"));
}

TEST_F(Page, ShowsTheFailuresOfATruncatedRecordInEveryRun) {
  SaveRecord(MakeNextRecord("A.Fails", Status::kFailed));
  const fs::path file = ListRecordFiles().at(0);
  fs::resize_file(file, ReadFile(file).find("\n],"));
  SaveRecord(MakeNextRecord("B.Passes", Status::kPassed));
  for (const char* run_id : {"", "a"}) {
    EXPECT_THAT(GenerateReport(run_id), HasSubstr("1 of 2 tests did not finish."));
    for (const char* substring : {"`A_Fails`", "is truncated", "Violated: the wait doubles."}) {
      EXPECT_THAT(ReadFile("summary.md"), HasSubstr(substring));
    }
  }
}

TEST_F(Page, FailsWithoutResultsAndReplacesTheStalePage) {
  WriteFile("index.html", "9 tests passed");
  EXPECT_THAT([&] { GenerateReport(); },
              ThrowsMessage<std::runtime_error>(HasSubstr("METAMORPH_REPORT_DIR")));
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("<h1>No results"));
}

TEST_F(Page, PlotsTheEffectSizeOfASearch) {
  Record record = MakeNextRecord("Gamma.Scales", Status::kFailed);
  Findings& findings = record.assertions[0].findings;
  findings.statistical = true;
  findings.search = {1024, "shape >= about 100", "",
                     SearchPlot{{"shape", true, {0.01, 1, 1e4}}, std::nullopt, {0, 0.1, 2}}};
  SaveRecord(record);
  GenerateReport();

  EXPECT_THAT(ReadFile("index.html"), HasSubstr("standard deviations (y) against shape (x)"));
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("shape &gt;= about 100"));
}

TEST_F(Page, EscapesUserText) {
  const std::string text = "\"><img src=x> &amp; ```";
  Record record = MakeNextRecord(text, Status::kFailed);
  record.status = Status::kUnfinished;
  record.replay_command = record.skip_reason = text;
  record.failures = {{text, 1, text}, {text, 7, text, text}};
  record.running_check = {text, 1, text, text};
  Assertion& assertion = record.assertions[0];
  assertion.file = assertion.findings.claim = text;
  assertion.findings.statistical = true;
  assertion.findings.dependence = {text, text, {0}, {0}, {1}, {1}, {}, {}};
  assertion.findings.search = {1, text, text,
                               SearchPlot{{text, false, {1}}, SearchAxis{text, true, {1}}, {1}}};
  assertion.findings.sketch = {text, {0, 1}, {1, 2}};
  for (int i = 0; i < 6; ++i) {
    assertion.findings.estimates.push_back(
        MakeMeanEstimate(text + "[" + std::to_string(i) + "]", i, i));
  }
  record.studies = {{text, {}, text}};
  SubjectFindings& subject = record.studies[0].result.subjects.emplace_back();
  subject.name = text;
  subject.relations.emplace_back().name = text;
  subject.relations[0].strengths = {{text, {}}};
  SaveRecord(record);
  WriteFile("<img>.record.json", "");
  WriteFile("ctest.xml", R"(<testsuite><testcase name="&lt;img>" status="fail">
                            <system-out>&lt;img></system-out></testcase></testsuite>)");
  GenerateReport();

  EXPECT_THAT(ReadFile("index.html"), Not(HasSubstr("<img")));
  EXPECT_THAT(ReadFile("index.html"),
              HasSubstr("aria-label=\"Distribution of &quot;&gt;&lt;img src=x&gt; &amp;amp; ```"));
  EXPECT_THAT(ReadFile("summary.md"), HasSubstr("### ```` " + text + " ````\n"));
  EXPECT_THAT(ReadFile("summary.md"), HasSubstr("````text\n" + text + "\n````\n"));
}

TEST(Summary, StaysBelowGitHubsSizeLimit) {
  ReportData data;
  data.selected_run.resize(300);
  for (Record& record : data.selected_run) {
    record.status = Status::kFailed;
    record.test_name = record.replay_command = std::string(4000, '`');
    record.failures.assign(4, {record.test_name, 1, record.test_name});
  }
  EXPECT_THAT(RenderMarkdownSummary(data), HasSubstr("and 180 more"));
  EXPECT_LT(RenderMarkdownSummary(data).size(), 1 << 20);
}

TEST(Figures, PlotTheDifferenceAndDetectOnOneAxis) {
  Findings findings;
  findings.estimates = {MakeMeanEstimate("wait", 10, 13)};
  findings.estimates[0].detectable = 1;
  // The interval is 2 to 4, so the axis spans -4.4 to 4.4.
  EXPECT_THAT(RenderFigures(findings),
              HasSubstr("x1=38.6% x2=61.4% y1=50% y2=50% class=\"detect\""));
  EXPECT_THAT(RenderFigures(findings),
              HasSubstr("x1=72.7% x2=95.5% y1=50% y2=50% class=\"interval\""));
  EXPECT_THAT(RenderFigures(findings),
              HasSubstr("wait: the mean</span><span>observed 13, expected 10"));
  EXPECT_THAT(RenderFigures(findings), HasSubstr("x=27.3% y=15>-2</text>"));
  EXPECT_THAT(RenderFigures(findings), HasSubstr("x=95.5% y=15>4</text>"));
}

TEST(Figures, UseOneBinForEachInteger) {
  Findings findings;
  findings.sketch = {"", {0, 0, 0, 1, 1}, {0, 0, 0, 0, 0}};
  // The chart runs from x = 40 to 382, and from y = 178 up to 8. The first side steps from 0 to 1
  // between its quantiles 2/4 and 3/4, so its bars are 5/8 and 3/8 high.
  EXPECT_THAT(
      RenderFigures(findings),
      HasSubstr("expected points=\"40.0,178.0 40.0,71.8 211.0,71.8 211.0,114.2 382.0,114.2"));
  EXPECT_THAT(RenderFigures(findings),
              HasSubstr("observed points=\"40.0,178.0 40.0,8.0 211.0,8.0 211.0,178"));
}

TEST(Figures, HaveAQuantilePlotOnlyWithoutAFollowUp) {
  Findings findings;
  findings.sketch = {"wait", {0, 1, 2}, {0, 1, 4}};
  EXPECT_THAT(RenderFigures(findings), Not(HasSubstr("Q-Q plot")));
  findings.follow_up_count = 0;
  EXPECT_THAT(RenderFigures(findings), HasSubstr("Q-Q plot of wait"));
  EXPECT_THAT(RenderFigures(findings), Not(HasSubstr("follow-up")));
}

TEST(Figures, OrderATrajectoryByElementIndex) {
  Findings findings;
  for (const int index : {10, 0, 2, 4, 6, 8}) {
    findings.estimates.push_back(
        MakeMeanEstimate("level[" + std::to_string(index) + "]", index, index));
  }
  findings.estimates[0].at_fault = true;
  // Values from -1 to 11 fill the height, so the line starts a twelfth of the way up.
  EXPECT_THAT(RenderFigures(findings), HasSubstr("observed points=\"24.0,163.8 95.6,135.5 "));
  EXPECT_THAT(RenderFigures(findings), HasSubstr("<circle r=2.5 cx=382.0 cy=22.2"));
}

TEST(Figures, PlotBothSidesOfADependentPairOnCommonAxes) {
  Findings findings;
  findings.dependence = {"speed", "spin", {0, 5}, {5, 0}, {0, NAN, 2.5}, {0, 1, 2.5}, {}, {}};
  const std::string figures = RenderFigures(findings);
  EXPECT_THAT(figures, HasSubstr("spin (y) against speed (x)"));
  EXPECT_EQ(CountOccurrences(figures, "<circle"), 4);
  // Both axes span -0.1 to 5.1, over x = 18 to 382 and y = 178 to 8.
  EXPECT_THAT(figures, HasSubstr("cx=25.0 cy=11.3 class=\"expected"));
  EXPECT_THAT(figures, HasSubstr("cx=200.0 cy=93.0 class=\"observed"));
}

TEST(Figures, PlotCorrelationFromLagOne) {
  Findings findings;
  findings.dependence.emplace().expected_by_lag = {0, 0, 0};
  findings.dependence->observed_by_lag = {1, 0.5, 0};
  // The axes span 0.96 to 3.04 and -0.02 to 1.02, over x = 32 to 382 and y = 178 to 8.
  EXPECT_THAT(RenderFigures(findings),
              HasSubstr("observed points=\"38.7,11.3 207.0,93.0 375.3,174.7"));
  EXPECT_THAT(RenderFigures(findings), HasSubstr("text-anchor=middle x=38.7 y=195.0>1<"));
}

TEST(Figures, HaveFiniteCoordinatesForExtremeValues) {
  const std::vector<double> extreme_values = {0,       -0.0,      1,          1 + 1e-15, 5e-324,
                                              -1e-310, 1e12,      1e18,       -1e299,    1e299,
                                              1.7e308, kInfinity, -kInfinity, NAN};
  Rng rng(1);
  const auto draw_value = [&] { return extreme_values[rng() % extreme_values.size()]; };
  for (int trial = 0; trial < 1000; ++trial) {
    Findings findings;
    findings.sketch = {"", {draw_value(), draw_value()}, {draw_value(), draw_value()}};
    for (int index = 0; index < 8; ++index) {
      findings.estimates.push_back(
          MakeMeanEstimate("[" + std::to_string(index) + "]", draw_value(), draw_value()));
      findings.estimates.back().detectable = draw_value();
    }
    findings.dependence = {"",
                           "",
                           {draw_value()},
                           {draw_value()},
                           {draw_value()},
                           {draw_value()},
                           {draw_value(), draw_value()},
                           {draw_value()}};
    const std::string figures = RenderFigures(findings);
    for (const char* non_finite_text : {"nan", "inf"})
      ASSERT_THAT(figures, Not(HasSubstr(non_finite_text)));
  }
}

TEST(Figures, LabelTicksWithEnoughPrecision) {
  EXPECT_EQ(MakeAxis(1e9, 1e9 + 1).ticks.at(1).label, "1000000000.2");
}

}  // namespace
}  // namespace metamorph::report
