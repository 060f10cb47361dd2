#ifndef METAMORPH_SRC_FORMAT_DISCOVERY_SUMMARY_H_
#define METAMORPH_SRC_FORMAT_DISCOVERY_SUMMARY_H_

#include "check/discovery/run_discovery.h"
#include "metamorph/discovery/result.h"

namespace metamorph::internal {

// The public result of a discovery that has no error. `arguments` is the text of its macro.
Discovery MakeDiscovery(const Plan& plan, const DiscoverySubject& subject,
                        const DiscoveryOutcome& outcome, const char* arguments);

std::string FormatDiscoveryError(const DiscoveryOutcome& outcome);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_DISCOVERY_SUMMARY_H_
