#include "cli/mutate/plan.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <tuple>

#include "cli/mutate/runtime/capacity.h"

namespace metamorph::mutate {
namespace {

// A site that suits one instantiation may be too narrow for another, so the widest is kept.
auto GetSiteWidth(const Mutant& mutant) {
  return mutant.site ? std::tuple(mutant.site->span.size(), mutant.site->cast.size())
                     : std::tuple<std::size_t, std::size_t>();
}

}  // namespace

Source::Source(std::filesystem::path path, std::string name, std::string text)
    : path_(std::move(path)), name_(std::move(name)), text_(std::move(text)), line_starts_{0} {
  if (text_.starts_with(kByteOrderMark)) line_starts_[0] = kByteOrderMark.size();
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(i + 1);
  }
}

Position Source::GetPosition(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  const std::string_view prefix = std::string_view(text_).substr(next[-1], offset - next[-1]);
  return {static_cast<std::size_t>(next - line_starts_.begin()), 1 + CountCharacters(prefix)};
}

std::string_view Source::GetLine(std::size_t line) const {
  const std::string_view suffix = std::string_view(text_).substr(line_starts_.at(line - 1));
  return suffix.substr(0, suffix.find('\n'));
}

Plan MakePlan(std::vector<Source> sources, const std::vector<ScanResult>& scan_results,
              const std::vector<std::string>& operators) {
  Plan plan;
  plan.sources = std::move(sources);
  std::set<Loop> loops;
  std::set<std::pair<std::size_t, std::size_t>> instantiated;
  for (const ScanResult& scan_result : scan_results) {
    plan.includes.insert(scan_result.includes.begin(), scan_result.includes.end());
    loops.insert(scan_result.loops.begin(), scan_result.loops.end());
    instantiated.insert(scan_result.instantiated.begin(), scan_result.instantiated.end());
  }
  plan.loops.assign(loops.begin(), loops.end());
  plan.loops.resize(std::min<std::size_t>(loops.size(), metamorph_mutation::kMaxLoops));

  std::map<std::tuple<Span, Operator, std::string>, Mutant> merged;
  for (const ScanResult& scan_result : scan_results) {
    for (const Mutant& mutant : scan_result.mutants) {
      if (!operators.empty() && std::ranges::count(operators, GetOperatorName(mutant.kind)) == 0)
        continue;
      // A template's definition is used only where it has no instantiation.
      if (mutant.status == Status::kNoCoverage &&
          instantiated.contains({mutant.span.source, mutant.span.begin})) {
        continue;
      }
      Mutant& merged_mutant =
          merged.try_emplace({mutant.span, mutant.kind, mutant.replacement}, mutant).first->second;
      if (GetSiteWidth(mutant) > GetSiteWidth(merged_mutant)) merged_mutant = mutant;
    }
  }

  std::map<Site, std::size_t> site_ids;
  for (auto& [key, mutant] : merged) {
    if (mutant.site) {
      mutant.site_id = site_ids.try_emplace(*mutant.site, site_ids.size() + 1).first->second;
    }
    // An uninstantiated template is in no test program, so it does not count towards the score.
    if (mutant.status == Status::kNoCoverage) mutant.status = Status::kIgnored;
    plan.mutants.push_back(std::move(mutant));
  }
  if (site_ids.size() >= metamorph_mutation::kMaxSites) {
    throw std::runtime_error("the number of mutation sites must be below " +
                             std::to_string(metamorph_mutation::kMaxSites) + ", but is " +
                             std::to_string(site_ids.size()) + ". Mutate fewer files.");
  }
  return plan;
}

MutationScore ComputeScore(const Plan& plan) {
  MutationScore score;
  for (const Mutant& mutant : plan.mutants) score.AddMutant(mutant.status);
  return score;
}

std::string AbbreviateCode(std::string_view code, std::size_t max_length) {
  std::istringstream tokens{std::string(code)};
  std::string line;
  for (std::string token; line.size() <= max_length && tokens >> token;) {
    line += (line.empty() ? "" : " ") + token;
  }
  if (line.size() <= max_length) return line;
  while (max_length > 0 && !IsUtf8LeadByte(line[max_length])) --max_length;
  return line.substr(0, max_length) + "...";
}

}  // namespace metamorph::mutate
