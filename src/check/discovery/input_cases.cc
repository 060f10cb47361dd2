#include "check/discovery/input_cases.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "check/case_counter.h"
#include "check/choice_analysis.h"
#include "check/discovery/transformation.h"

namespace metamorph::internal {
namespace {

// A per-run check never draws the exact end of a real range, where a subject may be singular.
constexpr double kCornerInset = 1e-3;

constexpr std::int64_t kRangeSampleSize = 256;
constexpr std::size_t kMaxEnumeratedValueCount = 6;

long double GetChoiceAt(const Dimension& dimension, double fraction) {
  if (dimension.kind == Dimension::Kind::kReal)
    fraction = std::clamp(fraction, kCornerInset, 1 - kCornerInset);
  return InterpolateChoice(dimension, dimension.low, dimension.high, fraction);
}

}  // namespace

InputCaseFactory::InputCaseFactory(const Plan& plan, const DiscoverySubject& subject,
                                   std::uint64_t seed)
    : plan_(plan), subject_(subject), rng_(seed) {}

std::vector<InputCase> InputCaseFactory::Create(std::int64_t random_count,
                                                std::int64_t corner_count) {
  const std::uint64_t seed = rng_();
  std::vector<InputCase> cases;
  cases.reserve(static_cast<std::size_t>(random_count + corner_count));
  CaseCounter case_counter(plan_);
  RunResult result;
  // Listed inputs have the first indices, and come in addition.
  const std::int64_t corner_begin = plan_.listed_input_count + random_count;
  for (std::int64_t index = 0; index < corner_begin + corner_count; ++index) {
    result.Reset({});
    InputCase each{seed, index};
    each.input = subject_.CreateInput(each.GetSeeds(), result);
    if (!case_counter.RecordCase(index, result)) continue;
    each.attempt = result.rejected_input_count;
    if (index >= corner_begin) each = CreateCorner(each);
    if (each.input) cases.push_back(std::move(each));
  }
  return cases;
}

InputCase InputCaseFactory::CreateCorner(const InputCase& original) {
  std::vector<Choice> choices = GetChoices(original);
  // Some corners have integers instead, at which a subject's branches often meet.
  const bool uses_integers = DrawUpTo(rng_, 7) == 0;
  for (Choice& choice : choices) {
    const Dimension& dimension = choice.dimension;
    const std::uint64_t position = DrawUpTo(rng_, 4);
    const long double integer = std::round(choice.value);
    if (uses_integers) {
      if (integer > dimension.low && integer < dimension.high) choice.value = integer;
    } else if (dimension.kind != Dimension::Kind::kCategory && position < 4) {
      choice.value = GetChoiceAt(dimension, position < 2 ? 0 : 1);
    }
  }
  const bool has_real_choice = std::ranges::any_of(choices, [](const Choice& choice) {
    return choice.dimension.kind == Dimension::Kind::kReal;
  });
  InputCase corner = Override(original, std::move(choices));
  corner.is_improbable = uses_integers && has_real_choice;
  return corner;
}

std::vector<Choice> InputCaseFactory::GetChoices(const InputCase& original) const {
  const ChoiceControl control{
      .records = true, .overrides = original.overrides, .attempt = original.attempt};
  RunResult result;
  subject_.CreateInput({original.seed, original.index, &control}, result);
  return std::move(result.choices);
}

InputCase InputCaseFactory::Override(const InputCase& original, std::vector<Choice> choices) const {
  ChoiceControl control{.overrides = std::move(choices), .attempt = original.attempt};
  RunResult result;
  ErasedInput input = subject_.CreateInput({original.seed, original.index, &control}, result);
  return {original.seed,    original.index,        original.attempt, std::move(control.overrides),
          std::move(input), original.is_improbable};
}

std::vector<InputCase> InputCaseFactory::CreateNeighbors(const InputCase& original,
                                                         std::int64_t count) {
  const std::vector<Choice> original_choices = GetChoices(original);
  std::vector<InputCase> neighbors;
  for (std::int64_t i = 0; i < count && !original_choices.empty(); ++i) {
    std::vector<Choice> choices = original_choices;
    for (std::int64_t change = 0; change <= i % 2; ++change) {
      Choice& choice = choices[DrawUpTo(rng_, choices.size() - 1)];
      const long double target = GetChoiceAt(choice.dimension, DrawReal(rng_, 0, 1));
      // Steps of every size, from the whole way to a thousandth of it.
      const double step = std::min(1.0, std::pow(10, DrawReal(rng_, -3, 1)));
      choice.value = choice.dimension.kind == Dimension::Kind::kReal
                         ? InterpolateChoice(choice.dimension, choice.value, target, step)
                         : target;
    }
    InputCase neighbor = Override(original, std::move(choices));
    if (neighbor.input) neighbors.push_back(std::move(neighbor));
  }
  return neighbors;
}

std::vector<MemberRange> InputCaseFactory::MeasureRanges() {
  std::vector<InputCase> cases = Create(kRangeSampleSize);
  // The exact ends. Each choice moves alone, since Assume may reject a corner.
  const std::size_t random_count = cases.size();
  for (std::size_t i = 0; i < random_count; ++i) {
    std::vector<Choice> choices = GetChoices(cases[i]);
    if (choices.empty()) continue;
    Choice& choice = choices[i / 2 % choices.size()];
    choice.value = i % 2 == 0 ? choice.dimension.low : choice.dimension.high;
    InputCase end = Override(cases[i], std::move(choices));
    if (end.input) cases.push_back(std::move(end));
  }

  std::vector<MemberRange> ranges;
  ranges.reserve(subject_.members.size());
  for (const InputMember& member : subject_.members) {
    std::vector<double> numbers;
    std::map<std::string, ErasedInput> inputs_by_code;
    for (const InputCase& each : cases) {
      const void* const field = LocateMember(member, each.input.get());
      member.read_numbers(field, numbers);
      if (member.number_kind == InputMember::NumberKind::kNone && !member.is_sequence &&
          inputs_by_code.size() <= kMaxEnumeratedValueCount) {
        inputs_by_code.emplace(member.print_code(field), each.input);
      }
    }
    MemberRange& range = ranges.emplace_back();
    std::erase_if(numbers, [](double number) { return !std::isfinite(number); });
    if (!numbers.empty()) {
      const auto [low, high] = std::ranges::minmax(numbers);
      range = {true, member.number_kind == InputMember::NumberKind::kReal, low, high, {}};
    }
    if (inputs_by_code.size() > kMaxEnumeratedValueCount || inputs_by_code.contains("")) continue;
    for (const auto& [code, input] : inputs_by_code) range.category_inputs.push_back(input);
  }
  return ranges;
}

}  // namespace metamorph::internal
