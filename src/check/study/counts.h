#ifndef METAMORPH_SRC_CHECK_STUDY_COUNTS_H_
#define METAMORPH_SRC_CHECK_STUDY_COUNTS_H_

// What a study counts while it runs. Its size does not depend on the number of follow-ups.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "metamorph/study/result.h"

namespace metamorph::internal {

// One count for each input that ran.
using PerInputCounts = std::vector<std::int32_t>;

struct RelationCounts {
  std::int64_t GetFollowUpCount() const { return strengths.empty() ? 1 : std::ssize(strengths); }

  std::string name;
  std::vector<std::string> strengths;  // Empty unless it is a sweep.
  PerInputCounts violations = {};
  PerInputCounts correct = {};  // Empty without Truth.
  std::vector<std::int64_t> violations_by_strength = {};
  std::map<double, std::int64_t> distances = {};  // Jaccard distances take few distinct values.
};

struct SubjectCounts {
  std::string name;
  PerInputCounts correct;  // Of the source outputs; empty without Truth.
  std::vector<RelationCounts> relations;
};

// `inputs` are the indices of the inputs that ran.
StudyResult SummarizeStudy(const std::vector<SubjectCounts>& subjects,
                           const std::vector<std::int64_t>& inputs);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_STUDY_COUNTS_H_
