#include "cli/mutate/build_graph.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>

namespace metamorph::mutate {
namespace {

namespace fs = std::filesystem;

// Replaces each @file with the arguments that it contains. Ninja deletes a link step's response
// file, so the launcher of MetamorphMutation.cmake keeps a copy.
void ExpandResponseFiles(Command& command) {
  constexpr int kMaxFileCount = 1000;
  std::vector<std::string>& arguments = command.arguments;
  int file_count = 0;
  for (auto it = arguments.begin(); it != arguments.end();) {
    fs::path file;
    if (it->starts_with('@')) {
      file = command.directory / it->substr(1);
      if (!fs::exists(file)) file += ".metamorph-copy";
    }
    // Compilers also keep the argument if there is no such file.
    if (!fs::is_regular_file(file)) {
      ++it;
      continue;
    }
    if (++file_count > kMaxFileCount) {
      throw std::runtime_error("the response file " + file.string() + " includes itself");
    }
    const std::vector<std::string> contents = SplitCommandLine(ReadFile(file));
    it = arguments.insert(arguments.erase(it), contents.begin(), contents.end());
  }
}

// Removes every argument that would write into the user's build directory. Returns the -o path.
fs::path RemoveOutputArguments(Command& command) {
  static const std::set<std::string> kOptionsWithValue = {"-o", "-MF", "-MT", "-MQ"};
  fs::path output;
  std::vector<std::string> kept_arguments;
  const std::vector<std::string>& arguments = command.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (kOptionsWithValue.contains(arguments[i]) && i + 1 < arguments.size()) {
      if (arguments[i++] == "-o") output = command.ResolvePath(arguments[i]);
    } else if (arguments[i] == "-Xclang" && i + 3 < arguments.size() &&
               arguments[i + 1] == "-include-pch") {
      i += 3;  // A precompiled header would contain the unmutated code.
    } else if (arguments[i] != "-MD" && arguments[i] != "-MMD" &&
               !arguments[i].starts_with("-fdeps-") &&
               !arguments[i].starts_with("-Wl,--dependency-file")) {
      kept_arguments.push_back(arguments[i]);
    }
  }
  command.arguments = std::move(kept_arguments);
  return output;
}

std::map<fs::path, BuildStep> LoadCompileSteps(const fs::path& build_dir) {
  static const std::set<fs::path> kOtherLanguages = {".c",   ".cu", ".f", ".F", ".f90",
                                                     ".F90", ".m",  ".s", ".S", ".asm"};
  std::map<fs::path, BuildStep> steps;
  for (const auto& entry : nlohmann::json::parse(ReadFile(build_dir / "compile_commands.json"))) {
    BuildStep step;
    step.command = {entry.at("directory").get<std::string>(),
                    SplitCommandLine(entry.at("command"))};
    step.source =
        fs::weakly_canonical(step.command.directory / entry.at("file").get<std::string>());
    ExpandResponseFiles(step.command);
    step.output = RemoveOutputArguments(step.command);
    if (!kOtherLanguages.contains(step.source.extension())) steps.emplace(step.output, step);
  }
  return steps;
}

// A record contains a command's working directory and then its arguments, one per line.
std::optional<BuildStep> LoadLinkRecord(const fs::path& output) {
  for (const BuildStep::Kind kind : {BuildStep::Kind::kLink, BuildStep::Kind::kArchive}) {
    fs::path record = output;
    record += kind == BuildStep::Kind::kLink ? ".metamorph-link" : ".metamorph-archive";
    if (!fs::exists(record)) continue;
    BuildStep step;
    step.kind = kind;
    step.output = output;
    std::istringstream lines(ReadFile(record));
    std::string line;
    std::getline(lines, line);
    step.command.directory = line;
    while (std::getline(lines, line)) step.command.arguments.push_back(line);
    ExpandResponseFiles(step.command);
    RemoveOutputArguments(step.command);
    return step;
  }
  return std::nullopt;
}

std::vector<std::string> GetImplicitIncludeDirectories(const Command& compile_command,
                                                       const fs::path& log) {
  Command query = {compile_command.directory, {compile_command.arguments.front()}};
  for (const std::string& argument : compile_command.arguments) {
    if (argument.starts_with("--sysroot=") || argument.starts_with("-stdlib=")) {
      query.arguments.push_back(argument);
    }
  }
  query.arguments.insert(query.arguments.end(), {"-E", "-v", "-x", "c++", "/dev/null"});
  query.Run(log);
  std::vector<std::string> directories;
  std::istringstream lines(ReadFile(log));
  bool is_in_list = false;
  for (std::string line; std::getline(lines, line) && line != "End of search list.";) {
    if (is_in_list && line.starts_with(' ')) directories.push_back(line.substr(1));
    is_in_list = is_in_list || line == "#include <...> search starts here:";
  }
  return directories;
}

class BuildGraphLoader {
 public:
  explicit BuildGraphLoader(const fs::path& build_dir)
      : compile_steps_(LoadCompileSteps(build_dir)) {}

