// Processes(n) gives the serial results, and turns a crash or a timeout into an error.

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <random>
#include <set>
#include <thread>
#include <vector>

#include "metamorph/study.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

using testing::HasSubstr;
using namespace std::chrono_literals;

// All subjects have one of two types, so that each kind of check is compiled once.
using Subject = double (*)(double);
using RandomSubject = double (*)(double, Rng&);

[[noreturn]] void BlockForever() {
  for (;;) pause();
}

Result CheckListed(Subject subject, internal::Option option) {
  return Check(subject, Inputs(0.0, 10.0, 20.0, 30.0), Add(1), ShiftedBy(1), Seed(1), option);
}

Result CheckRandom(RandomSubject subject, internal::Option option) {
  return CheckStat(subject, Inputs(0.0, 10.0), Add(1), ShiftedBy(1), Seed(1), option);
}

Result CheckGenerated(Subject subject, internal::Option option) {
  return Check(subject, Uniform(0.0, 9.0), Add(0.01), Unchanged(), Cases(3000), Seed(2), option);
}

StudyResult RunStudy(Subject subject, internal::Option option) {
  Study<double(double)> study;
  study.AddSubject("square", Subject{Square}).AddSubject("other", subject);
  study.AddRelation("shift", Add(1), ShiftedBy(1));
  return study.Run(Inputs(0.0, 10.0, 20.0, 30.0), Seed(1), option);
}

class AnyProcesses : public testing::TestWithParam<int> {
 protected:
  static internal::Option GetOption() { return Processes(GetParam()); }

  void TearDown() override {
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a worker outlived its check";
    EXPECT_EQ(errno, ECHILD);
  }
};
INSTANTIATE_TEST_SUITE_P(, AnyProcesses, testing::Values(1, 3));

std::mt19937_64 global_engine;

double DrawFromGlobalEngine(double centre, Rng& /*rng*/) {
  return centre + static_cast<double>(global_engine() >> 11) * 0x1p-53;
}

TEST_P(AnyProcesses, ResultsEqualTheSerialOnes) {
  const Subject floor = [](double x) { return std::floor(x); };
  const Result per_run = CheckGenerated(floor, GetOption());
  EXPECT_EQ(per_run.violations(), CheckGenerated(floor, Threads(1)).violations());
  EXPECT_TRUE(IsViolated(per_run, CheckGenerated(floor, Threads(1)).report()));

  const RandomSubject reseeding = [](double centre, Rng& rng) {
    global_engine.seed(rng());
    return DrawFromGlobalEngine(centre * centre, rng);
  };
  const Result isolated = CheckRandom(reseeding, GetOption());
  const Result serial = CheckRandom(reseeding, Threads(1));
  EXPECT_TRUE(IsViolated(isolated, serial.report()));
  EXPECT_EQ(isolated.estimates().back().observed, serial.estimates().back().observed);

  EXPECT_EQ(RunStudy(Identity, GetOption()), RunStudy(Identity, Threads(1)));
}

TEST_P(AnyProcesses, ASearchGivesTheSerialResultAndSurvivesACrash) {
  const auto search = [](RandomSubject subject, internal::Option option) {
    return CheckStat(subject, Uniform(0.0, 9.0), Add(1), ShiftedBy(1), Candidates(32),
                     IndependentSeeds(), Seed(1), option);
  };
  const RandomSubject faulty = [](double x, Rng& rng) { return DrawCentered(x > 6 ? 0 : x, rng); };
  EXPECT_TRUE(IsViolated(search(faulty, GetOption()), search(faulty, Threads(1)).report()));

  const Result crashed =
      search([](double x, Rng& rng) { return x > 6 ? (std::abort(), 0) : DrawCentered(x, rng); },
             GetOption());
  ASSERT_TRUE(IsError(crashed, ErrorCode::kKilledBySignal));
  EXPECT_GT(std::stod(crashed.findings().example->follow_up_input), 6);
}

