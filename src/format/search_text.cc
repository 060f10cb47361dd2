#include "format/search_text.h"

#include <boost/algorithm/string/join.hpp>
#include <cmath>
#include <string_view>
#include <vector>

#include "format/text.h"
#include "shell/call_text.h"

namespace metamorph::internal {
namespace {

std::string FormatBound(const Choice& choice, long double value) {
  if (choice.dimension.kind == Dimension::Kind::kInteger && std::abs(value) < 1e15L)
    return FormatRoundTrip(value);
  return FormatSignificant(static_cast<double>(value), 3);
}

std::string FormatCondition(const ChoiceCondition& condition) {
  const auto& [choice, choice_index, lower, upper, failing_categories] = condition;
  const std::string name = FormatChoiceName(choice.name);
  const bool is_one_value =
      lower.value_or(choice.dimension.low) == upper.value_or(choice.dimension.high);
  if (is_one_value) return name + " = " + FormatBound(choice, choice.value);
  if (lower && upper)
    return name + " from about " + FormatBound(choice, *lower) + " to " +
           FormatBound(choice, *upper);
  if (lower) return name + " >= about " + FormatBound(choice, *lower);
  if (upper) return name + " <= about " + FormatBound(choice, *upper);
  std::vector<std::string> categories;
  categories.reserve(failing_categories.size());
  for (const std::size_t index : failing_categories)
    categories.push_back(TruncateText(choice.categories[index]));
  return name + " = " + boost::join(categories, " or ");
}

std::string FormatJointCondition(const FailureRegion& region) {
  const auto& [x_index, y_index, form, constant] = *region.joint_condition;
  const ChoiceCondition& condition = region.conditions[x_index];
  const std::string x = FormatChoiceName(condition.choice.name);
  const std::string y = FormatChoiceName(region.conditions[y_index].choice.name);
  const std::string order = condition.lower_bound ? " > " : " < ";
  const std::string bound = order + "about " + FormatSignificant(static_cast<double>(constant), 2);
  switch (form) {
    case JointCondition::Form::kOffset:
      return constant == 0 ? x + order + y : x + " - " + y + bound;
    case JointCondition::Form::kRatio:
      return x + " / " + y + bound;
    case JointCondition::Form::kProduct:
      return x + " * " + y + bound;
    case JointCondition::Form::kUnknown:
      break;
  }
  return FormatCondition(condition) + ", a bound that depends on " + y;
}

}  // namespace

std::string FormatChoiceName(const std::string& name) {
  if (name.empty()) return "the input";
  return name.starts_with('[') ? "input" + name : name;
}

std::string FormatFailureRegion(const FailureRegion& region) {
  const std::optional<JointCondition>& joint = region.joint_condition;
  std::vector<std::string> conditions;
  std::vector<std::string> irrelevant_names;
  for (std::size_t i = 0; i < region.conditions.size(); ++i) {
    const ChoiceCondition& condition = region.conditions[i];
    if (joint && i == joint->y_index) continue;
    if (condition.IsRestrictive()) {
      conditions.push_back(joint && i == joint->x_index ? FormatJointCondition(region)
                                                        : FormatCondition(condition));
    } else {
      irrelevant_names.push_back(FormatChoiceName(condition.choice.name));
    }
  }
  const std::string names = boost::join(irrelevant_names, ", ");
  if (conditions.empty()) return names.empty() ? "" : "the whole range of " + names;
  if (names.empty()) return boost::join(conditions, " and ");
  return boost::join(conditions, " and ") + "; " + names +
         (irrelevant_names.size() == 1 ? " has" : " have") + " no influence";
}

std::string FormatRegressionTest(const Plan& plan, const std::string& input_code) {
  if (plan.call_site.arguments == nullptr || input_code.empty()) return "";
  const std::vector<std::string_view> arguments = SplitArguments(plan.call_site.arguments);
  // EXPECT_VIOLATED has one argument, and a comma between template arguments adds one.
  const std::size_t first_option = plan.is_one_sample ? 3 : 4;
  if (arguments.size() != first_option + plan.options.size()) return "";
  std::vector<std::string> kept(arguments.data(), arguments.data() + first_option);
  kept[1] = input_code;
  for (std::size_t i = 0; i < plan.options.size(); ++i) {
    if (plan.options[i].kind != Option::Kind::kCandidates)
      kept.emplace_back(arguments[first_option + i]);
  }
  return (plan.is_one_sample ? "EXPECT_DISTRIBUTION(" : "EXPECT_STAT_METAMORPHIC(") +
         boost::join(kept, ", ") + ");";
}

}  // namespace metamorph::internal
