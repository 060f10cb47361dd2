#ifndef METAMORPH_SRC_CLI_MUTATE_LINKER_H_
#define METAMORPH_SRC_CLI_MUTATE_LINKER_H_

#include <filesystem>
#include <map>
#include <vector>

#include "cli/mutate/build_graph.h"
#include "cli/mutate/compiler.h"

namespace metamorph::mutate {

struct MutatedBinaries {
  std::vector<std::filesystem::path> programs;  // Parallel to BuildGraph::test_link_steps.
  std::filesystem::path library_directory;
  // From the path of each mutated shared library to that of its original.
  std::map<std::filesystem::path, std::filesystem::path> shared_libraries;
};

// Links every test program, and the libraries that depend on `objects`, with the user's own
// commands and under `work_directory`.
MutatedBinaries LinkMutants(const BuildGraph& graph, const MutatedObjects& objects,
                            const std::filesystem::path& work_directory);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_LINKER_H_
