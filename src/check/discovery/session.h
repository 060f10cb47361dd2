#ifndef METAMORPH_SRC_CHECK_DISCOVERY_SESSION_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_SESSION_H_

// The state that the phases of one discovery share.

#include <cstdint>
#include <optional>
#include <vector>

#include "check/choice_analysis.h"
#include "check/context.h"
#include "check/discovery/candidate.h"
#include "check/discovery/input_cases.h"
#include "check/discovery/pair_sampler.h"

namespace metamorph::internal {

// A claim that holds except in a region of the inputs.
struct RegionalFailure {
  Transformation transformation;
  PartClaim claim;
  bool statistical;
  FailureRegion region;
  std::string input;
};

// Forwards the progress, and ends the discovery with kTimeBudgetExpired once its budget has
// elapsed.
class DiscoveryClock final : public ProgressObserver {
 public:
  explicit DiscoveryClock(const Context& context);

  // The time at which `share` of the remaining budget has elapsed; nothing without a budget.
  std::optional<Seconds> GetDeadline(double share) const;
  bool HasPassed(std::optional<Seconds> deadline) const;

  // Throws kTimeBudgetExpired if the budget has elapsed.
  void ValidateTimeRemains() const;

  // While it is positive, it replaces the forecast of a check that is only a part of the discovery.
  std::int64_t total_run_forecast = 0;

 private:
  std::int64_t Update(std::int64_t run_count, std::int64_t expected_run_count) override;

  const Context& context_;
  std::optional<Seconds> deadline_;
};

struct DiscoverySession {
  DiscoverySession(const Plan& discovery_plan, const DiscoverySubject& discovery_subject,
                   const Context& outer_context);
  DiscoverySession(const DiscoverySession&) = delete;
  DiscoverySession& operator=(const DiscoverySession&) = delete;

  const std::vector<OutputPart>& parts() const { return sampler.parts(); }

  // The first valid transformation of that member alone; null if there is none.
  const TransformationCandidate* FindPrimary(std::size_t member_index) const;

  // Whether no transformation of that member alone has changed that part.
  bool IsIndependent(std::size_t part_index, std::size_t member_index) const;

  const Plan& plan;
  const DiscoverySubject& subject;
  DiscoveryClock clock;
  Context context;  // Its progress observer is `clock`.
  InputCaseFactory case_factory;
  PairSampler sampler;
  std::int64_t case_count;  // The random inputs on which a per-run claim is confirmed.
  Rng check_seeds;

  std::vector<MemberRange> ranges;
  CandidateList candidates;
  // One for each transformation that was tried and is not kept in `candidates`.
  std::vector<DropReason> discarded_drop_reasons;
  std::vector<RegionalFailure> regional_failures;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_SESSION_H_
