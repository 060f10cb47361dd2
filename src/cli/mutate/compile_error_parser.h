#ifndef METAMORPH_SRC_CLI_MUTATE_COMPILE_ERROR_PARSER_H_
#define METAMORPH_SRC_CLI_MUTATE_COMPILE_ERROR_PARSER_H_

#include <string>
#include <string_view>

#include "cli/mutate/plan.h"

namespace metamorph::mutate {

// Each mutant is compiled under this file name plus its id, so that its errors identify it.
inline constexpr std::string_view kMutantFilePrefix = "metamorph-mutant-";

// Excludes from `plan` the mutants or loop counters that caused the errors in `compiler_output`.
// Returns false if the errors refer to none.
bool ExcludeUncompilableChanges(Plan& plan, const std::string& compiler_output);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_COMPILE_ERROR_PARSER_H_
