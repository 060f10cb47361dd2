#ifndef METAMORPH_SRC_CHECK_STUDY_RUN_STUDY_H_
#define METAMORPH_SRC_CHECK_STUDY_RUN_STUDY_H_

#include <cstdint>
#include <optional>
#include <string>

#include "check/context.h"
#include "metamorph/study/design.h"

namespace metamorph::internal {

// The part of a study that an error is about.
struct StudyLocation {
  std::optional<std::size_t> subject_index = {};
  std::optional<std::size_t> relation_index = {};
  std::optional<std::size_t> strength_index = {};
  std::optional<std::int64_t> input_index = {};
  std::string input = {};
};

struct StudyOutcome {
  StudyResult result;
  CheckError error;  // Set where a check would have the verdict "error".
  StudyLocation error_location;
};

StudyOutcome RunStudy(const Plan& plan, const Context& context, const StudyDesign& design,
                      const StudyExperiment& experiment);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_STUDY_RUN_STUDY_H_
