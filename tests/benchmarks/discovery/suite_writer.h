#ifndef METAMORPH_TESTS_BENCHMARKS_DISCOVERY_SUITE_WRITER_H_
#define METAMORPH_TESTS_BENCHMARKS_DISCOVERY_SUITE_WRITER_H_

#include <metamorph/discover.h>

#include <chrono>
#include <ctime>
#include <fstream>
#include <iostream>
#include <string>

// Prints each discovery with its time, and collects the tests in the file that argv[1] names.
class SuiteWriter {
 public:
  SuiteWriter(int argc, char** argv) : file_(argc > 1 ? argv[1] : "/dev/null") {}

  // Call it directly after each discovery, since it measures the time from the previous call.
  metamorph::Discovery Add(const metamorph::Discovery& discovery) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    std::cout << "\n=== " << static_cast<double>(std::clock() - cpu_start_) / CLOCKS_PER_SEC
              << " s of CPU time, " << elapsed.count() << " s elapsed\n"
              << discovery.report << std::flush;
    file_ << discovery.test_code << std::flush;
    start_ = std::chrono::steady_clock::now();
    cpu_start_ = std::clock();
    return discovery;
  }

 private:
  std::ofstream file_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::clock_t cpu_start_ = std::clock();
};

#endif  // METAMORPH_TESTS_BENCHMARKS_DISCOVERY_SUITE_WRITER_H_
