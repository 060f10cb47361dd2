#ifndef METAMORPH_SRC_CLI_MUTATE_TEST_PROGRAM_H_
#define METAMORPH_SRC_CLI_MUTATE_TEST_PROGRAM_H_

#include <cstddef>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cli/mutate/linker.h"
#include "cli/mutate/system.h"

namespace metamorph::mutate {

// The values that a test recorded, by name. A repeated name gets a number: "x", "x #2".
using RecordedOutputs = std::vector<std::pair<std::string, std::vector<double>>>;

// How one test ended.
struct TestOutcome {
  enum class Kind { kPassed, kSkipped, kFailed, kCrashed, kIterationLimit, kTimeLimit };
  Kind kind = Kind::kCrashed;
  std::string signal;
  double cpu_seconds = 0;
  bool expects_violation = false;
  RecordedOutputs outputs;

  bool detects_mutant() const { return kind != Kind::kPassed && kind != Kind::kSkipped; }
  bool is_aborted() const { return detects_mutant() && kind != Kind::kFailed; }
};

struct ProcessResult {
  std::map<std::string, TestOutcome> outcomes;  // Of the tests that started.
  std::set<std::size_t> sites;                  // The covered sites, when no mutant is active.
  std::map<std::size_t, std::size_t> iteration_bounds;  // By loop index.
  double cpu_seconds = 0;
  double wall_seconds = 0;
};

struct TestDescriptor {
  std::string name;  // As GoogleTest has it.
  std::string file;
  std::string display_name;  // Includes the program's name if there are several programs.
  std::size_t program = 0;
};

// A program that contains all mutants. Its functions may be called from several threads.
class TestProgram {
 public:
  // Runs binaries.programs[index], in the current directory if `working_directory` is empty.
  TestProgram(const MutatedBinaries& binaries, std::size_t index,
              std::filesystem::path working_directory, int memory_mib);

  std::string GetName() const { return path_.filename(); }

  std::vector<TestDescriptor> ListTests(const std::string& filter) const;

  // Runs these tests in one process, with further variables for runtime/runtime.cc. A failure
  // outside any test is attributed to the nearest test. Without an active mutant, throws if the
  // process loaded the original of a mutated shared library.
  ProcessResult Run(const std::vector<std::string>& tests, std::vector<std::string> variables,
                    const std::filesystem::path& log = {}) const;

  // A file that no other thread uses.
  std::filesystem::path GetScratchPath(const std::string& extension) const;

 private:
  struct EventLog {
    ExitStatus exit_status;
    std::vector<std::pair<std::string, std::string>> events;  // Type and value.
  };

  EventLog RunWithEventLog(std::vector<std::string> arguments, std::vector<std::string> variables,
                           const std::filesystem::path& log) const;
  void RequireMutatedLibrary(const std::filesystem::path& loaded_library) const;

  std::filesystem::path path_;
  std::filesystem::path working_directory_;
  std::map<std::filesystem::path, std::filesystem::path> shared_libraries_;
  std::vector<std::string> environment_;
};

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_TEST_PROGRAM_H_
