#ifndef METAMORPH_SRC_CHECK_CHOICE_ANALYSIS_H_
#define METAMORPH_SRC_CHECK_CHOICE_ANALYSIS_H_

// Shrinks a failing input, and locates the region where it fails, by varying its choices.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "metamorph/internal/choices.h"

namespace metamorph::internal {

enum class ProbeResult {
  kFails,
  kPasses,
  kInvalid,  // Assume rejects the input, or it fails in another way.
  kOutOfBudget,
};

// Runs the input with these choices.
using ChoiceProbe = std::function<ProbeResult(const std::vector<Choice>&)>;

// Moves each choice toward its base, 0 or 1, and to a round value, while the input still fails.
// The last probe that failed has the final choices. Returns the number of such probes.
std::int64_t ShrinkChoices(std::vector<Choice>& choices, const ChoiceProbe& probe);

// Where one choice fails while the others keep their values. With no bound, it fails everywhere.
struct ChoiceCondition {
  bool IsRestrictive() const { return lower_bound || upper_bound || !failing_categories.empty(); }

  Choice choice;
  std::size_t choice_index;
  std::optional<long double> lower_bound = {};  // The nearest values that still fail.
  std::optional<long double> upper_bound = {};
  std::vector<std::size_t> failing_categories = {};  // Empty if all fail.
};

// The one bound of a choice x depends on a choice y.
struct JointCondition {
  enum class Form { kOffset, kRatio, kProduct, kUnknown };  // x - y, x / y or x * y is `constant`.

  std::size_t x_index;  // Into FailureRegion::conditions.
  std::size_t y_index;
  Form form;
  long double constant;
};

struct FailureRegion {
  // Whether the choices are within the bounds that do not follow another choice.
  bool Contains(const std::vector<Choice>& choices) const;

  std::vector<ChoiceCondition> conditions;  // For the choices that the budget covered.
  std::optional<JointCondition> joint_condition;
};

FailureRegion LocateFailure(const std::vector<Choice>& choices, const ChoiceProbe& probe);

// The value at `fraction` of the way from `from` to `to`, on the dimension's scale.
long double InterpolateChoice(const Dimension& dimension, long double from, long double to,
                              long double fraction);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_CHOICE_ANALYSIS_H_
