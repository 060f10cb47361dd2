#include "check/discovery/redundancy.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

namespace metamorph::internal {
namespace {

// The effect of arithmetic edits on a number; NaN for any other edit.
double EvaluateEdits(const std::vector<Edit>& edits, double x) {
  for (const Edit& edit : edits) {
    // clang-format off
    switch (edit.operation) {
      case EditOperation::kMultiply: x *= edit.operand.value; break;
      case EditOperation::kAdd: x += edit.operand.value; break;
      case EditOperation::kReciprocal: x = 1 / x; break;
      case EditOperation::kSquare: x *= x; break;
      default: return std::nan("");
    }
    // clang-format on
  }
  return x;
}

// The equalities that hold for one part of the output, from which further ones follow.
class KnownEqualities {
 public:
  explicit KnownEqualities(std::size_t member_count)
      : single_edits_(member_count), has_any_shift_(member_count), symmetry_class_(member_count) {
    std::iota(symmetry_class_.begin(), symmetry_class_.end(), std::size_t{0});
  }

  bool Implies(const Transformation& transformation, const OutputMap& map) const {
    const std::vector<std::size_t> members = transformation.GetMemberIndices();
    if (members.empty()) return false;
    if (transformation.IsOnly(EditOperation::kSwap))
      return symmetry_class_[members[0]] == symmetry_class_[members[1]];
    if (map.IsAffine()) {
      const auto log_factors = transformation.GetLogFactors(member_count());
      const auto shifts = transformation.GetShifts(member_count());
      if ((log_factors && scalings_.Contains(*log_factors)) ||
          (shifts && shifts_.Contains(*shifts)))
        return true;
    }
    return std::ranges::all_of(members, [&](std::size_t member) {
      std::vector<Edit> edits = transformation.edits;
      std::erase_if(edits, [member](const Edit& edit) { return edit.member_index != member; });
      return ImpliesSingle(member, edits);
    });
  }

  void Add(const Transformation& transformation, const OutputMap& map) {
    const std::vector<std::size_t> members = transformation.GetMemberIndices();
    if (transformation.IsOnly(EditOperation::kSwap)) {
      const std::size_t from = symmetry_class_[members[1]];
      const std::size_t to = symmetry_class_[members[0]];
      return std::replace(symmetry_class_.begin(), symmetry_class_.end(), from, to);
    }
    if (members.size() == 1) single_edits_[members[0]].push_back(&transformation.edits);
    if (!map.IsAffine()) return;
    if (const auto log_factors = transformation.GetLogFactors(member_count()))
      scalings_.Add(*log_factors);
    if (const auto shifts = transformation.GetShifts(member_count())) {
      shifts_.Add(*shifts);
      if (members.size() == 1 && transformation.AllowsOrders()) has_any_shift_[members[0]] = true;
    }
  }

  // Whether a swap carries the relations of an earlier member over to this one.
  bool IsMirrored(std::size_t member) const {
    return std::count(symmetry_class_.begin(),
                      symmetry_class_.begin() + static_cast<std::ptrdiff_t>(member),
                      symmetry_class_[member]) > 0;
  }

 private:
  std::size_t member_count() const { return single_edits_.size(); }

  bool ImpliesSingle(std::size_t member, const std::vector<Edit>& edits) const {
    // A shift by an arbitrary amount reduces it to the scaling alone.
    if (edits.size() > 1 && has_any_shift_[member]) return true;
    const auto& known = single_edits_[member];
    const auto is_composition = [&](const std::vector<Edit>& first,
                                    const std::vector<Edit>& second) {
      return std::ranges::all_of(std::array{0.37, 1.91}, [&](double x) {
        return std::abs(EvaluateEdits(second, EvaluateEdits(first, x)) - EvaluateEdits(edits, x)) <
               1e-9 * std::abs(EvaluateEdits(edits, x));
      });
    };
    for (const std::vector<Edit>* first : known) {
      if (*first == edits || (edits.front().operation == EditOperation::kReverse &&
                              first->front().operation == EditOperation::kPermute))
        return true;
      for (const std::vector<Edit>* second : known) {
        if (is_composition(*first, *second)) return true;
      }
    }
    return false;
  }

  LinearSpan scalings_;
  LinearSpan shifts_;
  std::vector<std::vector<const std::vector<Edit>*>> single_edits_;  // By member.
  std::vector<bool> has_any_shift_;
  std::vector<std::size_t> symmetry_class_;  // Members that can be swapped share one.
};

struct ClaimedCandidate {
  // Orders come last, and otherwise simple claims and transformations first.
  auto GetRank() const {
    const Transformation& transformation = candidate->transformation;
    return std::tuple(claim.order != Order::kEqual, !claim.map.IsAffine(),
                      !transformation.IsOnly(EditOperation::kSwap), members.size() > 1,
                      members.size() == 1 ? transformation.edits.size() : 0, -equality_count,
                      members.size(), position);
  }

