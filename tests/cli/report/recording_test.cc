// From a real test program, through its records, to the report.

#include <gmock/gmock.h>

#include <map>

#include "cli/report/report_fixture.h"
#include "record/reader.h"
#include "support/shell.h"

namespace metamorph {
namespace {

using records::Record;
using records::Status;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Recording : public ReportFixture {
 protected:
  // Runs in the report directory, with "$suite" set to the test program.
  test::ShellResult RunShell(const std::string& command) const {
    return test::RunShell("cd '" + directory().string() +
                          "'; unset METAMORPH_RUN_ID CTEST_PARALLEL_LEVEL; "
                          "export METAMORPH_REPORT_DIR=\"$PWD\" suite='" RECORDED_SUITE "'; " +
                          command);
  }

  // With one process a test, as under gtest_discover_tests.
  void RunCtest(const std::string& options, std::initializer_list<const char*> tests,
                std::string test_file = "") {
    for (const std::string name : tests) {
      test_file.append("add_test(" + name + " [[" RECORDED_SUITE "]] --gtest_filter=")
          .append(name + ")\n");
    }
    WriteFile("CTestTestfile.cmake", test_file);
    // Without the cost data in Testing/, ctest runs the tests in this order.
    RunShell("rm -rf Testing; '" CTEST_PROGRAM "' " + options);
  }

  std::map<std::string, Record> ReadRecordsByTestName() const {
    std::map<std::string, Record> records_by_name;
    for (const std::filesystem::path& file : ListRecordFiles()) {
      const Record record = records::ReadRecord(file);
      EXPECT_TRUE(records_by_name.emplace(record.test_name, record).second) << record.test_name;
    }
    return records_by_name;
  }
};

TEST_F(Recording, StoresTheOutcomeOfEachTest) {
  RunShell(R"("$suite" --gtest_filter='Passing.*:Failing.*')");
  const std::map<std::string, Record> records = ReadRecordsByTestName();
  EXPECT_EQ(records.at("Passing.Holds").status, Status::kPassed);
  ASSERT_EQ(records.at("Passing.Holds").assertions.size(), 2);
  EXPECT_TRUE(records.at("Passing.Holds").assertions[1].findings.sketch);
  EXPECT_EQ(records.at("Passing.ExpectsViolation").assertions.at(0).expected_verdict,
            Verdict::kViolated);
  EXPECT_TRUE(records.at("Passing.HasNoAssertion").assertions.empty());
  EXPECT_EQ(records.at("Passing.Skips").skip_reason, "No data here.");
  EXPECT_EQ(records.at("Passing.RecordsStudy").studies.at(0).result.subjects.at(0).violations.high,
            0.34);
  EXPECT_EQ(records.at("Failing.PerRun").status, Status::kFailed);
  EXPECT_THAT(records.at("Failing.PerRun").failures.at(0).user_message.value_or(""),
              StartsWith("<img"));
  // The page formats the findings, so they must store all that the report text depends on.
  for (const auto& [name, record] : records) {
    for (const records::Assertion& assertion : record.assertions) {
      EXPECT_EQ(Result(assertion.findings).report(), assertion.report_text);
    }
  }
  EXPECT_GT(records.at("Passing.Holds").assertions[1].findings.duration_us, 0);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory() / "records"), {}), 8)
      << "no staging file remains";

  EXPECT_THAT(GenerateReport(),
              StartsWith("3 of 8 tests failed, 1 skipped.\n5 metamorphic assertions"));
  EXPECT_THAT(ReadFile("index.html"), AllOf(HasSubstr("by element index"), HasSubstr("Leaves: "),
                                            HasSubstr("x=75.0% y=15>75%<"), HasSubstr("No input."),
                                            Not(HasSubstr("<img"))));
}

TEST_F(Recording, KeepsTheFailuresAndReplayCommandOfAKilledTest) {
  RunCtest("-j2", {"EdgeCase.IsKilled", "Passing.Holds"});
  const Record killed = ReadRecordsByTestName().at("EdgeCase.IsKilled");
  EXPECT_EQ(killed.assertions.at(0).findings.verdict, Verdict::kViolated);
  EXPECT_THAT(GenerateReport(), StartsWith("1 of 2 tests did not finish."));
  EXPECT_THAT(ReadFile("summary.md"),
              AllOf(HasSubstr("Violated"), HasSubstr("Failure before the kill.")));
  EXPECT_THAT(RunShell(killed.replay_command).output, HasSubstr("RUN      ] EdgeCase.IsKilled"));
}

