#ifndef METAMORPH_SRC_RECORD_RECORD_H_
#define METAMORPH_SRC_RECORD_RECORD_H_

// The results of one test, as stored for the report. docs/reports.md specifies the file format.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "metamorph/discovery/result.h"
#include "metamorph/result.h"
#include "metamorph/study/result.h"

namespace metamorph::records {

inline constexpr int kFormatVersion = 1;
inline constexpr std::string_view kRecordFileSuffix = ".record.json";

// In the order in which the report lists tests.
enum class Status { kFailed, kUnfinished, kPassed, kSkipped };

struct Assertion {
  std::string file;
  int line = 0;
  Verdict expected_verdict = Verdict::kHolds;
  Findings findings;
  std::string report_text;

  bool IsPassed() const { return findings.verdict == expected_verdict; }
};

struct Study {
  std::string title;
  StudyResult result;
  std::string report_text;
};

// A failure that GoogleTest reported, from a metamorphic assertion or any other.
struct Failure {
  std::string file;
  int line = 0;
  std::string message;
  // For a metamorphic assertion: the streamed message and the traces that follow its report.
  std::optional<std::string> user_message = std::nullopt;
};

// The check that was executing when the record was last written.
struct RunningCheck {
  std::string file;
  int line = 0;
  std::string claim;
  std::string details;  // The input and the replay command.
};

// Times are microseconds since the Unix epoch, or 0 if unknown.
struct Record {
  std::string test_name;  // Empty for an assertion outside any test.
  int repeat_index = 0;   // The iteration of --gtest_repeat.
  std::string program_path;
  std::int64_t built_us = 0;  // The program's modification time.
  // Shared by all tests of one ctest command, one process or one METAMORPH_RUN_ID.
  std::string launch_id;
  std::string replay_command;
  std::int64_t started_us = 0;
  std::int64_t finished_us = 0;
  Status status = Status::kUnfinished;
  std::string skip_reason;
  std::vector<Assertion> assertions;
  std::vector<Study> studies;
  std::vector<Discovery> discoveries;
  std::vector<Failure> failures;
  std::optional<RunningCheck> running_check;
  bool is_truncated = false;  // Set by the reader; not stored.
};

inline std::int64_t ToUnixMicroseconds(std::chrono::system_clock::time_point time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
}

// Returns 0 if `file` does not exist.
inline std::int64_t GetModificationTime(const std::filesystem::path& file) {
  std::error_code error;
  const auto time = std::filesystem::last_write_time(file, error);
  if (error) return 0;
  return ToUnixMicroseconds(std::chrono::time_point_cast<std::chrono::system_clock::duration>(
      std::chrono::file_clock::to_sys(time)));
}

}  // namespace metamorph::records

#endif  // METAMORPH_SRC_RECORD_RECORD_H_
