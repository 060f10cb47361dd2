#include "record/writer.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <stdexcept>
#include <utility>

#include "record/json_codec.h"

namespace metamorph::records {
namespace {

// Closes the array of assertions, and continues the top-level object.
std::string SerializeTrailer(const Record& record) {
  return "\n]," + SerializeJson(EncodeValue(record)).substr(1) + "\n";
}

std::string GenerateRecordFileName(const std::string& test_name) {
  constexpr std::size_t kMaxStemLength = 80;
  std::string stem = test_name.empty() ? "outside" : test_name.substr(0, kMaxStemLength);
  std::ranges::replace_if(stem, [](unsigned char c) { return c > 127 || !std::isalnum(c); }, '_');
  return stem + "." + GenerateUniqueId() + std::string(kRecordFileSuffix);
}

void ThrowIfWriteFailed(const std::filesystem::path& path, std::error_code error) {
  if (error) throw std::runtime_error("cannot write to " + path.string() + ": " + error.message());
}

}  // namespace

std::string GenerateUniqueId() {
  std::random_device device;
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%08x%08x", device(), device());
  return digits.data();
}

RecordWriter::RecordWriter(const std::filesystem::path& report_directory, const Record& record)
    // Absolute, since the test may change the working directory.
    : record_file_(std::filesystem::absolute(report_directory) / "records" /
                   GenerateRecordFileName(record.test_name)),
      staging_file_(record_file_.string() + ".tmp"),
      backup_link_(record_file_.string() + ".old"),
      trailer_(SerializeTrailer(record)) {
  std::error_code error;
  std::filesystem::create_directories(record_file_.parent_path(), error);
  ThrowIfWriteFailed(record_file_.parent_path(), error);
  CommitUpdate(R"({"format":)" + std::to_string(kFormatVersion) + R"(,"assertions":[)", trailer_);
}

void RecordWriter::AppendAssertion(const Assertion& assertion) {
  CommitUpdate((has_assertions_ ? ",\n" : "\n") + SerializeJson(EncodeValue(assertion)), trailer_);
  has_assertions_ = true;
}

void RecordWriter::UpdateTrailer(const Record& record) {
  std::string trailer = SerializeTrailer(record);
  CommitUpdate("", trailer);
  trailer_ = std::move(trailer);
}

void RecordWriter::RemoveStagingFile() {
  std::error_code ignored;
  std::filesystem::remove(staging_file_, ignored);
  has_staging_file_ = false;
}

void RecordWriter::CommitUpdate(std::string appended_text, const std::string& trailer) {
  WriteStagingFile(appended_text + trailer);
  // The link keeps the replaced file for reuse. Without it, the next update starts from a copy.
  std::error_code link_error;
  std::filesystem::create_hard_link(record_file_, backup_link_, link_error);
  std::error_code error;
  std::filesystem::rename(staging_file_, record_file_, error);
  if (error && !link_error) std::filesystem::remove(backup_link_, link_error);
  ThrowIfWriteFailed(record_file_, error);
  if (!link_error) std::filesystem::rename(backup_link_, staging_file_, link_error);
  has_staging_file_ = !link_error;
  body_size_ += appended_text.size();
  unstaged_text_ = std::move(appended_text);
}

// Makes the staging file equal to the record file's body followed by `text`.
void RecordWriter::WriteStagingFile(const std::string& text) {
  std::error_code error;
  if (!has_staging_file_ && body_size_ > 0) {
    std::filesystem::copy_file(record_file_, staging_file_,
                               std::filesystem::copy_options::overwrite_existing, error);
    ThrowIfWriteFailed(record_file_, error);
    unstaged_text_.clear();
  }
  // With `in`, the file is neither created nor truncated.
  std::ofstream out(staging_file_,
                    body_size_ == 0 ? std::ios::binary : std::ios::binary | std::ios::in);
  has_staging_file_ = out.is_open();
  if (has_staging_file_) {
    out.seekp(static_cast<std::streamoff>(body_size_ - unstaged_text_.size()));
    out << unstaged_text_ + text;
    out.close();
  }
  if (!out) ThrowIfWriteFailed(record_file_, {errno != 0 ? errno : EIO, std::generic_category()});
  // The previous trailer may have been longer. Truncation waits for pending disk writes, so it is
  // skipped where possible.
  const std::size_t size = body_size_ + text.size();
  if (std::filesystem::file_size(staging_file_, error) > size) {
    std::filesystem::resize_file(staging_file_, size, error);
  }
  ThrowIfWriteFailed(record_file_, error);
}

}  // namespace metamorph::records
