#ifndef METAMORPH_SRC_CLI_MUTATE_COMPILER_H_
#define METAMORPH_SRC_CLI_MUTATE_COMPILER_H_

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/mutate/build_graph.h"
#include "cli/mutate/instrument.h"
#include "cli/mutate/plan.h"

namespace metamorph::mutate {

// Object files that contain the mutants or the runtime.
struct MutatedObjects {
  std::map<std::size_t, std::filesystem::path> by_compile_step;
  std::map<std::size_t, std::filesystem::path> runtime_by_link_step;
};

// Compiles with the user's own commands, and caches the objects under `work_directory`.
class MutantCompiler {
 public:
  // Compiles the runtime, so that an unsupported GoogleTest is reported before any slow step.
  MutantCompiler(const BuildGraph& graph, std::filesystem::path work_directory, int job_count);

  // Mutants that do not compile get Status::kCompileError.
  MutatedObjects CompileMutants(Plan& plan);

 private:
  // `object` is named by a hash of the inputs, so an existing file is a cache hit.
  struct CompileJob {
    Command command;
    std::filesystem::path object;
  };

  std::filesystem::path GetLogPath() const { return work_directory_ / "build.log"; }
  CompileJob MakeJob(Command command, std::string cache_key) const;
  CompileJob MakeSourceJob(
      const BuildStep& step, const InstrumentedFiles& copies,
      const std::multimap<std::filesystem::path, std::filesystem::path>& include_graph) const;
  void CompileRuntimes();
  // Returns the output of the jobs that failed, and writes it to the log.
  std::string RunJobs(std::string_view title, const std::vector<CompileJob>& jobs) const;
  void RemoveUnusedObjects() const;

  const BuildGraph& graph_;
  const std::filesystem::path work_directory_;
  const int job_count_;
  std::string runtime_text_;
  bool is_clang_ = false;
  MutatedObjects objects_;
};

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_COMPILER_H_
