// The simulator against exact results at 50 time points, and against a stored baseline.
#include <metamorph/metamorph.h>

#include "exact_results.h"
#include "simulator.h"

namespace gillespie {
namespace {

namespace mt = metamorph;

auto RequireMoments(const Moments& exact) {
  return mt::All(mt::Mean(mt::EqualTo(exact.means)), mt::Variance(mt::EqualTo(exact.variances)));
}

TEST(ExactResults, BirthDeath) {
  EXPECT_DISTRIBUTION(Simulate, kBirthDeath, RequireMoments(ComputeBirthDeathMoments()));
}

TEST(ExactResults, ImmigrationDeath) {
  EXPECT_DISTRIBUTION(Simulate, kImmigrationDeath,
                      mt::DistributedAs(ComputeImmigrationDeathDistributions()));
}

TEST(ExactResults, BatchImmigration) {
  EXPECT_DISTRIBUTION(Simulate, kBatchImmigration,
                      RequireMoments(ComputeBatchImmigrationMoments()));
}

// The propensity fault is about as large as the default effect size, so 0.05 gives a margin.
TEST(ExactResults, Dimerisation) {
  EXPECT_DISTRIBUTION(Simulate, kDimerisation,
                      mt::DistributedAs(ComputeDimerisationDistributions()), mt::Detect(0.05));
}

TEST(SeededFaults, PropensityIsDetected) {
  EXPECT_VIOLATED(mt::CheckDistribution(SimulateWithPropensityFault, kDimerisation,
                                        mt::DistributedAs(ComputeDimerisationDistributions()),
                                        mt::Detect(0.05)));
}

TEST(SeededFaults, WaitingTimeIsDetected) {
  EXPECT_VIOLATED(mt::CheckDistribution(SimulateWithWaitingTimeFault, kImmigrationDeath,
                                        mt::DistributedAs(ComputeImmigrationDeathDistributions())));
}

TEST(SeededFaults, SamplingIsDetected) {
  EXPECT_VIOLATED(mt::CheckDistribution(SimulateWithSamplingFault, kImmigrationDeath,
                                        mt::DistributedAs(ComputeImmigrationDeathDistributions())));
}

int GetFinalCount(const Trajectory& trajectory) { return trajectory.back(); }

auto RequireStoredFinalCounts() {
  return mt::Of(GetFinalCount, mt::MatchesBaseline("batch_immigration_baseline.json"));
}

TEST(Baseline, DirectMethodIsUnchanged) {
  EXPECT_DISTRIBUTION(Simulate, kBatchImmigration, RequireStoredFinalCounts());
}

TEST(Baseline, FirstReactionMethodMatches) {
  EXPECT_DISTRIBUTION(SimulateByFirstReaction, kBatchImmigration, RequireStoredFinalCounts());
}

}  // namespace
}  // namespace gillespie
