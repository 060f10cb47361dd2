// Such a scaling is a null vector of the output's centered log-log Jacobian. A count has no
// derivative and an integer member cannot be perturbed, so small scalings are also enumerated.

#include "check/discovery/joint_scalings.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "check/discovery/catalog.h"
#include "check/discovery/per_run_phase.h"

namespace metamorph::internal {
namespace {

using Exponents = std::vector<int>;  // Of 2, by member.

constexpr std::int64_t kJacobianCaseCount = 32;
constexpr double kLogStep = 1e-5;
constexpr double kNullSpaceTolerance = 1e-4;
constexpr int kMaxExponent = 4;

// All scalings of 8 members by 2, 1 and 1/2.
constexpr std::int64_t kMaxEnumeratedCount = 3280;
constexpr std::int64_t kQuickCaseCount = 6;
constexpr std::size_t kQuickBatchSize = 16;
// Each crash or timeout is slow, so the enumeration ends after this many.
constexpr std::int64_t kMaxWorkerFailureCount = 8;

// The columns of one part's Jacobian, by member. Rows at a zero, jump or kink are left out.
// `table` has the runs with each member scaled up and then down.
std::vector<RealVector> ComputeJacobian(const PairTable& table, std::size_t part_index) {
  std::vector<RealVector> columns(table.size() / 2);
  const auto& reference = table.front()[part_index];
  const bool is_complete = std::ranges::all_of(table, [&](const auto& parts) {
    return reference && parts[part_index] && parts[part_index]->size() == reference->size();
  });
  if (!is_complete) return columns;
  const double min_magnitude = 1e-3 * ComputeTypicalMagnitude(*reference);
  for (std::size_t row = 0; row < reference->size(); ++row) {
    const auto get_slope = [&](std::size_t candidate_index) {
      const auto [source, follow_up] = (*table[candidate_index][part_index])[row];
      return std::log(follow_up / source) / kLogStep;
    };
    RealVector slopes;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const double forward = get_slope(2 * i);
      const double backward = -get_slope(2 * i + 1);
      if (std::abs(forward - backward) < 1e-3) slopes.push_back((forward + backward) / 2);
    }
    if (slopes.size() < columns.size() || std::abs((*reference)[row].source) < min_magnitude)
      continue;
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].push_back(slopes[i]);
  }
  // The part's own exponent is unknown, and centering removes it.
  for (RealVector& column : columns) {
    const double mean = std::accumulate(column.begin(), column.end(), 0.0) /
                        static_cast<double>(std::max<std::size_t>(column.size(), 1));
    for (double& slope : column) slope -= mean;
    if (std::ranges::all_of(column, [](double slope) { return std::abs(slope) < 1e-6; }))
      std::ranges::fill(column, 0);
  }
  return columns;
}

// The least multiple of `vector` with small integer entries; empty if there is none.
Exponents RoundToExponents(const RealVector& vector) {
  const double max_entry =
      std::abs(std::ranges::max(vector, {}, [](double x) { return std::abs(x); }));
  for (int max_exponent = 1; max_exponent <= kMaxExponent; ++max_exponent) {
    Exponents exponents;
    for (const double entry : vector) {
      const double scaled = entry / max_entry * max_exponent;
      if (std::abs(scaled - std::round(scaled)) < 0.02)
        exponents.push_back(static_cast<int>(std::lround(scaled)));
    }
    if (exponents.size() == vector.size()) return exponents;
  }
  return {};
}

// Appends the scalings by 2 and 1/2 that extend `exponents` by `count` of the `members`.
void EnumerateScalings(std::span<const std::size_t> members, std::size_t count, bool is_first,
                       std::size_t limit, Exponents& exponents, std::vector<Exponents>& scalings) {
  if (count == 0) return scalings.push_back(exponents);
  for (std::size_t i = 0; i + count <= members.size() && scalings.size() < limit; ++i) {
    for (const int exponent : {1, -1}) {
      exponents[members[i]] = exponent;
      if (exponent > 0 || !is_first)
        EnumerateScalings(members.subspan(i + 1), count - 1, false, limit, exponents, scalings);
    }
    exponents[members[i]] = 0;
  }
}

