#ifndef METAMORPH_SRC_CLI_MUTATE_CHANGED_LINES_H_
#define METAMORPH_SRC_CLI_MUTATE_CHANGED_LINES_H_

#include <filesystem>
#include <string>
#include <vector>

#include "cli/mutate/plan.h"

namespace metamorph::mutate {

// The lines of `file` that were added or modified since the merge base of `revision` and HEAD,
// including uncommitted changes. Every line of an untracked file is changed. Overwrites `log`.
std::vector<LineRange> FindChangedLines(const std::filesystem::path& file,
                                        const std::string& revision,
                                        const std::filesystem::path& log);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_CHANGED_LINES_H_
