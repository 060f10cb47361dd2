#include "check/discovery/statistical_phase.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "check/discovery/derived_check.h"
#include "check/discovery/hypotheses.h"
#include "check/discovery/redundancy.h"

namespace metamorph::internal {
namespace {

// The sample sizes are those for Detect(0.1).
constexpr std::int64_t kScreeningRandomCount = 18;
constexpr std::int64_t kScreeningCornerCount = 6;
constexpr double kScreeningRunCount = 512;

// A claim that is nearly true passes most tests and fails some. So it must survive paired tests at
// corners of the ranges, which end with more runs than its own test takes. Each
// round keeps the inputs with the highest scores.
struct ConfirmationRound {
  std::size_t input_count;
  double run_count;
  double threshold;
};
constexpr auto kConfirmationRounds =
    std::to_array<ConfirmationRound>({{32, 1024, 4.5}, {8, 4096, 4}, {2, 16384, 3.75}});
constexpr std::int64_t kConfirmationRandomCount = 8;
// An order with a score below this has a margin on that input, which then needs no more runs.
constexpr double kSafeOrderScore = -3;

// The numbers of a part that are sampled, evenly spaced. Its test compares all of them.
constexpr std::size_t kScreenedNumberCount = 4;
constexpr std::size_t kConfirmedNumberCount = 64;
// A small region that a test's own search finds for some seeds must be found here first.
constexpr std::int64_t kSearchFactor = 8;
constexpr int kMaxCheckAttemptCount = 4;
constexpr std::size_t kMaxRegionSearchCount = 2;
// For the progress forecast: the usual runs of one candidate after the screening.
constexpr double kTypicalConfirmationRunCount = 300'000;

using SamplesByPart = std::vector<PartSamples>;  // Empty for a part that is not sampled.

bool HasExplicitRegion(const FailureRegion& region) {
  return std::ranges::any_of(region.conditions, &ChoiceCondition::IsRestrictive);
}

class StatisticalPhase {
 public:
  explicit StatisticalPhase(DiscoverySession& session) : session_(session) {}

  void Run() {
    std::vector<TransformationCandidate*> candidates;
    for (TransformationCandidate& candidate : session_.candidates) {
      if (!ListOpenParts(candidate).empty()) candidates.push_back(&candidate);
    }
    if (candidates.empty()) return;
    // The claims of the primary transformations imply some of the others'.
    std::ranges::stable_sort(candidates, {}, [](auto* each) { return each->transformation.role; });
    const auto expect_runs = [&](std::size_t candidate_count) {
      session_.sampler.ExpectRuns(static_cast<std::int64_t>(candidate_count) *
                                  ScaleRunCount(kTypicalConfirmationRunCount));
    };
    expect_runs(candidates.size());
    std::vector<SamplesByPart> samples =
        Sample(CreateCases(kScreeningRandomCount, kScreeningCornerCount), kScreeningRunCount,
               kScreenedNumberCount, candidates);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      expect_runs(candidates.size() - i);
      if (!candidates[i]->IsDropped()) FindClaims(*candidates[i], std::exchange(samples[i], {}));
    }
    RemoveMirroredStatisticalClaims(session_);
  }

 private:
  std::int64_t ScaleRunCount(double run_count) const {
    return std::llround(
        std::max(64.0, run_count * std::pow(0.1 / session_.context.settings.test.detect, 2)));
  }

  // Each case has all its runs, so that none of its samples is empty.
  std::vector<InputCase> CreateCases(std::int64_t random_count, std::int64_t corner_count) {
    std::vector<InputCase> cases = session_.case_factory.Create(random_count, corner_count);
    std::erase_if(cases, [](const InputCase& each) { return each.is_improbable; });
    return cases;
  }

  // The parts for which a statistical claim could add something.
  std::vector<std::size_t> ListOpenParts(const TransformationCandidate& candidate) const {
    std::vector<std::size_t> indices;
    if (candidate.transformation.role == Transformation::Role::kExactOnly) return indices;
    const std::vector<std::size_t> members = candidate.transformation.GetMemberIndices();
    for (std::size_t i = 0; i < candidate.parts.size(); ++i) {
      const OutputPart& part = session_.parts()[i];
      const auto claim = candidate.parts[i].evidence.GetClaim(part);
      if (part.IsUsable() && part.is_random && part.has_fixed_shape && !part.has_labels &&
          !(claim && claim->order == Order::kEqual) &&
          std::ranges::none_of(members,
                               [&](auto member) { return session_.IsIndependent(i, member); })) {
        indices.push_back(i);
      }
    }
    return indices;
  }

