#ifndef METAMORPH_SRC_CLI_MUTATE_SCAN_H_
#define METAMORPH_SRC_CLI_MUTATE_SCAN_H_

#include <filesystem>
#include <string>
#include <vector>

#include "cli/mutate/plan.h"

namespace metamorph::mutate {

// Parses one translation unit with Clang, and finds the mutants of the sources that it includes.
ScanResult ScanTranslationUnit(const std::filesystem::path& main_file,
                               const std::vector<std::string>& flags,
                               const std::vector<Source>& sources);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_SCAN_H_
