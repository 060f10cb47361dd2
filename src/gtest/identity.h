#ifndef METAMORPH_SRC_GTEST_IDENTITY_H_
#define METAMORPH_SRC_GTEST_IDENTITY_H_

// Which assertion is running, and from that its seed and the command that replays it.

#include <cstdint>
#include <optional>
#include <string>

namespace metamorph::internal {

struct CheckIdentity {
  std::string test_name;  // "Suite.Name"; "Suite.*" in a suite's set-up; empty outside both.
  std::uint64_t check_index = 0;  // The position among the test's checks.
  std::uint64_t repeat_index = 0;
};

CheckIdentity GetCurrentIdentity();
// The same, and counts as one more check in the current test.
CheckIdentity TakeNextIdentity();

struct CheckSeeds {
  std::uint64_t replay_seed = 0;  // The METAMORPH_SEED that replays it.
  std::uint64_t check_seed = 0;
};

CheckSeeds DeriveSeeds(const CheckIdentity& identity, std::optional<std::uint64_t> option_seed,
                       std::optional<std::uint64_t> environment_seed);

// A path that works from any directory, or a bare name that was found on the PATH. It is empty
// where GoogleTest was not initialised, and so is the command.
std::string GetProgramPath();
// `further_variable` is empty, or an assignment such as "METAMORPH_RUN=0:1:2".
std::string MakeReplayCommand(const CheckIdentity& identity, std::optional<std::uint64_t> seed,
                              std::optional<double> detect,
                              const std::string& further_variable = "");

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_IDENTITY_H_
