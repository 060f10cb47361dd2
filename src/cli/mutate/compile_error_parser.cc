#include "cli/mutate/compile_error_parser.h"

#include <cstdlib>
#include <sstream>
#include <utility>
#include <vector>

namespace metamorph::mutate {
namespace {

struct CompileError {
  std::string message;
  // Diagnostics that begin with a source location: the error, and then the template
  // instantiations that led to it, innermost first.
  std::vector<std::string> trace;
};

// g++ lists the instantiations before their error, and Clang in notes after it.
std::vector<CompileError> ParseCompileErrors(const std::string& output) {
  constexpr std::string_view kErrorMarker = " error: ";
  std::vector<CompileError> errors;
  std::vector<std::string> instantiation_trace;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t marker_offset = line.find(kErrorMarker);
        marker_offset != std::string::npos) {
      instantiation_trace.insert(instantiation_trace.begin(), line);
      errors.push_back({AbbreviateCode(line.substr(marker_offset + kErrorMarker.size()), 160),
                        std::exchange(instantiation_trace, {})});
    } else if (line.find(" note: ") != std::string::npos) {
      instantiation_trace.clear();
      if (!errors.empty()) errors.back().trace.push_back(line);
    } else if (line.find(":   ") != std::string::npos) {
      instantiation_trace.push_back(line);
    }
  }
  return errors;
}

// 0 if `line` does not begin with `prefix` and a number.
std::size_t ParseNumberAfterPrefix(std::string_view prefix, const std::string& line) {
  return line.starts_with(prefix) ? std::strtoul(line.c_str() + prefix.size(), nullptr, 10) : 0;
}

struct ErrorCandidates {
  std::vector<std::pair<Mutant*, std::string>> named_mutants;
  // Instrumentation on the line of an error, where the switch or counter itself may be invalid.
  std::vector<std::pair<Mutant*, std::string>> same_line_mutants;
  std::vector<std::optional<Loop>*> loops;
};

// Returns whether the location of `diagnostic` has any candidate.
bool AddCandidates(Plan& plan, const std::string& diagnostic, const CompileError& error,
                   ErrorCandidates& candidates) {
  if (const std::size_t id = ParseNumberAfterPrefix(kMutantFilePrefix, diagnostic); id >= 1) {
    candidates.named_mutants.emplace_back(&plan.mutants.at(id - 1), error.message);
    return true;
  }
  std::vector<std::size_t> lines;  // By source; 0 for all but the one named.
  lines.reserve(plan.sources.size());
  for (const Source& source : plan.sources) {
    lines.push_back(ParseNumberAfterPrefix(source.path().string() + ":", diagnostic));
  }
  const auto contains_line = [&](const Span& span) {
    const std::size_t line = lines[span.source];
    return line != 0 && plan.sources[span.source].GetPosition(span.begin).line <= line &&
           line <= plan.sources[span.source].GetPosition(span.end).line;
  };
  bool found = false;
  for (std::optional<Loop>& loop : plan.loops) {
    if (!loop || !contains_line(loop->header)) continue;
    candidates.loops.push_back(&loop);
    found = true;
  }
  if (found) return true;
  for (Mutant& mutant : plan.mutants) {
    if (mutant.status != Status::kPending || !contains_line(mutant.site->span)) continue;
    candidates.same_line_mutants.emplace_back(&mutant, error.message);
    found = true;
  }
  return found;
}

}  // namespace

bool ExcludeUncompilableChanges(Plan& plan, const std::string& compiler_output) {
  ErrorCandidates candidates;
  for (const CompileError& error : ParseCompileErrors(compiler_output)) {
    for (const std::string& diagnostic : error.trace) {
      if (AddCandidates(plan, diagnostic, error, candidates)) break;
    }
  }

  // Only the most specific candidates are excluded, since their errors may cause the others.
  if (candidates.named_mutants.empty() && !candidates.loops.empty()) {
    for (std::optional<Loop>* loop : candidates.loops) loop->reset();
    return true;
  }
  bool is_any_excluded = false;
  for (const auto& [mutant, message] :
       candidates.named_mutants.empty() ? candidates.same_line_mutants : candidates.named_mutants) {
    if (mutant->status != Status::kPending) continue;
    mutant->status = Status::kCompileError;
    mutant->reason = message;
    is_any_excluded = true;
  }
  return is_any_excluded;
}

}  // namespace metamorph::mutate
