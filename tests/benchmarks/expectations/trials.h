#ifndef METAMORPH_TESTS_BENCHMARKS_EXPECTATIONS_TRIALS_H_
#define METAMORPH_TESTS_BENCHMARKS_EXPECTATIONS_TRIALS_H_

#include <cstdint>
#include <cstdio>
#include <ctime>
#include <functional>
#include <random>
#include <string>

#include "metamorph/metamorph.h"

namespace metamorph::benchmark {

inline double GetCpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Prints one row. Every trial has a new seed.
inline void RunTrials(const std::string& name, int trial_count,
                      const std::function<Result(internal::Option seed)>& check) {
  std::random_device device;
  int violated_count = 0;
  int other_count = 0;
  double run_count = 0;
  const double start = GetCpuSeconds();
  for (int trial = 0; trial < trial_count; ++trial) {
    const Result result = check(Seed(device()));
    run_count += static_cast<double>(result.runs());
    if (result.verdict() == Verdict::kViolated) {
      ++violated_count;
    } else if (!result.holds() && other_count++ == 0) {
      std::printf("%s\n", result.report().c_str());
    }
  }
  std::printf("%-62s %5d of %5d violated, %d other, %7.0f runs, %8.2f ms\n", name.c_str(),
              violated_count, trial_count, other_count, run_count / trial_count,
              1e3 * (GetCpuSeconds() - start) / trial_count);
  std::fflush(stdout);
}

}  // namespace metamorph::benchmark

#endif  // METAMORPH_TESTS_BENCHMARKS_EXPECTATIONS_TRIALS_H_
