// A result depends on the test's name alone, and the printed command gives it again.

#include <gtest/gtest.h>

#include <cstddef>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "support/shell.h"

namespace metamorph::test {
namespace {

std::string RunFailingTests(const std::string& arguments, const std::string& variables = "") {
  return RunShell(variables + " '" FAILING_TESTS "' " + arguments).output;
}

std::vector<std::string> ExtractValues(const std::string& label, const std::string& output) {
  std::vector<std::string> values;
  std::istringstream lines(FindLinesWith(label, output));
  for (std::string line; std::getline(lines, line);) values.push_back(line.substr(label.size()));
  return values;
}

std::vector<std::string> ExtractInputs(const std::string& output) {
  return ExtractValues("Source input:", output);
}

std::multiset<std::string> ExtractInputSet(const std::string& output) {
  const std::vector<std::string> inputs = ExtractInputs(output);
  return {inputs.begin(), inputs.end()};
}

std::size_t CountDistinctInputs(const std::string& output) {
  const std::vector<std::string> inputs = ExtractInputs(output);
  return std::set(inputs.begin(), inputs.end()).size();
}

constexpr std::size_t kFailureCount = 11;

TEST(Seeds, DifferBetweenTestsAndBetweenAssertions) {
  EXPECT_EQ(CountDistinctInputs(RunFailingTests("")), kFailureCount);
}

TEST(Seeds, DoNotDependOnFilterOrderOrShard) {
  const auto all = ExtractInputSet(RunFailingTests(""));
  ASSERT_EQ(all.size(), kFailureCount);
  EXPECT_EQ(ExtractInputSet(RunFailingTests("--gtest_shuffle")), all);
  EXPECT_EQ(ExtractInputSet(RunFailingTests("--gtest_filter=*.Two") +
                            RunFailingTests("--gtest_filter=-*.Two")),
            all);
  EXPECT_EQ(ExtractInputSet(RunFailingTests("", "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0") +
                            RunFailingTests("", "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1")),
            all);
}

TEST(Seeds, AreNewOnRequest) {
  const std::string one = "--gtest_filter=Plain.One ";
  EXPECT_EQ(CountDistinctInputs(RunFailingTests(one + "--gtest_repeat=3") +
                                RunFailingTests(one + "--gtest_random_seed=5") +
                                RunFailingTests(one + "--gtest_repeat=2", "METAMORPH_SEED=random")),
            6U);
}

TEST(Replay, ReproducesEachFailure) {
  const std::filesystem::path program = FAILING_TESTS;
  const std::string output =
      RunShell(
          "cd '" + program.parent_path().string() + "' && METAMORPH_DETECT=0.5 ./" +
          program.filename().string() +
          " --gtest_repeat=2 --gtest_random_seed=9 --gtest_shuffle --gtest_also_run_disabled_tests")
          .output;
  const std::vector<std::string> commands = ExtractValues("Replay:", output);
  const std::vector<std::string> inputs = ExtractInputs(output);
  const std::vector<std::string> observed = ExtractValues("Observed:", output);
  ASSERT_EQ(commands.size(), 2 * (kFailureCount + 1));
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const ShellResult replay = RunShell("cd / && " + commands[i]);
    EXPECT_EQ(replay.status, 1) << commands[i];
    EXPECT_NE(replay.output.find("Running 1 test "), std::string::npos) << commands[i];
    EXPECT_NE(replay.output.find(inputs[i]), std::string::npos) << commands[i];
    EXPECT_NE(replay.output.find(observed[i]), std::string::npos) << commands[i];
  }
}

TEST(Output, NeverLooksLikeASkipToCtest) {
  const std::string output = RunFailingTests("--gtest_filter=*SkipMarker");
  EXPECT_TRUE(output.find("SKIPPED") != std::string::npos);
  EXPECT_TRUE(output.find(std::string("[  SKIP") + "PED ]") == std::string::npos);
}

}  // namespace
}  // namespace metamorph::test
