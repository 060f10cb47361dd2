#ifndef METAMORPH_SRC_CLI_MUTATE_RUNNER_H_
#define METAMORPH_SRC_CLI_MUTATE_RUNNER_H_

#include <cstddef>
#include <string>
#include <vector>

#include "cli/mutate/mutate.h"
#include "cli/mutate/plan.h"
#include "cli/mutate/test_program.h"

namespace metamorph::mutate {

// An output that a test recorded from the original code.
struct ReferenceOutput {
  std::size_t test;
  std::string name;
  std::vector<double> values;
  std::string rejection_reason;  // Empty if sensitivity can be measured against it.
};

// The results of the tests on the original code.
struct Baseline {
  std::vector<TestDescriptor> tests;  // Without the skipped tests.
  std::vector<ProcessResult> isolated_runs;
  std::size_t skipped_count = 0;
  std::vector<bool> can_batch_tests;  // By program.
  std::vector<ReferenceOutput> references;
  std::vector<ReferenceOutput> rejected_references;

  const TestOutcome& GetOutcome(std::size_t test) const {
    return isolated_runs[test].outcomes.begin()->second;
  }
};

// Runs each test in a process of its own, as ctest does. Throws if one fails.
Baseline RunBaseline(const std::vector<TestProgram>& programs, const Options& options);

// Sets the status and the sensitivities of each pending mutant.
void RunMutants(Plan& plan, const std::vector<TestProgram>& programs, const Baseline& baseline,
                const Options& options);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_RUNNER_H_