  // By candidate. A part whose shape changes has no samples.
  std::vector<SamplesByPart> Sample(std::span<const InputCase> cases, double run_count,
                                    std::size_t max_number_count,
                                    std::span<TransformationCandidate* const> candidates) {
    std::vector<SamplesByPart> samples(candidates.size(), SamplesByPart(session_.parts().size()));
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      for (const std::size_t part_index : ListOpenParts(*candidates[i]))
        samples[i][part_index].resize(cases.size());
    }
    session_.sampler.Sample(cases, ScaleRunCount(run_count), candidates,
                            [&](const SampledPair& pair) {
                              SamplesByPart& parts = samples[pair.candidate_index];
                              for (std::size_t i = 0; i < parts.size(); ++i) {
                                if (parts[i].empty()) continue;
                                if (!session_.parts()[i].IsUsable() ||
                                    !AppendRun(pair.GetSource(i), pair.GetFollowUp(i),
                                               max_number_count, parts[i][pair.case_index]))
                                  parts[i].clear();
                              }
                            });
    return samples;
  }

  // Returns false if the outputs have no numbers, or differ in shape.
  static bool AppendRun(const Output& source, const Output& follow_up, std::size_t max_number_count,
                        std::vector<PairedSample>& numbers) {
    const auto total =
        static_cast<std::size_t>(std::ranges::count_if(source.cells, &Cell::is_number));
    const std::size_t count = std::min(total, max_number_count);
    if (numbers.empty()) numbers.resize(count);
    if (count == 0 || numbers.size() != count || !HaveSameShape(source, follow_up)) return false;
    for (std::size_t cell = 0, seen = 0, next = 0; next < count; ++cell) {
      if (!source.cells[cell].is_number()) continue;
      ++seen;
      if (seen != (next + 1) * total / count) continue;
      numbers[next].source.push_back(source.cells[cell].value);
      numbers[next++].follow_up.push_back(follow_up.cells[cell].value);
    }
    return true;
  }

  std::vector<PartClaim> SelectClaims(const TransformationCandidate& candidate,
                                      std::span<const PartClaim> plausible) const {
    std::vector<PartClaim> selected;
    while (!plausible.empty()) {
      const auto count = static_cast<std::size_t>(
          std::ranges::count(plausible, plausible.front().part_index, &PartClaim::part_index));
      for (const PartClaim& claim : SelectStrongestClaims(plausible.first(count))) {
        if (!IsStatisticalClaimImplied(session_, candidate, claim)) selected.push_back(claim);
      }
      plausible = plausible.subspan(count);
    }
    return selected;
  }

