#include "check/discovery/run_discovery.h"

#include <algorithm>
#include <utility>

#include "check/discovery/catalog.h"
#include "check/discovery/derived_check.h"
#include "check/discovery/joint_scalings.h"
#include "check/discovery/per_run_phase.h"
#include "check/discovery/redundancy.h"
#include "check/discovery/statistical_phase.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

// The inputs that show which parts vary. A rare event needs many.
constexpr std::int64_t kMaxProbeCaseCount = 256;
constexpr std::int64_t kMinProbeCaseCount = 32;

constexpr std::size_t kMaxListedErrorCount =
    3;  // Those of primary transformations come in addition.

constexpr std::size_t kMaxTestsPerMember = 5;
constexpr std::size_t kMinTestLimit = 10;

void ValidateDiscoveryOptions(const Plan& plan) {
  using enum Option::Kind;
  constexpr std::array kAccepted = {kAssume,  kDescribe,  kCases,      kDetect,    kSeed,
                                    kThreads, kProcesses, kRunTimeout, kTimeBudget};
  for (const Option& option : plan.options) {
    if (std::ranges::count(kAccepted, option.kind) == 0)
      ThrowError(ErrorCode::kOptionInDiscovery, {PrintOption(option)});
  }
}

std::vector<PartClaim> ListPerRunClaims(const DiscoverySession& session,
                                        const TransformationCandidate& candidate, bool is_implied) {
  std::vector<PartClaim> claims;
  for (std::size_t i = 0; i < candidate.parts.size(); ++i) {
    const OutputPart& part = session.parts()[i];
    if (!part.IsUsable() || candidate.parts[i].is_implied != is_implied) continue;
    if (auto claim = candidate.parts[i].evidence.GetClaim(part))
      claims.push_back(*std::move(claim));
  }
  return claims;
}

class DiscoveryRun {
 public:
  DiscoveryRun(DiscoverySession& session, DiscoveryOutcome& outcome)
      : session_(session), outcome_(outcome) {}

  void FindTests() {
    session_.ranges = session_.case_factory.MeasureRanges();
    std::vector<TransformationCandidate*> candidates;
    for (Transformation& each : ListTransformations(session_.subject, session_.ranges)) {
      session_.candidates.push_back({std::move(each)});
      candidates.push_back(&session_.candidates.back());
    }
    if (candidates.empty()) ThrowError(ErrorCode::kNoTransformations);

    session_.sampler.ExpectRuns(session_.case_count * std::ssize(session_.ranges));
    const bool has_budget = session_.context.settings.time_budget_is_limit;
    session_.sampler.MeasureParts(session_.case_factory.Create(std::clamp(
        has_budget ? 0 : session_.case_count / 8, kMinProbeCaseCount, kMaxProbeCaseCount)));
    // The indicator of a rare event looks constant in so few runs. All the outputs are stored.
    const auto& parts = session_.parts();
    if (!has_budget && std::ranges::all_of(parts, &OutputPart::is_number) &&
        std::ranges::count(parts, OutputPart::Status::kConstant, &OutputPart::status) > 0)
      session_.sampler.MeasureParts(
          session_.case_factory.Create(kMinProbeCaseCount + session_.case_count / 2));
    if (std::ranges::none_of(parts, &OutputPart::IsUsable)) return;

    ScreenCandidates(session_, candidates);
    // Each phase leaves time for the later ones.
    const double share = std::ranges::any_of(session_.parts(), &OutputPart::is_random) ? 0.15 : 0.4;
    ConfirmPerRunClaims(session_, share);
    FindJointScalings(session_);
    ConfirmPerRunClaims(session_, share);
    for (TransformationCandidate& candidate : session_.candidates) AddPerRunTest(candidate);
    FindIneffectiveMembers();
    LocateCounterexamples(session_);
    FindStatisticalClaims(session_);
  }

  // It also summarises a discovery whose time ran out.
  void Summarize() {
    outcome_.parts = session_.parts();
    outcome_.regional_failures = session_.regional_failures;
    std::vector<DropReason> drop_reasons = session_.discarded_drop_reasons;
    for (const TransformationCandidate& candidate : session_.candidates) {
      const Transformation& transformation = candidate.transformation;
      drop_reasons.push_back(candidate.drop_reason);
      if (candidate.error && (transformation.role == Transformation::Role::kPrimary ||
                              outcome_.errors.size() < kMaxListedErrorCount))
        outcome_.errors.emplace_back(transformation, candidate.error);
      if (!candidate.statistical_claims.empty())
        outcome_.tests.push_back({transformation, true, candidate.statistical_claims});
      // Later runs may have found an invalid follow-up input.
      if (candidate.IsDropped()) {
        std::erase_if(outcome_.tests, [&](const DiscoveredTest& test) {
          return test.transformation.edits == transformation.edits;
        });
      }
    }
    outcome_.transformation_count = std::ssize(drop_reasons);
    for (const DropReason reason : drop_reasons) {
      if (reason != DropReason::kNone) ++outcome_.drop_counts[reason];
    }
    RemoveUnusableParts();
    LimitAndSortTests();
  }

