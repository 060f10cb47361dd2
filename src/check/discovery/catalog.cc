#include "check/discovery/catalog.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace metamorph::internal {
namespace {

using Role = Transformation::Role;

Edit MakeEdit(EditOperation operation, std::size_t member_index, double operand) {
  const auto snapped = SnapExactValue(operand, 1e-14 * std::abs(operand));
  return {operation, member_index, snapped.value_or(MakeDecimalConstant(operand))};
}

// Whether scale * x + shift is as valid as every x in the range.
bool IsValidImage(const MemberRange& range, double scale, double shift) {
  const auto [low, high] = std::minmax({scale * range.low + shift, scale * range.high + shift});
  if (!range.is_real && (scale != std::floor(scale) || shift != std::floor(shift))) return false;
  if (range.IsInUnitInterval() && high > 1) return false;
  if (range.low >= 0) return range.low > 0 ? low > 0 : low >= 0;
  return range.high > 0 || (range.high < 0 ? high < 0 : high <= 0);
}

// Whether scale * x + shift stays within what halving and doubling reach. Further out, a rate can
// make a simulation run for ever.
bool IsNearImage(const MemberRange& range, double scale, double shift) {
  const auto [low, high] =
      std::minmax({std::abs(scale * range.low + shift), std::abs(scale * range.high + shift)});
  const auto [min, max] = std::minmax({std::abs(range.low), std::abs(range.high)});
  return range.HasBothSigns() || (low >= min / 2 && high <= 2 * max);
}

// A simple step that is large enough to have a visible effect.
double ChooseShift(const MemberRange& range) {
  const double width = range.high > range.low ? range.high - range.low : std::abs(range.high);
  if (width == 0 || (width <= 50 && (width >= 2 || !range.is_real))) return 1;
  const double headroom = range.IsInUnitInterval() && range.high < 1 ? 1 - range.high : width;
  return RoundDownToSimpleNumber(std::min(width / 4, headroom));
}

bool HaveSimilarRanges(const MemberRange& a, const MemberRange& b) {
  const double overlap = std::min(a.high, b.high) - std::max(a.low, b.low);
  const double extent = std::max(a.high, b.high) - std::min(a.low, b.low);
  return a.has_numbers && b.has_numbers && overlap > 0 && overlap >= extent / 4 &&
         (a.low < 0) == (b.low < 0) && (a.high > 0) == (b.high > 0) &&
         a.IsInUnitInterval() == b.IsInUnitInterval();
}

class CatalogBuilder {
 public:
  CatalogBuilder(const DiscoverySubject& subject, const std::vector<MemberRange>& ranges)
      : subject_(subject), ranges_(ranges) {}

  std::vector<Transformation> Build() {
    std::vector<std::size_t> numeric_members;
    std::vector<std::size_t> sequence_members;
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      const InputMember& member = subject_.members[i];
      if (!IsNamedMember(member)) continue;
      if (ranges_[i].has_numbers) {
        AddArithmetic(i);
        numeric_members.push_back(i);
      }
      if (member.is_sequence) {
        AddRearrangements(i);
        sequence_members.push_back(i);
      }
      AddAssignments(i);
    }
    AddSwaps(numeric_members);
    if (numeric_members.size() > 1) AddJointArithmetic(numeric_members);
    // Reversing is a permutation that all the sequences share.
    if (sequence_members.size() > 1) AddToEach(sequence_members, {EditOperation::kReverse});
    for (std::size_t i = 0; i < subject_.custom_transformations.size(); ++i)
      Add({{.operation = EditOperation::kCustom, .other_index = i}}, Role::kStructural);
    return std::move(transformations_);
  }

 private:
  void Add(std::vector<Edit> edits, Role role, std::vector<Edit> fallback_edits = {}) {
    if (edits.empty()) std::swap(edits, fallback_edits);
    if (edits.empty() || std::ranges::count(transformations_, edits, &Transformation::edits) > 0)
      return;
    transformations_.push_back({std::move(edits), role, std::move(fallback_edits)});
  }

