#ifndef METAMORPH_SRC_CLI_MUTATE_INSTRUMENT_H_
#define METAMORPH_SRC_CLI_MUTATE_INSTRUMENT_H_

#include <filesystem>
#include <map>
#include <string>

#include "cli/mutate/plan.h"

namespace metamorph::mutate {

struct InstrumentedFile {
  std::filesystem::path path;
  std::string text;
};

using InstrumentedFiles = std::map<std::filesystem::path, InstrumentedFile>;

// Returns copies of the sources and of every file that includes them, keyed by original path and
// located under `directory`. A source's copy contains all pending mutants, each behind a run-time
// switch; the other copies include it.
InstrumentedFiles InstrumentSources(const Plan& plan, const std::filesystem::path& directory);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_INSTRUMENT_H_
