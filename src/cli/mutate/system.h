#ifndef METAMORPH_SRC_CLI_MUTATE_SYSTEM_H_
#define METAMORPH_SRC_CLI_MUTATE_SYSTEM_H_

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace metamorph::mutate {

std::string ReadFile(const std::filesystem::path& path);
// Creates the parent directories.
void WriteFile(const std::filesystem::path& path, std::string_view text);

struct ExitStatus {
  bool is_success = false;
  std::string signal;  // The name of the terminating signal, if any.
  double cpu_seconds = 0;
};

// Runs a program, named by its path, without a shell. Output is discarded if `log` is empty.
ExitStatus RunProcess(const std::vector<std::string>& arguments,
                      const std::vector<std::string>& environment,
                      const std::filesystem::path& log = {});

// A command of the user's build.
struct Command {
  std::filesystem::path directory;
  std::vector<std::string> arguments;

  // Returns whether it succeeded. Uses the C locale, since the diagnostics are parsed.
  bool Run(const std::filesystem::path& log) const;
  // Inserts `options` before the first option, so that they take precedence in search paths.
  void PrependOptions(const std::vector<std::string>& options);
  // The canonical path that `argument` denotes, if it is a path.
  std::filesystem::path ResolvePath(const std::string& argument) const;
  auto operator<=>(const Command&) const = default;
};

// Throws std::runtime_error with `message` and the beginning of `log`.
[[noreturn]] void ThrowCommandError(const std::string& message, const std::filesystem::path& log);

std::vector<std::string> GetEnvironment();  // Of this process, as NAME=value.
std::vector<std::string> SplitCommandLine(const std::string& line);
std::string ComputeHash(std::string_view text);

// Calls job(0) to job(count - 1) on `thread_count` threads, and prints progress unless `title` is
// empty. An exception cancels the remaining jobs and is rethrown.
void RunInParallel(std::string_view title, std::size_t count, int thread_count,
                   const std::function<void(std::size_t)>& job);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_SYSTEM_H_
