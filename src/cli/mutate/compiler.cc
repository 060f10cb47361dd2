#include "cli/mutate/compiler.h"

#include <runtime_files.h>

#include <algorithm>
#include <iostream>
#include <numeric>
#include <set>
#include <stdexcept>

#include "cli/mutate/compile_error_parser.h"

namespace metamorph::mutate {
namespace {

namespace fs = std::filesystem;

// The user's build updates this timestamp whenever an included header changes.
std::string GetOutputTimestamp(const BuildStep& step) {
  return std::to_string(fs::last_write_time(step.output).time_since_epoch().count());
}

// A source of the test program itself, whose flags include GoogleTest's headers.
const BuildStep& GetTestCompileStep(const BuildGraph& graph, std::size_t link_step) {
  for (const auto& [argument, input] : graph.steps[link_step].inputs) {
    if (graph.steps[input].kind == BuildStep::Kind::kCompile) return graph.steps[input];
  }
  throw std::runtime_error(graph.steps[link_step].output.string() +
                           " has no C++ source of its own");
}

}  // namespace

MutantCompiler::MutantCompiler(const BuildGraph& graph, fs::path work_directory, int job_count)
    : graph_(graph), work_directory_(std::move(work_directory)), job_count_(job_count) {
  for (const auto& [name, text] : kRuntimeFiles) {
    WriteFile(work_directory_ / "runtime" / name, text);
    runtime_text_ += text;
  }
  const Command& command = GetTestCompileStep(graph, graph.test_link_steps.front()).command;
  Command{command.directory, {command.arguments.front(), "--version"}}.Run(GetLogPath());
  is_clang_ = ReadFile(GetLogPath()).find("clang") != std::string::npos;
  CompileRuntimes();
}

MutatedObjects MutantCompiler::CompileMutants(Plan& plan) {
  std::multimap<fs::path, fs::path> include_graph;
  for (const Include& include : plan.includes) include_graph.emplace(include.from, include.target);
  while (true) {
    const InstrumentedFiles copies = InstrumentSources(plan, work_directory_ / "sources");
    for (const auto& [original, copy] : copies) WriteFile(copy.path, copy.text);
    std::vector<CompileJob> jobs;
    for (std::size_t i = 0; i < graph_.steps.size(); ++i) {
      const BuildStep& step = graph_.steps[i];
      if (step.kind != BuildStep::Kind::kCompile || !copies.contains(step.source)) continue;
      objects_.by_compile_step[i] =
          jobs.emplace_back(MakeSourceJob(step, copies, include_graph)).object;
    }
    const std::string errors = RunJobs("Compiling", jobs);
    if (errors.empty()) break;
    if (!ExcludeUncompilableChanges(plan, errors)) {
      ThrowCommandError("the mutated program does not compile", GetLogPath());
    }
    std::cerr << "Recompiling without the mutants that have compile errors\n";
  }
  RemoveUnusedObjects();
  return objects_;
}

MutantCompiler::CompileJob MutantCompiler::MakeJob(Command command, std::string cache_key) const {
  // A switched constant is no constant expression, so its conversion may be narrowing.
  command.arguments.insert(
      command.arguments.end(),
      {"-w", "-Wno-narrowing", "-g0", "-Wno-fatal-errors", "-fdiagnostics-color=never",
       "-ftemplate-backtrace-limit=0", is_clang_ ? "-ferror-limit=0" : "-fmax-errors=0"});
  for (const std::string& argument : command.arguments) cache_key += argument + '\n';
  return {std::move(command),
          work_directory_ / "objects" / (ComputeHash(cache_key + runtime_text_) + ".o")};
}

MutantCompiler::CompileJob MutantCompiler::MakeSourceJob(
    const BuildStep& step, const InstrumentedFiles& copies,
    const std::multimap<fs::path, fs::path>& include_graph) const {
  std::string cache_key = step.output.string() + GetOutputTimestamp(step);
  std::set<fs::path> visited_files = {step.source};
  for (std::vector<fs::path> pending_files = {step.source}; !pending_files.empty();) {
    const auto [first, last] = include_graph.equal_range(pending_files.back());
    cache_key += copies.at(pending_files.back()).text;
    pending_files.pop_back();
    for (auto it = first; it != last; ++it) {
      if (copies.contains(it->second) && visited_files.insert(it->second).second) {
        pending_files.push_back(it->second);
      }
    }
  }
  Command command = step.command;
  for (std::string& argument : command.arguments) {
    const auto copy = copies.find(command.ResolvePath(argument));
    if (copy != copies.end()) argument = copy->second.path;
  }
  command.PrependOptions({"-include", work_directory_ / "runtime" / "switch.h"});
  // For an #include in a branch that Clang did not take and the user's compiler does.
  for (const fs::path& file : visited_files) {
    command.arguments.insert(command.arguments.end(), {"-idirafter", file.parent_path()});
  }
  return MakeJob(std::move(command), cache_key);
}

void MutantCompiler::CompileRuntimes() {
  std::vector<CompileJob> jobs;
  // Test programs with the same flags share one object.
  std::map<Command, fs::path> objects_by_command;
  for (const std::size_t link_step : graph_.test_link_steps) {
    const BuildStep& step = GetTestCompileStep(graph_, link_step);
    Command command = step.command;
    for (std::string& argument : command.arguments) {
      if (command.ResolvePath(argument) == step.source) {
        argument = work_directory_ / "runtime" / "runtime.cc";
      }
    }
    command.arguments.emplace_back("-O0");
    fs::path& object = objects_by_command[command];
    if (object.empty()) {
      object = jobs.emplace_back(MakeJob(command, step.output.string() + GetOutputTimestamp(step)))
                   .object;
    }
    objects_.runtime_by_link_step[link_step] = object;
  }
  if (!RunJobs("", jobs).empty()) {
    ThrowCommandError("the mutation runtime does not compile with the test program's flags",
                      GetLogPath());
  }
}

std::string MutantCompiler::RunJobs(std::string_view title,
                                    const std::vector<CompileJob>& jobs) const {
  std::vector<std::string> errors(jobs.size());
  RunInParallel(title, jobs.size(), job_count_, [&](std::size_t i) {
    auto [command, object] = jobs[i];
    if (fs::exists(object)) return;
    const fs::path temporary_object = fs::path(object) += ".new";
    const fs::path log = fs::path(object) += ".log";
    command.arguments.insert(command.arguments.end(), {"-o", temporary_object});
    if (command.Run(log)) return fs::rename(temporary_object, object);
    errors[i] = "while compiling " + object.string() + ":\n" + ReadFile(log);
  });
  std::string output = std::accumulate(errors.begin(), errors.end(), std::string());
  if (!output.empty()) WriteFile(GetLogPath(), output);
  return output;
}

void MutantCompiler::RemoveUnusedObjects() const {
  std::set<fs::path> used_objects;
  for (const auto& [step, object] : objects_.by_compile_step) used_objects.insert(object);
  for (const auto& [step, object] : objects_.runtime_by_link_step) used_objects.insert(object);
  for (const auto& entry : fs::directory_iterator(work_directory_ / "objects")) {
    if (!used_objects.contains(entry.path())) fs::remove(entry.path());
  }
}

}  // namespace metamorph::mutate
