// Included before each mutated translation unit. The user's compiler reads it, so it is C++11 and
// includes no standard header, which would precede the user's configuration macros.
#ifndef METAMORPH_MUTATE_RUNTIME_SWITCH_H_
#define METAMORPH_MUTATE_RUNTIME_SWITCH_H_

#include "capacity.h"

#pragma GCC visibility push(default)
namespace metamorph_mutation {

// Zero-initialised, so that the first visit calls RecordSiteVisit or HandleIterationLimit, even
// from a static initialiser.
extern unsigned active_site;
extern unsigned active_mutant;
extern bool is_inactive_site[kMaxSites];
extern unsigned long iteration_limits[kMaxLoops];
extern __thread unsigned long iteration_counts[kMaxLoops];

__attribute__((cold)) bool RecordSiteVisit(unsigned site) noexcept;
__attribute__((cold)) bool HandleIterationLimit(unsigned loop) noexcept;

// Whether the active mutant is one of this site's. Constant evaluation sees the original code.
__attribute__((always_inline)) constexpr bool IsActiveSite(unsigned site) noexcept {
  return !__builtin_is_constant_evaluated() &&
         !__atomic_load_n(&is_inactive_site[site], __ATOMIC_RELAXED) &&
         (site == __atomic_load_n(&active_site, __ATOMIC_RELAXED) || RecordSiteVisit(site));
}

constexpr bool IsActiveMutant(unsigned mutant) noexcept {
  return !__builtin_is_constant_evaluated() && mutant == active_mutant;
}

// These two are always false, so that `if (...) {} else` can prefix any statement.
__attribute__((always_inline)) constexpr bool ResetIterationCount(unsigned loop) noexcept {
  return !__builtin_is_constant_evaluated() && (iteration_counts[loop] = 0) != 0;
}
__attribute__((always_inline)) constexpr bool CountIteration(unsigned loop) noexcept {
  return !__builtin_is_constant_evaluated() &&
         ++iteration_counts[loop] > __atomic_load_n(&iteration_limits[loop], __ATOMIC_RELAXED) &&
         HandleIterationLimit(loop) && false;
}

// Never defined: decltype(DecayType(x)) is the type of x without const or reference.
template <typename T>
T DecayType(T);

}  // namespace metamorph_mutation
#pragma GCC visibility pop

#endif  // METAMORPH_MUTATE_RUNTIME_SWITCH_H_
