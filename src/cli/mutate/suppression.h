#ifndef METAMORPH_SRC_CLI_MUTATE_SUPPRESSION_H_
#define METAMORPH_SRC_CLI_MUTATE_SUPPRESSION_H_

#include <set>
#include <vector>

#include "cli/mutate/plan.h"

namespace metamorph::mutate {

// The effect of a NOMUTATE, NOMUTATENEXTLINE or NOMUTATEBEGIN comment.
struct Suppression {
  LineRange lines;
  std::set<Operator> operators;  // Empty for all.

  bool Matches(std::size_t line, Operator kind) const {
    return lines.Overlaps({line, line}) && (operators.empty() || operators.contains(kind));
  }
};

// Throws std::runtime_error, with the location, for a malformed or unmatched comment.
std::vector<Suppression> ParseSuppressions(const Source& source);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_SUPPRESSION_H_
