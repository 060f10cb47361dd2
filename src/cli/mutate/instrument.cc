#include "cli/mutate/instrument.h"

#include <algorithm>
#include <cstdint>
#include <iomanip>
#include <sstream>
#include <tuple>

#include "cli/mutate/compile_error_parser.h"
#include "cli/mutate/system.h"

namespace metamorph::mutate {
namespace {

namespace fs = std::filesystem;

// Edits at the same offset are applied in this order.
enum class EditKind { kCloseSite, kLoopBody, kLoopEntry, kOpenSite, kInclude };

struct Edit {
  std::size_t offset;
  EditKind kind;
  std::size_t site_end;  // Of sites with the same start, the longest is the outermost.
  int depth;             // Of sites with the same span, the lowest depth is the outermost.
  std::string text;
  std::size_t erased_length = 0;
};

std::string FormatLineDirective(std::size_t line, const std::string& file) {
  std::ostringstream directive;
  directive << "\n#line " << line << ' ' << std::quoted(file) << '\n';
  return directive.str();
}

std::string FormatRuntimeCall(const char* function, std::size_t number) {
  return std::string("::metamorph_mutation::") + function + "(" + std::to_string(number) + ")";
}

// The site's original text, with this one change. Nested sites are not instrumented in it,
// which prevents exponential growth of the file.
std::string FormatMutatedSite(const Plan& plan, std::size_t index) {
  const Mutant& mutant = plan.mutants[index];
  const Site& site = *mutant.site;
  std::string text(site.span.GetText(plan.sources));
  const bool is_deletion = mutant.kind == Operator::kDeletion;
  text.replace(mutant.span.begin - site.span.begin, mutant.span.size(),
               is_deletion ? "void()" : " " + mutant.replacement + " ");
  return FormatLineDirective(1, std::string(kMutantFilePrefix) + std::to_string(index + 1)) +
         (site.cast.empty() ? "" : "static_cast<" + site.cast + ">(") + text +
         (site.cast.empty() ? "" : ")");
}

// An expression becomes
//   (IsActiveSite(s) ? (IsActiveMutant(1) ? (first) : (last)) : (original))
// and a jump statement
//   if (IsActiveSite(s) && IsActiveMutant(1)) { first; } else ... else original;
void AddSwitch(const Plan& plan, const std::vector<std::size_t>& mutants,
               std::vector<Edit>& edits) {
  const Site& site = *plan.mutants[mutants.front()].site;
  const std::string site_check =
      FormatRuntimeCall("IsActiveSite", plan.mutants[mutants.front()].site_id);
  const Source& source = plan.sources[site.span.source];
  const std::string line_directive =
      FormatLineDirective(source.GetPosition(site.span.begin).line, source.path());
  std::ostringstream prefix;
  if (site.is_jump) {
    for (const std::size_t index : mutants) {
      prefix << " if (" << site_check << " && " << FormatRuntimeCall("IsActiveMutant", index + 1)
             << ") {" << FormatMutatedSite(plan, index) << "; } else ";
    }
    prefix << line_directive;
  } else {
    prefix << "(" << site_check << " ? (";
    for (const std::size_t index : mutants) {
      if (index != mutants.back())
        prefix << FormatRuntimeCall("IsActiveMutant", index + 1) << " ? ";
      prefix << "(" << FormatMutatedSite(plan, index) << (index != mutants.back() ? ") : " : ")");
    }
    prefix << ") : " << (site.cast.empty() ? "" : "static_cast<" + site.cast + ">") << "("
           << line_directive;
    edits.push_back({site.span.end, EditKind::kCloseSite, 0, 0, "))"});
  }
  const int depth = site.cast == "void" ? 0 : site.cast == "bool" ? 1 : site.cast.empty() ? 3 : 2;
  edits.push_back({site.span.begin, EditKind::kOpenSite, site.span.end, depth, prefix.str()});
}

std::string ApplyEdits(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) {
    return std::tuple(edit.offset, edit.kind, SIZE_MAX - edit.site_end, edit.depth);
  });
  // A byte order mark is valid only at offset 0, where the copy has a #line directive.
  std::size_t copied_length = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  std::string result;
  for (const Edit& edit : edits) {
    if (edit.offset < copied_length) continue;  // The same #include with another target.
    result.append(text.substr(copied_length, edit.offset - copied_length)).append(edit.text);
    copied_length = edit.offset + edit.erased_length;
  }
  return result.append(text.substr(copied_length));
}

}  // namespace

InstrumentedFiles InstrumentSources(const Plan& plan, const fs::path& directory) {
  std::map<fs::path, std::vector<Edit>> edits;
  for (const Source& source : plan.sources) edits[source.path()];
  for (std::size_t file_count = 0; file_count != edits.size();) {
    file_count = edits.size();
    for (const Include& include : plan.includes) {
      if (edits.contains(include.target)) edits[include.from];
    }
  }
  const auto get_copy_path = [&](const fs::path& file) {
    return directory / ComputeHash(file.native()) / file.filename();
  };
  for (const Include& include : plan.includes) {
    const bool is_copied = edits.contains(include.target);
    if (edits.contains(include.from) && include.end != 0 &&
        (is_copied || include.is_relative_to_includer)) {
      const fs::path target = is_copied ? get_copy_path(include.target) : include.target;
      edits[include.from].push_back({include.begin, EditKind::kInclude, 0, 0,
                                     "#include \"" + target.string() + "\"",
                                     include.end - include.begin});
    }
  }

  std::map<std::size_t, std::vector<std::size_t>> sites;
  for (std::size_t i = 0; i < plan.mutants.size(); ++i) {
    if (plan.mutants[i].status == Status::kPending) sites[plan.mutants[i].site_id].push_back(i);
  }
  for (const auto& [number, mutants] : sites) {
    AddSwitch(plan, mutants, edits[plan.sources[plan.mutants[mutants.front()].span.source].path()]);
  }
  for (std::size_t i = 0; i < plan.loops.size(); ++i) {
    if (!plan.loops[i]) continue;
    const Span& header = plan.loops[i]->header;
    std::vector<Edit>& file_edits = edits[plan.sources[header.source].path()];
    file_edits.push_back({header.begin, EditKind::kLoopEntry, 0, 0,
                          "if (" + FormatRuntimeCall("ResetIterationCount", i) + ") {} else "});
    file_edits.push_back({header.end, EditKind::kLoopBody, 0, 0,
                          " if (" + FormatRuntimeCall("CountIteration", i) + ") {} else "});
  }

  InstrumentedFiles copies;
  for (auto& [file, file_edits] : edits) {
    copies[file] = {get_copy_path(file), FormatLineDirective(1, file) +
                                             ApplyEdits(ReadFile(file), std::move(file_edits))};
  }
  return copies;
}

}  // namespace metamorph::mutate
