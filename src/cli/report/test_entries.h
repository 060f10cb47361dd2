#ifndef METAMORPH_SRC_CLI_REPORT_TEST_ENTRIES_H_
#define METAMORPH_SRC_CLI_REPORT_TEST_ENTRIES_H_

// The entries that the report lists under a test: its assertions and failures.

#include <string>
#include <vector>

#include "record/record.h"

namespace metamorph::report {

struct TestEntry {
  std::string location;
  const records::Assertion* assertion = nullptr;  // Null for any other kind of failure.
  // With `assertion`, what the user added to its report. Otherwise the entry's entire text.
  std::string message;
  // GoogleTest's message for `assertion`, if the record does not separate what the user added.
  std::string raw_message;
  std::string replay_command;
};

TestEntry MakeAssertionEntry(const records::Assertion& assertion);

// One entry for each reason why the test failed or did not finish.
std::vector<TestEntry> ListFailures(const records::Record& record);

// A copy for formatting. The report shows the replay command separately.
Findings RemoveReplayCommand(Findings findings);

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_TEST_ENTRIES_H_
