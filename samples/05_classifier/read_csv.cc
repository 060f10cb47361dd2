// From the cells of a table to features and labels. Where the cells allow two readings, the reader
// throws and names the option that selects one.

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "csv_file.h"
#include "csv_values.h"
#include "data.h"

namespace classifier {
namespace {

using ColumnIndices = std::vector<std::size_t>;

std::size_t CountFilledCells(const csv::Row& row) {
  return row.cells.size() - std::ranges::count(row.cells, std::string());
}

bool IsNumber(const std::string& cell) { return csv::ParseAnyNumber(cell).has_value(); }

// False for what may be a number in an unsupported format, such as $5, 5% or 5 kg.
bool IsText(const std::string& cell) {
  return cell.find_first_of("0123456789") == std::string::npos ||
         std::isalpha(static_cast<unsigned char>(cell.front())) != 0;
}

// Such as 0,1,2, which is the header that pandas writes for unnamed columns.
bool HasOnlyConsecutiveNumbers(const csv::Row& row) {
  std::optional<double> previous;
  for (const std::string& cell : row.cells) {
    if (cell.empty()) continue;
    const std::optional<double> value = csv::ParseAnyNumber(cell);
    if (!value || (previous && *value != *previous + 1)) return false;
    previous = value;
  }
  return true;
}

class TableReader {
 public:
  TableReader(const std::string& path, CsvOptions options)
      : options_(std::move(options)), file_(csv::ReadFile(path)) {}

  DataSet Read() && {
    ValidateRowCount();
    const csv::Row& middle_row = file_.rows[file_.rows.size() / 2];
    column_count_ = middle_row.cells.size();
    if (column_count_ < 2) {
      file_.ThrowError(middle_row.line, "found one column; separate cells by commas, ';' or tabs");
    }
    SkipTitleRows(CountFilledCells(middle_row));
    const std::size_t first_row_size = file_.rows.front().cells.size();
    for (csv::Row& row : file_.rows) ResizeRow(row);
    for (std::size_t column = 0; column < column_count_; ++column) {
      is_numeric_.push_back(2 * CountCells(column, IsNumber) > file_.rows.size());
    }
    if (options_.has_header ? *options_.has_header : DetectHeader()) {
      header_ = std::move(file_.rows.front());
      file_.rows.erase(file_.rows.begin());
      ValidateHeadingCount(first_row_size);
    }
    ValidateRowCount();

    ColumnIndices columns = SelectColumns();
    const std::size_t label_column = options_.label_column.empty()
                                         ? DetectLabelColumn(columns)
                                         : FindColumn(options_.label_column);
    std::erase(columns, label_column);
    data_.label_column = FormatColumn(label_column);
    ReadFeatures(RemoveTextColumns(columns));
    ReadLabels(label_column);
    return std::move(data_);
  }

 private:
  void ValidateRowCount() const {
    if (file_.rows.size() < 4) file_.ThrowError("the table needs at least four rows of data");
  }

  // R's write.table omits the first heading, and other programs omit empty ones at the end.
  void ValidateHeadingCount(std::size_t heading_count) const {
    for (std::size_t column = heading_count; column < column_count_; ++column) {
      if (CountCells(column, [](const std::string& cell) { return !cell.empty(); }) == 0) continue;
      file_.ThrowError(header_->line,
                       "the header has fewer cells than the rows; add the missing heading, or "
                       "start the line with a separator if the first column holds row names");
    }
  }

  void SkipTitleRows(std::size_t typical_cell_count) {
    auto row = file_.rows.begin();
    for (; 2 * CountFilledCells(*row) <= typical_cell_count; ++row) {
      data_.ignored.push_back("line " + std::to_string(row->line) + " (a title)");
    }
    file_.rows.erase(file_.rows.begin(), row);
  }

  // Trailing separators are optional.
  void ResizeRow(csv::Row& row) const {
    while (row.cells.size() > column_count_ && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() > column_count_) {
      file_.ThrowError(row.line, "found " + std::to_string(row.cells.size()) +
                                     " cells, but other rows have " +
                                     std::to_string(column_count_));
    }
    row.cells.resize(column_count_);
  }

