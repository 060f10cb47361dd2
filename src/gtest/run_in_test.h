#ifndef METAMORPH_SRC_GTEST_RUN_IN_TEST_H_
#define METAMORPH_SRC_GTEST_RUN_IN_TEST_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "check/context.h"
#include "check/selected_run.h"

namespace metamorph::internal {

struct ContextSummary {
  Settings settings;
  std::uint64_t replay_seed = 0;
  std::string replay_command;
  CheckError error;  // Why there was no context.
};

// The arguments of one check, study or discovery.
struct Invocation {
  const Plan& plan;
  const Context& context;
  std::optional<RunSelection> selection;  // METAMORPH_RUN.
  bool is_selected;
};

// The parts of an outcome that its replay command depends on.
struct FailureSummary {
  CheckError error;
  std::optional<int> halving_count = {};
};

using ContextUser = std::function<FailureSummary(const Invocation&)>;

// Calls `run` with a context made from the plan's options and the environment.
ContextSummary RunWithContext(const Plan& plan, const ContextUser& run);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_RUN_IN_TEST_H_
