#include "check/discovery/per_run_phase.h"

#include <algorithm>
#include <utility>

#include "check/discovery/redundancy.h"

namespace metamorph::internal {
namespace {

using CandidatePointers = std::vector<TransformationCandidate*>;

constexpr std::int64_t kScreeningCaseCount = 64;
// A fit uses at most this many numbers of one output. All of them can refute it.
constexpr std::size_t kMaxFittedCellCount = 8;

constexpr std::int64_t kMaxBatchSize = 2048;
// Small batches keep the overrun of a deadline small.
constexpr std::int64_t kMaxTimedBatchSize = 128;
constexpr std::int64_t kCasesPerCorner = 10;
constexpr std::int64_t kCasesPerNeighbor = 10;
constexpr std::int64_t kMaxGenerationCount = 8;

constexpr std::ptrdiff_t kMaxLocatedFailureCount = 3;
constexpr std::int64_t kMaxLocationProbeCount = 400;
constexpr std::int64_t kRandomProbeRunCount = 16;

void ObserveCases(DiscoverySession& session, std::span<const InputCase> cases,
                  const CandidatePointers& candidates) {
  session.sampler.Sample(cases, 1, candidates, [&](const SampledPair& pair) {
    auto& states = candidates[pair.candidate_index]->parts;
    for (std::size_t i = 0; i < states.size(); ++i) {
      PairEvidence& evidence = states[i].evidence;
      if (!session.parts()[i].IsUsable()) evidence.Refute();
      evidence.Observe(cases[pair.case_index], pair.GetSource(i), pair.GetFollowUp(i));
    }
  });
}

// The runs that its least tested claim has had; the maximum if it has none to confirm.
std::int64_t GetConfirmedCaseCount(const TransformationCandidate& candidate) {
  std::int64_t count = std::numeric_limits<std::int64_t>::max();
  for (const auto& state : candidate.parts) {
    if (state.IsSelected()) count = std::min(count, state.evidence.case_count());
  }
  return count;
}

// A hill climb towards a violation of each order, on about `case_count` inputs in all.
void SearchNearClosestCases(DiscoverySession& session, TransformationCandidate& candidate,
                            std::int64_t case_count) {
  const std::int64_t generation_count =
      std::clamp<std::int64_t>(case_count / 4, 1, kMaxGenerationCount);
  for (std::int64_t generation = 0; generation < generation_count; ++generation) {
    std::vector<const InputCase*> parents;
    for (const auto& state : candidate.parts) {
      const InputCase* const closest = state.evidence.GetClosestCase();
      if (closest != nullptr && state.IsSelected()) parents.push_back(closest);
    }
    std::vector<InputCase> cases;
    for (const InputCase* parent : parents) {
      const std::int64_t count = 1 + case_count / generation_count / std::ssize(parents);
      std::ranges::move(session.case_factory.CreateNeighbors(*parent, count),
                        std::back_inserter(cases));
    }
    ObserveCases(session, cases, {&candidate});
  }
}

// Whether the failure is more than the ordinary effect of a member that matters only sometimes.
bool IsSuspicious(const DiscoverySession& session, const TransformationCandidate& candidate,
                  const PartClaim& claim) {
  const Transformation& transformation = candidate.transformation;
  const std::vector<std::size_t> members = transformation.GetMemberIndices();
  if (claim.order != Order::kEqual) return transformation.role == Transformation::Role::kPrimary;
  // A rare change is ordinary if it has one direction, or if one member changes a random output.
  if (claim.map.IsIdentity() &&
      (candidate.parts[claim.part_index].evidence.HasClaim() ||
       (members.size() == 1 && session.parts()[claim.part_index].is_random)))
    return false;
  const auto is_weak = [&](std::size_t member) {
    const TransformationCandidate* const primary = session.FindPrimary(member);
    return primary == nullptr || primary->parts[claim.part_index].evidence.change_share() <= 0.5;
  };
  // A scaling of more members may be the true relation.
  const auto extends_it = [&](const TransformationCandidate& other) {
    return !other.parts.empty() && other.parts[claim.part_index].evidence.HasClaim() &&
           other.transformation.edits.size() > members.size() &&
           other.transformation.IsOnly(EditOperation::kMultiply) &&
           std::ranges::includes(other.transformation.GetMemberIndices(), members);
  };
  return std::ranges::none_of(members, is_weak) &&
         !(transformation.IsOnly(EditOperation::kMultiply) &&
           std::ranges::any_of(session.candidates, extends_it));
}

FailureRegion LocateCounterexample(DiscoverySession& session,
                                   const TransformationCandidate& candidate,
                                   const PairEvidence& evidence) {
  const Counterexample& counterexample = *evidence.counterexample();
  // Bisection would take a few special values for a region.
  if (counterexample.input_case.is_improbable) return {};
  const std::size_t part_index = counterexample.claim.part_index;
  std::int64_t probe_count = 0;
  const std::int64_t run_count = session.parts()[part_index].is_random ? kRandomProbeRunCount : 1;
  const auto probe = [&](const std::vector<Choice>& choices) {
    if (++probe_count > kMaxLocationProbeCount) return ProbeResult::kOutOfBudget;
    InputCase input_case = session.case_factory.Override(counterexample.input_case, choices);
    input_case.is_improbable = true;
    if (!input_case.input) return ProbeResult::kInvalid;
    std::int64_t valid_count = 0;
    std::int64_t violated_count = 0;
    TransformationCandidate copy{candidate.transformation};
    session.sampler.Sample(
        {&input_case, 1}, run_count, std::array{&copy}, [&](const SampledPair& pair) {
          ++valid_count;
          if (evidence.IsViolated(counterexample.claim, pair.GetSource(part_index),
                                  pair.GetFollowUp(part_index)))
            ++violated_count;
        });
    if (valid_count == 0) return ProbeResult::kInvalid;
    return 2 * violated_count >= valid_count ? ProbeResult::kFails : ProbeResult::kPasses;
  };
  const std::vector<Choice> choices = session.case_factory.GetChoices(counterexample.input_case);
  // A failure that depends on the seed more than on the input has no region.
  if (probe(choices) != ProbeResult::kFails) return {};
  return LocateFailure(choices, probe);
}

}  // namespace

CandidatePointers SwitchToFallbacks(const CandidatePointers& candidates) {
  CandidatePointers switched;
  for (TransformationCandidate* candidate : candidates) {
    if (!candidate->IsDropped()) continue;
    candidate->parts.clear();
    Transformation& transformation = candidate->transformation;
    if (transformation.fallback_edits.empty()) continue;
    *candidate = {{std::move(transformation.fallback_edits), transformation.role}};
    switched.push_back(candidate);
  }
  return switched;
}

PairTable CollectPairs(DiscoverySession& session, std::span<const InputCase> cases,
                       std::span<TransformationCandidate* const> candidates) {
  PairTable table(candidates.size(),
                  PairTable::value_type(session.parts().size(), std::vector<ValuePair>()));
  session.sampler.Sample(cases, 1, candidates, [&](const SampledPair& pair) {
    for (std::size_t part_index = 0; part_index < session.parts().size(); ++part_index) {
      auto& pairs = table[pair.candidate_index][part_index];
      const Output& source = pair.GetSource(part_index);
      const Output& follow_up = pair.GetFollowUp(part_index);
      if (!session.parts()[part_index].IsUsable() || !HaveSameShape(source, follow_up))
        pairs.reset();
      // An odd stride reaches the numbers of a matrix with one column, which alternate with lists.
      const std::size_t stride = source.cells.size() / kMaxFittedCellCount | 1;
      for (std::size_t i = pair.case_index % stride; pairs && i < source.cells.size();
           i += stride) {
        if (source.cells[i].is_number())
          pairs->push_back({source.cells[i].value, follow_up.cells[i].value});
      }
    }
  });
  return table;
}

void ScreenCandidates(DiscoverySession& session, CandidatePointers candidates) {
  for (; !candidates.empty(); candidates = SwitchToFallbacks(candidates)) {
    const std::vector<InputCase> cases = session.case_factory.Create(kScreeningCaseCount);
    const PairTable table = CollectPairs(session, cases, candidates);
    CandidatePointers promising;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      TransformationCandidate& candidate = *candidates[i];
      if (candidate.IsDropped() || !candidate.changes_input) continue;
      const Transformation& transformation = candidate.transformation;
      candidate.parts.resize(session.parts().size());
      for (std::size_t part_index = 0; part_index < candidate.parts.size(); ++part_index) {
        if (!table[i][part_index]) continue;
        candidate.parts[part_index].evidence = {
            part_index, session.parts()[part_index], *table[i][part_index],
            transformation.AllowsOrders(), transformation.GetMemberIndices().size() <= 1};
      }
      if (std::ranges::any_of(candidate.parts, &TransformationCandidate::PartState::IsSelected))
        promising.push_back(&candidate);
    }
    // The same runs again, now with all their numbers.
    ObserveCases(session, cases, promising);
  }
}

