#ifndef METAMORPH_SRC_RECORD_WRITER_H_
#define METAMORPH_SRC_RECORD_WRITER_H_

#include <cstddef>
#include <filesystem>
#include <string>

#include "record/record.h"

namespace metamorph::records {

// Writes the record file of one test, under a unique name.
//
// Every update is atomic: it goes to a staging file, which is then renamed to the record file. The
// replaced file becomes the next staging file, so an update writes only the last two assertions and
// the trailer (the fields after the assertions), and n assertions take O(n) time.
//
// A call that cannot write throws std::runtime_error with the cause, and leaves the record file
// unchanged. Later calls may still succeed.
class RecordWriter {
 public:
  // Ignores `record.assertions`.
  RecordWriter(const std::filesystem::path& report_directory, const Record& record);

  void AppendAssertion(const Assertion& assertion);
  // Replaces every field except the assertions.
  void UpdateTrailer(const Record& record);
  // Not done by the destructor, which also runs in a forked child that calls exit().
  void RemoveStagingFile();

 private:
  void CommitUpdate(std::string appended_text, const std::string& trailer);
  void WriteStagingFile(const std::string& text);

  std::filesystem::path record_file_;
  std::filesystem::path staging_file_;
  std::filesystem::path backup_link_;
  std::size_t body_size_ = 0;  // The bytes of the record file before the trailer.
  std::string unstaged_text_;  // The end of that body, which the staging file lacks.
  std::string trailer_;
  bool has_staging_file_ = false;
  bool has_assertions_ = false;
};

// Returns 64 random bits as 16 hexadecimal digits.
std::string GenerateUniqueId();

}  // namespace metamorph::records

#endif  // METAMORPH_SRC_RECORD_WRITER_H_
