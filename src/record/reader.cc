#include "record/reader.h"

#include <stdexcept>
#include <string>
#include <utility>

#include "record/json_codec.h"

namespace metamorph::records {
namespace {

using nlohmann::json;

// Returns the top-level scalars, and the objects in top-level arrays, that precede the first syntax
// error in `text`.
json ParseValidPrefix(const std::string& text) {
  json document = json::object();
  std::string key;
  const auto collect_value = [&](int depth, json::parse_event_t event, json& parsed) {
    if (depth == 1 && event == json::parse_event_t::key) {
      parsed.get_to(key);
    } else if (depth == 1 && event == json::parse_event_t::value) {
      document[key] = parsed;
    } else if (depth == 2 && event == json::parse_event_t::object_end) {
      document[key].push_back(std::move(parsed));
      return false;  // The parser would rescan every retained element after each object.
    }
    return true;
  };
  [[maybe_unused]] const json remainder = json::parse(text, collect_value, false);
  return document;
}

Record RecoverRecord(const json& document, const std::filesystem::path& file) {
  Record record;
  record.is_truncated = true;
  // Defaults for the fields that follow the assertions, and so are the first to be lost.
  const std::string file_name = file.filename().string();
  record.test_name = file_name.substr(0, file_name.find('.'));
  record.started_us = GetModificationTime(file);
  VisitFields(record, [&](const char* name, auto& field, Presence /*presence*/) {
    DecodeField(document, name, field, Presence::kOptional);
  });
  DecodeField(document, "assertions", record.assertions, Presence::kOptional);
  if (record.status != Status::kFailed) record.status = Status::kUnfinished;
  return record;
}

}  // namespace

Record ReadRecord(const std::filesystem::path& file) {
  const std::string text = ReadTextFile(file);
  json document = json::parse(text, nullptr, false);
  const bool is_truncated = document.is_discarded();
  if (is_truncated) {
    document = ParseValidPrefix(text);
    if (!document.contains("format")) throw std::runtime_error("invalid JSON");
  }
  if (const int format = GetField<int>(document, "format"); format != kFormatVersion) {
    throw std::runtime_error("\"format\" must be " + std::to_string(kFormatVersion) + ", but is " +
                             std::to_string(format));
  }
  if (is_truncated) return RecoverRecord(document, file);
  Record record;
  DecodeValue(document, record);
  DecodeField(document, "assertions", record.assertions);
  return record;
}

}  // namespace metamorph::records