  // Empty if the image is not valid.
  std::vector<Edit> MakeAffineEdits(std::size_t index, double scale, double shift) const {
    std::vector<Edit> edits;
    if (!IsValidImage(ranges_[index], scale, shift)) return edits;
    if (scale != 1) edits.push_back(MakeEdit(EditOperation::kMultiply, index, scale));
    if (shift != 0) edits.push_back(MakeEdit(EditOperation::kAdd, index, shift));
    return edits;
  }

  void AddArithmetic(std::size_t index) {
    const MemberRange& range = ranges_[index];
    const InputMember& member = subject_.members[index];
    const auto add_affine = [&](double scale, double shift, Role role) {
      // A reflection negates first, which an unsigned type cannot hold.
      if (scale < 0 && member.number_type_name.find("unsigned") != std::string::npos) return;
      if (member.path.empty() || IsNearImage(range, scale, shift))
        Add(MakeAffineEdits(index, scale, shift), role);
    };
    const auto add_invertible = [&](double scale, double shift, Role role) {
      Add(MakeAffineEdits(index, scale, shift), role,
          MakeAffineEdits(index, 1 / scale, -shift / scale));
    };
    // Doubling moves all values of a member the same way only if they have one sign and none is 0.
    if (range.HasBothSigns() || (!range.is_real && range.low <= 0 && range.high >= 0)) {
      add_invertible(1, ChooseShift(range), Role::kPrimary);
      add_invertible(2, 0, Role::kSecondary);
    } else {
      add_invertible(2, 0, Role::kPrimary);
      add_invertible(1, ChooseShift(range), Role::kSecondary);
    }
    add_affine(-1, 0, Role::kSymmetry);
    if (range.IsInUnitInterval()) add_affine(-1, 1, Role::kSymmetry);
    if (member.is_sequence || member.is_duration) return;

    constexpr double kPi = std::numbers::pi;
    for (const double shift : {1.0, kPi / 4, kPi / 2, kPi, 2 * kPi})
      add_affine(1, shift, Role::kExactOnly);
    for (const double shift : {1.0, kPi / 2, kPi}) add_affine(-1, shift, Role::kExactOnly);
    if (const auto sum = SnapExactValue(range.low + range.high, 1e-14 * std::abs(range.high)))
      add_affine(-1, sum->value, Role::kExactOnly);
    add_affine(3, 0, Role::kExactOnly);
    add_affine(2, 1, Role::kExactOnly);
    add_affine(2, -1, Role::kExactOnly);
    // These can take a member far from its range, and make a simulation run very long.
    if (!range.is_real || !member.path.empty()) return;
    if (!range.IsInUnitInterval()) Add({{EditOperation::kReciprocal, index}}, Role::kExactOnly);
    if (range.high > 0) Add({{EditOperation::kSquare, index}}, Role::kExactOnly);
  }

  void AddRearrangements(std::size_t index) {
    const MemberRange& range = ranges_[index];
    Add({{EditOperation::kPermute, index}}, Role::kSymmetry);
    Add({{EditOperation::kReverse, index}}, Role::kExactOnly);
    if (!subject_.members[index].is_resizable) return;
    Add({{EditOperation::kDuplicate, index}}, Role::kStructural);
    if (!range.has_numbers) return;
    if (range.low <= 0 && range.high >= 0)
      Add({MakeEdit(EditOperation::kAppend, index, 0)}, Role::kStructural);
    if (range.high > 0) {
      Add({MakeEdit(EditOperation::kAppend, index, RoundDownToSimpleNumber(range.high))},
          Role::kStructural);
    }
  }

