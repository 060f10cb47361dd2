#include "gtest/identity.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <filesystem>
#include <string_view>
#include <vector>

#include "metamorph/internal/print.h"
#include "metamorph/rng.h"

namespace metamorph::internal {
namespace {

constinit std::atomic<std::uint64_t> check_index = 0;
constinit std::atomic<std::uint64_t> repeat_index = 0;

class CheckCounter final : public testing::EmptyTestEventListener {
  void OnTestIterationStart(const testing::UnitTest& /*tests*/, int iteration) override {
    repeat_index = static_cast<std::uint64_t>(iteration);
    check_index = 0;
  }
  void OnTestSuiteStart(const testing::TestSuite& /*suite*/) override { check_index = 0; }
  void OnTestStart(const testing::TestInfo& /*test*/) override { check_index = 0; }
  void OnTestEnd(const testing::TestInfo& /*test*/) override { check_index = 0; }
};

// Every check calls into this file, so the linker keeps this initialiser.
[[maybe_unused]] const bool kIsCounterInstalled =
    (testing::UnitTest::GetInstance()->listeners().Append(new CheckCounter), true);

// std::hash differs between toolchains.
std::uint64_t HashText(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char character : text) hash = Rng::Derive(hash, static_cast<unsigned char>(character));
  return hash;
}

std::string QuoteForShell(const std::string& argument) {
  const auto is_safe = [](char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           std::string_view("_-./+").find(character) != std::string_view::npos;
  };
  if (std::ranges::all_of(argument, is_safe)) return argument;
  return "'" + boost::replace_all_copy(argument, "'", "'\\''") + "'";
}

}  // namespace

CheckIdentity GetCurrentIdentity() {
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  CheckIdentity identity{"", check_index, repeat_index};
  if (const testing::TestInfo* test = tests.current_test_info()) {
    identity.test_name = std::string(test->test_suite_name()) + "." + test->name();
  } else if (const testing::TestSuite* suite = tests.current_test_suite()) {
    identity.test_name = std::string(suite->name()) + ".*";
  }
  return identity;
}

CheckIdentity TakeNextIdentity() {
  CheckIdentity identity = GetCurrentIdentity();
  identity.check_index = check_index++;
  return identity;
}

CheckSeeds DeriveSeeds(const CheckIdentity& identity, std::optional<std::uint64_t> option_seed,
                       std::optional<std::uint64_t> environment_seed) {
  if (option_seed) {
    const std::uint64_t seed = environment_seed.value_or(*option_seed);
    return {seed, seed};
  }
  const std::uint64_t name_hash = HashText(identity.test_name);
  // The flag, not UnitTest::random_seed(), which comes from the clock when no seed was asked for.
  const auto gtest_seed = static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed));
  // 32 bits keep the printed seed short.
  const std::uint64_t replay_seed = environment_seed.value_or(
      Rng::Derive(Rng::Derive(name_hash, gtest_seed), identity.repeat_index) >> 32);
  return {replay_seed, Rng::Derive(Rng::Derive(replay_seed, name_hash), identity.check_index)};
}

std::string GetProgramPath() {
  const std::vector<std::string> arguments = testing::internal::GetArgvs();
  if (arguments.empty()) return "";
  const std::filesystem::path path = arguments[0];
  if (!path.has_parent_path()) return arguments[0];
  const char* start = testing::UnitTest::GetInstance()->original_working_dir();
  return (start / path).lexically_normal().string();
}

std::string MakeReplayCommand(const CheckIdentity& identity, std::optional<std::uint64_t> seed,
                              std::optional<double> detect, const std::string& further_variable) {
  std::string program = GetProgramPath();
  if (program.empty()) return "";
  // ctest starts a test in another directory than the user's, and any test may open relative paths.
  const std::string directory = testing::UnitTest::GetInstance()->original_working_dir();
  if (program.starts_with(directory + "/")) program.replace(0, directory.size(), ".");
  std::string command = "cd " + QuoteForShell(directory) + " && ";
  if (seed) command += "METAMORPH_SEED=" + std::to_string(*seed) + " ";
  if (detect) command += "METAMORPH_DETECT=" + FormatRoundTrip(*detect) + " ";
  if (!further_variable.empty()) command += further_variable + " ";
  command += QuoteForShell(program);
  if (identity.test_name.empty()) return command;
  // A filter cannot escape its own separators, but ? matches them.
  std::string filter = identity.test_name;
  std::ranges::replace_if(
      filter, [](char character) { return character == ':' || character == '-'; }, '?');
  command += " --gtest_filter=" + QuoteForShell(filter);
  // By the name, since ctest passes this flag to every test.
  if (filter.find("DISABLED_") != std::string::npos) command += " --gtest_also_run_disabled_tests";
  return command;
}

}  // namespace metamorph::internal