class JointScalingSearch {
 public:
  explicit JointScalingSearch(DiscoverySession& session)
      : session_(session),
        member_count_(session.ranges.size()),
        known_scalings_(session.parts().size()),
        is_independent_(session.parts().size(), std::vector<bool>(member_count_)) {
    for (std::size_t member = 0; member < member_count_; ++member) {
      if (session.ranges[member].has_numbers && IsNamedMember(session.subject.members[member]))
        members_.push_back(member);
      for (std::size_t part = 0; part < is_independent_.size(); ++part)
        is_independent_[part][member] = session.IsIndependent(part, member);
    }
    for (const TransformationCandidate& candidate : session.candidates) AddKnownScaling(candidate);
  }

  void Run() {
    if (members_.size() < 2) return;
    // One at a time, since each may imply the later ones.
    for (const Exponents& exponents : FindNullVectors()) TryScalings({&exponents, 1});

    const auto limit =
        static_cast<std::size_t>(std::min(kMaxEnumeratedCount, 64 + session_.case_count / 8));
    std::vector<Exponents> scalings;
    Exponents exponents(member_count_);
    for (std::size_t count = 2; count <= members_.size(); ++count)
      EnumerateScalings(members_, count, true, limit, exponents, scalings);
    const std::int64_t failure_limit =
        session_.sampler.worker_failure_count() + kMaxWorkerFailureCount;
    const std::optional<Seconds> deadline = session_.clock.GetDeadline(0.2);
    session_.sampler.ExpectRuns(std::ssize(scalings) * kQuickCaseCount);
    for (std::size_t begin = 0; begin < scalings.size(); begin += kQuickBatchSize) {
      if (session_.sampler.worker_failure_count() > failure_limit ||
          session_.clock.HasPassed(deadline))
        return;
      TryScalings({&scalings[begin], std::min(kQuickBatchSize, scalings.size() - begin)});
    }
  }

 private:
  void AddKnownScaling(const TransformationCandidate& candidate) {
    const auto log_factors = candidate.transformation.GetLogFactors(member_count_);
    for (std::size_t i = 0; i < candidate.parts.size() && log_factors; ++i) {
      const auto claim = candidate.parts[i].evidence.GetClaim(session_.parts()[i]);
      if (claim && claim->order == Order::kEqual && claim->map.IsScaling())
        known_scalings_[i].Add(*log_factors);
    }
  }

  // Whether a relation of this scaling and part would not follow from the known ones.
  bool IsNovel(const Transformation& scaling, std::size_t part_index) const {
    return session_.parts()[part_index].IsUsable() &&
           std::ranges::none_of(scaling.edits,
                                [&](const Edit& edit) -> bool {
                                  return is_independent_[part_index][edit.member_index];
                                }) &&
           !known_scalings_[part_index].Contains(*scaling.GetLogFactors(member_count_));
  }

  // Those of the whole output first, and then those of each part.
  std::vector<Exponents> FindNullVectors() {
    std::vector<std::size_t> members = members_;
    std::erase_if(members, [this](std::size_t member) { return !session_.ranges[member].is_real; });
    const PairTable table = SamplePerturbations(members);
    if (members.size() < 2) return {};
    std::vector<std::vector<RealVector>> jacobians = {std::vector<RealVector>(members.size())};
    for (std::size_t part_index = 0; part_index < session_.parts().size(); ++part_index) {
      jacobians.push_back(ComputeJacobian(table, part_index));
      for (std::size_t i = 0; i < members.size(); ++i)
        std::ranges::copy(jacobians.back()[i], std::back_inserter(jacobians.front()[i]));
    }
    std::vector<Exponents> scalings;
    for (const std::vector<RealVector>& columns : jacobians) {
      if (columns.front().size() <= columns.size()) continue;
      for (const RealVector& vector : FindSparseNullSpace(columns, kNullSpaceTolerance)) {
        const Exponents rounded = RoundToExponents(vector);
        if (std::ssize(rounded) - std::ranges::count(rounded, 0) < 2) continue;
        const int sign = *std::ranges::find_if(rounded, std::identity()) > 0 ? 1 : -1;
        Exponents& exponents = scalings.emplace_back(member_count_);
        for (std::size_t i = 0; i < members.size(); ++i) exponents[members[i]] = sign * rounded[i];
      }
    }
    return scalings;
  }

