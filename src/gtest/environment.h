#ifndef METAMORPH_SRC_GTEST_ENVIRONMENT_H_
#define METAMORPH_SRC_GTEST_ENVIRONMENT_H_

#include <cstdint>
#include <optional>
#include <string>

#include "check/selected_run.h"
#include "metamorph/internal/error.h"

namespace metamorph::internal {

// The METAMORPH_ variables. An empty one counts as unset.
struct Environment {
  std::optional<std::uint64_t> seed;
  std::optional<double> detect;
  std::optional<double> time_budget_seconds;
  std::optional<int> halving_count;
  std::optional<RunSelection> run;
  std::optional<bool> updates_baselines;
  bool verbose = false;
  std::string report_dir;
  std::string run_id;
  CheckError error;  // For a variable with an invalid value.
};

Environment ReadEnvironment();

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_ENVIRONMENT_H_