  // Returns the index of the step that produces `file`, if there is one.
  std::optional<std::size_t> LoadStep(const fs::path& file) {
    if (const auto [entry_iterator, is_inserted] = step_indices_.try_emplace(file); !is_inserted)
      return entry_iterator->second;
    const auto compiled = compile_steps_.find(file);
    std::optional<BuildStep> step =
        compiled == compile_steps_.end() ? LoadLinkRecord(file) : std::optional(compiled->second);
    if (!step) return std::nullopt;
    const std::vector<std::string>& arguments = step->command.arguments;
    for (std::size_t i = 1; step->kind != BuildStep::Kind::kCompile && i < arguments.size(); ++i) {
      if (arguments[i].starts_with('-')) continue;
      if (const auto input = LoadStep(step->command.ResolvePath(arguments[i]))) {
        step->inputs[i] = *input;
      }
    }
    steps.push_back(std::move(*step));
    return step_indices_[file] = steps.size() - 1;
  }

  std::vector<BuildStep> steps;

 private:
  std::map<fs::path, BuildStep> compile_steps_;
  std::map<fs::path, std::optional<std::size_t>> step_indices_;
};

}  // namespace

BuildGraph LoadBuildGraph(const fs::path& build_dir,
                          const std::vector<std::string>& test_programs) {
  BuildGraphLoader loader(build_dir);
  std::vector<std::size_t> link_steps;
  for (const std::string& program : test_programs) {
    const std::optional<std::size_t> step = loader.LoadStep(fs::canonical(program));
    if (!step || loader.steps[*step].inputs.empty()) {
      throw std::runtime_error("there is no record of how " + program +
                               " was built. Name it in metamorph_add_mutation_target, delete the "
                               "program and build it again.");
    }
    if (std::ranges::count(link_steps, *step) > 0) {
      throw std::runtime_error("the test program " + program + " is given twice");
    }
    link_steps.push_back(*step);
  }
  return {std::move(loader.steps), std::move(link_steps)};
}

std::vector<std::string> GetParserArguments(const BuildStep& step, const fs::path& log) {
  static const std::set<std::string> kOptionsWithValue = {
      "-D", "-U", "-I", "-isystem", "-iquote", "-include", "-idirafter", "-imacros", "-isysroot"};
  static const std::vector<std::string> kPrefixes = {"-D",
                                                     "-U",
                                                     "-I",
                                                     "-std",
                                                     "-O",
                                                     "--sysroot",
                                                     "-march=",
                                                     "-mavx",
                                                     "-msse",
                                                     "-mfma",
                                                     "-m32",
                                                     "-pthread",
                                                     "-fopenmp-simd",
                                                     "-fchar8_t",
                                                     "-fno-char8_t",
                                                     "-fno-exceptions",
                                                     "-fno-rtti",
                                                     "-fsigned-",
                                                     "-funsigned-",
                                                     "-fms-extensions",
                                                     "-fno-access-control"};
  const std::vector<std::string>& arguments = step.command.arguments;
  std::vector<std::string> kept_arguments = {arguments.front()};
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    if (kOptionsWithValue.contains(arguments[i]) && i + 1 < arguments.size()) {
      // With -Xclang, the driver does not substitute a precompiled header.
      const bool is_forced_include = arguments[i] == "-include";
      if (is_forced_include) kept_arguments.emplace_back("-Xclang");
      kept_arguments.push_back(arguments[i++]);
      if (is_forced_include) kept_arguments.emplace_back("-Xclang");
      if (arguments[i] == "-Xclang") ++i;
      kept_arguments.push_back(arguments.at(i));
    } else if (std::ranges::any_of(
                   kPrefixes, [&](auto& prefix) { return arguments[i].starts_with(prefix); })) {
      kept_arguments.push_back(arguments[i]);
    } else if (arguments[i] == "-fopenmp" || arguments[i].starts_with("-fopenmp=")) {
      // Clang rejects the deallocator argument of __malloc__ in GCC's <omp.h>.
      kept_arguments.insert(kept_arguments.end(), {"-fopenmp", "-D__malloc__(...)="});
    }
  }
  // A fallback for headers that only the user's compiler finds, as in a conda environment.
  for (const std::string& directory : GetImplicitIncludeDirectories(step.command, log)) {
    kept_arguments.insert(kept_arguments.end(), {"-idirafter", directory});
  }
  return kept_arguments;
}

}  // namespace metamorph::mutate
