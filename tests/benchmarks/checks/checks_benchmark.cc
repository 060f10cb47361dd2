// The library's own time and memory, through Check and CheckStat, beside what a user would
// otherwise write.

#include <metamorph/metamorph.h>
#include <rapidcheck.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numbers>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "support/subjects.h"

namespace metamorph::test {
namespace {

using Doubles = std::vector<double>;

// The minimum over the repetitions, which other processes affect least.
double MeasureSeconds(const std::function<void()>& work, int repetitions = 3) {
  double min_seconds = HUGE_VAL;
  while (repetitions-- > 0) {
    const auto start = std::chrono::steady_clock::now();
    work();
    min_seconds =
        std::min(min_seconds,
                 std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return min_seconds;
}

std::int64_t GetRunCount(const Result& result, Verdict expected = Verdict::kHolds) {
  if (result.verdict() != expected) {
    std::puts(result.report().c_str());
    std::exit(1);
  }
  return result.runs();
}

// A normal draw that takes a given time.
class BusyLoopSubject {
 public:
  explicit BusyLoopSubject(double microseconds) {
    Rng rng;
    steps_ = static_cast<int>(steps_ * microseconds * 1e-6 /
                              MeasureSeconds([&] { (*this)(0, rng); }, 9));
  }

  double operator()(double centre, Rng& rng) const {
    volatile double sink = 1;
    for (int i = 0; i < steps_; ++i) sink = std::sqrt(sink + 1);
    return std::normal_distribution<>(centre)(rng);
  }

 private:
  int steps_ = 100'000;
};

// Welch's statistic on the 8,552 runs per side that give the default Alpha and Power.
double RunFixedSizeTTest(const BusyLoopSubject& subject, Rng& rng) {
  constexpr int kRuns = 8552;
  std::array<double, 2> sums{};
  std::array<double, 2> squares{};
  for (int run = 0; run < kRuns; ++run) {
    for (std::size_t side = 0; side < 2; ++side) {
      const double y = subject(static_cast<double>(side), rng) - static_cast<double>(side);
      sums[side] += y;
      squares[side] += y * y;
    }
  }
  return (sums[1] - sums[0]) /
         std::sqrt(squares[0] + squares[1] - (sums[0] * sums[0] + sums[1] * sums[1]) / kRuns);
}

void CompareWithTTest() {
  constexpr int kChecks = 40;
  const BusyLoopSubject subject(3);
  Rng rng(std::random_device{}());
  const double peer_seconds = MeasureSeconds([&] {
    for (int i = 0; i < kChecks; ++i) {
      if (std::abs(RunFixedSizeTTest(subject, rng)) > 6) std::abort();
    }
  });
  std::printf("A pass with a 3 us subject; a fixed-size t-test takes %.1f ms\n",
              1e3 * peer_seconds / kChecks);
  const auto print_row = [&](const char* name, const auto& relation, internal::Option seeds) {
    const double own_seconds = MeasureSeconds(
        [&] {
          for (int i = 0; i < kChecks; ++i)
            GetRunCount(CheckStat(subject, 0.0, Add(1), relation, seeds, Seed(rng())));
        },
        1);
    std::printf("  %-34s %6.2f ms  %5.1f times as fast\n", name, 1e3 * own_seconds / kChecks,
                peer_seconds / own_seconds);
  };
  print_row("Mean, independent seeds", Mean(ShiftedBy(1)), IndependentSeeds());
  print_row("bare relation, independent seeds", ShiftedBy(1), IndependentSeeds());
  print_row("Mean, shared seeds", Mean(ShiftedBy(1)), Threads(1));
  print_row("bare relation, shared seeds", ShiftedBy(1), Threads(1));
}

struct SilentListener : rc::detail::TestListener {
  void onTestCaseFinished(const rc::detail::CaseDescription& /*test*/) override {}
  void onShrinkTried(const rc::detail::CaseDescription& /*shrink*/, bool /*accepted*/) override {}
  void onTestFinished(const rc::detail::TestMetadata& /*test*/,
                      const rc::detail::TestResult& /*result*/) override {}
};

void CompareWithRapidCheck() {
  std::puts("A per-run check, per case");
  const auto print_row = [](const char* name, int cases, const auto& run_check,
                            const auto& property) {
    const int checks = 100'000 / cases;
    rc::detail::TestParams parameters;
    parameters.maxSuccess = cases;
    SilentListener listener;
    const double peer_seconds = MeasureSeconds([&] {
      for (int i = 0; i < checks; ++i) {
        const auto result =
            rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters, listener);
        if (!result.template is<rc::detail::SuccessResult>()) std::abort();
      }
    });
    const double own_seconds = MeasureSeconds([&] {
      for (int i = 0; i < checks; ++i) GetRunCount(run_check(cases));
    });
    std::printf("  %-16s %7d cases  %6.0f ns; RapidCheck %6.0f ns  %5.1f times as fast\n", name,
                cases, own_seconds * 1e4, peer_seconds * 1e4, peer_seconds / own_seconds);
  };
  const auto sine = [](double x) { return std::sin(x); };
  const auto sum = [](const std::vector<int>& values) {
    return std::reduce(values.begin(), values.end());
  };
  for (const int cases : {100, 100'000}) {
    print_row(
        "sine", cases,
        [&](int n) {
          return Check(sine, Uniform(-10.0, 10.0), Add(2 * std::numbers::pi), Unchanged(),
                       Cases(n));
        },
        [&] {
          const double x = *rc::gen::inRange(-1'000'000, 1'000'000) * 1e-5;
          RC_ASSERT(std::abs(sine(x + 2 * std::numbers::pi) - sine(x)) < 1e-9);
        });
    print_row(
        "sum of 20 ints", cases,
        [&](int n) {
          return Check(sum, VectorOf(Uniform(0, 99), 20), Reverse(), Unchanged(), Cases(n));
        },
        [&] {
          const auto values = *rc::gen::container<std::vector<int>>(20, rc::gen::inRange(0, 100));
          RC_ASSERT(sum(values) == sum({values.rbegin(), values.rend()}));
        });
  }
}

// In a child process, so that its peak memory is its own. `work` returns a count of values.
void MeasureTimeAndMemory(const std::string& name, const std::function<std::int64_t()>& work) {
  std::fflush(stdout);
  if (fork() == 0) {
    std::int64_t values = 0;
    const double seconds = MeasureSeconds([&] { values = work(); }, 1);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("  %-36s %8.3f s  %5.0f ns a value  %5ld MB\n", name.c_str(), seconds,
                1e9 * seconds / static_cast<double>(values), usage.ru_maxrss / 1024);
    std::exit(0);
  }
  wait(nullptr);
}

void MeasureScaling() {
  std::puts("Growth, with a subject of a few nanoseconds a value and independent seeds");
  for (const int cases : {100'000, 10'000'000}) {
    MeasureTimeAndMemory(std::to_string(cases) + " generated cases", [=] {
      return 2 * GetRunCount(Check(Square, Uniform(0.0, 1.0), Negate(), Unchanged(), Cases(cases)));
    });
  }
  const auto batch = [](int size) {
    return [size](double centre, Rng& rng) {
      Doubles values(static_cast<std::size_t>(size));
      for (double& value : values) value = DrawCentered(centre, rng);
      return values;
    };
  };
  const auto print_row = [&](const std::string& name, int size, const auto& relation,
                             internal::Option option) {
    MeasureTimeAndMemory(name, [&] {
      return 2 *
             GetRunCount(
                 CheckStat(batch(size), 0.0, Add(1), relation, IndependentSeeds(), option)) *
             size;
    });
  };
  for (const int size : {10, 100, 1000, 10'000})
    print_row(std::to_string(size) + " components", size, ShiftedBy(1), Threads(1));
  MeasureTimeAndMemory("1000 means, each off by Detect", [&] {
    return 2000 *
           GetRunCount(CheckStat(batch(1000), 0.0, Add(0.1), Mean(Unchanged()), IndependentSeeds()),
                       Verdict::kViolated);
  });
  print_row("Detect(0.03)", 1, ShiftedBy(1), Detect(0.03));
  print_row("Detect(0.003)", 1, ShiftedBy(1), Detect(0.003));
  print_row("Quantile, Detect(0.01)", 1, Quantile(0.9, ShiftedBy(1)), Detect(0.01));
  print_row("Variance, Detect(0.01)", 1, Variance(Unchanged()), Detect(0.01));
  for (const int size : {100, 10'000})
    print_row("Pooled, batches of " + std::to_string(size), size, Pooled(ShiftedBy(1)), Threads(1));
  for (const int runs : {10'000, 1'000'000})
    print_row("Runs(" + std::to_string(runs) + ")", 1, ShiftedBy(1), Runs(runs));
  MeasureTimeAndMemory("500 categories", [] {
    const auto label = [](int /*x*/, Rng& rng) { return std::to_string(rng() % 500); };
    return 2 * GetRunCount(CheckStat(label, 0, Add(1), Unchanged(), IndependentSeeds()));
  });
}

void MeasureTwoThreads() {
  std::puts("Threads(2) against one thread, with a 100 us subject");
  const BusyLoopSubject subject(100);
  const auto print_row = [](const char* name, const std::function<Result(int)>& check) {
    std::printf("  %-12s %4.2f times as fast\n", name,
                MeasureSeconds([&] { GetRunCount(check(1)); }) /
                    MeasureSeconds([&] { GetRunCount(check(2)); }));
  };
  print_row("per run", [&](int n) {
    return Check(subject, Uniform(0.0, 1.0), Add(1), ShiftedBy(1), Cases(2000), Threads(n));
  });
  print_row("statistical", [&](int n) {
    return CheckStat(subject, 0.0, Add(1), ShiftedBy(1), IndependentSeeds(), Seed(1), Threads(n));
  });
}

}  // namespace
}  // namespace metamorph::test

int main() {
  // First, while this process is still small.
  metamorph::test::MeasureScaling();
  metamorph::test::CompareWithTTest();
  metamorph::test::CompareWithRapidCheck();
  metamorph::test::MeasureTwoThreads();
}
