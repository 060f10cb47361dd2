#include "cli/mutate/operators.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <charconv>

namespace metamorph::mutate {

using clang::dyn_cast;
using clang::Expr;
using clang::isa;
using clang::SourceLocation;
using clang::SourceRange;

// A binary operation, whether built in, overloaded or rewritten from <=>.
struct MutationOperators::BinaryOperation {
  clang::BinaryOperatorKind code;
  SourceLocation location;
  const Expr* left;
  const Expr* right;
};

namespace {

// Each replacement has the precedence of what it replaces, so the tokens are simply swapped.
const std::multimap<std::string, std::pair<Operator, std::string>> kReplacements = {
    {"+", {Operator::kArithmetic, "-"}},   {"-", {Operator::kArithmetic, "+"}},
    {"*", {Operator::kArithmetic, "/"}},   {"/", {Operator::kArithmetic, "*"}},
    {"%", {Operator::kArithmetic, "/"}},   {"%=", {Operator::kArithmetic, "/="}},
    {"+=", {Operator::kArithmetic, "-="}}, {"-=", {Operator::kArithmetic, "+="}},
    {"*=", {Operator::kArithmetic, "/="}}, {"/=", {Operator::kArithmetic, "*="}},
    {"<", {Operator::kRelational, "<="}},  {"<", {Operator::kRelational, ">"}},
    {"<=", {Operator::kRelational, "<"}},  {"<=", {Operator::kRelational, ">="}},
    {">", {Operator::kRelational, ">="}},  {">", {Operator::kRelational, "<"}},
    {">=", {Operator::kRelational, ">"}},  {">=", {Operator::kRelational, "<="}},
    {"==", {Operator::kRelational, "!="}}, {"!=", {Operator::kRelational, "=="}},
};

bool IsNumber(clang::QualType type) {
  return type->isArithmeticType() && !type->isBooleanType() && !type->isEnumeralType();
}

bool IsLiteral(const Expr& expression) {
  return isa<clang::IntegerLiteral, clang::FloatingLiteral>(expression);
}

bool IsNamedConstant(const Expr& expression) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(&expression);
  const auto* variable = name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable != nullptr && variable->getType().isConstQualified() &&
         IsNumber(variable->getType()) && IsCompileTimeValue(*variable);
}

// String or path concatenation, or the difference of two pointers or iterators.
bool IsNonArithmeticOperation(const Expr& expression, const Expr& left, const Expr& right) {
  if (right.getType()->isPointerType()) return true;
  const clang::CXXRecordDecl* record = expression.getType()->getAsCXXRecordDecl();
  if (record != nullptr) return record->getName() == "basic_string" || record->getName() == "path";
  record = left.getType()->getAsCXXRecordDecl();
  return record != nullptr && record->getName().contains("iterator") &&
         IsNumber(expression.getType());
}

// A floating-point literal without its suffix.
std::string FormatFloatingLiteral(double value) {
  std::array<char, 32> digits;
  constexpr int kPrecision = 15;  // Hides the rounding in 0.1 + 1.
  char* end =
      std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, kPrecision)
          .ptr;
  const std::string text(digits.begin(), end);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

// C + 1, C - 1 and 0, without duplicates and without C.
std::vector<std::string> GetReplacementValues(const Expr& literal) {
  std::vector<std::string> values;
  if (const auto* integer = dyn_cast<clang::IntegerLiteral>(&literal)) {
    const std::uint64_t value = integer->getValue().getLimitedValue();
    if (value + 1 != 0) values.push_back(std::to_string(value + 1));
    values.push_back(value == 0 ? "-1" : std::to_string(value - 1));
    if (value > 1) values.emplace_back("0");
  } else {
    const double value = cast<clang::FloatingLiteral>(literal).getValueAsApproximateDouble();
    if (value < 1e14) values = {FormatFloatingLiteral(value + 1), FormatFloatingLiteral(value - 1)};
    if (value != 0 && value != 1) values.emplace_back("0.0");
  }
  return values;
}

}  // namespace

bool IsCompileTimeValue(const clang::VarDecl& variable) {
  if (variable.isConstexpr()) return true;
  const Expr* value = variable.getInit();
  if (value == nullptr || value->isValueDependent() || isa<clang::ParmVarDecl>(variable)) {
    return false;
  }
  return variable.hasGlobalStorage()
             ? variable.hasConstantInitialization()
             : variable.isUsableInConstantExpressions(variable.getASTContext());
}

