#include "check/choice_analysis.h"

#include <algorithm>
#include <cmath>

namespace metamorph::internal {
namespace {

// Only the first choices of an input are varied. In a vector, they are its size and first elements.
constexpr std::size_t kMaxVariedChoiceCount = 16;
// Bisection steps. 9 locate a bound within 0.1% of the range; a shrunk real value needs fewer.
constexpr int kBoundStepCount = 9;
constexpr int kRealShrinkStepCount = 6;
constexpr int kIntegerShrinkStepCount = 16;
// Two estimates of a constant agree if they are within this relative difference.
constexpr long double kConstantTolerance = 0.15L;

long double RoundToDigits(long double value, int digit_count) {
  if (value == 0) return 0;
  const int exponent = static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1 - digit_count;
  // Dividing by an exact power of 10 gives the number that prints with these digits.
  const long double power = std::pow(10.0L, std::abs(exponent));
  return exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

// The value with the fewest digits in the middle half of an interval; empty if it has no interior.
std::optional<long double> FindRoundMidpoint(const Dimension& dimension, long double a,
                                             long double b) {
  const long double middle = InterpolateChoice(dimension, a, b, 0.5L);
  const auto [low, high] = std::minmax(
      {InterpolateChoice(dimension, a, b, 0.25L), InterpolateChoice(dimension, a, b, 0.75L)});
  for (int digit_count = 1; digit_count <= 20; ++digit_count) {
    const long double value = RoundToDigits(middle, digit_count);
    if (value >= low && value <= high && value != a && value != b) return value;
  }
  return std::nullopt;
}

// Probes the values of one choice, while the others stay fixed.
class AxisProbe {
 public:
  AxisProbe(std::vector<Choice> choices, std::size_t index, const ChoiceProbe& probe)
      : choices_(std::move(choices)),
        index_(index),
        probe_(probe),
        failing_value_(choices_[index].value) {}

  // Whether the input fails with `value`. An invalid input counts as `invalid_fails`.
  bool TryValue(long double value, bool invalid_fails) {
    if (value == failing_value_) return true;
    if (is_out_of_budget_) return false;
    choices_[index_].value = value;
    const ProbeResult result = probe_(choices_);
    is_out_of_budget_ = result == ProbeResult::kOutOfBudget;
    if (result == ProbeResult::kFails) ++failure_count_;
    const bool fails =
        result == ProbeResult::kFails || (result == ProbeResult::kInvalid && invalid_fails);
    if (fails) failing_value_ = value;
    return fails;
  }

  // Moves the failing value as near to `target` as it can. Returns whether it got there.
  bool Approach(long double target, int step_count, bool invalid_fails) {
    if (TryValue(target, invalid_fails)) return true;
    for (long double passing_value = target; step_count-- > 0;) {
      const std::optional<long double> value =
          FindRoundMidpoint(choices_[index_].dimension, passing_value, failing_value_);
      if (!value) break;
      if (!TryValue(*value, invalid_fails)) passing_value = *value;
    }
    return false;
  }

  long double failing_value() const { return failing_value_; }
  std::int64_t failure_count() const { return failure_count_; }
  bool is_out_of_budget() const { return is_out_of_budget_; }

 private:
  std::vector<Choice> choices_;
  std::size_t index_;
  const ChoiceProbe& probe_;
  long double failing_value_;
  std::int64_t failure_count_ = 0;
  bool is_out_of_budget_ = false;
};

void ShrinkChoice(const Choice& choice, AxisProbe& axis) {
  const Dimension& dimension = choice.dimension;
  long double target = std::clamp(choice.base.value_or(dimension.is_logarithmic ? 1 : 0),
                                  dimension.low, dimension.high);
  if (dimension.kind != Dimension::Kind::kReal) target = std::round(target);
  const int step_count = dimension.kind == Dimension::Kind::kCategory  ? 0
                         : dimension.kind == Dimension::Kind::kInteger ? kIntegerShrinkStepCount
                                                                       : kRealShrinkStepCount;
  if (axis.Approach(target, step_count, /*invalid_fails=*/false) ||
      dimension.kind != Dimension::Kind::kReal)
    return;
  for (int digit_count = 1; digit_count <= 4; ++digit_count) {
    const long double value = RoundToDigits(axis.failing_value(), digit_count);
    if (value >= dimension.low && value <= dimension.high && axis.TryValue(value, false)) return;
  }
}

// Finds bounds. An invalid input is no evidence of one.
class RegionFinder {
 public:
  explicit RegionFinder(const ChoiceProbe& probe) : probe_(probe) {}

  // The last failing value toward `end`; empty if that is the end itself.
  std::optional<long double> FindBound(const std::vector<Choice>& choices, std::size_t index,
                                       long double end) {
    AxisProbe axis(choices, index, probe_);
    // The end alone could be invalid, or lie in another failing region.
    constexpr int kScanPointCount = 3;
    const Choice& choice = choices[index];
    bool reaches_end = true;
    for (int point = 1; point <= kScanPointCount && reaches_end; ++point) {
      const long double value = point == kScanPointCount
                                    ? end
                                    : InterpolateChoice(choice.dimension, choice.value, end,
                                                        1.0L * point / kScanPointCount);
      reaches_end = axis.Approach(value, kBoundStepCount, /*invalid_fails=*/true);
    }
    is_out_of_budget_ = is_out_of_budget_ || axis.is_out_of_budget();
    return reaches_end ? std::nullopt : std::optional(axis.failing_value());
  }

  ChoiceCondition FindCondition(const std::vector<Choice>& choices, std::size_t index) {
    ChoiceCondition condition{choices[index], index};
    const Choice& choice = condition.choice;
    if (choice.dimension.kind != Dimension::Kind::kCategory) {
      condition.lower_bound = FindBound(choices, index, choice.dimension.low);
      condition.upper_bound = FindBound(choices, index, choice.dimension.high);
      return condition;
    }
    for (std::size_t category = 0; category < choice.categories.size(); ++category) {
      AxisProbe axis(choices, index, probe_);
      if (axis.TryValue(static_cast<long double>(category), true))
        condition.failing_categories.push_back(category);
      is_out_of_budget_ = is_out_of_budget_ || axis.is_out_of_budget();
    }
    if (condition.failing_categories.size() == choice.categories.size())
      condition.failing_categories.clear();
    return condition;
  }

  bool is_out_of_budget() const { return is_out_of_budget_; }

 private:
  const ChoiceProbe& probe_;
  bool is_out_of_budget_ = false;
};

// Empty unless the condition has exactly one bound.
std::optional<long double> GetOnlyBound(const ChoiceCondition& condition) {
  if (condition.lower_bound && condition.upper_bound) return std::nullopt;
  return condition.lower_bound ? condition.lower_bound : condition.upper_bound;
}

bool AreClose(long double a, long double b) {
  return std::abs(a - b) <= kConstantTolerance * std::max(std::abs(a), std::abs(b));
}

// Fits the form of a boundary to two of its points, (x1, y1) and (x2, y2).
JointCondition FitBoundary(JointCondition joint, long double x1, long double y1, long double x2,
                           long double y2) {
  using enum JointCondition::Form;
  if (AreClose(x2 - x1, y2 - y1)) {
    const bool is_equality = AreClose(x1, y1) || AreClose(x2, y2);
    return {joint.x_index, joint.y_index, kOffset,
            is_equality ? 0 : RoundToDigits((x1 - y1 + x2 - y2) / 2, 2)};
  }
  if (y1 > 0 && y2 > 0 && AreClose(x1 / y1, x2 / y2))
    return {joint.x_index, joint.y_index, kRatio, RoundToDigits(x2 / y2, 2)};
  if (y1 > 0 && y2 > 0 && AreClose(x1 * y1, x2 * y2))
    return {joint.x_index, joint.y_index, kProduct, RoundToDigits(x2 * y2, 2)};
  return joint;
}

// Moves y most of the way to its own bound. If the bound of x follows, the two are one condition.
std::optional<JointCondition> FindJointCondition(std::vector<Choice> choices,
                                                 const FailureRegion& region, std::size_t x_index,
                                                 std::size_t y_index, RegionFinder& finder) {
  const ChoiceCondition& x = region.conditions[x_index];
  const ChoiceCondition& y = region.conditions[y_index];
  const std::optional<long double> x_bound = GetOnlyBound(x);
  const std::optional<long double> y_bound = GetOnlyBound(y);
  if (!x_bound || !y_bound) return std::nullopt;
  const long double moved_y = InterpolateChoice(y.choice.dimension, y.choice.value, *y_bound, 0.7L);
  choices[y.choice_index].value = moved_y;
  const Dimension& dimension = x.choice.dimension;
  const std::optional<long double> moved_bound =
      finder.FindBound(choices, x.choice_index, x.lower_bound ? dimension.low : dimension.high);
  if (!moved_bound || finder.is_out_of_budget()) return std::nullopt;
  // On a joint boundary it would move about 70% of the way to the value of x.
  const long double threshold = InterpolateChoice(dimension, *x_bound, x.choice.value, 0.25L);
  if (x.lower_bound ? *moved_bound <= threshold : *moved_bound >= threshold) return std::nullopt;
  // The last failing integer is up to 1 away from the boundary.
  const auto is_near = [](long double a, long double b) { return std::abs(a - b) <= 1; };
  if (dimension.kind == Dimension::Kind::kInteger && is_near(*x_bound, y.choice.value) &&
      is_near(*moved_bound, moved_y)) {
    return JointCondition{x_index, y_index, JointCondition::Form::kOffset, 0};
  }
  return FitBoundary({x_index, y_index, JointCondition::Form::kUnknown, 0}, *x_bound,
                     y.choice.value, *moved_bound, moved_y);
}

}  // namespace

long double InterpolateChoice(const Dimension& dimension, long double from, long double to,
                              long double fraction) {
  const long double value = dimension.is_logarithmic
                                ? std::exp(std::lerp(std::log(from), std::log(to), fraction))
                                : std::lerp(from, to, fraction);
  return std::clamp(dimension.kind == Dimension::Kind::kReal ? value : std::round(value),
                    dimension.low, dimension.high);
}

std::int64_t ShrinkChoices(std::vector<Choice>& choices, const ChoiceProbe& probe) {
  std::int64_t step_count = 0;
  for (std::size_t i = 0; i < std::min(choices.size(), kMaxVariedChoiceCount); ++i) {
    AxisProbe axis(choices, i, probe);
    ShrinkChoice(choices[i], axis);
    choices[i].value = axis.failing_value();
    step_count += axis.failure_count();
    if (axis.is_out_of_budget()) break;
  }
  return step_count;
}

bool FailureRegion::Contains(const std::vector<Choice>& choices) const {
  const bool has_formula =
      joint_condition && joint_condition->form != JointCondition::Form::kUnknown;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    if (has_formula && (i == joint_condition->x_index || i == joint_condition->y_index)) continue;
    const ChoiceCondition& condition = conditions[i];
    const long double value = choices[condition.choice_index].value;
    if (value < condition.lower_bound.value_or(value) ||
        value > condition.upper_bound.value_or(value))
      return false;
  }
  return true;
}

FailureRegion LocateFailure(const std::vector<Choice>& choices, const ChoiceProbe& probe) {
  FailureRegion region;
  RegionFinder finder(probe);

  for (std::size_t i = 0; i < std::min(choices.size(), kMaxVariedChoiceCount); ++i) {
    const Dimension& dimension = choices[i].dimension;
    if (dimension.low == dimension.high ||
        (dimension.kind == Dimension::Kind::kCategory && choices[i].categories.empty()))
      continue;
    ChoiceCondition condition = finder.FindCondition(choices, i);
    if (finder.is_out_of_budget()) return region;
    region.conditions.push_back(std::move(condition));
  }
  for (std::size_t x = 0; x < region.conditions.size(); ++x) {
    for (std::size_t y = x + 1; y < region.conditions.size() && !region.joint_condition; ++y) {
      region.joint_condition = FindJointCondition(choices, region, x, y, finder);
    }
  }
  return region;
}

}  // namespace metamorph::internal
