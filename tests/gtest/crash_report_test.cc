// A run that crashes or hangs is reported with its input, and replays alone.

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/matchers.h"
#include "support/shell.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// The shell's status for a command that a signal ended.
constexpr int GetSignalStatus(int signal_number) { return 128 + signal_number; }

ShellResult RunCrashingTest(const std::string& name, const std::string& variables = "") {
  return RunShell(variables + " '" CRASHING_TESTS "' --gtest_filter=" + name + "; exit $?");
}

std::ptrdiff_t CountOccurrences(const std::string& text, const std::string& output) {
  return std::ranges::count(FindLinesWith(text, output), '\n');
}

ShellResult RunReplayCommand(const std::string& output) {
  const std::string label = "Replay:";
  const std::string line = FindLinesWith(label, output);
  if (line.empty()) return {"no replay command in:\n" + output, -1};
  return RunShell(line.substr(label.size(), line.find('\n') - label.size()) + "; exit $?");
}

struct CrashCase {
  const char* test_name;
  const char* cause;
  int status;
};

// ctest puts this text into the test's name.
void PrintTo(const CrashCase& crash_case, std::ostream* out) { *out << crash_case.test_name; }

class CrashReport : public testing::TestWithParam<CrashCase> {};
INSTANTIATE_TEST_SUITE_P(
    , CrashReport,
    testing::Values(CrashCase{"Abort", "received SIGABRT", GetSignalStatus(SIGABRT)},
                    CrashCase{"AbortOnThreads", "received SIGABRT", GetSignalStatus(SIGABRT)},
                    CrashCase{"AbortOnTheSubjectsThread", "received SIGABRT",
                              GetSignalStatus(SIGABRT)},
                    CrashCase{"Terminate", "received SIGTERM", GetSignalStatus(SIGTERM)},
                    CrashCase{"ExitZero", "called exit(0)", 1},
                    CrashCase{"ExitSeven", "called exit(7)", 7},
                    CrashCase{"UserHandler", "received SIGINT", 42}),
    [](const auto& parameter) { return parameter.param.test_name; });

TEST_P(CrashReport, NamesTheRunAndReplaysItAlone) {
  const auto [test_name, cause, status] = GetParam();
  const ShellResult original = RunCrashingTest(std::string("Crash.") + test_name);
  const ShellResult replay = RunReplayCommand(original.output);
  for (const ShellResult& run : {original, replay}) {
    EXPECT_EQ(run.status, status);
    EXPECT_THAT(run.output, ContainsRegex("crashing_tests.cc:[0-9]+: The process"));
    EXPECT_THAT(run.output, HasSubstr(cause + std::string(" during the follow-up run.")));
    EXPECT_THAT(run.output, HasSubstr("Follow-up input: 21\n"));
  }
  EXPECT_THAT(original.output, ContainsRegex("input #1, run #[0-9]+"));
  EXPECT_EQ(FindLinesWith("Where:", replay.output), FindLinesWith("Where:", original.output));
  EXPECT_THAT(CountOccurrences("subject called", replay.output), testing::AnyOf(1, 2));
}

TEST(Crash, AStackOverflowIsReported) {
  const ShellResult run = RunCrashingTest("Crash.StackOverflow");
  EXPECT_NE(run.status, 0);  // A sanitizer's handler chooses its own status.
  EXPECT_THAT(run.output, HasSubstr("received SIGSEGV during the follow-up run"));
  EXPECT_THAT(run.output, HasSubstr("Follow-up input: 21\n"));
}

TEST(Crash, ConcurrentExitsWithStatusZeroGiveOneReportAndAFailure) {
  const ShellResult run = RunCrashingTest("Other.ExitZeroOnAllThreads");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(CountOccurrences("called exit(0) during the source run", run.output), 1);
}

TEST(Crash, APrinterThatCrashesLosesOnlyTheInput) {
  const ShellResult run = RunCrashingTest("Other.PrinterCrashesToo");
  EXPECT_EQ(run.status, GetSignalStatus(SIGABRT));
  EXPECT_THAT(run.output, HasSubstr("METAMORPH_RUN=0:0:0 "));
}

TEST(Crash, ReplaysFromAWorkerAndFromEachKindOfCheck) {
  for (const char* name :
       {"Crash.AbortInWorker", "Other.Sweep", "Other.PerRunOnSeveralSeeds", "Other.Study"}) {
    const ShellResult replay = RunReplayCommand(RunCrashingTest(name).output);
    EXPECT_EQ(replay.status, GetSignalStatus(SIGABRT)) << name;
    EXPECT_THAT(replay.output, HasSubstr("Follow-up input: 21\n")) << name;
    // The source, and the follow-ups: two in the sweep.
    EXPECT_LE(CountOccurrences("subject called", replay.output),
              name == std::string("Other.Sweep") ? 3 : 2)
        << name;
  }
}

