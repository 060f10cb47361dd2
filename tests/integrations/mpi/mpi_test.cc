#include <gtest/gtest.h>

#include <string>

#include "support/shell.h"

namespace metamorph::test {
namespace {

// Each rank's exit code is printed. Open MPI does not free all that it allocates.
std::string RunOnRanks(int ranks, const std::string& filter, const std::string& variables = "",
                       const std::string& rank_variables = "") {
  return RunShell(variables +
                  " GTEST_COLOR=no ASAN_OPTIONS=detect_leaks=0 '" MPIEXEC
                  "' --allow-run-as-root --oversubscribe --timeout 200"
                  " --mca btl self,vader --mca plm isolated -n " +
                  std::to_string(ranks) + " sh -c '" + rank_variables +
                  " \"$0\" \"$1\"; echo Exit: $?' '" FAILING_TESTS "' '--gtest_filter=" + filter +
                  "'")
      .output;
}

std::string RepeatLine(int count, const std::string& line) {
  return count == 0 ? "" : line + RepeatLine(count - 1, line);
}

TEST(Mpi, ResultsAreTheSameOnOneToFourRanksAndReportedOnce) {
  std::string first;
  for (int ranks = 1; ranks <= 4; ++ranks) {
    const std::string output = RunOnRanks(ranks, "Sound.*:Faulty.*");
    SCOPED_TRACE(output);
    const std::string figures = FindLinesWith("Figures:", output) +
                                FindLinesWith("Observed:", output) + FindLinesWith("Runs:", output);
    if (ranks == 1) first = figures;
    EXPECT_EQ(figures, first);
    EXPECT_EQ(FindLinesWith("Calls:", output), "Calls: " + std::to_string(240 / ranks) + "\n");
    EXPECT_EQ(FindLinesWith("PASSED", output), "PASSED  ] 2 tests.\n");
    EXPECT_EQ(FindLinesWith("Exit:", output), RepeatLine(ranks, "Exit: 1\n"));
  }
}

TEST(Mpi, RanksAgreeOnARandomSeed) {
  const std::string output = RunOnRanks(2, "Sound.*:Faulty.*", "METAMORPH_SEED=random");
  EXPECT_EQ(FindLinesWith("PASSED", output), "PASSED  ] 2 tests.\n") << output;
  EXPECT_EQ(FindLinesWith("On MPI rank", output), "");
}

TEST(Mpi, RanksInDifferentTestsStopWithTheCause) {
  const std::string output =
      RunOnRanks(2, "Sound.*", "GTEST_TOTAL_SHARDS=2", "GTEST_SHARD_INDEX=$OMPI_COMM_WORLD_RANK");
  EXPECT_NE(FindLinesWith("is at the start of the test Sound.SharesTheRuns", output), "") << output;
  EXPECT_EQ(FindLinesWith("Exit: 0", output), "");
}

TEST(Mpi, RanksUseWorkerProcessesAndAgreeOnTheRootsTimeBudget) {
  const std::string output =
      RunOnRanks(2, "Isolated.*", "", "METAMORPH_TIME_BUDGET=0.$((3 - OMPI_COMM_WORLD_RANK))");
  EXPECT_EQ(FindLinesWith("Exit:", output), RepeatLine(2, "Exit: 0\n")) << output;
}

TEST(Mpi, ShufflesWithAnExplicitSeed) {
  const std::string output = RunOnRanks(2, "Sound.*", "GTEST_SHUFFLE=1 GTEST_RANDOM_SEED=3");
  EXPECT_EQ(FindLinesWith("Exit:", output), RepeatLine(2, "Exit: 0\n")) << output;
}

TEST(Mpi, AnEnvironmentMayFinalize) {
  const std::string output = RunOnRanks(2, "Sound.SharesTheRuns", "FINALIZE_IN_TEAR_DOWN=1");
  EXPECT_EQ(FindLinesWith("Exit:", output), RepeatLine(2, "Exit: 0\n")) << output;
}

TEST(Mpi, AnErrorOnOneRankFailsAllAndHangsNone) {
  const std::string output = RunOnRanks(3, "OnRankOne.*");
  SCOPED_TRACE(output);
  for (const char* cause : {"no disk", "differs between MPI ranks", "no licence", "no font"}) {
    EXPECT_NE(FindLinesWith(cause, output), "") << cause;
  }
  EXPECT_EQ(FindLinesWith("PASSED", output), "PASSED  ] 1 test.\n");
  EXPECT_EQ(FindLinesWith("Exit:", RunOnRanks(3, "*PlainExpect*")), RepeatLine(3, "Exit: 1\n"));
}

}  // namespace
}  // namespace metamorph::test