  // Removes the members whose perturbation is invalid.
  PairTable SamplePerturbations(std::vector<std::size_t>& members) {
    CandidateList perturbations;
    std::vector<TransformationCandidate*> pointers;
    for (const std::size_t member : members) {
      for (const double step : {kLogStep, -kLogStep}) {
        const Edit edit{EditOperation::kMultiply, member, MakeDecimalConstant(std::exp(step))};
        perturbations.push_back({{{edit}, Transformation::Role::kExactOnly}});
        pointers.push_back(&perturbations.back());
      }
    }
    PairTable table =
        CollectPairs(session_, session_.case_factory.Create(kJacobianCaseCount), pointers);
    for (auto i = std::ssize(members); i-- > 0;) {
      if (std::ranges::none_of(pointers.begin() + 2 * i, pointers.begin() + 2 * i + 2,
                               &TransformationCandidate::IsDropped))
        continue;
      members.erase(members.begin() + i);
      table.erase(table.begin() + 2 * i, table.begin() + 2 * i + 2);
    }
    return table;
  }

  // A few runs refute nearly all scalings. The others get the ordinary screening.
  void TryScalings(std::span<const Exponents> scalings) {
    CandidateList batch;
    for (const Exponents& exponents : scalings) {
      auto scaling = MakeJointScaling(exponents, session_.ranges, Transformation::Role::kExactOnly);
      if (!scaling || !tried_.insert(exponents).second) continue;
      const auto is_same = [&](const auto& each) {
        return each.transformation.edits == scaling->edits;
      };
      if (HasNovelPart(*scaling, nullptr) && std::ranges::none_of(session_.candidates, is_same))
        batch.push_back({*std::move(scaling)});
    }
    std::vector<TransformationCandidate*> pointers;
    for (TransformationCandidate& candidate : batch) pointers.push_back(&candidate);
    for (; !pointers.empty(); pointers = SwitchToFallbacks(pointers)) {
      const PairTable table =
          CollectPairs(session_, session_.case_factory.Create(kQuickCaseCount), pointers);
      for (std::size_t i = 0; i < pointers.size(); ++i) {
        const TransformationCandidate& candidate = *pointers[i];
        if (!candidate.IsDropped() && HasNovelPart(candidate.transformation, &table[i])) {
          ScreenCandidates(session_, {&session_.candidates.emplace_back(candidate)});
          AddKnownScaling(session_.candidates.back());
        } else if (!candidate.IsDropped() || candidate.transformation.fallback_edits.empty()) {
          session_.discarded_drop_reasons.push_back(candidate.drop_reason);
        }
      }
    }
  }

  // With `pairs_by_part`, the part's values must also be proportional.
  bool HasNovelPart(const Transformation& scaling,
                    const PairTable::value_type* pairs_by_part) const {
    for (std::size_t i = 0; i < session_.parts().size(); ++i) {
      if (!IsNovel(scaling, i)) continue;
      if (pairs_by_part == nullptr) return true;
      const auto& pairs = (*pairs_by_part)[i];
      if (!pairs) continue;
      const auto fitted = FitOutputMap(*pairs, session_.parts()[i], false);
      if (fitted && fitted->map.IsScaling()) return true;
    }
    return false;
  }

  DiscoverySession& session_;
  std::size_t member_count_;
  std::vector<std::size_t> members_;               // Those with numbers.
  std::vector<LinearSpan> known_scalings_;         // By part.
  std::vector<std::vector<bool>> is_independent_;  // By part and member.
  std::set<Exponents> tried_;
};

}  // namespace

void FindJointScalings(DiscoverySession& session) { JointScalingSearch(session).Run(); }

}  // namespace metamorph::internal
