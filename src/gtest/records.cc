#include "gtest/records.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string/trim.hpp>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stdexcept>
#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

#include "gtest/cluster.h"
#include "gtest/environment.h"
#include "gtest/identity.h"
#include "gtest/launch.h"
#include "metamorph/internal/print.h"
#include "metamorph/study/record.h"
#include "record/fields.h"
#include "record/writer.h"

namespace metamorph::internal {
namespace {

using records::GetEnumName;
using FileAndLine = std::pair<std::string, int>;

constexpr std::size_t kMaxRecordedViolationCount = 1000;
// Applies separately to passed and failed assertions. RecordProperty takes linear time.
constexpr int kMaxAssertionsWithProperties = 20;
// Later failures are written when the test ends, since every update rewrites all failures.
constexpr std::size_t kMaxImmediateFailureCount = 10;

std::int64_t GetUnixMicroseconds() {
  return records::ToUnixMicroseconds(std::chrono::system_clock::now());
}

// Distinguishes a forked child from its parent.
std::int64_t GetRecordingProcessId() {
#if __has_include(<unistd.h>)
  return getpid();
#else
  return 0;
#endif
}

FileAndLine GetFileAndLine(const testing::TestPartResult& part) {
  return {part.file_name() == nullptr ? "" : part.file_name(), part.line_number()};
}

// All values are ASCII strings, the only type that every GoogleTest version writes exactly.
void RecordAssertionProperties(std::int64_t assertion_number, const Findings& findings,
                               Verdict expected_verdict) {
  const std::string prefix = "metamorph_" + std::to_string(assertion_number) + "_";
  const auto set_property = [&](const char* key, std::string_view value) {
    testing::Test::RecordProperty(prefix + key, std::string(value));
  };
  set_property("verdict", GetEnumName(findings.verdict));
  if (expected_verdict != Verdict::kHolds) set_property("wanted", GetEnumName(expected_verdict));
  set_property("seed", std::to_string(findings.seed));
  set_property("cases", std::to_string(findings.cases));
  set_property("violations", std::to_string(findings.violations.size()));
  set_property("runs", std::to_string(findings.runs));
  if (findings.estimates.empty()) return;
  const Estimate& estimate = findings.estimates.front();
  set_property("measure", GetEnumName(estimate.measure));
  set_property("expected", FormatRoundTrip(estimate.expected));
  set_property("observed", FormatRoundTrip(estimate.observed));
  set_property("low", FormatRoundTrip(estimate.low));
  set_property("high", FormatRoundTrip(estimate.high));
  set_property("detectable", FormatRoundTrip(estimate.detectable));
}

// METAMORPH_SEED overrides a Seed(s) option, so the command sets it only for a non-default seed.
std::string FormatTestReplayCommand(const CheckIdentity& identity, const Environment& environment) {
  std::optional<std::uint64_t> seed;
  if (environment.seed || identity.repeat_index > 0 || GTEST_FLAG_GET(random_seed) != 0) {
    seed = DeriveSeeds(identity, std::nullopt, environment.seed).replay_seed;
  }
  return MakeReplayCommand(identity, seed, environment.detect);
}

// Opens a test's record when the test starts, so that a crash at any point is reported.
class RecordingListener final : public testing::EmptyTestEventListener {
 public:
  // GoogleTest owns the instance.
  static RecordingListener& GetInstance() {
    static RecordingListener* const kInstance = [] {
      auto* listener = new RecordingListener;
      testing::UnitTest::GetInstance()->listeners().Append(listener);
      return listener;
    }();
    return *kInstance;
  }

  std::string AddAssertion(const Result& result, Verdict expected_verdict, const char* file,
                           int line) {
    const std::scoped_lock lock(mutex_);
    const bool is_passed = result.verdict() == expected_verdict;
    if (current_test_ != nullptr) {
      ++assertion_count_;
      if (++(is_passed ? passed_count_ : failed_count_) <= kMaxAssertionsWithProperties) {
        RecordAssertionProperties(assertion_count_, result.findings(), expected_verdict);
      }
    } else if (!is_passed) {
      failures_outside_tests_.emplace(file, line);
    }
    return WriteToRecord(is_passed, [&] {
      records::Assertion assertion{file, line, expected_verdict, result.findings(),
                                   result.report()};
      std::vector<std::int64_t>& violations = assertion.findings.violations;
      violations.resize(std::min(violations.size(), kMaxRecordedViolationCount));
      writer_->AppendAssertion(assertion);
      if (!is_passed) unmatched_reports_.emplace(FileAndLine(file, line), assertion.report_text);
    });
  }