TEST(Crash, ASignalToTheParentNamesTheWorkersRun) {
  const ShellResult original = RunCrashingTest("Crash.TerminateTheParent");
  EXPECT_EQ(original.status, GetSignalStatus(SIGTERM));
  EXPECT_EQ(CountOccurrences("received SIGTERM during the follow-up run.", original.output), 1);
  const ShellResult replay = RunReplayCommand(original.output);
  EXPECT_EQ(replay.status, GetSignalStatus(SIGTERM));
  EXPECT_THAT(replay.output, HasSubstr("Follow-up input: 21\n"));
  EXPECT_LE(CountOccurrences("subject called", replay.output), 2);
}

TEST(Hang, IsPrintedAndRecordedBeforeTheProgramIsKilled) {
  for (const std::string name : {"Hang.InThisProcess", "Hang.InWorker"}) {
    const std::string directory = testing::TempDir() + name + std::to_string(getpid());
    // This returns only when no process has the output pipe, so the worker has ended too.
    const ShellResult run = RunCrashingTest(name, "METAMORPH_REPORT_DIR='" + directory + "'");
    EXPECT_EQ(run.status, GetSignalStatus(SIGKILL));
    EXPECT_THAT(run.output, HasSubstr("Still executing the follow-up run after "));
    EXPECT_THAT(run.output, HasSubstr("Follow-up input: 21\n"));
    EXPECT_THAT(run.output, HasSubstr("METAMORPH_RUN=1:1:"));
    EXPECT_EQ(CountOccurrences("not recorded", run.output), 0);
    std::filesystem::remove_all(directory);
  }
}

TEST(Workers, WriteOutputOnceAndRunNoExitHandler) {
  const ShellResult run = RunCrashingTest("Output.IsWrittenOnce");
  EXPECT_THAT(run.output, HasSubstr("exited with status 3"));
  for (const char* text : {"before the check;", "in the subject;", "exit handler;"})
    EXPECT_EQ(CountOccurrences(text, run.output), 1) << text;
}

TEST(SelectedRun, NeverPassesATest) {
  const ShellResult selected = RunCrashingTest("Crash.Abort", "METAMORPH_RUN=1:0:5");
  EXPECT_EQ(selected.status, 1);
  EXPECT_THAT(selected.output, HasSubstr("Undecided"));
  EXPECT_EQ(CountOccurrences("The check index", selected.output), 0);
  EXPECT_EQ(CountOccurrences("subject called", selected.output), 2);
}

TEST(SelectedRun, ACheckIndexOutOfRangeFailsTheTest) {
  const ShellResult run = RunCrashingTest("Crash.Abort", "METAMORPH_RUN=2:0:5");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.output,
              HasSubstr("The check index in METAMORPH_RUN must be less than 2, but is 2."));
  EXPECT_EQ(CountOccurrences("[  SKIPPED ]", run.output), 0);
  EXPECT_EQ(CountOccurrences("subject called", run.output), 0);
}

Result CheckIdentityFunction(double (*subject)(double) = Identity) {
  return Check(subject, 0.0, Add(1), ShiftedBy(1));
}

TEST(SelectedRun, AnInvalidValueIsAnError) {
  {
    const ScopedVariable variable("METAMORPH_RUN", "0:1:0");
    EXPECT_TRUE(IsError(CheckIdentityFunction(), ErrorCode::kSelectedRunNotFound, {"input", 1, 1}));
  }
  for (const char* value : {"0:0", "0:0:-1", "0:0:x", "0:0:0:0:0", "0::0"}) {
    const ScopedVariable variable("METAMORPH_RUN", value);
    EXPECT_TRUE(IsError(CheckIdentityFunction(), ErrorCode::kInvalidEnvironmentVariable)) << value;
  }
}

volatile std::sig_atomic_t handled_signal_count = 0;
void CountSignal(int /*signal_number*/) { handled_signal_count = handled_signal_count + 1; }

TEST(Handlers, TheUsersOwnAreCalledAndRestored) {
  const auto original_handler = std::signal(SIGTERM, CountSignal);
  handled_signal_count = 0;
  EXPECT_TRUE(CheckIdentityFunction([](double x) { return x + std::raise(SIGTERM); }).holds());
  EXPECT_EQ(handled_signal_count, 2);
  EXPECT_EQ(std::signal(SIGTERM, original_handler), &CountSignal);
}

TEST(Handlers, OneThatTheSubjectInstallsIsKept) {
  const auto original_handler = std::signal(SIGTRAP, SIG_DFL);
  const auto subject = [](double x) { return std::signal(SIGTRAP, CountSignal), x; };
  EXPECT_TRUE(CheckIdentityFunction(subject).holds());
  EXPECT_EQ(std::signal(SIGTRAP, original_handler), &CountSignal);
}

TEST(HandlersDeathTest, DeathTestsWorkAroundAndAfterACheck) {
  EXPECT_TRUE(CheckIdentityFunction().holds());
  EXPECT_EXIT(std::ignore = CheckIdentityFunction([](double) -> double { std::abort(); }),
              testing::KilledBySignal(SIGABRT), "Source input: +0");
  EXPECT_EXIT(std::exit(0), testing::ExitedWithCode(0), "^$");
}

}  // namespace
}  // namespace metamorph::test
