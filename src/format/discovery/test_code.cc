#include "format/discovery/test_code.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <cmath>
#include <span>
#include <utility>

#include "format/discovery/code_layout.h"
#include "format/discovery/phrases.h"
#include "shell/call_text.h"

namespace metamorph::internal {
namespace {

// A comma between template arguments does not separate the macro's arguments.
std::vector<std::string> SplitMacroArguments(const char* text, std::size_t expected_count) {
  const std::vector<std::string_view> pieces = SplitArguments(text);
  std::size_t excess_count = pieces.size() - std::min(pieces.size(), expected_count);
  std::vector<std::string> arguments;
  for (const std::string_view piece : pieces) {
    if (excess_count > 0 && !arguments.empty() &&
        std::ranges::count(arguments.back(), '<') > std::ranges::count(arguments.back(), '>')) {
      arguments.back().append(", ").append(piece);
      --excess_count;
    } else {
      arguments.emplace_back(piece);
    }
  }
  // A pack expansion stands for several.
  arguments.resize(std::max(arguments.size(), expected_count));
  return arguments;
}

// "adding pi / 2 to mean_gap" as "AddingPiOver2ToMeanGap".
std::string MakeIdentifier(std::string text) {
  constexpr std::size_t kMaxIdentifierLength = 60;
  boost::replace_all(text, " / ", " over ");
  boost::replace_all(text, " -", " minus ");
  std::string identifier;
  const auto is_digit = [&text](std::size_t i) {
    return std::isdigit(static_cast<unsigned char>(text[i])) != 0;
  };
  bool starts_word = true;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto character = static_cast<unsigned char>(text[i]);
    if (character == '.' && i > 0 && is_digit(i - 1) && is_digit(i + 1)) identifier += "Point";
    if (character > 127 || std::isalnum(character) == 0) {
      starts_word = true;
      continue;
    }
    if (starts_word && identifier.size() >= kMaxIdentifierLength) break;
    identifier +=
        static_cast<char>(std::exchange(starts_word, false) ? std::toupper(character) : character);
  }
  return identifier;
}

bool IsQualifiedName(const std::string& code) {
  return std::ranges::all_of(
      code, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == ':'; });
}

CallExpression MakeCall(const std::string& function, std::string argument) {
  return {"mt::" + function + "(" + std::move(argument) + ")"};
}

CallExpression MakeEditExpression(const DiscoverySubject& subject, const Edit& edit) {
  const InputMember& member = subject.members[edit.member_index];
  const std::string& operand = edit.operand.code;
  const std::string amount =
      member.is_duration ? member.number_type_name + "(" + operand + ")" : operand;
  const std::string parameter = "[](" + member.type_name + " x) { return ";
  // clang-format off
  switch (edit.operation) {
    case EditOperation::kMultiply: return edit.operand.value == -1 ? MakeCall("Negate", "") : MakeCall("Multiply", operand);
    case EditOperation::kAdd: return MakeCall("Add", amount);
    case EditOperation::kAppend: return MakeCall("Append", amount);
    case EditOperation::kPermute: return MakeCall("Permute", "");
    case EditOperation::kReverse: return MakeCall("Reverse", "");
    case EditOperation::kDuplicate: return MakeCall("Duplicate", "");
    case EditOperation::kReciprocal: return {parameter + "1 / x; }"};
    case EditOperation::kSquare: return {parameter + "x * x; }"};
    case EditOperation::kAssign: return {"[](auto& value) { value = " + member.print_code(LocateMember(member, edit.donor.get())) + "; }"};
    case EditOperation::kSwap: case EditOperation::kCustom: break;
  }
  // clang-format on
  return {"[](" + subject.input_type_name + "& input) { std::swap(input." +
          FormatMemberName(member) + ", input." +
          FormatMemberName(subject.members[edit.other_index]) + "); }"};
}

CallExpression JoinExpressions(const std::string& function,
                               std::vector<CallExpression> expressions) {
  if (expressions.size() == 1) return std::move(expressions.front());
  return {function, std::move(expressions)};
}

