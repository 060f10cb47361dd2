#include "cli/report/test_entries.h"

#include <map>
#include <utility>

#include "cli/report/report_text.h"

namespace metamorph::report {
namespace {

TestEntry MakeUnfinishedEntry(const records::Record& record) {
  TestEntry entry;
  entry.replay_command = record.replay_command;
  entry.message = record.is_truncated
                      ? "The record is truncated, so the test's final status is unknown."
                      : "The test did not finish: its process crashed, was killed, is still "
                        "running, or could not write the rest of its record.";
  if (const auto& check = record.running_check) {
    entry.location = FormatLocation(check->file, check->line);
    entry.message += "\nRunning check: " + check->claim + ".";
    if (!check->details.empty()) entry.message += "\n" + check->details;
  }
  return entry;
}

}  // namespace

TestEntry MakeAssertionEntry(const records::Assertion& assertion) {
  return {FormatLocation(assertion.file, assertion.line), &assertion, "", "",
          assertion.findings.replay};
}

std::vector<TestEntry> ListFailures(const records::Record& record) {
  // A failed assertion is also a GoogleTest failure at the same location, and is listed once.
  std::multimap<std::string, const records::Assertion*> unmatched_assertions;
  for (const records::Assertion& assertion : record.assertions) {
    if (assertion.IsPassed()) continue;
    unmatched_assertions.emplace(FormatLocation(assertion.file, assertion.line), &assertion);
  }
  std::vector<TestEntry> entries;
  for (const records::Failure& failure : record.failures) {
    const std::string location = FormatLocation(failure.file, failure.line);
    const auto match = unmatched_assertions.lower_bound(location);
    if (match == unmatched_assertions.end() || match->first != location) {
      entries.push_back({location, nullptr, failure.message, "", record.replay_command});
      continue;
    }
    TestEntry& entry = entries.emplace_back(MakeAssertionEntry(*match->second));
    entry.message = failure.user_message.value_or("");
    if (!failure.user_message) entry.raw_message = failure.message;
    unmatched_assertions.erase(match);
  }
  for (const auto& [location, assertion] : unmatched_assertions) {
    entries.push_back(MakeAssertionEntry(*assertion));
  }
  if (record.status == records::Status::kUnfinished) {
    // First, so that no limit on the number of entries omits it.
    entries.insert(entries.begin(), MakeUnfinishedEntry(record));
  }
  return entries;
}

Findings RemoveReplayCommand(Findings findings) {
  findings.replay.clear();
  return findings;
}

}  // namespace metamorph::report
