#include "cli/mutate/scan.h"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Frontend/ASTUnit.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/PCHContainerOperations.h>
#include <llvm/Support/SaveAndRestore.h>

#include <stdexcept>

#include "cli/mutate/operators.h"

namespace metamorph::mutate {
namespace {

namespace fs = std::filesystem;
using clang::dyn_cast;
using clang::Expr;
using clang::isa;
using clang::Stmt;

// Passes each AST node, with its scope, to the mutation operators. Templates are visited once per
// instantiation, since only instantiations have concrete types.
class AstVisitor {
 public:
  AstVisitor(const clang::ASTContext& context, const std::vector<Source>& sources,
             ScanResult& scan_result)
      : operators_(context, sources, scan_result),
        scope_(operators_.scope),
        scan_result_(scan_result) {}

  void VisitDeclaration(const clang::Decl* declaration) {
    if (declaration == nullptr || declaration->isInvalidDecl()) return;
    if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
      VisitVariable(*variable);
    } else if (declaration->isImplicit()) {
      return;
    } else if (const auto* function = dyn_cast<clang::FunctionDecl>(declaration)) {
      VisitFunction(*function);
    } else if (const auto* field = dyn_cast<clang::FieldDecl>(declaration)) {
      const llvm::SaveAndRestore saved_state(scope_, MakeScope(*field));
      VisitIfInSources(field->getInClassInitializer());
    } else if (const auto* friend_declaration = dyn_cast<clang::FriendDecl>(declaration)) {
      if (isa_and_nonnull<clang::FunctionDecl, clang::FunctionTemplateDecl>(
              friend_declaration->getFriendDecl())) {
        VisitDeclaration(friend_declaration->getFriendDecl());
      }
    } else if (const auto* function_template = dyn_cast<clang::FunctionTemplateDecl>(declaration)) {
      VisitTemplate(*function_template);
    } else if (const auto* class_template = dyn_cast<clang::ClassTemplateDecl>(declaration)) {
      VisitTemplate(*class_template);
    } else if (const auto* context = dyn_cast<clang::DeclContext>(declaration)) {
      if (!visited_.insert(declaration).second) return;
      for (const clang::Decl* member : context->decls()) VisitDeclaration(member);
    }
  }

 private:
  template <typename Template>
  void VisitTemplate(const Template& declaration) {
    VisitDeclaration(declaration.getTemplatedDecl());
    for (const auto* instance : declaration.specializations()) {
      for (const clang::Decl* redeclaration : instance->redecls()) VisitDeclaration(redeclaration);
    }
  }

  static Scope MakeScope(const clang::NamedDecl& declaration) {
    return {declaration.getNameAsString(), declaration.isTemplated(), false, false, {}};
  }

  void VisitIfInSources(const Stmt* code) {
    if (code != nullptr && operators_.GetExpansionSpan(code->getSourceRange())) Visit(code);
  }

