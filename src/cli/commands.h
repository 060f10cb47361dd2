#ifndef METAMORPH_CLI_COMMANDS_H_
#define METAMORPH_CLI_COMMANDS_H_

#include <CLI/CLI.hpp>

namespace metamorph::cli {

// Each adds a subcommand with a callback. To fail, a callback throws: main prints the message of a
// std::exception and exits with 1.
void AddReportCommand(CLI::App& app);
void AddMutateCommand(CLI::App& app);

}  // namespace metamorph::cli

#endif  // METAMORPH_CLI_COMMANDS_H_
