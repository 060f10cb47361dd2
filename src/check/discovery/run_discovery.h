#ifndef METAMORPH_SRC_CHECK_DISCOVERY_RUN_DISCOVERY_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_RUN_DISCOVERY_H_

// The entry point of a discovery, and its result as data. src/format turns that into text.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "check/discovery/session.h"

namespace metamorph::internal {

// The claims on one transformation, in order of their parts.
struct DiscoveredTest {
  Transformation transformation;
  bool statistical;
  std::vector<PartClaim> claims;
};

struct DiscoveryOutcome {
  CheckError error;
  std::string failing_input;  // Of the error; may be empty.

  std::vector<OutputPart> parts;
  std::vector<DiscoveredTest> tests;
  std::vector<DiscoveredTest> implied_tests;
  std::int64_t omitted_test_count = 0;  // Beyond the limit on their number.

  std::vector<std::size_t> ineffective_members;
  std::vector<std::size_t> untransformed_members;  // With no valid transformation of their own.
  std::vector<RegionalFailure> regional_failures;

  std::int64_t transformation_count = 0;
  std::map<DropReason, std::int64_t> drop_counts;
  std::vector<std::pair<Transformation, CheckError>> errors;  // Of some dropped transformations.
  std::int64_t run_count = 0;
  std::int64_t min_case_count = 0;  // Over the per-run claims; 0 if there are none.
  bool has_time_expired = false;
};

// It does not throw: an exception becomes the outcome's error.
DiscoveryOutcome RunDiscovery(const Plan& plan, const DiscoverySubject& subject,
                              const Context& context);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_RUN_DISCOVERY_H_
