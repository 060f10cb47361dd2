#ifndef METAMORPH_SRC_CHECK_RUN_CHECK_H_
#define METAMORPH_SRC_CHECK_RUN_CHECK_H_

// The entry point of this layer.

#include "check/context.h"
#include "check/outcome.h"
#include "metamorph/internal/plan.h"

namespace metamorph::internal {

// Runs a plan of any kind. It does not throw: an exception becomes the verdict "error".
CheckOutcome RunCheck(const Plan& plan, const Context& context);

// The kinds of check behind RunCheck. They throw their errors, and leave a partial outcome.
void RunPerRunCheck(const Plan& plan, const Context& context, CheckOutcome& outcome);
void RunStatisticalCheck(const Plan& plan, const Context& context, CheckOutcome& outcome);
void RunSearch(const Plan& plan, const Context& context, CheckOutcome& outcome);
void RecordBaseline(const Plan& plan, const Context& context, CheckOutcome& outcome);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_RUN_CHECK_H_