 private:
  // A claim that the test's own check does not accept, such as a vacuous one, is withdrawn.
  void AddPerRunTest(TransformationCandidate& candidate) {
    for (std::vector<PartClaim> claims;
         !(claims = ListPerRunClaims(session_, candidate, false)).empty();) {
      const auto [outcome, failing_index] =
          RunDerivedCheck(session_, candidate.transformation, claims, /*statistical=*/false);
      for (std::size_t i = 0; i < claims.size(); ++i) {
        PairEvidence& evidence = candidate.parts[claims[i].part_index].evidence;
        if (outcome.verdict != Verdict::kHolds) {
          if (failing_index.value_or(i) == i) evidence.Refute();
        } else if (outcome_.min_case_count == 0 ||
                   evidence.case_count() < outcome_.min_case_count) {
          outcome_.min_case_count = evidence.case_count();
        }
      }
      if (outcome.verdict != Verdict::kHolds) continue;
      outcome_.tests.push_back({candidate.transformation, false, std::move(claims)});
      break;
    }
    if (auto implied = ListPerRunClaims(session_, candidate, true); !implied.empty())
      outcome_.implied_tests.push_back({candidate.transformation, false, std::move(implied)});
  }

  void FindIneffectiveMembers() {
    for (std::size_t member = 0; member < session_.ranges.size(); ++member) {
      bool has_effect = false;
      for (std::size_t i = 0; i < session_.parts().size(); ++i) {
        const OutputPart& part = session_.parts()[i];
        has_effect = has_effect || (part.IsUsable() ? !session_.IsIndependent(i, member)
                                                    : part.status != OutputPart::Status::kConstant);
      }
      if (!has_effect) outcome_.ineffective_members.push_back(member);
      if (session_.FindPrimary(member) == nullptr) outcome_.untransformed_members.push_back(member);
    }
  }

  void RemoveUnusableParts() {
    for (DiscoveredTest& test : outcome_.tests) {
      std::erase_if(test.claims, [this](const PartClaim& claim) {
        return !outcome_.parts[claim.part_index].IsUsable();
      });
    }
    std::erase_if(outcome_.tests, [](const DiscoveredTest& test) { return test.claims.empty(); });
  }

  void LimitAndSortTests() {
    std::vector<DiscoveredTest>& tests = outcome_.tests;
    const std::size_t limit = std::max(kMinTestLimit, kMaxTestsPerMember * session_.ranges.size());
    // Every member keeps its main tests, and then those with more claims are worth more.
    std::ranges::stable_sort(tests, {}, [](const DiscoveredTest& test) {
      const Transformation& transformation = test.transformation;
      const bool is_main = transformation.role == Transformation::Role::kPrimary ||
                           transformation.IsOnly(EditOperation::kCustom);
      return is_main ? -std::numeric_limits<std::ptrdiff_t>::max() : -std::ssize(test.claims);
    });
    outcome_.omitted_test_count =
        static_cast<std::int64_t>(tests.size() - std::min(limit, tests.size()));
    tests.erase(tests.end() - outcome_.omitted_test_count, tests.end());
    std::ranges::sort(tests, {}, [this](const DiscoveredTest& test) {
      const auto candidate = std::ranges::find_if(session_.candidates, [&](const auto& each) {
        return each.transformation.edits == test.transformation.edits;
      });
      return std::pair(candidate - session_.candidates.begin(), test.statistical);
    });
  }

  DiscoverySession& session_;
  DiscoveryOutcome& outcome_;
};

}  // namespace

DiscoveryOutcome RunDiscovery(const Plan& plan, const DiscoverySubject& subject,
                              const Context& context) {
  DiscoveryOutcome outcome;
  DiscoverySession session(plan, subject, context);
  DiscoveryRun run(session, outcome);
  try {
    ValidateDiscoveryOptions(plan);
    run.FindTests();
  } catch (...) {
    // Only the source's own code runs outside the executor.
    outcome.error = GetCurrentError(Stage::kInput);
    outcome.failing_input = session.sampler.failing_input();
  }
  outcome.has_time_expired = outcome.error.code == ErrorCode::kTimeBudgetExpired;
  if (outcome.has_time_expired) outcome.error = {};
  if (!outcome.error) run.Summarize();
  outcome.run_count = session.sampler.run_count();
  return outcome;
}

}  // namespace metamorph::internal
