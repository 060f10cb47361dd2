#ifndef METAMORPH_SRC_CLI_MUTATE_BUILD_GRAPH_H_
#define METAMORPH_SRC_CLI_MUTATE_BUILD_GRAPH_H_

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/mutate/system.h"

namespace metamorph::mutate {

// One step of the user's build. Its command has no output argument.
struct BuildStep {
  enum class Kind { kCompile, kArchive, kLink };
  Kind kind = Kind::kCompile;
  Command command;
  std::filesystem::path output;
  std::filesystem::path source;               // Of a compile step; canonical.
  std::map<std::size_t, std::size_t> inputs;  // From argument index to step index.
};

struct BuildGraph {
  std::vector<BuildStep> steps;              // In topological order.
  std::vector<std::size_t> test_link_steps;  // The index of each test program's step.
};

// The C++ build steps of `test_programs`, with response files expanded. They are read from
// compile_commands.json and from the link records that MetamorphMutation.cmake writes.
BuildGraph LoadBuildGraph(const std::filesystem::path& build_dir,
                          const std::vector<std::string>& test_programs);

// The arguments of a compile command that change how its source is parsed. Clang may not
// support the others. Overwrites `log`.
std::vector<std::string> GetParserArguments(const BuildStep& step,
                                            const std::filesystem::path& log);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_BUILD_GRAPH_H_
