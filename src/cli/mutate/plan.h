#ifndef METAMORPH_SRC_CLI_MUTATE_PLAN_H_
#define METAMORPH_SRC_CLI_MUTATE_PLAN_H_

#include <compare>
#include <cstddef>
#include <filesystem>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/mutate/mutate.h"
#include "cli/mutate/score.h"
#include "cli/mutate/source_excerpt.h"

namespace metamorph::mutate {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// One-based and inclusive.
struct LineRange {
  std::size_t first = 0;
  std::size_t last = 0;

  bool Overlaps(const LineRange& other) const { return first <= other.last && other.first <= last; }
};
inline constexpr LineRange kAllLines = {1, std::numeric_limits<std::size_t>::max()};

// A file to mutate.
class Source {
 public:
  Source(std::filesystem::path path, std::string name, std::string text);

  const std::filesystem::path& path() const { return path_; }  // Canonical.
  const std::string& name() const { return name_; }            // As reports show it.
  const std::string& text() const { return text_; }
  Position GetPosition(std::size_t offset) const;
  std::string_view GetLine(std::size_t line) const;

 private:
  std::filesystem::path path_;
  std::string name_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

// The bytes [begin, end) of one source.
struct Span {
  std::size_t source = 0;
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  std::string_view GetText(const std::vector<Source>& sources) const {
    return std::string_view(sources[source].text()).substr(begin, size());
  }
  auto operator<=>(const Span&) const = default;
};

// The code that a run-time switch replaces with a mutated copy. It is wider than the mutant where
// the mutant alters a type, as in an Eigen expression.
struct Site {
  Span span;
  std::string cast;      // The common type of both versions, if they need one.
  bool is_jump = false;  // A return, break or continue, which is not an expression.
  auto operator<=>(const Site&) const = default;
};

struct Mutant {
  Span span;
  Operator kind = Operator::kArithmetic;
  std::string replacement;
  std::string description;
  std::string function;
  std::optional<Site> site;  // Empty if the mutant cannot be instrumented.

  Status status = Status::kPending;
  std::string reason;
  std::size_t site_id = 0;  // One-based.
  std::vector<std::size_t> covered_by;
  std::vector<std::size_t> killed_by;
  // For each recorded output; NaN for an error. Empty if no covering test records an output.
  std::vector<double> sensitivity;
};

// A loop whose iterations are counted, so that an infinite loop ends before the time limit.
struct Loop {
  Span header;  // From the keyword to the start of the body.
  auto operator<=>(const Loop&) const = default;
};

struct Include {
  std::filesystem::path from;
  std::size_t begin = 0;  // The bytes of the directive.
  std::size_t end = 0;
  std::filesystem::path target;
  bool is_relative_to_includer = false;  // So a copy of `from` cannot resolve it.
  auto operator<=>(const Include&) const = default;
};

// The result of parsing one translation unit.
struct ScanResult {
  std::vector<Mutant> mutants;
  std::set<Loop> loops;
  std::set<Include> includes;
  std::set<std::pair<std::size_t, std::size_t>> instantiated;  // Source index and offset.
  std::string error;                                           // Clang's first error, if any.
};

// The mutants and instrumentation of one analysis. A mutant's id is its index plus 1.
struct Plan {
  std::vector<Source> sources;
  std::vector<Mutant> mutants;
  std::vector<std::optional<Loop>> loops;  // Empty where the counter does not compile.
  std::set<Include> includes;
};

// Merges the mutants of the same code from different translation units and instantiations.
Plan MakePlan(std::vector<Source> sources, const std::vector<ScanResult>& scan_results,
              const std::vector<std::string>& operators);

inline std::string_view GetOperatorName(Operator kind) {
  return kOperatorNames.at(static_cast<std::size_t>(kind));
}

MutationScore ComputeScore(const Plan& plan);

// Collapses whitespace, and truncates to `max_length` bytes at a character boundary.
std::string AbbreviateCode(std::string_view code, std::size_t max_length);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_PLAN_H_
