#include <metamorph/metamorph.h>
#include <mpi.h>

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>
#include <tuple>

#include "support/subjects.h"

namespace metamorph::test {
namespace {

int GetRank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

class FinalizingEnvironment : public testing::Environment {
  void TearDown() override {
    if (std::getenv("FINALIZE_IN_TEAR_DOWN") != nullptr) MPI_Finalize();
  }
};
[[maybe_unused]] const auto* const kEnvironment =
    testing::AddGlobalTestEnvironment(new FinalizingEnvironment);

TEST(Sound, Passes) {
  const auto subject = [](double /*x*/, Rng& rng) {
    return std::tuple{DrawNoise(rng), DrawUnit(rng) < 0.3 ? "a\xff" : "b"};
  };
  const Result result = CheckStat(subject, Inputs(0.0, 5.0), Add(1), Unchanged(),
                                  IndependentSeeds(), Detect(0.3), Threads(2));
  EXPECT_TRUE(result.holds());
  if (GetRank() == 0) {
    std::cout << "Figures: " << result.runs() << " " << std::hexfloat
              << result.estimates().front().observed << "\n";
  }
}

TEST(Sound, SharesTheRuns) {
  int calls = 0;
  const auto subject = [&calls](double x, Rng& rng) { return ++calls, DrawCentered(x, rng); };
  EXPECT_STAT_METAMORPHIC(subject, 0.0, Add(1), ShiftedBy(1), Runs(120));
  if (GetRank() == 0) std::cout << "Calls: " << calls << "\n";
}

TEST(Isolated, Holds) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, Inputs(0.0, 1.0), Add(1), ShiftedBy(1), Detect(1),
                          Processes(2));
}

TEST(Faulty, IsViolated) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, Add(1), Unchanged(), IndependentSeeds());
}

TEST(Faulty, HasAnotherDistribution) {
  EXPECT_DISTRIBUTION([](double power, Rng& rng) { return std::pow(DrawUnit(rng), power); }, 2.0,
                      HasCdf(Identity));
}

TEST(Faulty, IsViolatedByOneOfTwoFollowUps) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, FollowUps(Add(1), Add(-0.3)), Mean(DoesNotDecrease()),
                          Detect(0.3));
}

TEST(Faulty, IsFoundBySearch) {
  const auto faulty = [](double x, Rng& rng) { return DrawCentered(x > 0.8 ? x + 3 : x, rng); };
  EXPECT_STAT_METAMORPHIC(DrawCentered, Uniform(0.0, 1.0), Against(faulty), Unchanged(),
                          Candidates(32));
}

TEST(OnRankOne, TheSubjectThrows) {
  const auto subject = [](double x, Rng& rng) {
    return GetRank() == 1 ? throw std::runtime_error("no disk") : DrawCentered(x, rng);
  };
  EXPECT_STAT_METAMORPHIC(subject, 0.0, Add(1), ShiftedBy(1));
}

TEST(OnRankOne, TheInputDiffers) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, GetRank() == 1 ? 1.0 : 0.0, Add(1), ShiftedBy(1));
}

TEST(OnRankOne, TheTestEndsEarly) {
  ASSERT_NE(GetRank(), 1) << "no licence";
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, Add(1), ShiftedBy(1));
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, Add(1), ShiftedBy(1));
}

TEST(OnRankOne, APlainExpectFails) { EXPECT_NE(GetRank(), 1) << "no font"; }

TEST(OnRankOne, TheNextTestIsUnaffected) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, Add(1), ShiftedBy(1), Detect(1));
}

}  // namespace
}  // namespace metamorph::test
