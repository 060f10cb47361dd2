#include <memory>

#include "cli/commands.h"
#include "cli/mutate/mutate.h"

namespace metamorph::cli {

void AddMutateCommand(CLI::App& app) {
  const auto options = std::make_shared<mutate::Options>();
  CLI::App& command = *app.add_subcommand("mutate", "Measure which mutants a test program detects");
  command.footer(
      "In CMake, metamorph_add_mutation_target(<name> TEST <targets...> MUTATE <sources...>) "
      "records "
      "how\nthe test program is built, and runs this command.");

  command.add_option("sources", options->sources, "The C++ sources and headers to mutate")
      ->required()
      ->check(CLI::ExistingFile);
  command
      .add_option("--test", options->test_programs, "A built GoogleTest program; may be repeated")
      ->required()
      ->allow_extra_args(false)
      ->check(CLI::ExistingFile);
  command
      .add_option("--working-dir", options->working_dirs,
                  "The working directory of each --test, in order")
      ->allow_extra_args(false)
      ->check(CLI::ExistingDirectory);
  command.add_option("--build-dir", options->build_dir, "The directory with compile_commands.json")
      ->required()
      ->check(CLI::ExistingDirectory);
  command
      .add_option("--output", options->output_dir, "The directory for reports and working files")
      ->required();
  command.add_option("--root", options->root, "Reports name files relative to this directory")
      ->capture_default_str();
  command.add_option("--filter", options->filter, "The tests to use, as for --gtest_filter");
  command
      .add_option("--operators", options->operators, "The mutation operators, separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(
          std::vector<std::string>(mutate::kOperatorNames.begin(), mutate::kOperatorNames.end())));
  command
      .add_option("--changed-since", options->changed_since,
                  "Mutate only the lines changed since this git revision")
      ->envname("METAMORPH_CHANGED_SINCE");
  command.add_flag("--matrix", options->matrix, "Find every test that kills each mutant");
  command.add_flag("--elementwise", options->elementwise,
                   "Measure the sensitivity of each element relative to its own magnitude");
  command.add_option("--min-score", options->min_score, "Fail below this score, in percent")
      ->check(CLI::Range(0.0, 100.0));
  command.add_option("--jobs", options->jobs, "Parallel processes (default: one per core)")
      ->envname("METAMORPH_JOBS")
      ->check(CLI::Range(1, 4096));
  command.add_option("--memory", options->memory_mib, "MiB that one test process may allocate")
      ->capture_default_str()
      ->check(CLI::Range(16, 1 << 24));
  command
      .add_option("--time-factor", options->time_factor,
                  "Stop a mutant after this many times the CPU time of the original")
      ->capture_default_str()
      ->check(CLI::Range(1.0, 1e6));
  command.callback([options] { mutate::RunMutationAnalysis(*options); });
}

}  // namespace metamorph::cli
