#ifndef METAMORPH_SRC_CLI_MUTATE_SELECTION_H_
#define METAMORPH_SRC_CLI_MUTATE_SELECTION_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/mutate/plan.h"
#include "cli/mutate/suppression.h"

namespace metamorph::mutate {

// Restricts an analysis to the changed lines, and applies the suppression comments.
class MutantSelection {
 public:
  // Without `changed_since`, every line counts as changed. Overwrites `git_log`.
  MutantSelection(std::vector<Source> sources, const std::optional<std::string>& changed_since,
                  const std::filesystem::path& git_log);

  // Only those with changed lines.
  const std::vector<Source>& sources() const { return sources_; }

  // Removes the mutants outside the changed lines, and gives Status::kIgnored to the suppressed
  // ones. `plan` must have been made from sources().
  void ApplyTo(Plan& plan) const;

 private:
  std::vector<Source> sources_;
  std::vector<std::vector<LineRange>> changed_lines_;   // By source.
  std::vector<std::vector<Suppression>> suppressions_;  // By source.
};

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_SELECTION_H_
