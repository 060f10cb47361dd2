// From mutation.json and sensitivity.json to the page and the summary.

#include <gmock/gmock.h>

#include "cli/report/mutation_analysis.h"
#include "cli/report/report_fixture.h"

namespace metamorph::report {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Pair;

class MutationSection : public ReportFixture {};

TEST_F(MutationSection, ShowsMutantsAndTheirSensitivity) {
  const auto mutant = [](const std::string& status, const std::string& killed_by) {
    return R"({"description": "+ to -", "location": {"start": {"line": 2, "column": 16},
               "end": {"line": 2, "column": 17}}, "status": ")" +
           status + R"(", "killedBy": [)" + killed_by + "]}";
  };
  WriteFile("rule/mutation.json",
            R"({"config": {"matrix": true}, "smallSuite": [{"id": "1"}],
            "testFiles": {"t.cc": {"tests": [{"id": "1", "name": "Rule.Scales"}]}},
            "files": {"rule.cc": {"source": "{\n  return a + b < c;\n}", "mutants": [)" +
                mutant("Killed", "\"1\"") + "," + mutant("Timeout", "") + "," +
                mutant("Survived", "") + "," + mutant("NoCoverage", "") + "," +
                mutant("CompileError", "") + "]}}}");
  WriteFile("rule/sensitivity.json",
            R"({"classes": {"equivalent": 1, "silent": 2, "large": 3, "error": 4},
            "curve": [{"tolerance": 1e-16, "detected": 1}, {"tolerance": 1, "detected": 0.5}]})");
  GenerateReport();
  EXPECT_THAT(ReadFile("summary.md"), HasSubstr("`rule`: 2 of 4 mutants detected (50%)"));
  for (const char* part :
       {"1 mutant survived", "rule.cc:2", "return a + b <mark>&lt;</mark> c;",
        "2 of 3 covered mutants detected", "Rule.Scales</span><span>1<", "2 silent", "<polyline"}) {
    EXPECT_THAT(ReadFile("index.html"), HasSubstr(part));
  }
}

TEST_F(MutationSection, ShowsAnAnalysisWithoutChangedLines) {
  WriteFile("rule/mutation.json", R"({"config": {"matrix": false, "changedSince": "<main>"},
                                      "smallSuite": [], "testFiles": {}, "files": {}})");
  GenerateReport();
  EXPECT_THAT(ReadFile("summary.md"), HasSubstr("no mutant to evaluate on the changed lines"));
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("only the lines changed since &lt;main&gt;"));
}

// Release 0.1.0 wrote these files; only `projectRoot` was edited. The expected values are those of
// the summary that it printed.
TEST_F(MutationSection, ReadsTheFilesOfTheFirstRelease) {
  const std::filesystem::path fixture_directory = MUTATION_FIXTURE_DIRECTORY;
  const MutationAnalysis analysis = ReadMutationAnalysis(fixture_directory / "mutation.json");
  std::vector<std::int64_t> counts;
  for (const char* name :
       {"Killed", "Timeout", "Survived", "NoCoverage", "CompileError", "Ignored"}) {
    counts.push_back(analysis.ComputeScore().GetCount(mutate::ParseStatus(name)));
  }
  EXPECT_THAT(counts, ElementsAre(5, 1, 1, 1, 1, 1));
  EXPECT_TRUE(analysis.has_kill_matrix);
  EXPECT_THAT(analysis.killing_tests, ElementsAre(FieldsAre("Fare.GrowsWithDistance", 3, true),
                                                  FieldsAre("Stops.AreCounted", 3, true),
                                                  FieldsAre("Fare.IsPositive", 2, false)));
  const SensitivitySummary sensitivity = ReadSensitivity(fixture_directory / "sensitivity.json");
  EXPECT_THAT(sensitivity.class_counts, ElementsAre(Pair("equivalent", 1), Pair("silent", 1),
                                                    Pair("large", 2), Pair("error", 0)));
  EXPECT_THAT(sensitivity.curve, testing::Contains(Pair(1.0, 2.0 / 3)));

  std::filesystem::copy(fixture_directory, directory() / "fare");
  GenerateReport();
  EXPECT_THAT(ReadFile("summary.md"), HasSubstr("`fare`: 6 of 8 mutants detected (75%)"));
  for (const char* part :
       {"fare.cc:4", "changed &lt; to &lt;=", "if (km <mark>&lt;</mark> 0)", "<polyline"}) {
    EXPECT_THAT(ReadFile("index.html"), HasSubstr(part));
  }
}

}  // namespace
}  // namespace metamorph::report
