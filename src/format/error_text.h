#ifndef METAMORPH_SRC_FORMAT_ERROR_TEXT_H_
#define METAMORPH_SRC_FORMAT_ERROR_TEXT_H_

// The wording of errors.

#include <string>

#include "check/study/run_study.h"
#include "metamorph/internal/error.h"

namespace metamorph::internal {

struct ErrorText {
  std::string cause;
  std::string advice = {};  // May be empty.
};

// Such as "the source run".
const char* GetStageName(Stage stage);

// A check with one sample has neither a source run nor a follow-up run.
Stage GetReportedStage(const Plan& plan, Stage stage);

ErrorText FormatError(const CheckError& error);
// With the subject, relation and input that the error is about.
std::string FormatStudyError(const StudyDesign& design, const StudyOutcome& outcome);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_ERROR_TEXT_H_