TEST_F(Recording, NamesTheRunningCheckOfAKilledTest) {
  RunCtest("", {"EdgeCase.IsKilledInACheck", "EdgeCase.IsKilledAfterACheck"});
  EXPECT_FALSE(ReadRecordsByTestName().at("EdgeCase.IsKilledAfterACheck").running_check);
  GenerateReport();
  for (const char* file : {"index.html", "summary.md"}) {
    EXPECT_THAT(ReadFile(file), AllOf(HasSubstr("queue_test.cc:12"),
                                      HasSubstr("Running check: the queue scales.\nInput: 7")));
  }
}

TEST_F(Recording, KeepsEarlierFailuresWhenTheFileSizeLimitIsReached) {
  // The first ends in SIGXFSZ, and the second in write errors.
  for (const std::string trap : {"", "trap '' XFSZ; "}) {
    RunShell("rm -rf records; ulimit -c 0; ulimit -f 40; " + trap +
             R"("$suite" --gtest_filter=EdgeCase.FailsThenHasManyAssertions)");
    const Record record = ReadRecordsByTestName().at("EdgeCase.FailsThenHasManyAssertions");
    EXPECT_FALSE(record.is_truncated);
    EXPECT_LT(record.assertions.size(), 100);
    EXPECT_EQ(record.assertions.at(0).findings.verdict, Verdict::kViolated);
    EXPECT_THAT(GenerateReport(), StartsWith("1 of 1 test did not finish."));
  }
}

TEST_F(Recording, ReportsCtestFailuresThatLeaveNoRecord) {
  RunCtest("--output-junit ctest.xml", {"Passing.Holds"}, R"cmake(
    add_test(script sh -c "echo script output; exit 1")
    add_test(not_built ./not_built)
    add_test(skipped sh -c "exit 77")
    set_tests_properties(skipped PROPERTIES SKIP_RETURN_CODE 77)
    add_test(disabled false)
    set_tests_properties(disabled PROPERTIES DISABLED ON)
  )cmake");
  EXPECT_THAT(GenerateReport(), AllOf(StartsWith("2 failures in ctest; 1 test passed."),
                                      HasSubstr("ctest's results for 5 tests")));
  EXPECT_THAT(ReadFile("summary.md"), HasSubstr("ctest\n\n- `script`\n- `not_built`\n\n"));
  EXPECT_THAT(ReadFile("index.html"),
              AllOf(HasSubstr("<header class=failed>"), HasSubstr("script output")));

  RunShell("touch -t 202001010000 ctest.xml");
  RunCtest("", {"Passing.Holds"});
  EXPECT_THAT(GenerateReport(), AllOf(HasSubstr("ctest.xml is older than this run"),
                                      HasSubstr("\n1 test passed."), HasSubstr("no ctest.xml")));

  RunCtest("--output-junit ctest.xml", {"Passing.Holds", "Failing.PerRun"});
  EXPECT_THAT(GenerateReport(), StartsWith("1 of 2 tests failed.\n")) << "listed once";
}

TEST_F(Recording, ReplayCommandsRestoreTheWorkingDirectory) {
  WriteFile("it's data/factor.txt", "5");
  RunCtest("", {},
           "add_test(test [[" RECORDED_SUITE R"(]] --gtest_filter=EdgeCase.ReadsARelativePath)
                     set_tests_properties(test PROPERTIES WORKING_DIRECTORY "it's data"))");
  const Record record = ReadRecordsByTestName().at("EdgeCase.ReadsARelativePath");
  for (const std::string& command :
       {record.replay_command, record.assertions.at(0).findings.replay}) {
    EXPECT_THAT(RunShell("cd / && " + command).output, HasSubstr("multiply the output by 5"));
  }
}

TEST_F(Recording, ExcludesAnEarlierCtestRun) {
  RunCtest("-j2", {"Failing.PerRun", "Passing.Holds"});
  // The repeated test is not the first to start.
  RunCtest("-j1", {"Passing.ExpectsViolation", "Passing.HasNoAssertion", "Passing.RecordsStudy",
                   "Passing.Holds"});
  EXPECT_THAT(GenerateReport(), AllOf(StartsWith("4 tests passed."),
                                      HasSubstr("1 test from other runs, of which 1 failed")));
}