// The edits have the first `depth` steps of their members' paths in common.
CallExpression MakeEditsExpression(const DiscoverySubject& subject, std::span<const Edit> edits,
                                   std::size_t depth) {
  std::vector<CallExpression> steps;
  while (!edits.empty()) {
    const auto& path = subject.members[edits.front().member_index].path;
    std::size_t count = 1;
    if (depth == path.size() || edits.front().operation == EditOperation::kSwap) {
      steps.push_back(MakeEditExpression(subject, edits.front()));
    } else {
      const auto shares_step = [&](const Edit& edit) {
        const auto& other = subject.members[edit.member_index].path;
        return other.size() > depth && other[depth].name == path[depth].name;
      };
      count =
          static_cast<std::size_t>(std::ranges::find_if_not(edits, shares_step) - edits.begin());
      steps.push_back({"mt::On",
                       {{"&" + path[depth].class_name + "::" + path[depth].name},
                        MakeEditsExpression(subject, edits.first(count), depth + 1)}});
    }
    edits = edits.subspan(count);
  }
  return JoinExpressions("mt::Then", std::move(steps));
}

// `option` is the text of a TryTransformation option, or of a variable that holds one.
CallExpression MakeCustomExpression(const std::string& option) {
  constexpr std::string_view kCall = "TryTransformation(";
  const std::size_t begin = option.find(kCall);
  if (begin == std::string::npos) return {option + ".transformation"};
  const std::string_view name =
      SplitArguments(std::string_view(option).substr(begin + kCall.size())).front();
  const auto name_end = static_cast<std::size_t>(name.data() + name.size() - option.data());
  const std::size_t first = option.find_first_not_of(", ", name_end);
  return {option.substr(first, option.rfind(')') - first)};
}

std::string FormatPowerOfTen(double value) {
  return "1e" + std::to_string(std::lround(std::log10(value)));
}

CallExpression MakeClaimExpression(const PartClaim& claim, bool is_marginal) {
  constexpr std::array kOrderNames = {"", "Increases", "Decreases", "DoesNotIncrease",
                                      "DoesNotDecrease"};
  const OutputMap& map = claim.map;
  CallExpression expression = MakeCall("Unchanged", "");
  if (claim.order != Order::kEqual) {
    expression = MakeCall(kOrderNames[static_cast<std::size_t>(claim.order)], "");
  } else if (map.NeedsFunction()) {
    expression = {
        "mt::MappedBy",
        {{"[](double y) { return " + FormatOutputMap(map, "y", Notation::kCode) + "; }"}}};
  } else if (!map.IsIdentity()) {
    expression = map.IsShift() ? MakeCall("ShiftedBy", map.shift().code)
                               : MakeCall("ScaledBy", map.scale().code);
  }
  if (claim.within) expression.tail += ".Within(" + FormatPowerOfTen(*claim.within) + ")";
  if (claim.within_relative)
    expression.tail += ".WithinRelative(" + FormatPowerOfTen(*claim.within_relative) + ")";
  if (claim.statistic == Statistic::kMean) return {"mt::Mean", {std::move(expression)}};
  if (claim.statistic == Statistic::kVariance) return {"mt::Variance", {std::move(expression)}};
  if (is_marginal && claim.order == Order::kEqual)
    return {"mt::Marginals", {std::move(expression)}};
  return expression;
}

CallExpression SelectPart(const PartSelector& selector, CallExpression relation) {
  const auto& [kind, index, class_name, member_name] = selector;
  const bool is_column =
      kind == PartSelector::Kind::kMemberColumn || kind == PartSelector::Kind::kIndexColumn;
  std::string key = "&" + class_name + "::" + member_name;
  if (kind == PartSelector::Kind::kIndexColumn) key = std::to_string(index);
  if (kind == PartSelector::Kind::kElement)
    key = "[](const auto& y) { return std::get<" + std::to_string(index) + ">(y); }";
  return {is_column ? "mt::OfColumn" : "mt::Of", {{std::move(key)}, std::move(relation)}};
}

class RelationWriter {
 public:
  RelationWriter(const std::vector<OutputPart>& parts, bool statistical)
      : parts_(parts), statistical_(statistical) {}

  // The claims have the first `depth` selectors of their parts in common.
  CallExpression Write(std::span<const PartClaim> claims, std::size_t depth) const {
    if (CanMerge(claims, depth)) return MakeClaimExpression(claims.front(), false);
    std::vector<CallExpression> relations;
    while (!claims.empty()) {
      const OutputPart& part = parts_[claims.front().part_index];
      std::size_t count = 1;
      if (depth == part.path.size()) {
        relations.push_back(MakeClaimExpression(claims.front(), statistical_ && !part.is_number));
      } else {
        const auto shares_selector = [&](const PartClaim& claim) {
          return parts_[claim.part_index].path[depth] == part.path[depth];
        };
        count = static_cast<std::size_t>(std::ranges::find_if_not(claims, shares_selector) -
                                         claims.begin());
        relations.push_back(SelectPart(part.path[depth], Write(claims.first(count), depth + 1)));
      }
      claims = claims.subspan(count);
    }
    return JoinExpressions("mt::All", std::move(relations));
  }