  template <class Predicate>
  std::size_t CountCells(std::size_t column, Predicate predicate) const {
    return std::ranges::count_if(file_.rows,
                                 [&](const csv::Row& row) { return predicate(row.cells[column]); });
  }

  // The first row is a header if it has no number in any numeric column, and no class name.
  bool DetectHeader() const {
    const csv::Row& first_row = file_.rows.front();
    bool resembles_header = HasOnlyConsecutiveNumbers(first_row);
    bool resembles_data = false;
    for (std::size_t column = 0; column < column_count_; ++column) {
      const std::string& cell = first_row.cells[column];
      if (is_numeric_[column]) {
        (IsNumber(cell) ? resembles_data : resembles_header) = true;
      } else if (!cell.empty()) {
        resembles_data |=
            CountCells(column, [&](const std::string& other) { return other == cell; }) > 1;
      }
    }
    if (resembles_header && resembles_data) {
      file_.ThrowError(first_row.line,
                       "this row may be a header or data; pass --header or --no-header");
    }
    return !resembles_data;
  }

  std::string FormatColumn(std::size_t column) const {
    return !header_ || header_->cells[column].empty() ? "column " + std::to_string(column + 1)
                                                      : "column '" + header_->cells[column] + "'";
  }

  std::size_t FindColumn(const std::string& name) const {
    if (const auto column = header_ ? file_.FindColumn(*header_, name) : std::nullopt)
      return *column;
    for (std::size_t column = 0; column < column_count_; ++column) {
      if (std::to_string(column + 1) == name) return column;
    }
    file_.ThrowError("there is no column '" + name + "'");
  }

  // All but the empty and the ignored columns, and those of row names.
  ColumnIndices SelectColumns() {
    std::set<std::size_t> ignored;
    for (const std::string& name : options_.ignored_columns) ignored.insert(FindColumn(name));
    ColumnIndices columns;
    for (std::size_t column = 0; column < column_count_; ++column) {
      if (CountCells(column, [](const std::string& cell) { return !cell.empty(); }) == 0) continue;
      const bool is_label =
          !options_.label_column.empty() && column == FindColumn(options_.label_column);
      const bool has_row_names = header_ && ((column == 0 && header_->cells[0].empty()) ||
                                             boost::iequals(header_->cells[column], "id"));
      if (!is_label && (has_row_names || ignored.contains(column))) {
        data_.ignored.push_back(FormatColumn(column));
      } else {
        columns.push_back(column);
      }
    }
    if (columns.size() < 2) file_.ThrowError("the table needs a label column and a feature column");
    return columns;
  }

  bool HasRepeatingValues(std::size_t column) const {
    std::set<std::string> values;
    for (const csv::Row& row : file_.rows) {
      if (!row.cells[column].empty()) values.insert(row.cells[column]);
    }
    return values.size() >= 2 && 2 * values.size() <= file_.rows.size();
  }

  // The candidates are the text columns and the last numeric column, if it holds integers. A
  // candidate's values must repeat.
  std::size_t DetectLabelColumn(const ColumnIndices& columns) const {
    const auto is_integer = [](const std::string& cell) {
      const std::optional<double> value = csv::ParseAnyNumber(cell);
      return value && *value == std::floor(*value);
    };
    ColumnIndices numeric_columns = columns;
    std::erase_if(numeric_columns, [this](std::size_t column) { return !is_numeric_[column]; });
    ColumnIndices candidates = columns;
    std::erase_if(candidates, [&](std::size_t column) {
      const bool is_eligible =
          !is_numeric_[column] ||
          (column == numeric_columns.back() && CountCells(column, is_integer) == file_.rows.size());
      return !is_eligible || !HasRepeatingValues(column);
    });
    if (candidates.size() > 1) {
      file_.ThrowError(FormatColumn(candidates[0]) + " and " + FormatColumn(candidates[1]) +
                       " may each be the label; name the label column");
    }
    return candidates.empty() ? columns.back() : candidates.front();
  }

