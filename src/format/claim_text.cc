#include "format/claim_text.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "format/text.h"
#include "shell/call_text.h"
#include "shell/components.h"

namespace metamorph::internal {
namespace {

// The transformation as written, if it is short.
std::string_view GetTransformationCode(const Plan& plan, std::size_t arm_index) {
  if (plan.call_site.arguments == nullptr) return "";
  const std::string_view text = plan.call_site.arguments;
  std::vector<std::string_view> arguments = SplitArguments(text);
  // Inside EXPECT_VIOLATED(Check(...)).
  if (arguments.size() == 1) arguments = SplitArguments(text.substr(text.find('(') + 1));
  if (arguments.size() != 4 + plan.options.size()) return "";
  std::string_view code = arguments[2];
  if (plan.follow_up_count > 1 && plan.strengths.empty()) {
    const auto follow_ups = SplitArguments(code.substr(code.find('(') + 1));
    const bool is_spelled_out =
        code.find("FollowUps") < code.find('(') && follow_ups.size() == plan.follow_up_count;
    code = is_spelled_out ? follow_ups[arm_index - kFirstFollowUpArm] : "";
  }
  return IsQuotable(code) ? code : "";
}

std::string FormatTransformation(const Plan& plan, std::size_t arm_index) {
  std::string text;
  const bool has_one_step =
      std::ranges::count(plan.steps, arm_index, &TransformationStep::arm_index) == 1;
  for (const TransformationStep& step : plan.steps) {
    if (step.arm_index != arm_index) continue;
    std::string target = step.member < 0 ? "the input" : step.target;
    if (target.empty()) target = "a member of the input";
    if (!text.empty()) text += " and then ";
    if (step.named) {
      text += step.prefix;
    } else if (!step.prefix.empty()) {
      text += step.prefix + target + step.suffix;
    } else if (const std::string_view code = GetTransformationCode(plan, arm_index);
               has_one_step && step.member < 0 && !code.empty()) {
      text.append("applying ").append(code);
    } else {
      text += "transforming " + target;
    }
  }
  return text;
}

// Such as "y0 - 2 y1 + y2".
std::string FormatCombination(const std::vector<double>& weights) {
  std::string text;
  for (std::size_t arm = 0; arm < weights.size(); ++arm) {
    const double weight = weights[arm];
    if (weight == 0) continue;
    text += weight < 0 ? (text.empty() ? "-" : " - ") : (text.empty() ? "" : " + ");
    if (std::abs(weight) != 1) text.append(FormatSignificant(std::abs(weight), 6)).append(" ");
    text.append("y").append(std::to_string(arm));
  }
  return text;
}

// What the claim compares: "the mean of the output".
std::string FormatQuantity(const ClaimEntry& entry, bool statistical) {
  const ExactClaim& claim = entry.claim;
  std::string name =
      (claim.pooled ? "the values in " : "") + (entry.name.empty() ? "the output" : entry.name);
  if (!entry.weights.empty())
    name = FormatCombination(entry.weights) + (entry.name.empty() ? "" : " in " + entry.name);
  switch (claim.statistic) {
    case Statistic::kMean:
      return "the mean of " + name;
    case Statistic::kVariance:
      return "the variance of " + name;
    case Statistic::kQuantile:
      return FormatQuantileName(claim.quantile) + " of " + name;
    case Statistic::kDistribution:
      break;
  }
  if (!statistical) return name;
  if (claim.order != Order::kEqual) return name + " in distribution";
  return (claim.marginals ? "each marginal distribution of " : "the distribution of ") + name;
}

// As a double, unless that would lose digits.
std::string FormatArgument(long double value) {
  const auto rounded = static_cast<double>(value);
  return rounded == value ? FormatRoundTrip(rounded) : FormatRoundTrip(value);
}

std::string FormatRelation(const ClaimEntry& entry, bool statistical) {
  const ExactClaim& claim = entry.claim;
  const std::string quantity = FormatQuantity(entry, statistical);
  if (claim.reference == Reference::kValue) {
    const std::string value =
        entry.reference_text.empty() ? "its known value" : entry.reference_text;
    return quantity + " should be " + FormatOrder(claim.order) + value;
  }
  if (claim.reference == Reference::kDistribution) return quantity + " should be the known one";
  if (claim.reference == Reference::kBaseline)
    return quantity + " should match the baseline " + entry.reference_text;
  if (claim.predicate) return "satisfy the predicate on " + quantity;
  if (claim.mapped) return "change " + quantity + " as MappedBy specifies";
  if (claim.scale != 1) return "multiply " + quantity + " by " + FormatArgument(claim.scale);
  if (claim.shift != 0)
    return "shift " + quantity + " by " + FormatArgument(claim.shift) + GetUnitSuffix(entry);
  if (claim.order == Order::kEqual) return "leave " + quantity + " unchanged";
  const bool names_increase =
      claim.order == Order::kIncreases || claim.order == Order::kDoesNotIncrease;
  return std::string(IsStrict(claim.order) ? "" : "not ") +
         (names_increase ? "increase " : "decrease ") + quantity;
}

// The claims that have an oracle, or those that have none.
std::string FormatRelations(const Plan& plan, bool with_oracle) {
  std::vector<std::string> parts;
  for (const ClaimEntry& entry : plan.claims) {
    if (entry.arm_index == kFirstFollowUpArm &&
        (entry.claim.reference != Reference::kSource) == with_oracle)
      parts.push_back(FormatRelation(entry, plan.statistical) + FormatTolerance(entry));
  }
  return JoinWithAnd(parts);
}

std::string FormatCombinationClaim(const Plan& plan) {
  std::vector<std::string> definitions = {"y0 is the source output"};
  for (std::size_t arm = kFirstFollowUpArm; arm <= plan.follow_up_count; ++arm) {
    definitions.push_back(
        "y" + std::to_string(arm) + " the output after " + FormatTransformation(plan, arm) +
        (plan.strengths.empty() ? "" : " at strength " + plan.strengths[arm - kFirstFollowUpArm]));
  }
  return FormatRelations(plan, true) + ", where " + JoinWithAnd(definitions);
}

std::string FormatPairClaim(const Plan& plan, std::size_t arm_index) {
  const std::string relations = " should " + FormatRelations(plan, false);
  const std::size_t arm = std::max(arm_index, kFirstFollowUpArm);
  if (!plan.strengths.empty()) {
    return FormatTransformation(plan, arm) + relations + ", at strength " +
           plan.strengths[arm - kFirstFollowUpArm] +
           (arm_index == kSourceArm ? " and all the others" : "");
  }
  if (plan.follow_up_count == 1) return FormatTransformation(plan, arm) + relations;
  if (arm_index != kSourceArm)
    return FormatTransformation(plan, arm) + " (follow-up " + std::to_string(arm) + ")" + relations;
  std::vector<std::string> transformations;
  for (std::size_t each = kFirstFollowUpArm; each <= plan.follow_up_count; ++each)
    transformations.push_back(FormatTransformation(plan, each));
  return "each of " + JoinWithAnd(transformations) + relations;
}

}  // namespace

std::string FormatClaim(const Plan& plan, std::size_t arm_index) {
  if (plan.claims.empty()) return "the relation holds under a sweep";
  if (plan.is_one_sample) return FormatRelations(plan, true);
  if (!plan.HasOracle()) return FormatPairClaim(plan, arm_index);
  if (plan.FindClaim(Reference::kSource) == nullptr) return FormatCombinationClaim(plan);
  return FormatCombinationClaim(plan) + "; and " + FormatPairClaim(plan, kSourceArm);
}

std::string FormatQuantileName(double quantile) {
  return quantile == 0.5 ? "the median" : "the " + FormatRoundTrip(quantile) + " quantile";
}

std::string FormatTolerance(const ClaimEntry& entry) {
  const ExactClaim& claim = entry.claim;
  std::string text;
  if (claim.within) text = FormatArgument(*claim.within) + GetUnitSuffix(entry);
  if (claim.within_relative)
    text += (claim.within ? " or " : "") + FormatPercent(*claim.within_relative);
  if (text.empty()) return "";
  return (IsStrict(claim.order) ? " (by more than " : " (within ") + text + ")";
}

const char* FormatOrder(Order order) {
  // In the order of the enumerators.
  constexpr const char* kPhrases[] = {"", "more than ", "less than ", "at most ", "at least "};
  return kPhrases[static_cast<int>(order)];
}

}  // namespace metamorph::internal
