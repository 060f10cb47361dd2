#include "cli/mutate/mutate.h"

#include <algorithm>
#include <iostream>
#include <set>
#include <stdexcept>
#include <thread>

#include "cli/mutate/compiler.h"
#include "cli/mutate/linker.h"
#include "cli/mutate/reports.h"
#include "cli/mutate/scan.h"
#include "cli/mutate/selection.h"
#include "format/text.h"

namespace metamorph::mutate {
namespace {

namespace fs = std::filesystem;

std::vector<Source> ReadSources(const Options& options) {
  std::set<fs::path> paths;
  for (const std::string& name : options.sources) paths.insert(fs::canonical(name));
  std::vector<Source> sources;
  sources.reserve(paths.size());
  for (const fs::path& path : paths) {
    sources.emplace_back(path, GetDisplayName(path, options), ReadFile(path));
  }
  return sources;
}

// Whether a translation unit may include one of `headers`. Preprocessing is much faster than
// parsing.
bool MayInclude(const BuildStep& step, const std::vector<fs::path>& headers, const fs::path& log) {
  if (headers.empty()) return false;
  Command command = step.command;
  command.arguments.insert(command.arguments.end(), {"-M", "-w"});
  if (!command.Run(log)) return true;
  std::string dependencies = ReadFile(log);
  std::erase(dependencies, '\\');  // Make's escapes.
  return std::ranges::any_of(headers, [&](const fs::path& header) {
    return dependencies.find(header.filename()) != std::string::npos;
  });
}

Plan FindMutants(std::vector<Source> sources, const BuildGraph& graph,
                 const fs::path& work_directory, const Options& options) {
  std::vector<const BuildStep*> compile_steps;
  std::set<fs::path> compiled_sources;
  for (const BuildStep& step : graph.steps) {
    if (step.kind != BuildStep::Kind::kCompile) continue;
    compile_steps.push_back(&step);
    compiled_sources.insert(step.source);
  }
  std::vector<fs::path> headers;
  for (const Source& source : sources) {
    if (!compiled_sources.contains(source.path())) headers.push_back(source.path());
  }

  std::vector<ScanResult> scan_results(compile_steps.size());
  RunInParallel("Parsing", compile_steps.size(), options.jobs, [&](std::size_t i) {
    const fs::path log = work_directory / "includes" / std::to_string(i);
    if (std::ranges::count(sources, compile_steps[i]->source, &Source::path) > 0 ||
        MayInclude(*compile_steps[i], headers, log)) {
      scan_results[i] = ScanTranslationUnit(compile_steps[i]->source,
                                            GetParserArguments(*compile_steps[i], log), sources);
    }
  });
  for (const ScanResult& scan_result : scan_results) {
    if (scan_result.error.empty()) continue;
    std::cerr << "Warning: Clang cannot parse some code, which is not mutated: "
              << scan_result.error << '\n';
  }

  Plan plan = MakePlan(std::move(sources), scan_results, options.operators);
  for (const fs::path& header : headers) {
    if (std::ranges::count(plan.includes, header, &Include::target) == 0) {
      throw std::runtime_error(header.string() +
                               " is neither compiled as C++ nor included in a test program or the "
                               "libraries that this project builds for it");
    }
  }
  return plan;
}

// The changed lines may contain no mutant, but whole files without one indicate a mistake.
void RequireMutants(const Plan& plan, const Options& options) {
  const MutationScore score = ComputeScore(plan);
  if (options.changed_since || score.GetCount(Status::kPending) + score.valid_count() > 0) return;
  const std::string example = plan.mutants.empty() ? "" : " (" + plan.mutants[0].reason + ")";
  throw std::runtime_error("the sources contain no code that can be mutated" + example);
}

struct AnalysisResult {
  Plan plan;
  Baseline baseline;
};

AnalysisResult EvaluateMutants(const Options& options, const fs::path& work_directory) {
  const BuildGraph graph = LoadBuildGraph(options.build_dir, options.test_programs);
  const MutantSelection selection(ReadSources(options), options.changed_since,
                                  work_directory / "git.log");
  if (selection.sources().empty()) return {};

  MutantCompiler compiler(graph, work_directory, options.jobs);
  Plan plan = FindMutants(selection.sources(), graph, work_directory, options);
  selection.ApplyTo(plan);
  RequireMutants(plan, options);
  if (ComputeScore(plan).GetCount(Status::kPending) == 0) return {std::move(plan), {}};

  const MutatedBinaries binaries =
      LinkMutants(graph, compiler.CompileMutants(plan), work_directory);
  RequireMutants(plan, options);
  std::vector<TestProgram> programs;
  programs.reserve(binaries.programs.size());
  for (std::size_t i = 0; i < binaries.programs.size(); ++i) {
    programs.emplace_back(binaries, i, options.working_dirs.empty() ? "" : options.working_dirs[i],
                          options.memory_mib);
  }
  Baseline baseline = RunBaseline(programs, options);
  RunMutants(plan, programs, baseline, options);
  return {std::move(plan), std::move(baseline)};
}

}  // namespace

void RunMutationAnalysis(const Options& user_options) {
  Options options = user_options;
  if (options.jobs == 0) {
    options.jobs = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  }
  const fs::path output_directory = fs::absolute(options.output_dir);
  // A failed analysis must not leave stale reports.
  fs::remove(output_directory / "mutation.json");
  fs::remove(output_directory / "sensitivity.json");
  if (!options.working_dirs.empty() &&
      options.working_dirs.size() != options.test_programs.size()) {
    throw std::runtime_error("--working-dir must be given once for each --test, but is given " +
                             internal::FormatCount(std::ssize(options.working_dirs), "time") +
                             " for " +
                             internal::FormatCount(std::ssize(options.test_programs), "program"));
  }

  const auto [plan, baseline] = EvaluateMutants(options, output_directory / "metamorph-work");
  WriteFile(output_directory / "mutation.json", FormatMutationReport(plan, baseline, options));
  if (!baseline.references.empty()) {
    WriteFile(output_directory / "sensitivity.json", FormatSensitivityReport(plan, baseline));
  }
  PrintSummary(std::cout, plan, baseline, options);
  std::cout << "Report: " << (output_directory / "mutation.json").string() << '\n' << std::flush;
  if (options.min_score && ComputeScore(plan).IsBelow(*options.min_score)) {
    throw std::runtime_error("the mutation score is below the minimum of " +
                             internal::FormatPercent(*options.min_score / 100));
  }
}

}  // namespace metamorph::mutate
