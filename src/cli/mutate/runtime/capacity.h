#ifndef METAMORPH_SRC_CLI_MUTATE_RUNTIME_CAPACITY_H_
#define METAMORPH_SRC_CLI_MUTATE_RUNTIME_CAPACITY_H_

namespace metamorph_mutation {

constexpr unsigned kMaxSites = 1U << 20;
constexpr unsigned kMaxLoops = 1U << 12;  // Further loops have only the time limit.

}  // namespace metamorph_mutation

#endif  // METAMORPH_SRC_CLI_MUTATE_RUNTIME_CAPACITY_H_
