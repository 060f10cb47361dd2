#ifndef METAMORPH_SRC_CHECK_DIAGNOSTICS_H_
#define METAMORPH_SRC_CHECK_DIAGNOSTICS_H_

// Descriptions of a column that do not affect the verdict.

#include <cstddef>
#include <optional>
#include <string>

#include "check/column_table.h"
#include "execution/executor.h"
#include "inference/hypothesis_test.h"
#include "metamorph/result.h"

namespace metamorph::internal {

// A sketch uses at most this many values of each arm.
inline constexpr std::size_t kSketchValueCount = 512;

// Empty for categories, or if an arm has no finite value. `offset` is added to every value.
std::optional<Sketch> MakeSketch(const Column& column, const std::string& name, double offset);

// Makes the quantiles of the prepared input's known distribution the sketch's expected values, or
// removes the sketch if the distribution function fails.
void AddKnownQuantiles(const Plan& plan, Executor& executor, const Column& column,
                       std::size_t component_index, std::optional<Sketch>& sketch);

// For the component of the first estimate: its mean on every arm. Empty unless the check has
// several follow-ups or a linear combination, and each mean has been estimated.
std::vector<double> FindArmMeans(const Plan& plan, const Decision& decision,
                                 const ColumnTable& table);

// Whether successive runs are significantly correlated.
bool IsAutocorrelated(const Column& column);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DIAGNOSTICS_H_