void ConfirmPerRunClaims(DiscoverySession& session, double budget_share) {
  const std::optional<Seconds> deadline = session.clock.GetDeadline(budget_share);
  const std::int64_t required_count = kScreeningCaseCount + session.case_count;
  for (std::int64_t batch_size = 2 * kCasesPerCorner;;
       batch_size = std::min(2 * batch_size, kMaxBatchSize)) {
    MarkImpliedClaims(session);
    CandidatePointers pending;
    std::int64_t missing_count = 0;
    for (TransformationCandidate& candidate : session.candidates) {
      if (GetConfirmedCaseCount(candidate) >= required_count) continue;
      pending.push_back(&candidate);
      missing_count = std::max(missing_count, required_count - GetConfirmedCaseCount(candidate));
    }
    if (pending.empty() || session.clock.HasPassed(deadline)) return;
    session.sampler.ExpectRuns(missing_count * (std::ssize(pending) + 1));
    if (deadline) batch_size = std::min(batch_size, kMaxTimedBatchSize);
    const std::int64_t size = std::min(batch_size, missing_count);
    ObserveCases(session, session.case_factory.Create(size, size / kCasesPerCorner), pending);
    for (TransformationCandidate* candidate : pending)
      SearchNearClosestCases(session, *candidate, size / kCasesPerNeighbor);
    ScreenCandidates(session, SwitchToFallbacks(pending));
  }
}