  TransformationCandidate* candidate;
  PartClaim claim;
  std::vector<std::size_t> members;
  std::ptrdiff_t equality_count;  // For a joint transformation: the parts that it has one for.
  std::size_t position;
};

void MarkImpliedClaimsOfPart(DiscoverySession& session, std::size_t part_index) {
  const OutputPart& part = session.parts()[part_index];
  std::vector<ClaimedCandidate> claimed;
  for (TransformationCandidate& candidate : session.candidates) {
    if (candidate.parts.empty()) continue;
    if (!part.IsUsable()) candidate.parts[part_index].evidence.Refute();
    auto claim = candidate.parts[part_index].evidence.GetClaim(part);
    if (!claim) continue;
    std::vector<std::size_t> members = candidate.transformation.GetMemberIndices();
    const auto has_claim = [](const auto& state) { return state.evidence.HasClaim(); };
    const auto count = members.size() > 1 ? std::ranges::count_if(candidate.parts, has_claim) : 0;
    claimed.push_back({&candidate, *std::move(claim), std::move(members), count, claimed.size()});
  }
  std::ranges::sort(claimed, {}, &ClaimedCandidate::GetRank);

  const std::size_t member_count = session.subject.members.size();
  std::vector<bool> is_independent(member_count);
  for (std::size_t member = 0; member < member_count; ++member)
    is_independent[member] = session.IsIndependent(part_index, member);
  KnownEqualities equalities(member_count);
  for (const auto& [candidate, claim, members, equality_count, position] : claimed) {
    const Transformation& transformation = candidate->transformation;
    const auto* const primary = members.size() == 1 ? session.FindPrimary(members[0]) : nullptr;
    bool& is_implied = candidate->parts[part_index].is_implied;
    is_implied = primary != nullptr && equalities.IsMirrored(members[0]);
    if (candidate != primary && !members.empty()) {
      is_implied = is_implied || std::ranges::all_of(members, [&](std::size_t member) -> bool {
                     return is_independent[member];
                   });
    }
    if (claim.order == Order::kEqual) {
      is_implied =
          is_implied || (candidate != primary && equalities.Implies(transformation, claim.map));
      equalities.Add(transformation, claim.map);
    } else if (transformation.role == Transformation::Role::kSecondary && candidate != primary) {
      is_implied = is_implied || primary->parts[part_index].evidence.HasClaim();
    }
  }
}

// Whether a claim of `candidate` on that part, per run or confirmed statistically, satisfies
// `test`.
bool HasClaimSuchThat(const DiscoverySession& session, const TransformationCandidate& candidate,
                      std::size_t part_index, const std::function<bool(const PartClaim&)>& test) {
  if (candidate.parts.empty()) return false;
  const auto per_run = candidate.parts[part_index].evidence.GetClaim(session.parts()[part_index]);
  return (per_run && test(*per_run)) ||
         std::ranges::any_of(candidate.statistical_claims, [&](const PartClaim& claim) {
           return claim.part_index == part_index && test(claim);
         });
}

}  // namespace

bool IsStatisticalClaimImplied(const DiscoverySession& session,
                               const TransformationCandidate& candidate, const PartClaim& claim) {
  const Transformation& transformation = candidate.transformation;
  const std::vector<std::size_t> members = transformation.GetMemberIndices();
  if (members.empty() || session.FindPrimary(members.front()) == &candidate) return false;
  const auto have_all_primaries = [&](const std::function<bool(const PartClaim&)>& test) {
    return std::ranges::all_of(members, [&](std::size_t member) {
      const TransformationCandidate* const primary = session.FindPrimary(member);
      return primary != nullptr && HasClaimSuchThat(session, *primary, claim.part_index, test);
    });
  };
  const bool is_secondary = transformation.role == Transformation::Role::kSecondary;
  if (claim.order != Order::kEqual)
    return is_secondary && have_all_primaries([](const PartClaim&) { return true; });
  // If the primary transformation does not show it, the effect is merely too small to see.
  if (is_secondary && claim.map.IsIdentity()) return true;

  const auto is_equality = [&claim](const PartClaim& other) {
    return other.order == Order::kEqual &&
           (other.statistic == claim.statistic || other.statistic == Statistic::kDistribution);
  };
  if (const auto log_factors = transformation.GetLogFactors(session.ranges.size())) {
    LinearSpan scalings;
    for (const TransformationCandidate& other : session.candidates) {
      const auto other_factors = other.transformation.GetLogFactors(session.ranges.size());
      if (other_factors && HasClaimSuchThat(session, other, claim.part_index, is_equality))
        scalings.Add(*other_factors);
    }
    if (scalings.Contains(*log_factors)) return true;
  }
  if (members.size() > 1 && transformation.IsOnly(EditOperation::kAdd))
    return have_all_primaries(is_equality);
  return have_all_primaries(
      [&](const PartClaim& other) { return is_equality(other) && other.map.IsIdentity(); });
}

void RemoveMirroredStatisticalClaims(DiscoverySession& session) {
  const auto is_unchanged = [](const PartClaim& claim) {
    return claim.order == Order::kEqual && claim.statistic == Statistic::kDistribution &&
           claim.map.IsIdentity();
  };
  for (const TransformationCandidate& swap : session.candidates) {
    if (!swap.transformation.IsOnly(EditOperation::kSwap)) continue;
    const std::vector second_member = {swap.transformation.edits.front().other_index};
    for (TransformationCandidate& candidate : session.candidates) {
      if (candidate.transformation.GetMemberIndices() != second_member) continue;
      std::erase_if(candidate.statistical_claims, [&](const PartClaim& claim) {
        return HasClaimSuchThat(session, swap, claim.part_index, is_unchanged);
      });
    }
  }
}

void MarkImpliedClaims(DiscoverySession& session) {
  for (std::size_t i = 0; i < session.parts().size(); ++i) MarkImpliedClaimsOfPart(session, i);
}

}  // namespace metamorph::internal