void MutationOperators::MutateExpression(const Expr& expression) {
  const auto mutate_binary = [&](const BinaryOperation& binary) {
    if (clang::BinaryOperator::isLogicalOp(binary.code)) return ReplaceLogical(expression, binary);
    ReplaceOperator(expression, binary);
    if (clang::BinaryOperator::isAssignmentOp(binary.code) && IsNumber(binary.left->getType())) {
      PerturbAssignedValue(*binary.right);
    }
  };
  const auto shift_index = [&](const Expr* index) {
    index = index->IgnoreImpCasts();
    if (index->getType()->isIntegerType() && IsNumber(index->getType()) && !IsLiteral(*index) &&
        !IsNamedConstant(*index)) {
      ShiftByOne(*index, Operator::kOffByOne);
    }
  };

  if (const auto* built_in = dyn_cast<clang::BinaryOperator>(&expression)) {
    mutate_binary({built_in->getOpcode(), built_in->getOperatorLoc(), built_in->getLHS(),
                   built_in->getRHS()});
  } else if (const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(&expression)) {
    mutate_binary({rewritten->getOperator(), rewritten->getOperatorLoc(), rewritten->getLHS(),
                   rewritten->getRHS()});
  } else if (const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(&expression)) {
    const clang::OverloadedOperatorKind kind = call->getOperator();
    // Eigen's coefficients are m(i, j).
    if (kind == clang::OO_Subscript || (kind == clang::OO_Call && call->isLValue())) {
      for (unsigned i = 1; i < call->getNumArgs(); ++i) shift_index(call->getArg(i));
    } else if (call->isInfixBinaryOp() && kind != clang::OO_PlusPlus &&
               kind != clang::OO_MinusMinus && kind != clang::OO_Arrow) {
      mutate_binary({clang::BinaryOperator::getOverloadedOpcode(kind), call->getOperatorLoc(),
                     call->getArg(0), call->getArg(1)});
    } else if (kind == clang::OO_Minus) {
      AddMutant(call->getOperatorLoc(), MakeEnclosingSite(expression),
                {Operator::kArithmetic, "", "deleted the minus sign"});
    }
  } else if (const auto* member = dyn_cast<clang::CXXMemberCallExpr>(&expression)) {
    const clang::CXXMethodDecl* method = member->getMethodDecl();
    if (method != nullptr && method->getNameAsString() == "at") {
      for (const Expr* argument : member->arguments()) shift_index(argument);
    }
  } else if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(&expression)) {
    shift_index(subscript->getIdx());
  } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(&expression)) {
    const char* replacement = unary->isIncrementOp()                  ? "--"
                              : unary->isDecrementOp()                ? "++"
                              : unary->getOpcode() == clang::UO_Minus ? "+"
                                                                      : nullptr;
    if (replacement != nullptr) {
      AddMutant(unary->getOperatorLoc(), MakeSite(expression, false),
                {Operator::kArithmetic, replacement});
    }
  } else if (const auto* bool_literal = dyn_cast<clang::CXXBoolLiteralExpr>(&expression)) {
    AddMutant(bool_literal->getSourceRange(), MakeSite(expression, false),
              {Operator::kConstant, bool_literal->getValue() ? "false" : "true"});
  } else if (IsLiteral(expression)) {
    ChangeConstant(expression);
  } else if (const auto* read = dyn_cast<clang::ImplicitCastExpr>(&expression)) {
    // A named constant cannot be switched where it is defined, so each of its uses is.
    if (read->getCastKind() == clang::CK_LValueToRValue && IsNamedConstant(*read->getSubExpr())) {
      ShiftByOne(*read->getSubExpr(), Operator::kConstant);
    }
  }
}

void MutationOperators::ReplaceOperator(const Expr& expression, const BinaryOperation& binary) {
  const auto [first, last] =
      kReplacements.equal_range(clang::BinaryOperator::getOpcodeStr(binary.code).str());
  for (auto it = first; it != last; ++it) {
    const auto& [kind, replacement] = it->second;
    if (kind == Operator::kArithmetic &&
        IsNonArithmeticOperation(expression, *binary.left, *binary.right))
      return;
    const bool keeps_type = isa<clang::BinaryOperator>(expression) || kind == Operator::kRelational;
    AddMutant(binary.location,
              keeps_type && expression.getType()->isScalarType() ? MakeSite(expression, false)
                                                                 : MakeEnclosingSite(expression),
              {kind, replacement});
  }
}

