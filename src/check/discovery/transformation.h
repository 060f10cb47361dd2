#ifndef METAMORPH_SRC_CHECK_DISCOVERY_TRANSFORMATION_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_TRANSFORMATION_H_

// A transformation as data: a list of edits of the input's members.

#include <cstddef>
#include <optional>
#include <vector>

#include "check/discovery/constant.h"
#include "check/discovery/linear_algebra.h"
#include "metamorph/discovery/subject.h"

namespace metamorph::internal {

struct Edit {
  bool operator==(const Edit&) const = default;

  EditOperation operation;
  std::size_t member_index = 0;  // Unused by kCustom.
  Constant operand = {};
  std::size_t other_index = 0;  // The second member of kSwap; the transformation of kCustom.
  ErasedInput donor = {};       // For kAssign: an input whose member has the value.
};

struct Transformation {
  // It determines which relations are tried.
  enum class Role {
    kPrimary,     // The main change of one member: all relations.
    kSecondary,   // Another one. Its order counts only if the primary has no relation.
    kStructural,  // Appending, duplicating, or the user's: all relations.
    kSymmetry,    // Equalities, per run and in distribution.
    kExactOnly,   // Equalities per run.
  };

  bool AllowsOrders() const { return role < Role::kSymmetry; }

  // In ascending order. Empty for the user's transformation.
  std::vector<std::size_t> GetMemberIndices() const;

  bool IsOnly(EditOperation operation) const;

  // For a positive scaling, the logarithm of each member's factor; for a shift, the amounts.
  std::optional<RealVector> GetLogFactors(std::size_t member_count) const;
  std::optional<RealVector> GetShifts(std::size_t member_count) const;

  std::vector<Edit> edits;
  Role role;
  // They replace `edits` if those give an invalid input. Usually the inverse.
  std::vector<Edit> fallback_edits = {};
};

ErasedInput ApplyEdits(const DiscoverySubject& subject, const std::vector<Edit>& edits,
                       const void* input, Rng rng);

void* LocateMember(const InputMember& member, void* input);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_TRANSFORMATION_H_