TEST_F(Recording, MergesShardsAndRepeatsIntoOneRun) {
  RunShell(R"(for i in 0 1 2; do
    GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=$i "$suite" --gtest_filter='Passing.*' --gtest_repeat=2
  done)");
  EXPECT_THAT(GenerateReport(), StartsWith("8 tests passed, 2 skipped."));
  EXPECT_THAT(ReadFile("index.html"), HasSubstr("Passing.Holds (iteration 2)"));
}

TEST_F(Recording, StoresTheRunId) {
  RunShell(R"(METAMORPH_RUN_ID=41 "$suite" --gtest_filter=Failing.PerRun
           METAMORPH_RUN_ID=42 "$suite" --gtest_filter=Passing.Holds)");
  EXPECT_THAT(GenerateReport("42"), StartsWith("1 test passed."));
}

TEST_F(Recording, IgnoresAssertionsInADeathTestChild) {
  EXPECT_EQ(RunShell(R"("$suite" --gtest_filter=EdgeCase.AssertsInDeathTest)").status, 0);
  ASSERT_EQ(ReadRecordsByTestName().size(), 1);
  EXPECT_EQ(ReadRecordsByTestName().begin()->second.assertions.size(), 1);
}

TEST_F(Recording, StoresFailuresOutsideAnyTest) {
  RunShell(R"("$suite" --gtest_filter='Fixture.*')");
  EXPECT_THAT(GenerateReport(), StartsWith("2 of 3 tests failed."));
  EXPECT_THAT(ReadFile("summary.md"),
              AllOf(HasSubstr("### `(outside a test)`"), HasSubstr("Violated"),
                    HasSubstr("Tear-down failed."), HasSubstr("'Fixture.*'")));
}

TEST_F(Recording, FailsTheAssertionOnAWriteError) {
  WriteFile("file", "");
  for (const std::string name : {"Passing.ExpectsViolation", "Passing.RecordsStudy"}) {
    const auto [output, status] =
        RunShell(R"(METAMORPH_REPORT_DIR=file "$suite" --gtest_filter=)" + name);
    EXPECT_EQ(status, 1);
    EXPECT_THAT(output, AllOf(HasSubstr("METAMORPH_REPORT_DIR"),
                              HasSubstr("file/records: Not a directory")));
  }
}

TEST_F(Recording, TheManualsJUnitRecipeKeepsEveryResultOfAParallelRun) {
  const std::string manual = ReadFile(CI_MANUAL);
  const std::size_t recipe_begin = manual.find('\n', manual.find("```cmake"));
  WriteFile("CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.24)\nproject(recipe NONE)\nenable_testing()\n"
            "set(CMAKE_GTEST_DISCOVER_TESTS_DISCOVERY_MODE PRE_TEST)\n"
            "add_executable(my_test IMPORTED)\n"
            "set_target_properties(my_test PROPERTIES IMPORTED_LOCATION [[" RECORDED_SUITE "]])" +
                manual.substr(recipe_begin, manual.find("```", recipe_begin) - recipe_begin));
  const auto [output, status] =
      RunShell("'" CMAKE_PROGRAM "' -G '" CMAKE_GENERATOR "' -B build && '" CTEST_PROGRAM
               "' --test-dir build -j5 -R ^Passing && cat build/junit/* > merged.xml");
  ASSERT_EQ(status, 0) << output;
  for (const std::string name :
       {"Holds", "ExpectsViolation", "HasNoAssertion", "Skips", "RecordsStudy"}) {
    EXPECT_THAT(ReadFile("merged.xml"), HasSubstr("<testcase name=\"" + name));
  }
  EXPECT_THAT(ReadFile("merged.xml"), HasSubstr("metamorph_2_verdict"));
}

TEST_F(Recording, SetsGoogleTestPropertiesWithoutAReportDirectory) {
  RunShell(R"(METAMORPH_REPORT_DIR= "$suite" --gtest_output=xml:out.xml \
           --gtest_filter=Passing.Holds:EdgeCase.HasManyAssertions)");
  EXPECT_FALSE(std::filesystem::exists(directory() / "records"));
  for (const char* property :
       {R"("metamorph_1_verdict" value="holds")", R"("metamorph_1_cases" value="2")",
        R"("metamorph_2_detectable")", R"("metamorph_1001_verdict" value="violated")",
        R"("metamorph_assertions" value="1001")"}) {
    EXPECT_THAT(ReadFile("out.xml"), HasSubstr(property));
  }
  EXPECT_THAT(ReadFile("out.xml"), Not(HasSubstr("metamorph_21_")));
}

}  // namespace
}  // namespace metamorph
