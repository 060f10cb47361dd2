#include "format/discovery/phrases.h"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <cctype>
#include <sstream>
#include <utility>

#include "format/text.h"

namespace metamorph::internal {
namespace {

// Text around a name.
using Phrase = std::pair<std::string, std::string>;

// Joins the names of equal phrases: "doubling a and b".
std::vector<std::string> MergePhrases(
    const std::vector<std::pair<Phrase, std::string>>& named_phrases) {
  std::vector<std::pair<Phrase, std::vector<std::string>>> groups;
  for (const auto& [phrase, name] : named_phrases) {
    auto group = std::ranges::find(groups, phrase, &decltype(groups)::value_type::first);
    if (group == groups.end()) group = groups.insert(group, {phrase, {}});
    group->second.push_back(name);
  }
  std::vector<std::string> merged;
  merged.reserve(groups.size());
  for (const auto& [phrase, names] : groups)
    merged.push_back(phrase.first + JoinWithAnd(names) + phrase.second);
  return merged;
}

Phrase DescribeEdit(const DiscoverySubject& subject, const Edit& edit) {
  const InputMember& member = subject.members[edit.member_index];
  const Constant& operand = edit.operand;
  switch (edit.operation) {
    case EditOperation::kMultiply:
      if (operand.value == 2) return {"doubling ", ""};
      if (operand.value == 0.5) return {"halving ", ""};
      if (operand.value == -1) return {"negating ", ""};
      return {"multiplying ", " by " + operand.text};
    case EditOperation::kAdd:
      if (operand.value < 0) return {"subtracting " + NegateConstant(operand).text + " from ", ""};
      return {"adding " + operand.text + " to ", ""};
    case EditOperation::kReciprocal:
      return {"taking the reciprocal of ", ""};
    case EditOperation::kSquare:
      return {"squaring ", ""};
    case EditOperation::kPermute:
      return {"permuting ", ""};
    case EditOperation::kReverse:
      return {"reversing ", ""};
    case EditOperation::kDuplicate:
      return {"duplicating ", ""};
    case EditOperation::kAppend:
      return {"appending " + operand.text + " to ", ""};
    case EditOperation::kSwap:
      return {"swapping ", " and " + FormatMemberName(subject.members[edit.other_index])};
    case EditOperation::kAssign:
      return {"changing ", " to " + member.print_code(LocateMember(member, edit.donor.get()))};
    case EditOperation::kCustom:
      break;
  }
  return {};
}

// Returns the number of terms too.
std::pair<std::string, int> FormatPolynomial(const std::vector<Constant>& coefficients,
                                             const std::string& variable, Notation notation) {
  const bool is_code = notation == Notation::kCode;
  std::vector<std::pair<bool, std::string>> terms;  // Whether it is negative, and its magnitude.
  for (std::size_t degree = coefficients.size(); degree-- > 0;) {
    const Constant& coefficient = coefficients[degree];
    if (coefficient.value == 0) continue;
    const Constant magnitude = coefficient.value < 0 ? NegateConstant(coefficient) : coefficient;
    std::vector<std::string> factors;
    if (magnitude.value != 1 || degree == 0)
      factors.push_back(is_code ? magnitude.code : magnitude.text);
    factors.insert(factors.end(), is_code ? degree : std::min<std::size_t>(degree, 1), variable);
    if (!is_code && degree > 0 && factors.front().find('/') != std::string::npos)
      factors.front() = "(" + factors.front() + ")";
    if (!is_code && degree > 1) factors.back() += "^" + std::to_string(degree);
    terms.emplace_back(coefficient.value < 0, boost::join(factors, is_code ? " * " : " "));
  }
  // "1 - y" instead of "-y + 1".
  if (!terms.empty() && terms.front().first) std::ranges::reverse(terms);
  std::string text;
  for (const auto& [is_negative, term] : terms)
    text.append(text.empty() ? (is_negative ? "-" : "") : (is_negative ? " - " : " + "))
        .append(term);
  return {text, static_cast<int>(terms.size())};
}

Phrase DescribeEffect(const PartClaim& claim) {
  std::string of;
  if (claim.statistic == Statistic::kMean) of = "the mean of ";
  if (claim.statistic == Statistic::kVariance) of = "the variance of ";
  // clang-format off
  switch (claim.order) {
    case Order::kIncreases: return {"increases " + of, ""};
    case Order::kDecreases: return {"decreases " + of, ""};
    case Order::kDoesNotIncrease: return {"does not increase " + of, ""};
    case Order::kDoesNotDecrease: return {"does not decrease " + of, ""};
    case Order::kEqual: break;
  }
  // clang-format on
  const OutputMap& map = claim.map;
  if (map.NeedsFunction())
    return {"maps ", " from y to " + FormatOutputMap(map, "y", Notation::kText)};
  if (map.IsIdentity()) return {"does not change " + of, ""};
  if (map.shift().value > 0) return {"adds " + map.shift().text + " to " + of, ""};
  if (map.shift().value < 0)
    return {"subtracts " + NegateConstant(map.shift()).text + " from " + of, ""};
  if (map.scale().value == 2) return {"doubles " + of, ""};
  if (map.scale().value == 0.5) return {"halves " + of, ""};
  if (map.scale().value == -1) return {"negates " + of, ""};
  return {"multiplies " + of, " by " + map.scale().text};
}

}  // namespace

std::string FormatMemberName(const InputMember& member) {
  std::string name;
  for (const QualifiedMember& step : member.path) {
    name.append(name.empty() ? "" : ".");
    name.append(step.name.empty() ? "a member of " + step.class_name : step.name);
  }
  return name.empty() ? "the input" : name;
}

std::string FormatPartName(const OutputPart& part) {
  std::string name;
  for (const auto& [kind, index, class_name, member_name] : part.path) {
    if (kind == PartSelector::Kind::kElement) {
      name.append(name.empty() ? "output[" : "[").append(std::to_string(index)).append("]");
    } else {
      name.append(name.empty() ? "" : ".");
      name.append(member_name.empty() ? "column(" + std::to_string(index) + ")" : member_name);
    }
  }
  return name.empty() ? "the output" : name;
}

std::string FormatTransformation(const DiscoverySubject& subject,
                                 const Transformation& transformation) {
  const std::vector<Edit>& edits = transformation.edits;
  if (transformation.IsOnly(EditOperation::kCustom))
    return subject.custom_transformations[edits.front().other_index].name;
  if (edits.size() == 2 && edits[0].member_index == edits[1].member_index) {
    const std::string name = FormatMemberName(subject.members[edits[0].member_index]);
    if (edits[0].operand.value == -1)
      return "subtracting " + name + " from " + edits[1].operand.text;
    const auto [prefix, suffix] = DescribeEdit(subject, edits[0]);
    return prefix + name + suffix + " and then " + DescribeEdit(subject, edits[1]).first + "it";
  }
  std::vector<std::pair<Phrase, std::string>> phrases;
  phrases.reserve(edits.size());
  for (const Edit& edit : edits)
    phrases.emplace_back(DescribeEdit(subject, edit),
                         FormatMemberName(subject.members[edit.member_index]));
  return JoinWithAnd(MergePhrases(phrases));
}

std::string FormatOutputMap(const OutputMap& map, const std::string& variable, Notation notation) {
  const auto [numerator, term_count] = FormatPolynomial(map.numerator, variable, notation);
  if (map.denominator.empty()) return numerator;
  const std::string denominator = FormatPolynomial(map.denominator, variable, notation).first;
  return (term_count > 1 ? "(" + numerator + ")" : numerator) + " / " +
         (denominator == variable ? denominator : "(" + denominator + ")");
}

std::string FormatEffect(const PartClaim& claim, const std::string& names) {
  const auto [prefix, suffix] = DescribeEffect(claim);
  return prefix + names + suffix;
}

std::string FormatTestSentence(const DiscoverySubject& subject, const DiscoveredTest& test,
                               std::span<const OutputPart> parts) {
  std::vector<std::pair<Phrase, std::string>> phrases;
  phrases.reserve(test.claims.size());
  for (const PartClaim& claim : test.claims)
    phrases.emplace_back(DescribeEffect(claim), FormatPartName(parts[claim.part_index]));
  const std::vector<std::string> effects = MergePhrases(phrases);
  // Semicolons separate the effects if one of them is a list.
  return CapitalizeText(FormatTransformation(subject, test.transformation)) + " " +
         (effects.size() == phrases.size() ? JoinWithAnd(effects) : boost::join(effects, "; ")) +
         ".";
}

std::string FormatEffectSymbol(const PartClaim& claim) {
  std::string statistic;
  if (claim.statistic == Statistic::kMean) statistic = "mean ";
  if (claim.statistic == Statistic::kVariance) statistic = "variance ";
  const OutputMap& map = claim.map;
  if (IsStrict(claim.order)) return statistic + (Direction(claim.order) > 0 ? "↑" : "↓");
  if (claim.order != Order::kEqual)
    return statistic + (Direction(claim.order) > 0 ? "↑ or =" : "↓ or =");
  if (map.NeedsFunction()) return FormatOutputMap(map, "y", Notation::kText);
  if (map.IsIdentity()) return statistic + "=";
  if (map.IsScaling()) return statistic + "× " + map.scale().text;
  return statistic + (map.shift().value > 0 ? "+ " + map.shift().text
                                            : "- " + NegateConstant(map.shift()).text);
}

std::string WrapText(const std::string& text, const std::string& first_prefix,
                     const std::string& prefix) {
  constexpr std::size_t kMaxLineLength = 100;
  std::string wrapped;
  std::string line = first_prefix;
  std::istringstream words(text);
  bool has_word = false;
  for (std::string word; words >> word; has_word = true) {
    if (has_word && line.size() + 1 + word.size() > kMaxLineLength) {
      wrapped.append(std::exchange(line, prefix)).append("\n");
    } else if (has_word) {
      line += ' ';
    }
    line += word;
  }
  return wrapped + line + "\n";
}

std::string CapitalizeText(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace metamorph::internal