void LocateCounterexamples(DiscoverySession& session) {
  for (const TransformationCandidate& candidate : session.candidates) {
    for (const auto& state : candidate.parts) {
      const std::optional<Counterexample>& counterexample = state.evidence.counterexample();
      if (!counterexample || !IsSuspicious(session, candidate, counterexample->claim)) continue;
      // Orders have a limit of their own, so that they cannot crowd out the equalities.
      const auto is_same_kind = [&](const RegionalFailure& failure) {
        return (failure.claim.order == Order::kEqual) ==
               (counterexample->claim.order == Order::kEqual);
      };
      if (std::ranges::count_if(session.regional_failures, is_same_kind) == kMaxLocatedFailureCount)
        continue;
      // One fault breaks many relations, so each member is reported once for each part.
      const auto overlaps = [&](const RegionalFailure& failure) {
        const std::vector<std::size_t> members = candidate.transformation.GetMemberIndices();
        return is_same_kind(failure) &&
               failure.claim.part_index == counterexample->claim.part_index &&
               std::ranges::find_first_of(members, failure.transformation.GetMemberIndices()) !=
                   members.end();
      };
      if (std::ranges::any_of(session.regional_failures, overlaps)) continue;
      session.regional_failures.push_back(
          {candidate.transformation, counterexample->claim, /*statistical=*/false,
           LocateCounterexample(session, candidate, state.evidence),
           session.plan.FormatInput(counterexample->input_case.input.get(),
                                    session.subject.print_input)});
      break;
    }
  }
}

}  // namespace metamorph::internal
