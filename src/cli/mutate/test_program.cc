#include "cli/mutate/test_program.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <sstream>
#include <stdexcept>

namespace metamorph::mutate {
namespace {

namespace fs = std::filesystem;
using Kind = TestOutcome::Kind;

// "<name>\t<value> <value>...", as RecordOutput writes it.
void ReadOutput(std::istream& tokens, std::map<std::string, int>& name_counts,
                RecordedOutputs& outputs) {
  std::string name;
  std::getline(tokens, name, '\t');
  if (const int count = ++name_counts[name]; count > 1) name += " #" + std::to_string(count);
  std::vector<double>& values = outputs.emplace_back(name, std::vector<double>()).second;
  for (std::string token; tokens >> token;) values.push_back(std::strtod(token.c_str(), nullptr));
}

// --gtest_filter has no escape syntax, so a separator in a name becomes a wildcard. The runtime
// then skips the matching tests that are not in the variable which this appends to `variables`.
std::string MakeTestFilter(const std::vector<std::string>& tests,
                           std::vector<std::string>& variables) {
  std::string filter;
  std::string exact_names = "METAMORPH_MUTATION_TESTS=\n";
  for (std::string test : tests) {
    exact_names += test + '\n';
    std::ranges::replace_if(test, [](char byte) { return byte == '-' || byte == ':'; }, '?');
    filter += test + ':';
  }
  if (filter.find_first_of("?*") != std::string::npos) variables.push_back(exact_names);
  return filter;
}

}  // namespace

TestProgram::TestProgram(const MutatedBinaries& binaries, std::size_t index,
                         fs::path working_directory, int memory_mib)
    : path_(binaries.programs.at(index)),
      working_directory_(std::move(working_directory)),
      shared_libraries_(binaries.shared_libraries) {
  std::string library_path = "LD_LIBRARY_PATH=" + binaries.library_directory.string();
  for (const std::string& variable : GetEnvironment()) {
    if (variable.starts_with("LD_LIBRARY_PATH=")) {
      library_path += ":" + variable.substr(variable.find('=') + 1);
    } else if (!variable.starts_with("GTEST_") && !variable.starts_with("METAMORPH_MUTA") &&
               !variable.starts_with("METAMORPH_REPORT_DIR=") &&
               !variable.starts_with("METAMORPH_RUN=") &&
               !variable.starts_with("METAMORPH_UPDATE_BASELINES=") &&
               !variable.starts_with("XML_OUTPUT_FILE=")) {
      // The excluded variables would omit or repeat tests, or let mutants overwrite reports and
      // baselines.
      environment_.push_back(variable);
    }
  }
  environment_.push_back(library_path);
  environment_.push_back("METAMORPH_MUTATION_MEMORY=" + std::to_string(memory_mib));
}

fs::path TestProgram::GetScratchPath(const std::string& extension) const {
  return path_.parent_path() / "scratch" / (std::to_string(gettid()) + extension);
}

TestProgram::EventLog TestProgram::RunWithEventLog(std::vector<std::string> arguments,
                                                   std::vector<std::string> variables,
                                                   const fs::path& log) const {
  const fs::path event_file = GetScratchPath(".events");
  WriteFile(event_file, "");
  variables.push_back("METAMORPH_MUTATION_EVENTS=" + event_file.string());
  variables.insert(variables.end(), environment_.begin(), environment_.end());
  arguments.insert(arguments.begin(), path_);
  if (!working_directory_.empty()) {
    // `env -C` would take a program path that contains "=" for a variable.
    arguments.insert(arguments.begin(),
                     {"/bin/sh", "-c", R"(cd -- "$0" && exec "$@")", working_directory_});
  }
  EventLog event_log = {RunProcess(arguments, variables, log), {}};
  std::istringstream lines(ReadFile(event_file));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t separator = std::min(line.find(' '), line.size());
    event_log.events.emplace_back(line.substr(0, separator),
                                  line.substr(std::min(separator + 1, line.size())));
  }
  return event_log;
}

