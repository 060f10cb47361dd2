#ifndef METAMORPH_SAMPLES_05_CLASSIFIER_CSV_CSV_FILE_H_
#define METAMORPH_SAMPLES_05_CLASSIFIER_CSV_CSV_FILE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace csv {

struct Row {
  std::size_t line = 0;  // From 1, for messages.
  std::vector<std::string> cells;
};

// The cells of a UTF-8 file. Blank rows are omitted and cells are trimmed. Every error is a
// std::runtime_error that names the file and the line.
struct File {
  [[noreturn]] void ThrowError(const std::string& message) const;
  [[noreturn]] void ThrowError(std::size_t line, const std::string& message) const;
  // The index of the cell that equals `heading`, ignoring case. Throws if there are several.
  std::optional<std::size_t> FindColumn(const Row& header, const std::string& heading) const;

  std::string path;
  std::vector<Row> rows;
};

// The separator is the comma, semicolon or tab that splits the most rows into the same number of
// cells.
File ReadFile(const std::string& path);

}  // namespace csv

#endif  // METAMORPH_SAMPLES_05_CLASSIFIER_CSV_CSV_FILE_H_