  void FindClaims(TransformationCandidate& candidate, const SamplesByPart& samples) {
    std::vector<PartClaim> plausible;  // In order of their parts.
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (samples[i].empty()) continue;
      const OutputPart& part = session_.parts()[i];
      const PairEvidence& evidence = candidate.parts[i].evidence;
      ProposedClaims proposed = ProposeClaims(
          i, part, samples[i], candidate.transformation.AllowsOrders(), evidence.GetClaim(part));
      // An equality that fails in rare runs is nearly true, and no sample could show more.
      if (evidence.counterexample() && evidence.counterexample()->claim.order == Order::kEqual)
        std::erase_if(proposed.plausible,
                      [](const PartClaim& claim) { return claim.order == Order::kEqual; });
      if (!std::ranges::all_of(proposed.plausible, [&](auto& each) {
            return IsStatisticalClaimImplied(session_, candidate, each);
          }))
        plausible.insert(plausible.end(), proposed.plausible.begin(), proposed.plausible.end());
      if (!proposed.regional.empty() && region_search_count_ < kMaxRegionSearchCount) {
        ++region_search_count_;
        Check(candidate, {&proposed.regional.front(), 1});
      }
    }
    RefuteAtCorners(candidate, plausible);
    for (int attempt = 0; attempt < kMaxCheckAttemptCount && !candidate.IsDropped(); ++attempt) {
      std::vector<PartClaim> claims = SelectClaims(candidate, plausible);
      if (claims.empty()) return;
      const auto [outcome, failing_index] = Check(candidate, claims);
      if (outcome.verdict == Verdict::kHolds) candidate.statistical_claims = claims;
      if (!failing_index) return;
      std::erase_if(plausible, [&failing = claims[*failing_index]](const PartClaim& claim) {
        return claim.part_index == failing.part_index && claim.statistic == failing.statistic &&
               claim.order == failing.order;
      });
    }
  }

  // Also records the region of a violation, if the search finds one.
  DerivedCheckOutcome Check(const TransformationCandidate& candidate,
                            std::span<const PartClaim> claims) {
    const std::int64_t factor = std::ranges::any_of(claims, NeedsCornerTest) ? kSearchFactor : 1;
    DerivedCheckOutcome check =
        RunDerivedCheck(session_, candidate.transformation, claims, true, factor);
    if (check.outcome.error.code == ErrorCode::kStorageLimit && factor > 1)
      check = RunDerivedCheck(session_, candidate.transformation, claims, true);
    const std::optional<SearchFailure>& failure = check.outcome.search_failure;
    if (!failure || !check.failing_claim_index || !HasExplicitRegion(failure->region)) return check;
    // In a long range, the failure may be at a number that was not sampled, and so be no surprise.
    if (const PartClaim& claim = claims[*check.failing_claim_index];
        session_.parts()[claim.part_index].is_number) {
      session_.regional_failures.push_back({candidate.transformation, claim,
                                            /*statistical=*/true, failure->region,
                                            check.outcome.failing_input->source_input});
    }
    return check;
  }

  // An order of the whole distribution comes from one that holds in every run.
  static bool NeedsCornerTest(const PartClaim& claim) {
    return claim.order == Order::kEqual || claim.statistic != Statistic::kDistribution;
  }

  void RefuteAtCorners(TransformationCandidate& candidate, std::vector<PartClaim>& claims) {
    const auto corner_count =
        static_cast<std::int64_t>(kConfirmationRounds[0].input_count) - kConfirmationRandomCount;
    std::vector<InputCase> cases = CreateCases(kConfirmationRandomCount, corner_count);
    std::vector<ClaimRefuter> refuters(claims.begin(), claims.end());
    for (const ConfirmationRound& round : kConfirmationRounds) {
      if (cases.empty() || std::ranges::none_of(claims, NeedsCornerTest)) return;
      cases.resize(std::min(cases.size(), round.input_count));
      const SamplesByPart samples = std::move(
          Sample(cases, round.run_count, kConfirmedNumberCount, std::array{&candidate}).front());
      if (candidate.IsDropped()) return;
      std::vector<ClaimRefuter> survivors;
      claims.clear();
      for (ClaimRefuter& refuter : refuters) {
        const PartSamples& part = samples[refuter.claim().part_index];
        if (part.empty() ||
            (NeedsCornerTest(refuter.claim()) && refuter.Refutes(part, round.threshold)))
          continue;
        claims.push_back(refuter.claim());
        survivors.push_back(std::move(refuter));
      }
      refuters = std::move(survivors);
      cases = RankCases(cases, refuters);
    }
  }

  // The inputs that may still refute a claim, with fresh seeds. The most suspicious come first.
  static std::vector<InputCase> RankCases(const std::vector<InputCase>& cases,
                                          const std::vector<ClaimRefuter>& refuters) {
    std::vector<std::pair<double, std::size_t>> ranking;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      double score = kSafeOrderScore;
      for (const ClaimRefuter& refuter : refuters) {
        if (NeedsCornerTest(refuter.claim())) score = std::max(score, refuter.scores()[i]);
      }
      if (score > kSafeOrderScore) ranking.emplace_back(score, i);
    }
    std::ranges::sort(ranking, std::greater());
    std::vector<InputCase> ranked;
    ranked.reserve(ranking.size());
    for (const auto& [score, index] : ranking)
      ranked.push_back({cases[index].seed + 1, cases[index].index, 0, {}, cases[index].input});
    return ranked;
  }

  DiscoverySession& session_;
  std::size_t region_search_count_ = 0;
};

}  // namespace

void FindStatisticalClaims(DiscoverySession& session) { StatisticalPhase(session).Run(); }

}  // namespace metamorph::internal
