#ifndef METAMORPH_SRC_CLI_MUTATE_REPORTS_H_
#define METAMORPH_SRC_CLI_MUTATE_REPORTS_H_

#include <array>
#include <cstddef>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "cli/mutate/mutate.h"
#include "cli/mutate/plan.h"
#include "cli/mutate/runner.h"
#include "cli/mutate/sensitivity.h"

namespace metamorph::mutate {

// A subset of the tests that kills every mutant that the whole suite kills.
std::vector<SelectedSet> ComputeReducedSuite(const Plan& plan, const Baseline& baseline);

// Statistics of the mutants that are covered by a test that records an output.
struct SensitivityTable {
  SensitivityTable(const Plan& plan, const Baseline& baseline);

  std::vector<std::size_t> mutants;
  std::vector<double> max_sensitivities;         // Parallel to `mutants`.
  std::array<std::size_t, 4> counts{};           // By SensitivityClass.
  std::vector<SelectedSet> revealing_outputs;    // Cover the classes large and error.
  std::vector<std::pair<double, double>> curve;  // Tolerance and detection rate.
};

void PrintSummary(std::ostream& out, const Plan& plan, const Baseline& baseline,
                  const Options& options);

// JSON in the schema of Stryker's mutation-testing-elements.
std::string FormatMutationReport(const Plan& plan, const Baseline& baseline,
                                 const Options& options);
std::string FormatSensitivityReport(const Plan& plan, const Baseline& baseline);

// A path as reports show it: relative to `options.root`, if it is under that directory.
std::string GetDisplayName(const std::filesystem::path& file, const Options& options);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_REPORTS_H_