  void AddAssignments(std::size_t index) {
    const std::vector<ErasedInput>& donors = ranges_[index].category_inputs;
    for (std::size_t i = 0; i < donors.size() && donors.size() > 1; ++i) {
      Add({{.operation = EditOperation::kAssign, .member_index = index, .donor = donors[i]}},
          i == 0 ? Role::kPrimary : Role::kSecondary);
    }
  }

  void AddSwaps(const std::vector<std::size_t>& indices) {
    for (const std::size_t a : indices) {
      for (const std::size_t b : indices) {
        if (a >= b || subject_.members[a].type_name != subject_.members[b].type_name ||
            !HaveSimilarRanges(ranges_[a], ranges_[b]))
          continue;
        Add({{.operation = EditOperation::kSwap, .member_index = a, .other_index = b}},
            Role::kSymmetry);
      }
    }
  }

  void AddToEach(const std::vector<std::size_t>& indices, Edit edit, Role role = Role::kSymmetry) {
    std::vector<Edit> edits;
    edits.reserve(indices.size());
    for (const std::size_t index : indices) {
      edit.member_index = index;
      edits.push_back(edit);
    }
    Add(std::move(edits), role);
  }

  void AddJointShift(const std::vector<std::size_t>& indices, Role role) {
    const double shift = ChooseShift(ranges_[indices.front()]);
    const auto allows_shift = [&](std::size_t index) {
      return IsValidImage(ranges_[index], 1, shift) && IsNearImage(ranges_[index], 1, shift);
    };
    if (std::ranges::all_of(indices, allows_shift))
      AddToEach(indices, MakeEdit(EditOperation::kAdd, 0, shift), role);
  }

  void AddJointArithmetic(const std::vector<std::size_t>& indices) {
    std::vector<int> exponents(ranges_.size());
    std::vector<std::size_t> signed_indices;
    for (const std::size_t index : indices) {
      exponents[index] = 1;
      if (ranges_[index].HasBothSigns()) signed_indices.push_back(index);
    }
    if (auto scaling = MakeJointScaling(exponents, ranges_, Role::kSymmetry))
      transformations_.push_back(*std::move(scaling));
    if (signed_indices.size() > 1)
      AddToEach(signed_indices, MakeEdit(EditOperation::kMultiply, 0, -1));
    AddJointShift(indices, Role::kSymmetry);
    // Such as the two ends of an interval.
    for (const std::size_t a : indices) {
      for (const std::size_t b : indices) {
        if (a < b && subject_.members[a].type_name == subject_.members[b].type_name)
          AddJointShift({a, b}, Role::kExactOnly);
      }
    }
  }

  const DiscoverySubject& subject_;
  const std::vector<MemberRange>& ranges_;
  std::vector<Transformation> transformations_;
};

}  // namespace

bool IsNamedMember(const InputMember& member) {
  return std::ranges::none_of(member.path, &std::string::empty, &QualifiedMember::name);
}

std::vector<Transformation> ListTransformations(const DiscoverySubject& subject,
                                                const std::vector<MemberRange>& ranges) {
  return CatalogBuilder(subject, ranges).Build();
}

std::optional<Transformation> MakeJointScaling(const std::vector<int>& exponents,
                                               const std::vector<MemberRange>& ranges, Role role) {
  const auto make_edits = [&](int sign) {
    std::vector<Edit> edits;
    for (std::size_t i = 0; i < exponents.size(); ++i) {
      if (exponents[i] == 0) continue;
      const double factor = std::ldexp(1, sign * exponents[i]);
      if (!IsValidImage(ranges[i], factor, 0)) return std::vector<Edit>();
      edits.push_back({EditOperation::kMultiply, i, MakeDecimalConstant(factor)});
    }
    return edits;
  };
  Transformation scaling{make_edits(1), role, make_edits(-1)};
  if (scaling.edits.empty()) std::swap(scaling.edits, scaling.fallback_edits);
  if (scaling.edits.empty()) return std::nullopt;
  return scaling;
}

}  // namespace metamorph::internal