  std::string AddStudy(const records::Study& study) {
    const std::scoped_lock lock(mutex_);
    return WriteToRecord(true, [&] {
      record_.studies.push_back(study);
      writer_->UpdateTrailer(record_);
    });
  }

  std::string AddDiscovery(const Discovery& discovery) {
    const std::scoped_lock lock(mutex_);
    return WriteToRecord(true, [&] {
      record_.discoveries.push_back(discovery);
      writer_->UpdateTrailer(record_);
    });
  }

  bool IsOpen() const { return is_open_ && process_id_ == GetRecordingProcessId(); }

  void SetRunningCheck(std::optional<records::RunningCheck> check) {
    const std::scoped_lock lock(mutex_);
    if (!is_open_ || (!check && !record_.running_check)) return;
    record_.running_check = std::move(check);
    TryUpdateTrailer();
  }

 private:
  void OnTestStart(const testing::TestInfo& test) override {
    const std::scoped_lock lock(mutex_);
    current_test_ = &test;
    process_id_ = GetRecordingProcessId();
    assertion_count_ = passed_count_ = failed_count_ = 0;
    collected_part_count_ = 0;
    // After an error, the first assertion tries again and reports it.
    WriteToRecord(true, [] {});
  }

  // Stores a failure at once, in case the test then crashes.
  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (!part.failed() || !IsOpen()) return;
    // GoogleTest's mutex is held here, and other threads take it while they hold `mutex_`.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || !is_open_ || record_.failures.size() >= kMaxImmediateFailureCount) return;
    CollectTestParts();
    TryUpdateTrailer();
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    std::string error;
    {
      const std::scoped_lock lock(mutex_);
      if (assertion_count_ > 0) {
        testing::Test::RecordProperty("metamorph_assertions", std::to_string(assertion_count_));
      }
      if (IsOpen()) {
        error = WriteToRecord(true, [&] {
          CollectTestParts();
          WriteFinalStatus(test.result()->Failed()    ? records::Status::kFailed
                           : test.result()->Skipped() ? records::Status::kSkipped
                                                      : records::Status::kPassed);
        });
        CloseRecord();
      }
      current_test_ = nullptr;
    }
    if (!error.empty()) ADD_FAILURE() << error;
  }

  void OnTestSuiteEnd(const testing::TestSuite& suite) override {
    RecordFailuresOutsideTests(suite.ad_hoc_test_result());
  }

  void OnEnvironmentsTearDownEnd(const testing::UnitTest& unit_test) override {
    RecordFailuresOutsideTests(unit_test.ad_hoc_test_result());
  }

  // A failure in a suite's or the program's set-up or tear-down also fails the program.
  void RecordFailuresOutsideTests(const testing::TestResult& result) {
    const std::scoped_lock lock(mutex_);
    for (int i = 0; i < result.total_part_count(); ++i) {
      const testing::TestPartResult& part = result.GetTestPartResult(i);
      if (part.failed() && !failures_outside_tests_.contains(GetFileAndLine(part))) {
        WriteToRecord(false, [&] { AddTestPart(part); });
      }
    }
  }

  void CollectTestParts() {
    const testing::TestResult& result = *current_test_->result();
    while (collected_part_count_ < result.total_part_count()) {
      AddTestPart(result.GetTestPartResult(collected_part_count_++));
    }
  }

  void AddTestPart(const testing::TestPartResult& part) {
    const std::string message = part.message();
    if (part.skipped()) record_.skip_reason = boost::trim_right_copy(message);
    if (!part.failed()) return;
    const FileAndLine location = GetFileAndLine(part);
    record_.failures.push_back({location.first, location.second, message});
    const auto report = unmatched_reports_.lower_bound(location);
    if (report == unmatched_reports_.end() || report->first != location) return;
    if (const std::size_t offset = message.find(report->second); offset != std::string::npos) {
      record_.failures.back().user_message =
          boost::trim_copy(message.substr(offset + report->second.size()));
    }
    unmatched_reports_.erase(report);
  }