// && and || differ in precedence, so the whole expression is replaced, with parentheses.
void MutationOperators::ReplaceLogical(const Expr& expression, const BinaryOperation& binary) {
  const std::string from = binary.code == clang::BO_LAnd ? "&&" : "||";
  const std::string to = binary.code == clang::BO_LAnd ? "||" : "&&";
  const std::string left = GetSourceText(binary.left->getSourceRange());
  const std::string right = GetSourceText(binary.right->getSourceRange());
  const bool is_outside_macro = !left.empty() && !right.empty() && binary.location.isFileID();
  const std::optional<Site> site = isa<clang::BinaryOperator>(expression)
                                       ? MakeSite(expression, false)
                                       : MakeEnclosingSite(expression);
  AddMutant(expression.getSourceRange(), is_outside_macro ? site : std::nullopt,
            {Operator::kLogical, "((" + left + ") " + to + " (" + right + "))",
             "changed " + from + " to " + to + " before " + AbbreviateCode(right, 30)});
}

void MutationOperators::ChangeConstant(const Expr& constant) {
  if (constant.getExprLoc().isMacroID()) return ShiftByOne(constant, Operator::kConstant);
  const std::string text = GetSourceText(constant.getSourceRange());
  if (text.find_first_of(".0123456789") != 0) return;  // Compiler-generated.
  const char* suffix_characters = isa<clang::IntegerLiteral>(constant) ? "uUlLzZ" : "fFlL";
  const std::string suffix = text.substr(text.find_last_not_of(suffix_characters) + 1);
  for (std::string value : GetReplacementValues(constant)) {
    value += suffix;
    AddMutant(constant.getSourceRange(), MakeSite(constant, true),
              {Operator::kConstant, value.starts_with('-') ? "(" + value + ")" : value});
  }
}

void MutationOperators::ShiftByOne(const Expr& value, Operator kind) {
  for (const char* shift : {" + 1)", " - 1)"}) {
    AddMutant(value.getSourceRange(), MakeSite(value, true),
              {kind, "(" + FormatOperand(value) + shift});
  }
}

void MutationOperators::PerturbAssignedValue(const Expr& value) {
  const Expr& spelled_expression = *value.IgnoreImpCasts();
  if (!IsNumber(spelled_expression.getType()) || IsLiteral(spelled_expression) ||
      IsNamedConstant(spelled_expression) || isa<clang::InitListExpr>(spelled_expression)) {
    return;
  }
  const std::string change = spelled_expression.getType()->isIntegerType() ? " + 1" : " * 1.1";
  AddMutant(spelled_expression.getSourceRange(), MakeSite(spelled_expression, true),
            {Operator::kAssignment, FormatOperand(spelled_expression) + change,
             "assigned the value" + change});
}

void MutationOperators::NegateCondition(const Expr* condition) {
  if (condition == nullptr) return;
  // Flipping a literal, == or != gives the same mutant.
  const Expr* spelled_expression = condition->IgnoreParenImpCasts();
  const auto* built_in = dyn_cast<clang::BinaryOperator>(spelled_expression);
  if (IsLiteral(*spelled_expression) || isa<clang::CXXBoolLiteralExpr>(spelled_expression) ||
      (built_in != nullptr && built_in->isEqualityOp())) {
    return;
  }
  std::optional<Site> site = MakeSite(*condition, false);
  if (site) site->cast = "bool";
  const std::string text = GetSourceText(condition->getSourceRange());
  AddMutant(condition->getSourceRange(), site,
            {Operator::kNegation, "!(" + text + ")", "negated " + AbbreviateCode(text, 50)});
}

void MutationOperators::DeleteStatement(const clang::Stmt& statement) {
  // A macro used as a statement is nearly always an assertion or a logging call.
  if (statement.getBeginLoc().isMacroID()) return;
  const std::optional<Span> span = GetSpan(statement.getSourceRange());
  if (!span) return;
  const bool is_jump = !isa<Expr>(statement);
  AddMutant(statement.getSourceRange(), Site{*span, is_jump ? "" : "void", is_jump},
            {Operator::kDeletion, "", "deleted " + AbbreviateCode(span->GetText(sources_), 50)});
}

std::optional<Site> MutationOperators::MakeSite(const Expr& expression, bool keep_type) {
  const std::optional<Span> span = GetSpan(expression.getSourceRange());
  if (!span) return std::nullopt;
  const std::string text(span->GetText(sources_));
  return Site{*span, keep_type ? "decltype(::metamorph_mutation::DecayType((" + text + ")))" : ""};
}

