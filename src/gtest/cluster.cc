#include "gtest/cluster.h"

#include <utility>

namespace metamorph::internal {
namespace {

constinit thread_local Cluster* current_cluster = nullptr;

}  // namespace

Cluster* ExchangeCluster(Cluster* cluster) { return std::exchange(current_cluster, cluster); }

bool IsReportingProcess() { return current_cluster == nullptr || current_cluster->IsRootRank(); }

}  // namespace metamorph::internal
