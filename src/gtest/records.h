#ifndef METAMORPH_SRC_GTEST_RECORDS_H_
#define METAMORPH_SRC_GTEST_RECORDS_H_

// A test's stored results: its record file, and properties for GoogleTest's XML and JSON output.

#include <string>
#include <string_view>

#include "metamorph/discovery/result.h"
#include "metamorph/result.h"

namespace metamorph::internal {

// Registers the recording listener, which also happens during static initialisation. A listener
// that adds failures in OnTestEnd calls this before it is appended, so that they are recorded.
void StartRecording();

// Returns an error message if the record cannot be written, and otherwise an empty string.
std::string RecordAssertion(const Result& result, Verdict expected_verdict, const char* file,
                            int line);

std::string RecordDiscovery(const Discovery& discovery);

// Whether this process writes a record for the current test. Without one, it is one atomic load.
bool IsRecordOpen();

// Stores the running check in the open record, so that the report shows it if the test never
// finishes. `details` gives the input and the replay command. Both functions are thread-safe, call
// no GoogleTest function and ignore write errors. They allocate, so are not async-signal-safe.
void RecordRunningCheck(std::string_view file, int line, std::string_view claim,
                        std::string_view details);
void ClearRunningCheck();

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_GTEST_RECORDS_H_