  // Calls `write` with the record open, unless recording is off. Outside a test, each call has a
  // record of its own, whose status follows `is_passed`. Returns an error message, or "".
  std::string WriteToRecord(bool is_passed, const std::function<void()>& write) {
    const bool is_outside_test = testing::UnitTest::GetInstance()->current_test_info() == nullptr;
    // Only the parent of a death test writes. A re-executed child receives no OnTestStart.
    if (!is_outside_test && (current_test_ == nullptr || process_id_ != GetRecordingProcessId())) {
      return "";
    }
    std::string error;
    try {
      if (!writer_) OpenRecord();
      if (!writer_) return "";
      write();
      if (is_outside_test) {
        WriteFinalStatus(is_passed ? records::Status::kPassed : records::Status::kFailed);
      }
    } catch (const std::runtime_error& exception) {
      error = std::string("METAMORPH_REPORT_DIR is set, but metamorph ") + exception.what() + ".";
    }
    if (is_outside_test) CloseRecord();
    return error;
  }

  void TryUpdateTrailer() {
    try {
      writer_->UpdateTrailer(record_);
    } catch (const std::runtime_error&) {
      return;  // If the error persists, OnTestEnd reports it.
    }
  }

  void OpenRecord() {
    const Environment environment = ReadEnvironment();
    if (environment.report_dir.empty() || !IsReportingProcess()) return;
    record_ = {};
    const CheckIdentity identity = GetCurrentIdentity();
    if (current_test_ != nullptr) record_.test_name = identity.test_name;
    record_.repeat_index = static_cast<int>(identity.repeat_index);
    record_.program_path = GetProgramPath();
    record_.built_us = records::GetModificationTime(record_.program_path);
    record_.launch_id = environment.run_id.empty() ? GetLaunchId() : environment.run_id;
    record_.replay_command = FormatTestReplayCommand(identity, environment);
    record_.started_us = GetUnixMicroseconds();
    // The test may have changed the working directory.
    const std::filesystem::path initial_directory =
        testing::UnitTest::GetInstance()->original_working_dir();
    writer_.emplace(initial_directory / environment.report_dir, record_);
    is_open_ = current_test_ != nullptr;
  }

  void WriteFinalStatus(records::Status status) {
    record_.status = status;
    record_.finished_us = GetUnixMicroseconds();
    record_.running_check.reset();
    writer_->UpdateTrailer(record_);
  }

  void CloseRecord() {
    is_open_ = false;
    if (writer_) writer_->RemoveStagingFile();
    writer_.reset();
    unmatched_reports_.clear();
  }

  std::atomic<bool> is_open_ = false;  // Whether `writer_` holds the current test's record.
  std::atomic<std::int64_t> process_id_ = 0;

  std::mutex mutex_;  // Guards the members below.
  const testing::TestInfo* current_test_ = nullptr;
  std::int64_t assertion_count_ = 0;
  std::int64_t passed_count_ = 0;
  std::int64_t failed_count_ = 0;
  int collected_part_count_ = 0;
  // The reports of failed assertions whose GoogleTest failure has not been collected yet.
  std::multimap<FileAndLine, std::string> unmatched_reports_;
  std::set<FileAndLine> failures_outside_tests_;  // Assertions that already have a record.
  records::Record record_;                        // Without assertions, which only the file holds.
  std::optional<records::RecordWriter> writer_;
};

// Every assertion macro calls into this file, so the linker keeps this initialiser.
[[maybe_unused]] const RecordingListener& kRecordingListener = RecordingListener::GetInstance();

}  // namespace

void StartRecording() { RecordingListener::GetInstance(); }

std::string RecordAssertion(const Result& result, Verdict expected_verdict, const char* file,
                            int line) {
  return RecordingListener::GetInstance().AddAssertion(result, expected_verdict, file, line);
}

std::string RecordDiscovery(const Discovery& discovery) {
  return RecordingListener::GetInstance().AddDiscovery(discovery);
}

bool IsRecordOpen() { return RecordingListener::GetInstance().IsOpen(); }

void RecordRunningCheck(std::string_view file, int line, std::string_view claim,
                        std::string_view details) {
  if (!IsRecordOpen()) return;
  RecordingListener::GetInstance().SetRunningCheck(
      records::RunningCheck{std::string(file), line, std::string(claim), std::string(details)});
}

void ClearRunningCheck() {
  if (IsRecordOpen()) RecordingListener::GetInstance().SetRunningCheck(std::nullopt);
}

}  // namespace metamorph::internal

void metamorph::RecordStudy(const StudyResult& result, std::string_view title) {
  const std::string error = internal::RecordingListener::GetInstance().AddStudy(
      {std::string(title), result, result.report()});
  if (!error.empty()) ADD_FAILURE() << error;
}
