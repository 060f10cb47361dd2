// Runs a discovery in the current test. It has a file of its own, so that a program without one
// links none of its code.

#include <gtest/gtest.h>

#include <string>

#include "check/discovery/run_discovery.h"
#include "format/discovery/summary.h"
#include "gtest/records.h"
#include "gtest/run_in_test.h"
#include "metamorph/discover.h"

namespace metamorph::internal {

Discovery RunDiscoveryInTest(const Plan& plan, const DiscoverySubject& subject,
                             const char* arguments) {
  DiscoveryOutcome outcome;
  const ContextSummary summary = RunWithContext(plan, [&](const Invocation& invocation) {
    outcome = RunDiscovery(plan, subject, invocation.context);
    return FailureSummary{outcome.error};
  });
  if (summary.error) outcome.error = summary.error;
  if (outcome.error) throw DiscoveryError(FormatDiscoveryError(outcome) + "\n", outcome.error);
  Discovery discovery = MakeDiscovery(plan, subject, outcome, arguments);
  if (const std::string error = RecordDiscovery(discovery); !error.empty()) ADD_FAILURE() << error;
  return discovery;
}

}  // namespace metamorph::internal
