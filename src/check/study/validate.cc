#include "check/study/validate.h"

#include <limits>
#include <set>
#include <string>

#include "shell/error.h"

namespace metamorph::internal {
namespace {

// Results are looked up by name.
void RegisterName(const std::string& name, const char* kind, std::set<std::string>& names) {
  if (name.empty()) ThrowError(ErrorCode::kEmptyName, {kind});
  if (!names.insert(name).second) ThrowError(ErrorCode::kDuplicateName, {kind, name});
}

}  // namespace

void ValidateStudy(const StudyDesign& design, const Plan& plan, StudyLocation& location) {
  if (design.subjects.empty()) ThrowError(ErrorCode::kNoSubjects);
  if (design.relations.empty()) ThrowError(ErrorCode::kNoRelations);
  std::set<std::string> names;
  for (const std::string& subject : design.subjects) RegisterName(subject, "subject", names);
  names.clear();
  if (design.has_ground_truth) names.insert("source");
  for (std::size_t i = 0; i < design.relations.size(); ++i) {
    const RelationDesign& relation = design.relations[i];
    RegisterName(relation.name, "relation", names);
    if (!relation.plan->error && relation.GetFollowUpCount() > 0) continue;
    location.relation_index = i;
    throw CheckException(relation.plan->error ? relation.plan->error
                                              : CheckError{ErrorCode::kEmptySweep});
  }
  if (design.top_k && *design.top_k < 1) {
    ThrowError(ErrorCode::kCountOutOfRange,
               {"TopK", std::int64_t{1}, std::int64_t{std::numeric_limits<int>::max()},
                static_cast<double>(*design.top_k)});
  }
  for (const Option& option : plan.options) {
    if (option.kind == Option::Kind::kAllowViolations)
      ThrowError(ErrorCode::kAllowViolationsInStudy);
  }
}

}  // namespace metamorph::internal
