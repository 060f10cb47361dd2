#include "cli/mutate/linker.h"

#include <boost/algorithm/string/replace.hpp>

namespace metamorph::mutate {
namespace {

namespace fs = std::filesystem;

// The file name under which the dynamic loader searches for the output of `step`.
fs::path GetSoname(const BuildStep& step) {
  constexpr std::string_view kSonameOption = "-Wl,-soname,";
  for (const std::string& argument : step.command.arguments) {
    if (argument.starts_with(kSonameOption)) return argument.substr(kSonameOption.size());
  }
  return step.output.filename();
}

// Makes a binary that is linked in another directory than `step.output` load the same libraries,
// except for the mutated ones.
void AdjustRunPath(const BuildStep& step, const MutatedBinaries& binaries, Command& command) {
  for (std::string& argument : command.arguments) {
    boost::replace_all(argument, "${ORIGIN}", "$ORIGIN");
    boost::replace_all(argument, "$ORIGIN", step.output.parent_path().string());
  }
  if (binaries.shared_libraries.empty()) return;
  // DT_RPATH takes precedence over LD_LIBRARY_PATH, so the mutated libraries must come first in it.
  command.PrependOptions({"-Xlinker", "-rpath", "-Xlinker", binaries.library_directory});
  // The mutated libraries resolve the runtime's symbols from the executable.
  command.arguments.emplace_back("-rdynamic");
}

}  // namespace

MutatedBinaries LinkMutants(const BuildGraph& graph, const MutatedObjects& objects,
                            const fs::path& work_directory) {
  MutatedBinaries binaries;
  binaries.library_directory = work_directory / "bin";
  fs::remove_all(binaries.library_directory);
  std::map<std::size_t, fs::path> outputs = objects.by_compile_step;
  for (std::size_t i = 0; i < graph.steps.size(); ++i) {
    const BuildStep& step = graph.steps[i];
    Command command = step.command;
    std::vector<std::string>& arguments = command.arguments;
    for (const auto& [argument, input] : step.inputs) {
      if (outputs.contains(input)) arguments[argument] = outputs[input];
    }
    const auto runtime = objects.runtime_by_link_step.find(i);
    const bool is_test_program = runtime != objects.runtime_by_link_step.end();
    if (!is_test_program && command == step.command) continue;

    // Outputs of different steps may have the same file name.
    fs::path output = binaries.library_directory / std::to_string(i) / step.output.filename();
    if (step.kind == BuildStep::Kind::kArchive) {
      arguments.insert(arguments.begin() + 2, output);  // After `ar qcs`.
    } else {
      if (is_test_program) {
        arguments.insert(arguments.begin() + static_cast<long>(step.inputs.begin()->first),
                         runtime->second);
      } else {
        output = binaries.library_directory / GetSoname(step);
        binaries.shared_libraries[output] = step.output;
        arguments.emplace_back("-Wl,-z,undefs");
      }
      AdjustRunPath(step, binaries, command);
      arguments.insert(arguments.end(), {"-o", output});
    }
    fs::create_directories(output.parent_path());
    const fs::path log = work_directory / "link.log";
    if (!command.Run(log)) ThrowCommandError("the mutated program does not link", log);
    outputs[i] = output;
  }
  for (const std::size_t step : graph.test_link_steps)
    binaries.programs.push_back(outputs.at(step));
  return binaries;
}

}  // namespace metamorph::mutate
