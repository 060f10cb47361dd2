#include <exception>
#include <iostream>

#include "cli/commands.h"

int main(int argc, char** argv) {
  CLI::App app("Statistical metamorphic testing for GoogleTest", "metamorph");
  app.set_version_flag("--version", "metamorph " METAMORPH_VERSION);
  app.require_subcommand(1);
  metamorph::cli::AddReportCommand(app);
  metamorph::cli::AddMutateCommand(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  } catch (const std::exception& error) {
    std::cerr << "metamorph: " << error.what() << '\n';
    return 1;
  }
  return 0;
}