 private:
  // Whether one relation on the enclosing output says the same as these claims on all its parts.
  bool CanMerge(std::span<const PartClaim> claims, std::size_t depth) const {
    const PartClaim& first = claims.front();
    const auto prefix = std::span(parts_[first.part_index].path).first(depth);
    const auto part_count = std::ranges::count_if(parts_, [&](const OutputPart& part) {
      return part.path.size() > depth &&
             std::ranges::equal(std::span(part.path).first(depth), prefix);
    });
    if (statistical_ || part_count != std::ssize(claims) || IsStrict(first.order) ||
        first.map.NeedsFunction())
      return false;
    const bool has_tolerance = first.within || first.within_relative;
    return std::ranges::all_of(claims, [&](const PartClaim& claim) {
      // Unchanged() without a tolerance would use the struct's own ==.
      const bool may_use_equality =
          claim.order == Order::kEqual && claim.map.IsIdentity() && !has_tolerance;
      return claim.order == first.order && claim.map == first.map && claim.within == first.within &&
             claim.within_relative == first.within_relative &&
             (claim.is_bit_exact || !may_use_equality);
    });
  }

  const std::vector<OutputPart>& parts_;
  bool statistical_;
};

}  // namespace

TestWriter::TestWriter(const Plan& plan, const DiscoverySubject& subject,
                       const std::vector<OutputPart>& parts, const char* arguments)
    : plan_(plan),
      subject_(subject),
      parts_(parts),
      arguments_(SplitMacroArguments(
          arguments, 2 + plan.options.size() + subject.custom_transformations.size())) {
  const std::string name = arguments_[0].substr(0, arguments_[0].find('<'));
  // A lambda has no name, so its line keeps the suites of one file apart.
  suite_name_ = IsQualifiedName(name) ? MakeIdentifier(name.substr(name.rfind(':') + 1))
                                      : "Line" + std::to_string(plan.call_site.line);
  suite_name_ += "Relations";
}

std::string TestWriter::GetSubjectName() const {
  return IsQuotable(arguments_[0]) ? arguments_[0] : "the subject";
}

std::string TestWriter::AddTest(const DiscoveredTest& test) {
  std::string stem = MakeIdentifier(FormatTransformation(subject_, test.transformation));
  if (stem.empty()) stem = "Transformation";
  if (test.statistical) stem += "InDistribution";
  std::string name = stem;
  for (int number = 2; !test_names_.insert(name).second; ++number)
    name = stem + std::to_string(number);

  const Edit& first_edit = test.transformation.edits.front();
  CallExpression assertion{
      test.statistical ? "EXPECT_STAT_METAMORPHIC" : "EXPECT_METAMORPHIC",
      {{arguments_[0]},
       {arguments_[1]},
       first_edit.operation == EditOperation::kCustom
           ? MakeCustomExpression(
                 arguments_[subject_.custom_transformations[first_edit.other_index].argument_index])
           : MakeEditsExpression(subject_, test.transformation.edits, 0),
       RelationWriter(parts_, test.statistical).Write(test.claims, 0)}};
  for (std::size_t i = 0; i < plan_.options.size(); ++i) {
    using enum Option::Kind;
    const Option::Kind kind = plan_.options[i].kind;
    // The others apply to the discovery only.
    if (kind != kCases && kind != kSeed && kind != kTimeBudget &&
        (kind != kDetect || test.statistical))
      assertion.arguments.push_back({arguments_[subject_.option_argument_indices[i]]});
  }

  const std::string sentence = FormatTestSentence(subject_, test, parts_);
  // A backslash at the end of a line would continue the comment.
  code_ += "\n" + WrapText(boost::replace_all_copy(sentence, "\\", "/"), "// ", "// ") + "TEST(" +
           suite_name_ + ", " + name + ") {\n  " +
           LayOutExpression(assertion, 2, 2, 1, /*packed_count=*/3) + ";\n}\n";
  return name;
}

}  // namespace metamorph::internal
