#ifndef METAMORPH_SRC_INTEGRATIONS_MPI_RANK_EXECUTOR_H_
#define METAMORPH_SRC_INTEGRATIONS_MPI_RANK_EXECUTOR_H_

#include <memory>

#include "execution/executor.h"

namespace metamorph::internal {

// Distributes a job's requests round-robin over the ranks, which execute them on `local`. Every
// rank consumes every result, so all reach the same verdict.
std::unique_ptr<Executor> MakeRankExecutor(std::unique_ptr<Executor> local);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_INTEGRATIONS_MPI_RANK_EXECUTOR_H_