  ColumnIndices RemoveTextColumns(const ColumnIndices& columns) {
    ColumnIndices remaining;
    for (const std::size_t column : columns) {
      if (CountCells(column, IsNumber) == 0 && 2 * CountCells(column, IsText) > file_.rows.size()) {
        data_.ignored.push_back(FormatColumn(column) + " (text)");
      } else {
        remaining.push_back(column);
      }
    }
    if (remaining.empty()) file_.ThrowError("the table has no numeric feature column");
    return remaining;
  }

  // The mark of the first number that has only one reading, such as 0.5 or 1,25, or else '\0'.
  char DetectDecimalMark(const ColumnIndices& columns) const {
    for (const csv::Row& row : file_.rows) {
      for (const std::size_t column : columns) {
        const bool allows_point = csv::ParseNumber(row.cells[column], '.').has_value();
        const bool allows_comma = csv::ParseNumber(row.cells[column], ',').has_value();
        if (allows_point != allows_comma) return allows_point ? '.' : ',';
      }
    }
    return '\0';
  }

  void ReadFeatures(const ColumnIndices& columns) {
    const char decimal_mark =
        options_.decimal_mark ? *options_.decimal_mark : DetectDecimalMark(columns);
    // A mark that may separate thousands is accepted only with an explicit decimal mark.
    const char* const ambiguous_marks = options_.decimal_mark ? ""
                                        : decimal_mark == '.' ? ","
                                        : decimal_mark == ',' ? "."
                                                              : ".,";
    data_.features.resize(std::ssize(file_.rows), std::ssize(columns));
    double* next = data_.features.data();
    for (const csv::Row& row : file_.rows) {
      for (const std::size_t column : columns) {
        const std::string& cell = row.cells[column];
        const std::optional<double> value = csv::ParseNumber(cell, decimal_mark == ',' ? ',' : '.');
        if (!value)
          ThrowCellError(row, column,
                         "write a plain number with the table's decimal mark, remove the row or "
                         "ignore the column");
        if (cell.find_first_of(ambiguous_marks) != std::string::npos) {
          ThrowCellError(row, column,
                         "its mark may separate thousands or decimals; pass --decimal-mark . or "
                         "--decimal-mark ,");
        }
        *next++ = *value;
      }
    }
  }

  void ReadLabels(std::size_t column) {
    const std::vector<std::string> names = csv::ReadCategories(
        file_, column, options_.exact_labels, "use one spelling, or pass --exact-labels");
    std::map<std::string, int> row_counts;
    for (const std::string& name : names) ++row_counts[name];
    if (row_counts.size() < 2) {
      file_.ThrowError("the label, " + FormatColumn(column) + ", needs at least two classes");
    }
    for (const auto& [name, row_count] : row_counts) data_.classes.push_back(name);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty()) ThrowCellError(file_.rows[i], column, "every row needs a label");
      if (row_counts[names[i]] < 2) {
        ThrowCellError(file_.rows[i], column,
                       "no other row has that class. Remove the row, or name another label column");
      }
      const auto found = std::ranges::lower_bound(data_.classes, names[i]);
      data_.labels.push_back(static_cast<int>(found - data_.classes.begin()));
    }
  }

  [[noreturn]] void ThrowCellError(const csv::Row& row, std::size_t column,
                                   const std::string& advice) const {
    const std::string& cell = row.cells[column];
    file_.ThrowError(
        row.line,
        FormatColumn(column) + (cell.empty() ? " is empty; " : " holds '" + cell + "'; ") + advice);
  }

  CsvOptions options_;
  csv::File file_;
  std::size_t column_count_ = 0;
  std::vector<bool> is_numeric_;  // By column: whether most cells are numbers.
  std::optional<csv::Row> header_;
  DataSet data_;
};

}  // namespace

DataSet ReadCsv(const std::string& path, const CsvOptions& options) {
  return TableReader(path, options).Read();
}

}  // namespace classifier
