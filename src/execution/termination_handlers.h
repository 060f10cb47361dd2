#ifndef METAMORPH_SRC_EXECUTION_TERMINATION_HANDLERS_H_
#define METAMORPH_SRC_EXECUTION_TERMINATION_HANDLERS_H_

#include "execution/watchdog.h"

namespace metamorph::internal {

// While it exists, a fatal signal, SIGTERM, SIGINT or exit() is reported to `watchdog`, and then
// has its previous effect, except that exit status 0 becomes 1. Handlers are process-wide, so an
// object has no effect if another one already exists.
class ScopedTerminationHandlers {
 public:
  explicit ScopedTerminationHandlers(Watchdog& watchdog);
  ScopedTerminationHandlers(const ScopedTerminationHandlers&) = delete;
  ScopedTerminationHandlers& operator=(const ScopedTerminationHandlers&) = delete;
  ~ScopedTerminationHandlers();

 private:
  bool is_owner_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_EXECUTION_TERMINATION_HANDLERS_H_
