#ifndef METAMORPH_SRC_CLI_MUTATE_OPERATORS_H_
#define METAMORPH_SRC_CLI_MUTATE_OPERATORS_H_

#include <clang/Basic/SourceLocation.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/mutate/plan.h"

namespace clang {
class ASTContext;
class Expr;
class Stmt;
class VarDecl;
}  // namespace clang

namespace metamorph::mutate {

// The context of the AST node being visited.
struct Scope {
  std::string function;
  bool is_template = false;       // In a template's definition, not in an instantiation.
  bool is_constant = false;       // Evaluated at compile time, where a switch has no effect.
  bool is_openmp_syntax = false;  // Must keep the form that an OpenMP directive requires.
  std::vector<Site> sites;        // Those that enclose the node, outermost first.
};

// Whether the initializer of `variable` is evaluated at compile time.
bool IsCompileTimeValue(const clang::VarDecl& variable);

// Each operator inspects one AST node and adds its mutants to `scan_result`.
class MutationOperators {
 public:
  MutationOperators(const clang::ASTContext& context, const std::vector<Source>& sources,
                    ScanResult& scan_result)
      : context_(context), sources_(sources), scan_result_(scan_result) {}

  void MutateExpression(const clang::Expr& expression);
  void NegateCondition(const clang::Expr* condition);
  void DeleteStatement(const clang::Stmt& statement);
  void PerturbAssignedValue(const clang::Expr& value);

  // The span of `range`. Empty if it is outside the sources or only part of a macro expansion.
  std::optional<Span> GetSpan(clang::SourceRange range);
  // The span of `range`, or of the macro invocation that contains it.
  std::optional<Span> GetExpansionSpan(clang::SourceRange range);

  Scope scope;

 private:
  struct BinaryOperation;
  struct Change {
    Operator kind;
    std::string replacement;
    std::string description = {};  // By default, "changed <this> to <that>".
  };

  void ReplaceOperator(const clang::Expr& expression, const BinaryOperation& binary);
  void ReplaceLogical(const clang::Expr& expression, const BinaryOperation& binary);
  void ChangeConstant(const clang::Expr& constant);
  void ShiftByOne(const clang::Expr& value, Operator kind);
  std::optional<Site> MakeSite(const clang::Expr& expression, bool keep_type);
  std::optional<Site> MakeEnclosingSite(const clang::Expr& expression);
  std::string GetSourceText(clang::SourceRange range);
  std::string FormatOperand(const clang::Expr& expression);
  void AddMutant(clang::SourceRange range, const std::optional<Site>& site, Change change);

  const clang::ASTContext& context_;
  const std::vector<Source>& sources_;
  ScanResult& scan_result_;
  std::map<clang::FileID, std::optional<std::size_t>> source_of_file_;
};

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_OPERATORS_H_
