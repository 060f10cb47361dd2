#ifndef METAMORPH_SRC_FORMAT_RUN_EVENT_TEXT_H_
#define METAMORPH_SRC_FORMAT_RUN_EVENT_TEXT_H_

// The report on a run that is slow, or during which the process is terminated.

#include <string>

#include "execution/watchdog.h"

namespace metamorph::internal {

std::string FormatRunEvent(const Plan& plan, const RunEvent& event,
                           const std::string& replay_command);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_RUN_EVENT_TEXT_H_
