#ifndef METAMORPH_SRC_CHECK_SETTINGS_H_
#define METAMORPH_SRC_CHECK_SETTINGS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "check/baseline.h"
#include "inference/hypothesis_test.h"
#include "metamorph/internal/plan.h"

namespace metamorph::internal {

inline constexpr double kMaxDetect = 10;
// Each halving of Detect takes 4 times the runs, so no time budget reaches this.
inline constexpr int kMaxHalvingCount = 30;

// An input that a search passes to the sequential test.
struct SelectedInput {
  std::int64_t index = 0;
  // The claims whose strict order must show a change here; the others count as weak. Unset for all.
  std::optional<std::vector<std::size_t>> strict_claims = {};
};

// A check's options, validated and with the defaults filled in.
struct Settings {
  // Turns the settings of a search into those of its tests.
  void SelectInputs(std::vector<SelectedInput> inputs) {
    candidate_count = 0;
    input_count = std::ssize(inputs);
    selected_inputs = std::move(inputs);
  }

  std::int64_t input_count = 0;  // Listed and generated.
  std::int64_t listed_run_count =
      0;  // In a per-run check: the seeds of all listed inputs together.

  std::int64_t candidate_count = 0;  // The generated inputs to search; 0 without a search.
  std::vector<SelectedInput>
      selected_inputs;  // If not empty, they replace the first `input_count`.
  std::optional<ChoiceControl> choice_control;
  std::int64_t run_block = 0;  // See kRunBlockSize.
  bool probes_shared_data = true;
  bool subject_is_random = false;              // Whether that is known from other inputs.
  std::vector<double> ranges_at_other_inputs;  // By column index; see Column.
  std::uint64_t changed_arms = 0;  // The follow-ups that are known to change other inputs.
  double allowed_violation_rate = 0;
  bool tests_violation_rate = false;  // If so, `input_count` is only the least number of inputs.
  std::string baseline_path;
  std::shared_ptr<const Baseline> baseline;
  bool records_baseline = false;  // Instead of checking.
  std::optional<std::pair<double, double>> output_range;
  std::optional<std::uint64_t> seed;
  int thread_count = 1;
  int process_count = 0;  // 0 if the subject runs in the calling process.
  std::optional<double> run_timeout_seconds;
  std::optional<double> time_budget_seconds;
  bool time_budget_is_limit = false;  // If not, it only adds runs to a check that has passed.
  std::optional<int> halving_count;   // Of Detect, for each input. It replaces the clock.
  TestParameters test;                // Its alpha is that of the whole assertion.
};

// As the user wrote it, such as "Runs(100)".
std::string PrintOption(const Option& option);

// Throws for an option that is out of range or conflicts with another. `environment_detect` applies
// only without a Detect option.
Settings ReadSettings(const Plan& plan, std::optional<double> environment_detect);

// Applies METAMORPH_TIME_BUDGET and METAMORPH_DETECT_HALVINGS, if the check has a sequential test.
void ApplyEnvironmentBudget(const Plan& plan, std::optional<double> seconds,
                            std::optional<int> halving_count, Settings& settings);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_SETTINGS_H_
