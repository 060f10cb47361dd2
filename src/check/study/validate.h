#ifndef METAMORPH_SRC_CHECK_STUDY_VALIDATE_H_
#define METAMORPH_SRC_CHECK_STUDY_VALIDATE_H_

#include "check/study/run_study.h"

namespace metamorph::internal {

// Throws for an incomplete study or an invalid argument, and stores its relation in `location`.
void ValidateStudy(const StudyDesign& design, const Plan& plan, StudyLocation& location);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_STUDY_VALIDATE_H_
