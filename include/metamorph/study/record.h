#ifndef METAMORPH_STUDY_RECORD_H_
#define METAMORPH_STUDY_RECORD_H_

#include <string_view>

#include "metamorph/study/result.h"

namespace metamorph {

// Adds a study to the current test's record, so that `metamorph report` draws it. It does nothing
// without METAMORPH_REPORT_DIR, and fails the test if the record cannot be written.
void RecordStudy(const StudyResult& result, std::string_view title = "");

}  // namespace metamorph

#endif  // METAMORPH_STUDY_RECORD_H_
