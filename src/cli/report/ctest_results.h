#ifndef METAMORPH_SRC_CLI_REPORT_CTEST_RESULTS_H_
#define METAMORPH_SRC_CLI_REPORT_CTEST_RESULTS_H_

// The output of `ctest --output-junit`, which also covers the programs that write no record.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace metamorph::report {

struct CtestFailure {
  std::string test_name;
  std::string output;
};

struct CtestResults {
  std::int64_t test_count = 0;
  std::vector<CtestFailure> failures;
};

// Throws a std::exception that states the defect in `file`.
CtestResults ReadCtestResults(const std::filesystem::path& file);

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_CTEST_RESULTS_H_