  void VisitFunction(const clang::FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody() || function.isDefaulted() ||
        function.getBody() == nullptr || !visited_.insert(&function).second ||
        !operators_.GetExpansionSpan(function.getBody()->getSourceRange())) {
      return;
    }
    const llvm::SaveAndRestore saved_state(scope_, MakeScope(function));
    scope_.is_constant = function.isConsteval();
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) {
      for (const clang::CXXCtorInitializer* initializer : constructor->inits()) {
        if (initializer->isWritten()) Visit(initializer->getInit());
      }
    }
    Visit(function.getBody());
  }

  void VisitVariable(const clang::VarDecl& variable) {
    const Expr* value = variable.getInit();
    if (value == nullptr || !operators_.GetExpansionSpan(value->getSourceRange())) return;
    const llvm::SaveAndRestore saved_state(scope_);
    if (!variable.isLocalVarDecl()) scope_ = MakeScope(variable);
    const bool was_constant = scope_.is_constant;
    scope_.is_constant = was_constant || IsCompileTimeValue(variable);
    if (const auto* lambda = dyn_cast<clang::LambdaExpr>(value->IgnoreImplicit())) {
      scope_.is_constant = was_constant;
      return Visit(lambda);
    }
    const clang::QualType type = variable.getType();
    if (variable.getInitStyle() == clang::VarDecl::CInit && !type->isReferenceType()) {
      if (type->isArithmeticType() && !scope_.is_constant) operators_.PerturbAssignedValue(*value);
      if (type->isRecordType() && type->getContainedDeducedType() == nullptr &&
          !isa<clang::DecompositionDecl>(variable)) {
        // Clang starts an implicit construction at the variable's name.
        const Expr* spelled_expression = value->IgnoreUnlessSpelledInSource();
        if (!isa<clang::InitListExpr, clang::CXXConstructExpr>(spelled_expression)) {
          PushEnclosingSite(*spelled_expression, "decltype(" + variable.getNameAsString() + ")");
        }
      }
    }
    Visit(value);
  }

  void PushEnclosingSite(const Stmt& code, const std::string& cast, bool is_jump = false) {
    if (const auto span = operators_.GetSpan(code.getSourceRange())) {
      scope_.sites.push_back({*span, cast, is_jump});
    }
  }

  // A child in statement position, whose value is discarded.
  void VisitStatement(const Stmt* statement, bool may_delete = true) {
    if (statement == nullptr) return;
    const llvm::SaveAndRestore saved_state(scope_.sites, {});
    const auto* return_statement = dyn_cast<clang::ReturnStmt>(statement);
    if (may_delete &&
        (isa<Expr, clang::BreakStmt, clang::ContinueStmt>(statement) ||
         (return_statement != nullptr && return_statement->getRetValue() == nullptr))) {
      operators_.DeleteStatement(*statement);
    }
    if (isa<Expr>(statement)) PushEnclosingSite(*statement, "void");
    if (return_statement != nullptr) PushEnclosingSite(*statement, "", true);
    Visit(statement);
  }

  // `condition_variable` is the x of `if (T x = ...)`, which has no expression to negate.
  void VisitCondition(const Expr* condition, const clang::VarDecl* condition_variable = nullptr) {
    if (condition_variable != nullptr) return VisitVariable(*condition_variable);
    operators_.NegateCondition(condition);
    Visit(condition);
  }

  void VisitLoopBody(const Stmt& loop, const Stmt* body) {
    const auto keyword = operators_.GetSpan(loop.getBeginLoc());
    const auto start = operators_.GetSpan(body->getBeginLoc());
    if (keyword && start && loop.getBeginLoc().isFileID() && body->getBeginLoc().isFileID() &&
        !scope_.is_template && !scope_.is_constant) {
      scan_result_.loops.insert({{keyword->source, keyword->begin, start->begin}});
    }
    VisitStatement(body);
  }

  // OpenMP prescribes the syntax of an atomic statement and of the headers of associated loops.
  void VisitOpenMpDirective(const clang::OMPExecutableDirective& directive) {
    if (!directive.hasAssociatedStmt()) return;
    const llvm::SaveAndRestore saved_state(scope_);
    const Stmt* statement = directive.getRawStmt();
    const auto* loops = dyn_cast<clang::OMPLoopBasedDirective>(&directive);
    scope_.is_openmp_syntax = loops != nullptr || isa<clang::OMPAtomicDirective>(directive);
    for (unsigned i = 0; loops != nullptr && i < loops->getLoopsNumber(); ++i) {
      const auto* loop = dyn_cast<clang::ForStmt>(statement->IgnoreContainers());
      if (loop == nullptr) break;
      VisitStatement(loop->getInit(), false);
      VisitCondition(loop->getCond());
      VisitStatement(loop->getInc(), false);
      statement = loop->getBody();
    }
    scope_.is_openmp_syntax = isa<clang::OMPAtomicDirective>(directive);
    VisitStatement(statement);
  }

  void VisitLambda(const clang::LambdaExpr& lambda) {
    for (const clang::LambdaCapture& capture : lambda.explicit_captures()) {
      if (lambda.isInitCapture(&capture)) VisitDeclaration(capture.getCapturedVar());
    }
    const llvm::SaveAndRestore saved_state(scope_);
    const clang::FunctionTemplateDecl* generic = lambda.getDependentCallOperator();
    if (generic != nullptr) {
      for (const clang::FunctionDecl* instance : generic->specializations()) {
        if (!instance->isTemplated()) Visit(instance->getBody());
      }
      scope_.is_template = true;
    }
    Visit(lambda.getBody());
  }

  void Visit(const Stmt* node) {
    if (node == nullptr) return;
    const auto* expression = dyn_cast<Expr>(node);
    for (const auto location :
         {node->getBeginLoc(),
          expression != nullptr ? expression->getExprLoc() : node->getBeginLoc()}) {
      if (const auto span = operators_.GetExpansionSpan(location); span && !scope_.is_template) {
        scan_result_.instantiated.emplace(span->source, span->begin);
      }
    }
    if (expression != nullptr) return VisitExpression(*expression);

    if (const auto* block = dyn_cast<clang::CompoundStmt>(node)) {
      for (const Stmt* statement : block->body()) VisitStatement(statement);
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
      for (const clang::Decl* declaration : declarations->decls()) VisitDeclaration(declaration);
    } else if (const auto* branch = dyn_cast<clang::IfStmt>(node)) {
      VisitStatement(branch->getInit(), false);
      {
        const llvm::SaveAndRestore saved_state(scope_.is_constant,
                                               scope_.is_constant || branch->isConstexpr());
        VisitCondition(branch->getCond(), branch->getConditionVariable());
      }
      VisitStatement(branch->getThen());
      VisitStatement(branch->getElse());
    } else if (const auto* for_loop = dyn_cast<clang::ForStmt>(node)) {
      VisitStatement(for_loop->getInit(), false);
      VisitCondition(for_loop->getCond(), for_loop->getConditionVariable());
      VisitStatement(for_loop->getInc(), false);
      VisitLoopBody(*node, for_loop->getBody());
    } else if (const auto* loop = dyn_cast<clang::WhileStmt>(node)) {
      VisitCondition(loop->getCond(), loop->getConditionVariable());
      VisitLoopBody(*node, loop->getBody());
    } else if (const auto* do_loop = dyn_cast<clang::DoStmt>(node)) {
      VisitCondition(do_loop->getCond());
      VisitLoopBody(*node, do_loop->getBody());
    } else if (const auto* range_loop = dyn_cast<clang::CXXForRangeStmt>(node)) {
      VisitStatement(range_loop->getInit(), false);
      Visit(range_loop->getRangeInit());
      VisitStatement(range_loop->getBody());
    } else if (const auto* label = dyn_cast<clang::SwitchCase>(node)) {
      VisitStatement(label->getSubStmt());
    } else if (const auto* directive = dyn_cast<clang::OMPExecutableDirective>(node)) {
      VisitOpenMpDirective(*directive);
    } else if (const auto* coroutine = dyn_cast<clang::CoroutineBodyStmt>(node)) {
      Visit(coroutine->getBody());
    } else {
      for (const Stmt* child : node->children()) Visit(child);
    }
  }

  static bool HasNothingToMutate(const Expr& expression) {
    const auto* cast = dyn_cast<clang::CastExpr>(&expression);
    return expression.containsErrors() ||
           (cast != nullptr && cast->getCastKind() == clang::CK_NullToPointer) ||
           isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::UserDefinedLiteral,
               clang::SubstNonTypeTemplateParmExpr, clang::StmtExpr, clang::CXXFoldExpr>(
               expression);
  }

  // A call that returns a number keeps its type when the types of its arguments change.
  static bool HasFixedResultType(const Expr& expression) {
    const auto* call = dyn_cast<clang::CallExpr>(&expression);
    return call != nullptr && call->isPRValue() && call->getType()->isArithmeticType() &&
           !isa_and_nonnull<clang::CXXConversionDecl>(call->getCalleeDecl());
  }

  void VisitExpression(const Expr& expression) {
    if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&expression)) return VisitLambda(*lambda);
    if (HasNothingToMutate(expression)) return;
    const llvm::SaveAndRestore saved_state(scope_);
    scope_.is_constant = scope_.is_constant || isa<clang::ConstantExpr>(expression);
    operators_.MutateExpression(expression);
    if (HasFixedResultType(expression)) PushEnclosingSite(expression, "");

    if (const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(&expression)) {
      Visit(rewritten->getLHS());
      Visit(rewritten->getRHS());
      return;
    }
    if (const auto* conditional = dyn_cast<clang::ConditionalOperator>(&expression)) {
      operators_.NegateCondition(conditional->getCond());
    }
    for (const Stmt* child : expression.children()) Visit(child);
  }

  MutationOperators operators_;
  Scope& scope_;
  ScanResult& scan_result_;
  llvm::DenseSet<const clang::Decl*> visited_;
};

