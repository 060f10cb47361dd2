#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <limits>

#include "record/json_codec.h"
#include "record/reader.h"
#include "record/temporary_directory.h"

namespace metamorph::records {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using testing::ThrowsMessage;

Assertion MakeAssertion(int line) {
  Assertion assertion{"queue_test.cc", line, Verdict::kHolds, {}, "The wait doubles."};
  assertion.findings.verdict = Verdict::kViolated;
  return assertion;
}

std::vector<int> GetAssertionLines(const Record& record) {
  std::vector<int> lines;
  lines.reserve(record.assertions.size());
  for (const Assertion& assertion : record.assertions) lines.push_back(assertion.line);
  return lines;
}

// Makes every write beyond `max_size` bytes of a file fail with EFBIG.
class ScopedFileSizeLimit {
 public:
  explicit ScopedFileSizeLimit(rlim_t max_size) : previous_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &previous_limit_);
    const rlimit limit = {max_size, previous_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~ScopedFileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &previous_limit_);
    std::signal(SIGXFSZ, previous_handler_);
  }

 private:
  void (*previous_handler_)(int);
  rlimit previous_limit_{};
};

class RecordFile : public TemporaryDirectoryFixture {
 protected:
  // Also checks that the file is valid JSON, which any other program may rely on.
  Record ReadOnlyRecord() const {
    const fs::path file = ListRecordFiles().at(0);
    EXPECT_TRUE(json::accept(ReadFile(file)));
    return ReadRecord(file);
  }
};

TEST_F(RecordFile, IsValidAfterEveryUpdate) {
  Record record;
  record.skip_reason = std::string(500, 'x');
  RecordWriter writer(directory(), record);
  std::vector<int> expected_lines;
  for (int line = 0; line < 4; ++line) {
    EXPECT_EQ(GetAssertionLines(ReadOnlyRecord()), expected_lines);
    EXPECT_EQ(ReadOnlyRecord().status, Status::kUnfinished);
    writer.AppendAssertion(MakeAssertion(line));
    expected_lines.push_back(line);
  }
  record.status = Status::kPassed;
  record.skip_reason.clear();  // The trailer shrinks.
  writer.UpdateTrailer(record);
  EXPECT_EQ(ReadOnlyRecord().status, Status::kPassed);
  EXPECT_EQ(GetAssertionLines(ReadOnlyRecord()), expected_lines);
  writer.RemoveStagingFile();
  EXPECT_EQ(std::distance(fs::directory_iterator(directory() / "records"), {}), 1);
}

TEST_F(RecordFile, RoundTripsNumbersAndSeedsExactly) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Assertion assertion = MakeAssertion(1);
  Findings& written = assertion.findings;
  written.seed = std::numeric_limits<std::uint64_t>::max();
  written.sketch = {"caf\xC3\xA9 \xFF", {-kInfinity, 5e-324, 0.1 + 0.2, kInfinity}, {NAN}};
  written.estimates.emplace_back().method = Method::kKolmogorovSmirnov;
  written.estimates[0].measure = Measure::kShare;
  RecordWriter(directory(), {}).AppendAssertion(assertion);

  const Findings read = ReadOnlyRecord().assertions.at(0).findings;
  EXPECT_EQ(read.seed, written.seed);
  EXPECT_EQ(read.sketch->expected, written.sketch->expected);
  EXPECT_TRUE(std::isnan(read.sketch->observed.at(0)));
  EXPECT_EQ(read.sketch->component, "caf\xC3\xA9 \xEF\xBF\xBD");
  EXPECT_EQ(read.estimates.at(0).method, Method::kKolmogorovSmirnov);
  EXPECT_EQ(read.estimates.at(0).measure, Measure::kShare);
}

TEST_F(RecordFile, IsUnchangedByAWriteErrorAtAnyOffset) {
  RecordWriter writer(directory(), {});
  writer.AppendAssertion(MakeAssertion(1));
  writer.AppendAssertion(MakeAssertion(2));
  const fs::path file = ListRecordFiles().at(0);
  const std::string text_before = ReadFile(file);
  for (rlim_t max_size = 0; max_size < text_before.size() + 200; max_size += 7) {
    const auto append_under_limit = [&] {
      const ScopedFileSizeLimit limit(max_size);
      writer.AppendAssertion(MakeAssertion(3));
    };
    ASSERT_THAT(append_under_limit, ThrowsMessage<std::runtime_error>(HasSubstr("File too large")));
    ASSERT_EQ(ReadFile(file), text_before) << max_size;
  }
  writer.AppendAssertion(MakeAssertion(4));
  writer.AppendAssertion(MakeAssertion(5));
  EXPECT_EQ(GetAssertionLines(ReadOnlyRecord()), (std::vector{1, 2, 4, 5}));
}

// The file size limit ends each write part-way, and the next write raises SIGXFSZ.
TEST_F(RecordFile, KeepsEarlierAssertionsWhenKilledDuringAWrite) {
  for (rlim_t max_size = 2000; max_size < 3000; max_size += 190) {
    const pid_t child = fork();
    if (child == 0) {
      std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
      const rlimit limit = {max_size, max_size};
      setrlimit(RLIMIT_FSIZE, &limit);
      RecordWriter writer(directory(), {});
      for (int line = 1; line < 100; ++line) writer.AppendAssertion(MakeAssertion(line));
      _exit(0);
    }
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    ASSERT_TRUE(WIFSIGNALED(status));
    EXPECT_EQ(ReadOnlyRecord().assertions.at(0).line, 1);
    fs::remove_all(directory() / "records");
  }
}

