#ifndef METAMORPH_SRC_GTEST_CLUSTER_H_
#define METAMORPH_SRC_GTEST_CLUSTER_H_

// Other processes that run the same tests, and share the runs of statistical checks.

#include <memory>

#include "execution/executor.h"
#include "gtest/environment.h"

namespace metamorph::internal {

class Cluster {
 public:
  virtual bool IsRootRank() const = 0;
  // Gives every process the root's seed, Detect and time budget, which a launcher may not have
  // forwarded.
  virtual void BroadcastEnvironment(Environment& environment) = 0;
  virtual std::unique_ptr<Executor> MakeDistributedExecutor(std::unique_ptr<Executor> local) = 0;

 protected:
  ~Cluster() = default;
};

// Sets the calling thread's cluster, which may be null, and returns the previous one.
Cluster* ExchangeCluster(Cluster* cluster);
// False in a process that leaves output and records to its cluster's root.
bool IsReportingProcess();

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_CLUSTER_H_