void FindIncludes(clang::ASTUnit& unit, const fs::path& main_file, ScanResult& scan_result) {
  const clang::SourceManager& source_manager = unit.getSourceManager();
  std::map<std::string, fs::path> canonical;
  const auto resolve = [&](clang::FileEntryRef file) {
    const auto [entry_iterator, is_inserted] = canonical.try_emplace(file.getName().str());
    if (is_inserted) entry_iterator->second = fs::canonical(entry_iterator->first);
    return entry_iterator->second;
  };
  for (const auto* entity : *unit.getPreprocessor().getPreprocessingRecord()) {
    const auto* directive = clang::dyn_cast_or_null<clang::InclusionDirective>(entity);
    if (directive == nullptr || !directive->getFile()) continue;
    const clang::CharSourceRange range =
        source_manager.getExpansionRange(directive->getSourceRange());
    const auto [file, begin] = source_manager.getDecomposedLoc(range.getBegin());
    Include include;
    include.target = resolve(*directive->getFile());
    include.from = main_file;  // With an empty byte range, for a header forced by -include.
    if (const clang::OptionalFileEntryRef from = source_manager.getFileEntryRefForID(file)) {
      include.from = resolve(*from);
      include.begin = begin;
      include.end =
          source_manager.getFileOffset(unit.getPreprocessor().getLocForEndOfToken(range.getEnd()));
      include.is_relative_to_includer =
          directive->wasInQuotes() && fs::exists(fs::path(from->getName().str()).parent_path() /
                                                 directive->getFileName().str());
    }
    scan_result.includes.insert(include);
  }
}

}  // namespace

