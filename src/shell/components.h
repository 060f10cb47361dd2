#ifndef METAMORPH_SRC_SHELL_COMPONENTS_H_
#define METAMORPH_SRC_SHELL_COMPONENTS_H_

// The names and printed values of a flattened output's components.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "metamorph/internal/plan.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

using ComponentVisitor = std::function<void(std::size_t cell_index, const std::string& name)>;

// Calls `visit` for each cell in order, with a name such as "waits[3]". The name of a whole output
// is empty. A key has the name of its map.
void VisitComponents(const ClaimEntry& entry, const Output& output, const ComponentVisitor& visit);
std::string GetComponentName(const ClaimEntry& entry, const Output& output, std::size_t cell_index);

// The text of a label. `with_value` adds the value of an enum that has its own printer.
std::string PrintLabel(std::string_view label, bool with_value = false);
bool ArePrintedAlike(std::string_view label, std::string_view other_label);
// At the round-trip precision of its kind.
std::string PrintNumber(long double number, Cell::Kind kind);
// A number or label, or else "3 elements" or "the key 7".
std::string PrintCell(const Output& output, std::size_t cell_index, bool with_enum_value = false);
// The element that starts at `cell_index`, with its contents, truncated if long.
std::string PrintElement(const Output& output, std::size_t cell_index);
// " min" for an output in minutes; empty for a plain number.
std::string GetUnitSuffix(const ClaimEntry& entry);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_SHELL_COMPONENTS_H_