// With overloaded operators, a + b and a - b may have different types. The switch then encloses
// the innermost code whose type is fixed.
std::optional<Site> MutationOperators::MakeEnclosingSite(const Expr& expression) {
  const std::optional<Span> span = GetSpan(expression.getSourceRange());
  if (!span) return std::nullopt;
  for (const Site& site : llvm::reverse(scope.sites)) {
    if (!site.cast.empty() || site.span != *span) return site;
  }
  return Site{*span, "decltype((" + std::string(span->GetText(sources_)) + "))"};
}

std::string MutationOperators::GetSourceText(SourceRange range) {
  const std::optional<Span> span = GetSpan(range);
  return span ? std::string(span->GetText(sources_)) : "";
}

std::string MutationOperators::FormatOperand(const Expr& expression) {
  const std::string text = GetSourceText(expression.getSourceRange());
  const bool is_primary = IsLiteral(expression) ||
                          isa<clang::DeclRefExpr, clang::MemberExpr, clang::ParenExpr>(expression);
  return is_primary ? text : "(" + text + ")";
}

std::optional<Span> MutationOperators::GetExpansionSpan(SourceRange range) {
  if (range.isInvalid()) return std::nullopt;
  const clang::SourceManager& source_manager = context_.getSourceManager();
  const clang::CharSourceRange expansion = source_manager.getExpansionRange(range);
  const auto [file, begin] = source_manager.getDecomposedLoc(expansion.getBegin());
  const auto [entry_iterator, is_inserted] = source_of_file_.try_emplace(file);
  if (const clang::OptionalFileEntryRef entry = source_manager.getFileEntryRefForID(file);
      is_inserted && entry) {
    const std::filesystem::path path = std::filesystem::canonical(entry->getName().str());
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      if (sources_[i].path() == path) entry_iterator->second = i;
    }
  }
  if (!entry_iterator->second) return std::nullopt;
  const auto [last_file, last] = source_manager.getDecomposedLoc(expansion.getEnd());
  if (last_file != file || last < begin) return std::nullopt;
  // The range ends between tokens where >> closes two lists of template arguments.
  const unsigned length = expansion.isTokenRange()
                              ? clang::Lexer::MeasureTokenLength(expansion.getEnd(), source_manager,
                                                                 context_.getLangOpts())
                              : 0;
  return Span{*entry_iterator->second, begin, last + length};
}

std::optional<Span> MutationOperators::GetSpan(SourceRange range) {
  const clang::SourceManager& source_manager = context_.getSourceManager();
  const clang::LangOptions& language = context_.getLangOpts();
  if ((range.getBegin().isMacroID() &&
       !clang::Lexer::isAtStartOfMacroExpansion(range.getBegin(), source_manager, language)) ||
      (range.getEnd().isMacroID() &&
       !clang::Lexer::isAtEndOfMacroExpansion(range.getEnd(), source_manager, language))) {
    return std::nullopt;
  }
  return GetExpansionSpan(range);
}

void MutationOperators::AddMutant(SourceRange range, const std::optional<Site>& site,
                                  Change change) {
  const std::optional<Span> expansion = GetExpansionSpan(range);
  if (!expansion) return;
  Mutant mutant;
  mutant.span = *expansion;
  mutant.kind = change.kind;
  mutant.function = scope.function;
  const auto set_status = [&](Status status, const char* reason) {
    mutant.status = status;
    mutant.reason = reason;
  };

  const std::string original = AbbreviateCode(expansion->GetText(sources_), 40);
  if (!site || !GetSpan(range)) {
    set_status(Status::kIgnored, "inside a macro");
    change = {change.kind, "", "did not mutate " + original};
  } else if (scope.is_constant) {
    set_status(Status::kIgnored, "evaluated at compile time");
  } else if (scope.is_openmp_syntax) {
    set_status(Status::kIgnored, "constrained by an OpenMP directive");
  } else if (llvm::any_of(llvm::split(site->span.GetText(sources_), '\n'),
                          [](llvm::StringRef line) { return line.ltrim().starts_with("#"); })) {
    set_status(Status::kIgnored, "spans a preprocessor directive");
  } else if (scope.is_template) {
    set_status(Status::kNoCoverage, "the tests never instantiate this code");
  } else {
    mutant.site = site;
  }
  mutant.description = change.description.empty()
                           ? "changed " + original + " to " + AbbreviateCode(change.replacement, 50)
                           : change.description;
  mutant.replacement = std::move(change.replacement);
  scan_result_.mutants.push_back(std::move(mutant));
}

}  // namespace metamorph::mutate