void TestProgram::RequireMutatedLibrary(const fs::path& loaded_library) const {
  const auto is_loaded_file = [&](const fs::path& path) {
    std::error_code ignored;  // The vDSO is not a file.
    return fs::equivalent(working_directory_ / loaded_library, path, ignored);
  };
  for (const auto& [mutated, original] : shared_libraries_) {
    if (is_loaded_file(original) ||
        (loaded_library.filename() == mutated.filename() && !is_loaded_file(mutated))) {
      throw std::runtime_error(
          GetName() + " loaded the unmutated library " + loaded_library.string() +
          ", so its tests would not execute the mutants in " + mutated.string() +
          ". Do not load it by path, as with LD_PRELOAD or dlopen.");
    }
  }
}

std::vector<TestDescriptor> TestProgram::ListTests(const std::string& filter) const {
  // GoogleTest's own listings garble non-ASCII names, so the runtime lists the tests.
  const fs::path log = GetScratchPath(".log");
  const auto [exit_status, events] = RunWithEventLog(
      {"--gtest_repeat=0", "--gtest_filter=" + filter}, {"METAMORPH_MUTATION_LIST=1"}, log);
  std::vector<TestDescriptor> tests;
  bool has_finished = false;
  for (const auto& [event, value] : events) {
    if (event == "test") tests.push_back({value, "", value});
    if (event == "file") tests.back().file = working_directory_ / value;
    if (event == "finished") has_finished = true;
  }
  if (!exit_status.is_success || !has_finished) {
    throw std::runtime_error(GetName() + " does not list its tests as a GoogleTest program does. " +
                             exit_status.signal + "\n" + ReadFile(log));
  }
  return tests;
}

ProcessResult TestProgram::Run(const std::vector<std::string>& tests,
                               std::vector<std::string> variables, const fs::path& log) const {
  const std::string filter = MakeTestFilter(tests, variables);
  const auto start = std::chrono::steady_clock::now();
  const auto [exit_status, events] =
      RunWithEventLog({"--gtest_filter=" + filter}, std::move(variables), log);

  ProcessResult result;
  result.cpu_seconds = exit_status.cpu_seconds;
  result.wall_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  TestOutcome outside_tests;  // Receives the events between tests.
  TestOutcome* current = &outside_tests;
  TestOutcome* latest = nullptr;
  std::map<std::string, int> name_counts;
  bool is_success = exit_status.is_success;
  for (const auto& [event, value] : events) {
    std::istringstream tokens(value);
    if (std::size_t id = 0; event == "site" && tokens >> id) {
      result.sites.insert(id);
    } else if (std::size_t bound = 0; event == "loop" && tokens >> id >> bound) {
      result.iteration_bounds[id] = std::max(result.iteration_bounds[id], bound);
    } else if (event == "library") {
      RequireMutatedLibrary(value);
    } else if (event == "begin") {
      current = latest = &result.outcomes[value];
      current->signal = exit_status.signal;
      name_counts.clear();
    } else if (event == "output") {
      ReadOutput(tokens, name_counts, current->outputs);
    } else if (event == "expects-violation") {
      current->expects_violation = true;
    } else if (event == "only-ignored-failures") {
      is_success = exit_status.signal.empty();
    } else if (event == "iteration-limit" || event == "time-limit") {
      current->kind = event == "iteration-limit" ? Kind::kIterationLimit : Kind::kTimeLimit;
    } else if (std::string verdict; event == "end" && tokens >> verdict >> current->cpu_seconds) {
      current->cpu_seconds /= CLOCKS_PER_SEC;
      if (current->kind == Kind::kCrashed) {  // Or a death test's child has timed out.
        current->kind = verdict == "passed"    ? Kind::kPassed
                        : verdict == "skipped" ? Kind::kSkipped
                                               : Kind::kFailed;
      }
      current = &outside_tests;
    }
  }

  const bool has_failed_test = std::ranges::any_of(
      result.outcomes, [](const auto& test) { return test.second.detects_mutant(); });
  if (!has_failed_test && (!is_success || result.outcomes.size() < tests.size())) {
    const auto first_unstarted =
        std::ranges::find_if(tests, [&](auto& test) { return !result.outcomes.contains(test); });
    TestOutcome& attributed_outcome =
        first_unstarted != tests.end() ? result.outcomes[*first_unstarted] : *latest;
    attributed_outcome.kind = outside_tests.kind;
    attributed_outcome.signal = exit_status.signal;
  }
  return result;
}

}  // namespace metamorph::mutate
