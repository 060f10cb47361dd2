#ifndef METAMORPH_SRC_GTEST_BASELINES_H_
#define METAMORPH_SRC_GTEST_BASELINES_H_

// Finds, loads and stores the baseline of a check in the current test.

#include "check/outcome.h"
#include "check/settings.h"
#include "metamorph/internal/plan.h"

namespace metamorph::internal {

// If the plan has a baseline, sets its path, and either loads it or asks for it to be recorded.
void PrepareBaseline(const Plan& plan, bool updates_baselines, Settings& settings);

// Writes a baseline that the check has recorded. A failure becomes the outcome's error.
void StoreBaseline(const Settings& settings, CheckOutcome& outcome);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_BASELINES_H_