TEST_F(RecordFile, IsWrittenEvenIfHardLinksFail) {
  RecordWriter writer(directory(), {});
  WriteFile(ListRecordFiles().at(0).string() + ".old", "");  // Occupies the name of the link.
  for (const int line : {1, 2, 3}) writer.AppendAssertion(MakeAssertion(line));
  EXPECT_EQ(GetAssertionLines(ReadOnlyRecord()), (std::vector{1, 2, 3}));
}

// A byte that is altered in both files stays altered only if no update rewrites it.
TEST_F(RecordFile, DoesNotRewriteEarlierAssertions) {
  RecordWriter writer(directory(), {});
  for (const int line : {1, 2, 3}) writer.AppendAssertion(MakeAssertion(line));
  const std::string file = ListRecordFiles().at(0);
  for (const auto& [path, line] : {std::pair(file, '8'), std::pair(file + ".tmp", '9')}) {
    std::string text = ReadFile(path);
    text.at(text.find("\"line\":1") + 7) = line;
    WriteFile(path, text);
  }
  for (const int expected_line : {9, 8, 9, 8}) {
    writer.AppendAssertion(MakeAssertion(4));
    EXPECT_EQ(ReadOnlyRecord().assertions.at(0).line, expected_line);
  }
}

TEST_F(RecordFile, NamesTheDefectOfAnInvalidFile) {
  RecordWriter(directory(), {}).AppendAssertion(MakeAssertion(1));
  std::string bad_verdict = ReadFile(ListRecordFiles().at(0));
  bad_verdict.replace(bad_verdict.find("violated"), 8, "purple");
  const std::pair<std::string, const char*> cases[] = {
      {"", "invalid JSON"},
      {std::string(100'000, '['), "invalid JSON"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "field \"format\""},
      {R"({"format": 2})", "\"format\" must be 1, but is 2"},
      {R"({"format": 2, "assertions": [)", "\"format\" must be 1, but is 2"},
      {bad_verdict, "field \"verdict\""}};
  for (const auto& [text, expected_message] : cases) {
    WriteFile("invalid.json", text);
    EXPECT_THAT([&] { ReadRecord(directory() / "invalid.json"); },
                ThrowsMessage<std::runtime_error>(HasSubstr(expected_message)));
  }
}

class Format1 : public TemporaryDirectoryFixture {
 protected:
  static fs::path FindFixture(const std::string& test_name) {
    for (const auto& entry : fs::directory_iterator(FORMAT_1_DIRECTORY)) {
      if (entry.path().filename().string().starts_with("Format1_" + test_name)) return entry.path();
    }
    throw std::invalid_argument("no fixture for " + test_name);
  }
};

// Re-encoding may add fields, but must neither drop nor change one.
TEST_F(Format1, EveryStoredValueIsRead) {
  for (const char* test_name : {"EveryAssertion", "Study", "Skipped", "Killed"}) {
    const Record record = ReadRecord(FindFixture(test_name));
    EXPECT_FALSE(record.is_truncated);
    json encoded = EncodeValue(record);
    encoded["format"] = kFormatVersion;
    encoded["assertions"] = EncodeValue(record.assertions);
    for (const json& change : json::diff(ParseJsonFile(FindFixture(test_name)), encoded)) {
      EXPECT_EQ(change.at("op"), "add") << test_name << ": " << change.dump();
    }
  }
}

TEST_F(Format1, AssertionsHaveTheirVerdicts) {
  const Record record = ReadRecord(FindFixture("EveryAssertion"));
  std::string verdicts;
  for (const Assertion& assertion : record.assertions) {
    verdicts.append(GetEnumName(assertion.findings.verdict))
        .append(assertion.IsPassed() ? " " : "! ");
  }
  EXPECT_EQ(verdicts,
            "holds violated! violated error! holds violated! undecided! violated! holds ");
  EXPECT_EQ(record.failures.size(), 6);
}

TEST_F(Format1, ATruncatedFileYieldsItsCompleteAssertions) {
  const std::string text = ReadFile(FindFixture("EveryAssertion"));
  const fs::path file = directory() / "Suite_Name.0123.record.json";
  // Each assertion is one line.
  std::size_t line_end = text.find('\n');
  for (std::size_t complete_count = 0; complete_count <= 9; ++complete_count) {
    WriteFile(file, text.substr(0, line_end + 60));
    const Record record = ReadRecord(file);
    EXPECT_TRUE(record.is_truncated);
    EXPECT_EQ(record.assertions.size(), complete_count);
    EXPECT_EQ(record.test_name, "Suite_Name");
    EXPECT_EQ(record.status, Status::kUnfinished);
    line_end = text.find('\n', line_end + 1);
  }
  WriteFile(file, text.substr(0, text.rfind('}')));
  const Record record = ReadRecord(file);
  EXPECT_EQ(record.test_name, "Format1.EveryAssertion");
  EXPECT_EQ(record.status, Status::kFailed);
  EXPECT_EQ(record.failures.size(), 6);
}

TEST_F(Format1, NoPrefixOfAFileReadsAsPassed) {
  const std::string text = ReadFile(FindFixture("Study"));
  for (std::size_t size = text.find(',') + 1; size <= text.rfind('}'); size += 97) {
    WriteFile("prefix.json", text.substr(0, size));
    EXPECT_EQ(ReadRecord(directory() / "prefix.json").status, Status::kUnfinished) << size;
  }
}

}  // namespace
}  // namespace metamorph::records
