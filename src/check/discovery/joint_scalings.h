#ifndef METAMORPH_SRC_CHECK_DISCOVERY_JOINT_SCALINGS_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_JOINT_SCALINGS_H_

#include "check/discovery/session.h"

namespace metamorph::internal {

// Adds the scalings of several members at once that scale a part of the output exactly: changes of
// a unit or of the time scale. Call it once the claims of single members are confirmed.
void FindJointScalings(DiscoverySession& session);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_JOINT_SCALINGS_H_