TEST_P(AnyProcesses, OutputsLargerThanTheResultBufferArrive) {
  const auto subject = [](double x) { return std::vector<double>(x < 25 ? 30'000 : 3, x); };
  const Result result = Check(subject, Inputs(0.0, 24.5, 30.0), Add(1), ShiftedBy(1), GetOption());
  EXPECT_EQ(result.violations(), std::vector<std::int64_t>{1});
}

TEST_P(AnyProcesses, ACrashIsAnErrorWithTheSignalAndBothInputs) {
  const Result result =
      CheckListed([](double x) { return x > 20 ? (std::abort(), 0) : x; }, GetOption());
  ASSERT_TRUE(IsError(result, ErrorCode::kKilledBySignal, {"SIGABRT"}));
  EXPECT_EQ(result.findings().error.stage, Stage::kFollowUpRun);
  EXPECT_EQ(result.findings().example->source_input, "20");
  EXPECT_EQ(result.findings().example->follow_up_input, "21");
  EXPECT_THAT(result.findings().replay, HasSubstr("METAMORPH_RUN=0:2:0 "));
}

TEST_P(AnyProcesses, TheFirstCrashIsReportedAfterManyResults) {
  const Result crashed = CheckGenerated(
      [](double x) { return x > 8.95 ? raise(SIGKILL) : std::floor(x); }, GetOption());
  const Result threw =
      CheckGenerated([](double x) { return x > 8.95 ? throw 1 : std::floor(x); }, Threads(1));
  ASSERT_TRUE(IsError(crashed, ErrorCode::kKilledBySignal, {"SIGKILL"}));
  EXPECT_EQ(crashed.findings().example->index, threw.findings().example->index);
  EXPECT_EQ(crashed.violations(), threw.violations());
}

TEST_P(AnyProcesses, ExitIsAnErrorEvenWithStatusZero) {
  const Result result = CheckRandom(
      [](double x, Rng& rng) {
        return x == 10 && DrawUnit(rng) < 0.05 ? (std::exit(0), 0) : DrawCentered(x, rng);
      },
      GetOption());
  ASSERT_TRUE(IsError(result, ErrorCode::kProcessExited, {0}));
  EXPECT_EQ(result.findings().error.stage, Stage::kSourceRun);
  EXPECT_EQ(result.findings().example->source_input, "10");
}

TEST_P(AnyProcesses, ACrashInATransformationOfASweepIsIsolated) {
  const auto make_transformation = [](double strength) {
    return [strength](double x) { return strength > 1 ? (std::abort(), 0) : x + strength; };
  };
  const Result result = CheckStat(DrawCentered, 5.0, Sweep(make_transformation, {1.0, 2.0}),
                                  DoesNotDecrease(), GetOption());
  ASSERT_TRUE(IsError(result, ErrorCode::kKilledBySignal));
  EXPECT_EQ(result.findings().error.stage, Stage::kTransformation);
  EXPECT_EQ(result.findings().example->source_input, "5");
  EXPECT_THAT(result.findings().replay, HasSubstr("METAMORPH_RUN=0:0:0 "));
}

TEST_P(AnyProcesses, AStudyNamesTheSubjectThatCrashed) {
  EXPECT_THAT(
      [] { RunStudy([](double x) { return x == 11 ? (std::abort(), 0) : x; }, GetOption()); },
      testing::ThrowsMessage<StudyError>(
          testing::AllOf(HasSubstr("Subject \"other\", relation \"shift\", input 1 (10)"),
                         HasSubstr("SIGABRT"), HasSubstr("METAMORPH_RUN=0:1:0 "))));
}

TEST_P(AnyProcesses, AFailedExpectIsReportedFromAnyThreadOfAWorker) {
  const Subject direct = [](double x) {
    EXPECT_LT(x, 20) << "too large";
    return x;
  };
  const Subject on_other_thread = [](double x) {
    std::thread([x] { EXPECT_LT(x, 20) << "too large"; }).join();
    return x;
  };
  EXPECT_TRUE(HasVerdict(Verdict::kError, CheckListed(direct, GetOption()), "too large"));
  EXPECT_TRUE(HasVerdict(Verdict::kError, CheckListed(on_other_thread, GetOption()), "too large"));
}

TEST(Processes, AWorkerPersistsOverAllBatchesOfAnInput) {
  static std::int64_t call_count = 0;
  const auto run = [](double max_call_count) {
    const auto subject = [=](double x, Rng& rng) {
      return static_cast<double>(++call_count) > max_call_count ? throw 1 : DrawCentered(x, rng);
    };
    return CheckStat(subject, 0.0, Add(1), ShiftedBy(1), Seed(1), Processes(1));
  };
  const auto total_call_count = static_cast<double>(2 * run(1e9).runs());
  EXPECT_EQ(call_count, 0);
  EXPECT_TRUE(IsError(run(total_call_count - 1), ErrorCode::kUnknownException));
}

TEST(Processes, ACrashInAPrefetchedRunThatIsNotNeededIsIgnored) {
  static std::set<double> serial_outputs;
  const Result serial = CheckRandom(
      [](double x, Rng& rng) { return *serial_outputs.insert(DrawCentered(x, rng)).first; },
      Threads(1));
  const RandomSubject aborts_in_further_runs = [](double x, Rng& rng) {
    const double output = DrawCentered(x, rng);
    return serial_outputs.contains(output) ? output : (std::abort(), 0);
  };
  EXPECT_EQ(CheckRandom(aborts_in_further_runs, Processes(3)).report(), serial.report());
}

TEST(Processes, ACrashThatDependsOnEarlierRunsIsStillAnError) {
  static int call_count = 0;
  const Result result =
      CheckListed([](double x) { return ++call_count == 6 ? (std::abort(), 0) : x; }, Processes(1));
  ASSERT_TRUE(IsError(result, ErrorCode::kKilledBySignal));
  EXPECT_EQ(result.findings().example->index, 2);
  EXPECT_EQ(result.findings().example->source_input, "20");
}

TEST(Processes, TheStatusIsUnknownWhileSigchldIsIgnored) {
  const auto original_handler = std::signal(SIGCHLD, SIG_IGN);
  const Result result = CheckListed([](double) -> double { std::abort(); }, Processes(1));
  std::signal(SIGCHLD, original_handler);
  EXPECT_TRUE(HasVerdict(Verdict::kError, result, "status unknown during the source run"));
}

TEST(Processes, SeveralWorkersRejectAnInheritedGenerator) {
  EXPECT_TRUE(
      IsError(CheckRandom(DrawFromGlobalEngine, Processes(2)), ErrorCode::kWorkersShareGenerator));
  EXPECT_TRUE(CheckRandom(DrawFromGlobalEngine, Processes(1)).holds());
}

TEST(RunTimeout, AHangIsAnErrorWithTheInput) {
  // The first run hangs, so a slow machine cannot make another one time out.
  const Result result = CheckListed([](double) -> double { BlockForever(); }, RunTimeout(200ms));
  ASSERT_TRUE(IsError(result, ErrorCode::kRunTimeout, {0.2}));
  EXPECT_EQ(result.findings().error.stage, Stage::kSourceRun);
  EXPECT_EQ(result.findings().example->source_input, "0");
  EXPECT_TRUE(CheckRandom(DrawCentered, RunTimeout(1h)).holds());
}

TEST(RunTimeout, InvalidOptionsAreErrors) {
  EXPECT_TRUE(IsError(CheckListed(Identity, RunTimeout(-1s)), ErrorCode::kArgumentOutOfRange,
                      {"RunTimeout"}));
  EXPECT_TRUE(
      IsError(CheckListed(Identity, Processes(0)), ErrorCode::kCountOutOfRange, {"Processes"}));
  EXPECT_TRUE(IsError(Check(Identity, 0.0, Add(1), ShiftedBy(1), RunTimeout(1500ms), Threads(2)),
                      ErrorCode::kConflictingOptions, {"Threads(2)", "RunTimeout(1.5s)"}));
}

}  // namespace
}  // namespace metamorph::test
