#include "metamorph/study/result.h"

#include <algorithm>
#include <stdexcept>

namespace metamorph {
namespace {

template <class Findings>
const Findings& FindByName(const std::vector<Findings>& all, std::string_view name,
                           const std::string& kind) {
  std::string names;
  for (const Findings& findings : all) {
    if (findings.name == name) return findings;
    names += (names.empty() ? "\"" : ", \"") + findings.name + "\"";
  }
  throw std::out_of_range("The study has no " + kind + " \"" + std::string(name) + "\". It has " +
                          (names.empty() ? "none" : names) + ".");
}

}  // namespace

const PairComparison& Comparison::pair(std::string_view first, std::string_view second) const {
  for (const PairComparison& candidate : pairs) {
    if (candidate.first == first && candidate.second == second) return candidate;
    if (candidate.first == second && candidate.second == first) return candidate;
  }
  throw std::out_of_range("The study did not compare \"" + std::string(first) + "\" with \"" +
                          std::string(second) + "\".");
}

const RelationFindings& SubjectFindings::relation(std::string_view relation_name) const {
  return FindByName(relations, relation_name, "relation");
}

const RelationFindings& SubjectFindings::weakest() const {
  if (relations.empty()) throw std::out_of_range("The study has no relations.");
  return *std::ranges::max_element(
      relations, {}, [](const RelationFindings& candidate) { return candidate.violations.value; });
}

const SubjectFindings& StudyResult::subject(std::string_view name) const {
  return FindByName(subjects, name, "subject");
}

}  // namespace metamorph
