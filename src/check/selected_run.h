#ifndef METAMORPH_SRC_CHECK_SELECTED_RUN_H_
#define METAMORPH_SRC_CHECK_SELECTED_RUN_H_

// Executes one pair of runs on the calling thread, with the seeds that it has in the whole check.

#include <cstddef>
#include <cstdint>

#include "check/context.h"
#include "check/outcome.h"
#include "check/study/run_study.h"

namespace metamorph::internal {

// The value of METAMORPH_RUN.
struct RunSelection {
  std::uint64_t check_index = 0;
  RunRequest request;
};

// The verdict is "error" if the pair has an error, and otherwise "undecided".
CheckOutcome RunSelectedPair(const Plan& plan, const Context& context,
                             const RunSelection& selection);

// Executes all runs of the selected input. The outcome always has an error.
StudyOutcome RunSelectedStudyInput(const Plan& plan, const Context& context,
                                   const StudyDesign& design, const StudyExperiment& experiment,
                                   const RunSelection& selection);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_SELECTED_RUN_H_
