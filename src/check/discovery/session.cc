#include "check/discovery/session.h"

#include <algorithm>

namespace metamorph::internal {
namespace {

// A relation that fails on 3 inputs in 10,000 passes this many with probability 1e-4.
constexpr std::int64_t kDefaultConfirmationCaseCount = 30'000;

bool EditsOnly(const TransformationCandidate& candidate, std::size_t member_index) {
  return !candidate.parts.empty() &&
         std::ranges::all_of(candidate.transformation.edits, [member_index](const Edit& edit) {
           return edit.member_index == member_index && edit.operation != EditOperation::kSwap &&
                  edit.operation != EditOperation::kCustom;
         });
}

}  // namespace

DiscoveryClock::DiscoveryClock(const Context& context) : context_(context) {
  if (context.settings.time_budget_is_limit)
    deadline_ = context.executor.GetTime() + Seconds(*context.settings.time_budget_seconds);
}

std::optional<Seconds> DiscoveryClock::GetDeadline(double share) const {
  if (!deadline_) return std::nullopt;
  const Seconds now = context_.executor.GetTime();
  return now + share * (*deadline_ - now);
}

bool DiscoveryClock::HasPassed(std::optional<Seconds> deadline) const {
  return deadline && context_.executor.GetTime() >= *deadline;
}

void DiscoveryClock::ValidateTimeRemains() const {
  if (HasPassed(deadline_)) ThrowError(ErrorCode::kTimeBudgetExpired);
}

std::int64_t DiscoveryClock::Update(std::int64_t run_count, std::int64_t expected_run_count) {
  constexpr std::int64_t kRunsPerClockReading = 8;
  context_.progress.CountRun(total_run_forecast > 0 ? total_run_forecast : expected_run_count);
  if (deadline_ && run_count % kRunsPerClockReading == 0) ValidateTimeRemains();
  return 1;
}

DiscoverySession::DiscoverySession(const Plan& discovery_plan,
                                   const DiscoverySubject& discovery_subject,
                                   const Context& outer_context)
    : plan(discovery_plan),
      subject(discovery_subject),
      clock(outer_context),
      context{outer_context.settings, outer_context.seed, outer_context.executor, clock,
              outer_context.budget},
      case_factory(plan, subject, Rng::Derive(context.seed, 0)),
      sampler(plan, subject, context),
      case_count(kDefaultConfirmationCaseCount),
      check_seeds(Rng::Derive(context.seed, 1)) {
  const auto cases = std::ranges::find(plan.options, Option::Kind::kCases, &Option::kind);
  if (cases != plan.options.end()) case_count = static_cast<std::int64_t>(cases->number);
}

const TransformationCandidate* DiscoverySession::FindPrimary(std::size_t member_index) const {
  const auto found = std::ranges::find_if(
      candidates, [member_index](const auto& each) { return EditsOnly(each, member_index); });
  return found == candidates.end() ? nullptr : &*found;
}

bool DiscoverySession::IsIndependent(std::size_t part_index, std::size_t member_index) const {
  return FindPrimary(member_index) != nullptr &&
         std::ranges::all_of(candidates, [&](const TransformationCandidate& each) {
           return !EditsOnly(each, member_index) || each.parts[part_index].evidence.IsUnaffected();
         });
}

}  // namespace metamorph::internal
