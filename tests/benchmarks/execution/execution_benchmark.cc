// The cost of crash reports and of worker processes, beside a fork for each run. The speed-ups are
// ratios of wall times and need two idle cores; the overheads are CPU times.

#include <metamorph/metamorph.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

#include "execution/posix.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

// Of this process and the children that it has reaped.
double GetCpuSeconds() {
  double seconds = 0;
  for (const auto scope : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(scope, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
      seconds += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  }
  return seconds;
}

double GetWallSeconds() { return internal::GetSteadyTime().count(); }

// The minimum time of each workload. They alternate, so that a change of load affects all alike.
std::vector<double> MeasureSeconds(double (*get_time)(), int repetition_count,
                                   const std::vector<std::function<void()>>& workloads) {
  std::vector<double> seconds(workloads.size(), HUGE_VAL);
  while (repetition_count-- > 0) {
    for (std::size_t i = 0; i < workloads.size(); ++i) {
      const double start = get_time();
      workloads[i]();
      seconds[i] = std::min(seconds[i], get_time() - start);
    }
  }
  return seconds;
}

// A draw that takes a given time.
class BusySubject {
 public:
  BusySubject(double seconds, bool calls_srand) : calls_srand_(calls_srand) {
    Rng rng;
    const double measured = MeasureSeconds(GetCpuSeconds, 9, {[&] { (*this)(0, rng); }})[0];
    step_count_ = static_cast<int>(step_count_ * seconds / measured);
  }

  double operator()(double centre, Rng& rng) const {
    volatile double sink = 1;
    for (int i = 0; i < step_count_; ++i) sink = std::sqrt(sink + 1);
    if (!calls_srand_) return DrawCentered(centre, rng);
    std::srand(static_cast<unsigned>(rng()));
    return centre + std::rand() / double{RAND_MAX};
  }

 private:
  bool calls_srand_;
  int step_count_ = 200'000;
};

void RequirePass(const Result& result) {
  if (result.holds()) return;
  std::puts(result.report().c_str());
  std::exit(EXIT_FAILURE);
}

void RunPerRunCheck(const BusySubject& subject, int case_count, internal::Option option) {
  RequirePass(
      Check(subject, Uniform(0.0, 1.0), Add(1), ShiftedBy(1), Cases(case_count), Seed(1), option));
}

void RunStatisticalCheck(const BusySubject& subject, internal::Option option) {
  RequirePass(CheckStat(subject, 0.0, Add(1), ShiftedBy(1), IndependentSeeds(), Seed(1), option));
}

// The peer: each run is in a new child, which returns its output through a pipe.
void ForkForEachRun(const BusySubject& subject, int run_count) {
  int descriptors[2];
  if (pipe(descriptors) != 0) std::abort();
  for (int run_index = 0; run_index < run_count; ++run_index) {
    double output = 0;
    const pid_t child_id = fork();
    if (child_id == 0) {
      Rng rng(static_cast<std::uint64_t>(run_index));
      output = subject(0, rng);
      _exit(write(descriptors[1], &output, sizeof(output)) < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    if (child_id < 0 || read(descriptors[0], &output, sizeof(output)) < 0) std::abort();
    waitpid(child_id, nullptr, 0);
  }
  for (const int descriptor : descriptors) close(descriptor);
}

// The limit that the machine sets: two processes that each make half of the runs, and share
// nothing.
void RunInTwoProcesses(const BusySubject& subject, int run_count) {
  const pid_t child_id = fork();
  if (child_id < 0) std::abort();
  Rng rng;
  for (int i = 0; i < run_count / 2; ++i) subject(0, rng);
  if (child_id == 0) _exit(EXIT_SUCCESS);
  waitpid(child_id, nullptr, 0);
}

// A check inside a subject has no watchdog and installs no handlers, so it is the baseline.
void PrintCrashReportOverhead(const char* name, const std::function<void()>& check) {
  constexpr int kCheckCount = 20;
  const auto repeat_check = [&check] {
    for (int i = 0; i < kCheckCount; ++i) check();
  };
  const auto repeat_nested_check = [&] {
    const auto subject = [&](int x) { return x == 0 ? (repeat_check(), x) : x; };
    RequirePass(Check(subject, 0, Add(1), ShiftedBy(1)));
  };
  const std::vector<double> seconds =
      MeasureSeconds(GetCpuSeconds, 15, {repeat_nested_check, repeat_check});
  std::printf("  %-28s %8.0f us without, %8.0f us with: %+.1f%%\n", name,
              1e6 * seconds[0] / kCheckCount, 1e6 * seconds[1] / kCheckCount,
              100 * (seconds[1] / seconds[0] - 1));
}

void PrintIsolationOverhead() {
  constexpr int kCaseCount = 100'000;
  constexpr int kForkCount = 1000;
  const BusySubject subject(100e-9, /*calls_srand=*/false);
  const std::vector<double> seconds =
      MeasureSeconds(GetCpuSeconds, 3,
                     {[&] { RunPerRunCheck(subject, kCaseCount, Threads(1)); },
                      [&] { RunPerRunCheck(subject, kCaseCount, Processes(1)); },
                      [&] { RunStatisticalCheck(subject, Threads(1)); },
                      [&] { RunStatisticalCheck(subject, Processes(1)); },
                      [&] { ForkForEachRun(subject, kForkCount); }});
  const auto statistical_run_count = static_cast<double>(
      2 * CheckStat(subject, 0.0, Add(1), ShiftedBy(1), IndependentSeeds(), Seed(1)).runs());
  std::printf("  %-28s %8.2f us\n", "per run, 100,000 cases",
              1e6 * (seconds[1] - seconds[0]) / (2 * kCaseCount));
  std::printf("  %-28s %8.2f us\n", "statistical, default",
              1e6 * (seconds[3] - seconds[2]) / statistical_run_count);
  std::printf("  %-28s %8.2f us\n", "a fork for each run", 1e6 * seconds[4] / kForkCount);
}

void PrintSpeedUp() {
  constexpr int kCaseCount = 2000;
  const BusySubject subject(100e-6, /*calls_srand=*/true);
  const std::vector<double> seconds =
      MeasureSeconds(GetWallSeconds, 5,
                     {[&] { RunPerRunCheck(subject, kCaseCount, Threads(1)); },
                      [&] { RunPerRunCheck(subject, kCaseCount, Processes(2)); },
                      [&] { RunStatisticalCheck(subject, Threads(1)); },
                      [&] { RunStatisticalCheck(subject, Processes(2)); },
                      [&] { ForkForEachRun(subject, 2 * kCaseCount); },
                      [&] { RunInTwoProcesses(subject, 2 * kCaseCount); }});
  std::printf("  %-28s %8.2fx\n", "per run, 2,000 cases", seconds[0] / seconds[1]);
  std::printf("  %-28s %8.2fx\n", "statistical, default", seconds[2] / seconds[3]);
  std::printf("  %-28s %8.2fx\n", "a fork for each run, serial", seconds[0] / seconds[4]);
  std::printf("  %-28s %8.2fx\n", "two independent processes", seconds[0] / seconds[5]);
}

// Against the default Detect, on the same seeds.
void PrintBudgetDetection() {
  constexpr int kTrialCount = 20;
  constexpr double kShift = 0.03;
  const auto budget = TimeBudget(std::chrono::seconds(1));
  int default_count = 0;
  int budget_count = 0;
  for (int seed = 0; seed < kTrialCount; ++seed) {
    const auto is_detected = [seed](internal::Option option) {
      return CheckStat(DrawCentered, 0.0, Add(kShift), Unchanged(), IndependentSeeds(), Seed(seed),
                       option)
                 .verdict() == Verdict::kViolated;
    };
    default_count += is_detected(Threads(1));
    budget_count += is_detected(budget);
  }
  std::printf("  a shift of %g SD: detected in %d of %d trials, and in %d by default\n", kShift,
              budget_count, kTrialCount, default_count);
  for (const double run_seconds : {100e-9, 100e-6, 5e-3}) {
    const BusySubject subject(run_seconds, /*calls_srand=*/false);
    const Result result = CheckStat(subject, 0.0, Add(1), ShiftedBy(1), IndependentSeeds(), budget);
    RequirePass(result);
    std::printf("  %g us subject: Detect %g in %.3f s\n", 1e6 * run_seconds,
                result.findings().detect,
                1e-6 * static_cast<double>(result.findings().duration_us));
  }
}

void RunBenchmarks() {
  std::puts("Crash reports: CPU time of one check of a 100 ns subject");
  const BusySubject subject(100e-9, /*calls_srand=*/false);
  PrintCrashReportOverhead("statistical, default",
                           [&] { RunStatisticalCheck(subject, Threads(1)); });
  PrintCrashReportOverhead("per run, 100 cases", [&] { RunPerRunCheck(subject, 100, Threads(1)); });
  PrintCrashReportOverhead("per run, 10,000 cases",
                           [&] { RunPerRunCheck(subject, 10'000, Threads(1)); });
  std::puts("Processes(1): added CPU time for each run");
  PrintIsolationOverhead();
  std::puts("Processes(2): speed-up for a 100 us subject that calls srand");
  PrintSpeedUp();
  std::puts("TimeBudget of 1 s");
  PrintBudgetDetection();
}

}  // namespace
}  // namespace metamorph::test

int main() { metamorph::test::RunBenchmarks(); }
