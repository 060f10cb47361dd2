// Each test crashes or hangs on purpose. crash_report_test.cc runs it and reads what it prints.

#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <thread>
#include <tuple>

#include "gtest/run_monitor.h"
#include "metamorph/metamorph.h"
#include "metamorph/study.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

[[maybe_unused]] const int kCoreLimitStatus = [] {
  const rlimit no_core_dump{0, 0};
  return setrlimit(RLIMIT_CORE, &no_core_dump);
}();

// Calls `fault` in 2% of the runs on the input 21. In a replay it prints a line for each call.
auto MakeSubject(std::function<void()> fault) {
  return [fault = std::move(fault)](double x, Rng& rng) {
    if (std::getenv("METAMORPH_RUN") != nullptr) std::fputs("subject called\n", stderr);
    if (DrawUnit(rng) < 0.02 && x == 21) fault();
    return DrawCentered(x, rng);
  };
}

// The fault is in the follow-up run of the second input of the second check.
void RunChecks(const std::function<void()>& fault, internal::Option option = Threads(1)) {
  for (const double input : {10.0, 20.0}) {
    ASSERT_STAT_METAMORPHIC(MakeSubject(fault), Inputs(0.0, input), Add(1), ShiftedBy(1),
                            IndependentSeeds(), option);
  }
}

[[noreturn]] void BlockForever() {
  for (;;) pause();
}

int RecurseWithoutEnd(const volatile char* outer_frame) {
  const volatile char frame[512] = {*outer_frame};
  return frame[0] == 0 ? RecurseWithoutEnd(frame) + frame[1] : 0;
}

void OverflowStack() {
  const char zero = 0;
  RecurseWithoutEnd(&zero);
}

TEST(Crash, Abort) { RunChecks(std::abort); }
TEST(Crash, AbortOnThreads) { RunChecks(std::abort, Threads(3)); }
TEST(Crash, AbortInWorker) { RunChecks(std::abort, Processes(2)); }
TEST(Crash, StackOverflow) { RunChecks(OverflowStack); }

TEST(Crash, AbortOnTheSubjectsThread) {
  RunChecks([] { std::thread(std::abort).join(); });
}

TEST(Crash, Terminate) {
  RunChecks([] {
    kill(getpid(), SIGTERM);
    BlockForever();
  });
}

TEST(Crash, TerminateTheParent) {
  RunChecks(
      [program_id = getpid()] {
        kill(program_id, SIGTERM);
        BlockForever();
      },
      Processes(1));
}

TEST(Crash, ExitZero) {
  RunChecks([] { std::exit(0); });
}

TEST(Other, ExitZeroOnAllThreads) {
  static std::atomic<int> waiting_count = 0;
  const auto subject = [](double) -> double {
    for (++waiting_count; waiting_count < 4;) std::this_thread::yield();
    std::exit(0);
  };
  EXPECT_METAMORPHIC(subject, Uniform(0.0, 1.0), Add(1), Unchanged(), Threads(4));
}

TEST(Crash, ExitSeven) {
  RunChecks([] { std::exit(7); });
}

TEST(Crash, UserHandler) {
  std::signal(SIGINT, [](int) { _exit(42); });
  RunChecks([] { std::raise(SIGINT); });
}

TEST(Other, PrinterCrashesToo) {
  EXPECT_METAMORPHIC([](double) -> double { std::abort(); }, 1.0, Add(1), Unchanged(),
                     Describe([](double) { return std::to_string(std::raise(SIGKILL)); }));
}

TEST(Other, Sweep) {
  EXPECT_STAT_METAMORPHIC(MakeSubject(std::abort), 19.0,
                          Sweep([](double step) { return Add(step); }, {1.0, 2.0}), Increases(),
                          Runs(2000));
}

TEST(Other, PerRunOnSeveralSeeds) {
  EXPECT_METAMORPHIC(MakeSubject(std::abort), 20.0, Add(1), ShiftedBy(1), Cases(2000));
}

TEST(Other, Study) {
  Study<double(double)> study;
  study.AddSubject("a", [](double x) { return x == 21 ? (std::abort(), 0) : x; });
  study.AddRelation("shift", Add(1), ShiftedBy(1));
  std::ignore = study.Run(Inputs(0.0, 20.0));
}

// Blocks until the record has the notice, and then kills the test program as ctest does.
void HangUntilRecorded(pid_t program_id) {
  std::ignore = std::system(
      "timeout 60 sh -c 'until grep -qrs \"Follow-up input: 21\" \"$METAMORPH_REPORT_DIR\"; "
      "do sleep 0.02; done' || echo not recorded");
  kill(program_id, SIGKILL);
  BlockForever();
}

TEST(Hang, InThisProcess) {
  internal::slow_run_threshold = internal::Seconds(0.3);
  RunChecks([program_id = getpid()] { HangUntilRecorded(program_id); });
}

TEST(Hang, InWorker) {
  internal::slow_run_threshold = internal::Seconds(0.3);
  RunChecks([program_id = getpid()] { HangUntilRecorded(program_id); }, Processes(1));
}

TEST(Output, IsWrittenOnce) {
  std::printf("before the check;");
  std::atexit([] { std::printf("exit handler;"); });
  const auto subject = [](double x) {
    if (x == 1) std::printf("in the subject;");
    if (x == 21) std::exit(3);
    return x;
  };
  EXPECT_METAMORPHIC(subject, Inputs(0.0, 10.0, 20.0), Add(1), ShiftedBy(1), Processes(1));
}

}  // namespace
}  // namespace metamorph::test