ScanResult ScanTranslationUnit(const fs::path& main_file, const std::vector<std::string>& flags,
                               const std::vector<Source>& sources) {
  std::vector<const char*> arguments;
  arguments.reserve(flags.size());
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());
  arguments.insert(arguments.end(),
                   {"-resource-dir", METAMORPH_CLANG_RESOURCE_DIR, "-w", "-ferror-limit=0",
                    "-Xclang", "-detailed-preprocessing-record", "-x", "c++", main_file.c_str()});
  const auto diagnostics = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      new clang::DiagnosticIDs, new clang::DiagnosticOptions, new clang::IgnoringDiagConsumer);
  const std::unique_ptr<clang::ASTUnit> unit = clang::ASTUnit::LoadFromCommandLine(
      arguments.data(), arguments.data() + arguments.size(),
      std::make_shared<clang::PCHContainerOperations>(), diagnostics, METAMORPH_CLANG_RESOURCE_DIR,
      false, "", false, clang::CaptureDiagsKind::All);
  if (!unit) throw std::runtime_error("Clang does not accept the flags of " + main_file.string());

  ScanResult scan_result;
  for (const auto& diagnostic :
       llvm::make_range(unit->stored_diag_begin(), unit->stored_diag_end())) {
    if (diagnostic.getLevel() >= clang::DiagnosticsEngine::Error && scan_result.error.empty()) {
      scan_result.error = diagnostic.getLocation().printToString(unit->getSourceManager()) + ": " +
                          diagnostic.getMessage().str();
    }
  }
  FindIncludes(*unit, main_file, scan_result);
  AstVisitor(unit->getASTContext(), sources, scan_result)
      .VisitDeclaration(unit->getASTContext().getTranslationUnitDecl());
  return scan_result;
}

}  // namespace metamorph::mutate
