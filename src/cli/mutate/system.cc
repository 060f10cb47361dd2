#include "cli/mutate/system.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/xxhash.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <future>
#include <iostream>
#include <mutex>
#include <sstream>
#include <stdexcept>

namespace metamorph::mutate {

std::string ReadFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void WriteFile(const std::filesystem::path& path, std::string_view text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

ExitStatus RunProcess(const std::vector<std::string>& arguments,
                      const std::vector<std::string>& environment,
                      const std::filesystem::path& log) {
  if (!log.empty()) WriteFile(log, "");  // A redirection does not truncate.
  const std::vector<llvm::StringRef> argv(arguments.begin(), arguments.end());
  const std::vector<llvm::StringRef> variables(environment.begin(), environment.end());
  // An empty path means /dev/null.
  const std::optional<llvm::StringRef> streams[] = {"", log.native(), log.native()};
  std::string message;
  bool is_start_failed = false;
  std::optional<llvm::sys::ProcessStatistics> statistics;
  const int code = llvm::sys::ExecuteAndWait(argv.front(), argv, variables, streams, 0, 0, &message,
                                             &is_start_failed, &statistics);
  if (is_start_failed)
    throw std::runtime_error("cannot start " + arguments.front() + ": " + message);
  constexpr int kSignalled = -2;
  return {code == 0, code == kSignalled ? message : "",
          statistics ? std::chrono::duration<double>(statistics->TotalTime).count() : 0};
}

bool Command::Run(const std::filesystem::path& log) const {
  std::vector<std::string> argv = {"/usr/bin/env", "-C", directory, "LC_ALL=C"};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return RunProcess(argv, GetEnvironment(), log).is_success;
}

void Command::PrependOptions(const std::vector<std::string>& options) {
  const auto first_option = std::ranges::find_if(
      arguments, [](const std::string& argument) { return argument.starts_with('-'); });
  arguments.insert(first_option, options.begin(), options.end());
}

std::filesystem::path Command::ResolvePath(const std::string& argument) const {
  std::error_code ignored;  // An option may be longer than a file name can be.
  return std::filesystem::weakly_canonical(directory / argument, ignored);
}

void ThrowCommandError(const std::string& message, const std::filesystem::path& log) {
  constexpr std::size_t kMaxMessageLength = 3000;
  throw std::runtime_error(message + ". The full log is " + log.string() + "\n" +
                           ReadFile(log).substr(0, kMaxMessageLength));
}

std::vector<std::string> GetEnvironment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    variables.emplace_back(*variable);
  }
  return variables;
}

std::vector<std::string> SplitCommandLine(const std::string& line) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> arguments;
  llvm::cl::TokenizeGNUCommandLine(line, saver, arguments);
  return {arguments.begin(), arguments.end()};
}

std::string ComputeHash(std::string_view text) {
  return std::to_string(llvm::xxh3_64bits(llvm::StringRef(text)));
}

void RunInParallel(std::string_view title, std::size_t count, int thread_count,
                   const std::function<void(std::size_t)>& job) {
  const bool is_terminal = isatty(STDERR_FILENO) != 0;
  std::atomic<std::size_t> next_index = 0;
  std::size_t completed_count = 0;
  std::mutex mutex;
  auto last_print_time = std::chrono::steady_clock::now();
  const auto print_progress = [&] {
    const std::lock_guard lock(mutex);
    const bool is_last = ++completed_count == count;
    const auto now = std::chrono::steady_clock::now();
    // A terminal's line is redrawn, whereas a log grows, so it is updated less often.
    if (!is_last && now - last_print_time < std::chrono::milliseconds(is_terminal ? 100 : 10000))
      return;
    last_print_time = now;
    std::cerr << title << ": " << completed_count << " of " << count
              << (is_terminal && !is_last ? '\r' : '\n');
  };
  const auto run_jobs = [&] {
    try {
      for (std::size_t i = next_index++; i < count; i = next_index++) {
        job(i);
        if (!title.empty()) print_progress();
      }
    } catch (...) {
      next_index = count;
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min(count, static_cast<std::size_t>(thread_count)));
  for (auto& worker : workers) worker = std::async(std::launch::async, run_jobs);
  for (auto& worker : workers) worker.get();
}

}  // namespace metamorph::mutate
