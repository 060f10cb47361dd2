#include "csv_file.h"

#include <csv.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/locale/utf.hpp>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace csv {
namespace {

struct ParserState {
  std::vector<Row> rows;
  std::vector<std::string> cells;
  std::size_t line = 1;
  bool has_quoting_error = false;  // On `line`.
};

void AppendCell(void* data, std::size_t size, void* state) {
  std::string cell(static_cast<const char*>(data), size);
  boost::trim(cell);
  static_cast<ParserState*>(state)->cells.push_back(std::move(cell));
}

void AppendRow(int /*terminator*/, void* erased_state) {
  ParserState& state = *static_cast<ParserState*>(erased_state);
  if (!std::ranges::all_of(state.cells, &std::string::empty)) {
    state.rows.push_back({state.line, std::move(state.cells)});
  }
  state.cells.clear();
}

ParserState ParseText(std::string_view text, char separator) {
  csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> parser_owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  // By default tabs are padding, which would drop the empty cells between them.
  csv_set_space_func(&parser, [](unsigned char c) -> int { return c == ' '; });

  ParserState state;
  bool is_valid = true;
  while (is_valid && !text.empty()) {
    const std::size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    is_valid = csv_parse(&parser, text.data(), size, AppendCell, AppendRow, &state) == size;
    text.remove_prefix(size);
    if (is_valid && !text.empty()) ++state.line;
  }
  state.has_quoting_error = !is_valid || csv_fini(&parser, AppendCell, AppendRow, &state) != 0;
  return state;
}

// The size of the largest group of rows that have the same cell count, of at least 2.
std::size_t CountConsistentRows(const std::vector<Row>& rows) {
  std::map<std::size_t, std::size_t> row_counts;
  std::size_t max_row_count = 0;
  for (const Row& row : rows) {
    if (row.cells.size() > 1)
      max_row_count = std::max(max_row_count, ++row_counts[row.cells.size()]);
  }
  return max_row_count;
}

void ValidateUtf8(const File& file, std::string_view text) {
  namespace utf = boost::locale::utf;
  std::size_t line = 1;
  for (auto next = text.begin(); next != text.end();) {
    const utf::code_point code_point = utf::utf_traits<char>::decode(next, text.end());
    if (code_point == utf::illegal || code_point == utf::incomplete || code_point == 0) {
      file.ThrowError(line, "the text is not UTF-8; save the file as \"CSV UTF-8\"");
    }
    if (code_point == '\n') ++line;
  }
}

// Without a byte order mark, and with every line ending as '\n'.
std::string ReadText(const File& file) {
  const std::ifstream in(file.path, std::ios::binary);
  if (!in || std::filesystem::is_directory(file.path)) file.ThrowError("cannot open the file");
  std::ostringstream bytes;
  bytes << in.rdbuf();
  std::string text = std::move(bytes).str();
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  ValidateUtf8(file, text);
  return text;
}

}  // namespace

void File::ThrowError(const std::string& message) const {
  throw std::runtime_error(path + ": " + message);
}

void File::ThrowError(std::size_t line, const std::string& message) const {
  throw std::runtime_error(path + ", line " + std::to_string(line) + ": " + message);
}

std::optional<std::size_t> File::FindColumn(const Row& header, const std::string& heading) const {
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (!boost::iequals(header.cells[column], heading)) continue;
    if (found) ThrowError(header.line, "several columns are headed '" + heading + "'");
    found = column;
  }
  return found;
}

File ReadFile(const std::string& path) {
  File file{path, {}};
  const std::string text = ReadText(file);
  // The comma loses a tie, since it may be the decimal mark of a file with another separator.
  ParserState best = ParseText(text, ',');
  for (const char separator : {';', '\t'}) {
    if (text.find(separator) == std::string::npos) continue;
    ParserState candidate = ParseText(text, separator);
    const std::size_t row_count = CountConsistentRows(candidate.rows);
    if (row_count > 0 && row_count >= CountConsistentRows(best.rows)) best = std::move(candidate);
  }
  if (best.has_quoting_error)
    file.ThrowError(best.line, "a quotation mark is misplaced or unclosed");
  file.rows = std::move(best.rows);
  return file;
}

}  // namespace csv
