// The listeners of a test program under mpirun: one rank reports, and all have the same exit
// status.

#include <gtest/gtest.h>
#include <mpi.h>
#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "format/error_text.h"
#include "gtest/cluster.h"
#include "gtest/records.h"
#include "integrations/mpi/exchange.h"
#include "integrations/mpi/rank_executor.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

using nlohmann::json;

// A user's Environment::TearDown may finalize MPI, after which no other MPI call is allowed.
bool IsFinalized() {
  int is_finalized = 0;
  MPI_Finalized(&is_finalized);
  return is_finalized != 0;
}

class MpiCluster final : public Cluster {
 public:
  bool IsRootRank() const override { return rank_ == 0; }

  void BroadcastEnvironment(Environment& environment) override {
    if (IsFinalized()) return;
    const auto visit_variables = [&environment](const auto& visit) {
      visit("seed", environment.seed);
      visit("detect", environment.detect);
      visit("time_budget", environment.time_budget_seconds);
      visit("halving_count", environment.halving_count);
      visit("updates_baselines", environment.updates_baselines);
    };
    json local_values = json::object();
    visit_variables([&local_values](const char* key, const auto& value) {
      if (value) local_values[key] = *value;
    });
    const json root = json::parse(Exchange("the start of a check", local_values.dump())[0]);
    visit_variables([&root](const char* key, auto& value) {
      value.reset();
      if (root.contains(key)) root[key].get_to(value.emplace());
    });
  }

  std::unique_ptr<Executor> MakeDistributedExecutor(std::unique_ptr<Executor> local) override {
    return IsFinalized() ? std::move(local) : MakeRankExecutor(std::move(local));
  }

 private:
  int rank_ = GetRank();
};

// Starts MPI when tests are about to run, and not when they are only listed.
class MpiInitializer final : public testing::EmptyTestEventListener {
  void OnTestProgramStart(const testing::UnitTest& /*tests*/) override {
    int is_initialized = 0;
    MPI_Initialized(&is_initialized);
    if (is_initialized == 0) {
      int provided = 0;
      MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
      owns_mpi_ = true;
    }
    cluster_.emplace();
    if (GetRankCount() > 1) ExchangeCluster(&*cluster_);
    if (cluster_->IsRootRank()) return;
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    delete listeners.Release(listeners.default_xml_generator());
  }

  // Ranks in different tests would pool unrelated runs, and no later test could be trusted either.
  void OnTestStart(const testing::TestInfo& test) override {
    if (IsFinalized()) return;
    try {
      Exchange(std::string("the start of the test ") + test.test_suite_name() + "." + test.name(),
               "");
    } catch (const CheckException& exception) {
      std::cerr << FormatError(exception.error()).cause +
                       "\nAll ranks must run the same tests in the same order. With "
                       "--gtest_shuffle, also "
                       "pass --gtest_random_seed=<n>, since each rank otherwise takes its seed "
                       "from its clock.\n";
      MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
  }

  void OnTestProgramEnd(const testing::UnitTest& /*tests*/) override {
    ExchangeCluster(nullptr);
    if (owns_mpi_ && !IsFinalized()) MPI_Finalize();
  }

  std::optional<MpiCluster> cluster_;
  bool owns_mpi_ = false;
};

// Propagates a failure on one rank to all ranks.
class FailureSynchronizer final : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override { SynchronizeFailures(*test.result()); }
  void OnTestSuiteEnd(const testing::TestSuite& suite) override {
    SynchronizeFailures(suite.ad_hoc_test_result());
  }
  void OnEnvironmentsTearDownEnd(const testing::UnitTest& tests) override {
    SynchronizeFailures(tests.ad_hoc_test_result());
  }

  static void SynchronizeFailures(const testing::TestResult& result) {
    if (IsFinalized()) return;
    std::string first_failure;
    for (int i = 0; i < result.total_part_count() && first_failure.empty(); ++i) {
      const testing::TestPartResult& part = result.GetTestPartResult(i);
      if (part.failed()) first_failure = (testing::Message() << part).GetString();
    }
    const std::vector<std::string> all = ExchangeAtTestEnd(first_failure);
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
      const std::string& failure = all[rank];
      // A failure that this rank has too is not repeated.
      if (failure.empty() || failure == first_failure) continue;
      ADD_FAILURE() << "On MPI rank " << rank << ": " << failure;
      return;
    }
  }
};

bool InstallListeners() {
  StartRecording();
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  listeners.Append(new MpiInitializer);
  // The order matters: releasing the printer makes GoogleTest skip the listener after
  // MpiInitializer for that one event.
  listeners.Append(new FailureSynchronizer);
  return true;
}

}  // namespace
}  // namespace metamorph::internal

// The metamorph::mpi target tells the linker to look for this.
extern "C" const bool metamorph_mpi_is_linked = metamorph::internal::InstallListeners();
