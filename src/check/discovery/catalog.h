#ifndef METAMORPH_SRC_CHECK_DISCOVERY_CATALOG_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_CATALOG_H_

// The transformations that a discovery tries, apart from the joint scalings that it searches for.
// None changes the sign of a member whose range has one sign.

#include <optional>
#include <vector>

#include "check/discovery/input_cases.h"
#include "check/discovery/transformation.h"

namespace metamorph::internal {

// Whether a test can name the member.
bool IsNamedMember(const InputMember& member);

// For each member, its primary transformation comes first and simpler ones precede the others.
std::vector<Transformation> ListTransformations(const DiscoverySubject& subject,
                                                const std::vector<MemberRange>& ranges);

// Multiplies member i by 2^exponents[i], or else divides it. Nothing if neither keeps all valid.
std::optional<Transformation> MakeJointScaling(const std::vector<int>& exponents,
                                               const std::vector<MemberRange>& ranges,
                                               Transformation::Role role);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_CATALOG_H_
