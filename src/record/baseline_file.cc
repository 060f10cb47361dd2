#include "record/baseline_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "metamorph/internal/print.h"
#include "record/json_codec.h"
#include "record/writer.h"
#include "shell/error.h"

namespace metamorph::records {
namespace {

using internal::Baseline;
using internal::BaselineComponent;
using internal::BaselineInput;
using internal::Cell;
using internal::ErrorCode;
using internal::Output;

constexpr std::string_view kBaselineKind = "metamorph baseline";
// In the order of Cell::Kind.
constexpr std::array<std::string_view, 5> kValueTypes = {"integer", "long double", "double",
                                                         "float", "label"};

nlohmann::json EncodeCell(const Output& values, const Cell& cell, Cell::Kind kind) {
  if (kind == Cell::Kind::kLabel) {
    const std::string& label = values.GetLabel(cell);
    if (internal::EscapeInvalidUtf8(label) == label) return label;
    return std::vector<unsigned char>(label.begin(), label.end());  // A JSON string must be UTF-8.
  }
  const long double number = values.GetNumber(cell);
  if (kind == Cell::Kind::kInteger) {
    return number < 0 ? nlohmann::json(static_cast<std::int64_t>(number))
                      : nlohmann::json(static_cast<std::uint64_t>(number));
  }
  if (kind == Cell::Kind::kLongDouble && std::isfinite(number))
    return internal::FormatRoundTrip(number);
  return EncodeValue(static_cast<double>(number));
}

void DecodeCell(const nlohmann::json& encoded, Cell::Kind kind, Output& values) {
  if (kind == Cell::Kind::kLabel) {
    if (!encoded.is_array()) return values.AddLabel(encoded.get<std::string>(), kind);
    const auto bytes = encoded.get<std::vector<unsigned char>>();
    return values.AddLabel({bytes.begin(), bytes.end()}, kind);
  }
  if (kind == Cell::Kind::kInteger) {
    if (!encoded.is_number_integer()) throw std::invalid_argument("not an integer");
    return values.AddWide(encoded.is_number_unsigned()
                              ? static_cast<long double>(encoded.get<std::uint64_t>())
                              : static_cast<long double>(encoded.get<std::int64_t>()),
                          kind);
  }
  if (kind == Cell::Kind::kLongDouble) {
    std::istringstream stream(encoded.get<std::string>());
    stream.imbue(std::locale::classic());
    if (long double number = 0; stream >> number && stream.eof())
      return values.AddWide(number, kind);
  }
  double number = 0;
  DecodeValue(encoded, number);
  if (std::isnan(number)) throw std::invalid_argument("not a number");
  values.AddNumber(number, kind);
}

// A Pooled batch of tuples may mix kinds of numbers. It is stored as the least precise.
nlohmann::json EncodeComponent(const BaselineComponent& component) {
  Cell::Kind kind = Cell::Kind::kInteger;
  for (const Cell& cell : component.values.cells) kind = std::max(kind, cell.kind);
  nlohmann::json values = nlohmann::json::array();
  for (const Cell& cell : component.values.cells)
    values.push_back(EncodeCell(component.values, cell, kind));
  nlohmann::json encoded = {{"name", component.name},
                            {"type", kValueTypes.at(static_cast<std::size_t>(kind))},
                            {"values", std::move(values)}};
  if (!component.ends.empty()) encoded["batch_ends"] = component.ends;
  return encoded;
}

BaselineComponent DecodeComponent(const nlohmann::json& encoded, std::int64_t run_count) {
  BaselineComponent component{GetField<std::string>(encoded, "name"), {}, {}};
  const auto* const type = std::ranges::find(kValueTypes, GetField<std::string>(encoded, "type"));
  const std::string error_prefix =
      component.name.empty() ? "the output " : "the component " + component.name + " ";
  if (type == kValueTypes.end()) throw std::runtime_error(error_prefix + "has an unknown type");
  try {
    for (const auto& value : encoded.at("values").get_ref<const nlohmann::json::array_t&>())
      DecodeCell(value, static_cast<Cell::Kind>(type - kValueTypes.begin()), component.values);
  } catch (const std::exception&) {
    throw std::runtime_error(error_prefix + "has a missing or invalid value");
  }
  for (const std::int64_t end :
       GetField<std::vector<std::int64_t>>(encoded, "batch_ends", Presence::kOptional))
    component.ends.push_back(static_cast<std::size_t>(end));
  const auto& [name, values, ends] = component;
  const bool has_all_runs = ends.empty()
                                ? std::ssize(values.cells) == run_count
                                : std::ssize(ends) == run_count && std::ranges::is_sorted(ends) &&
                                      ends.back() == values.cells.size();
  if (!has_all_runs)
    throw std::runtime_error(error_prefix + "does not have " + std::to_string(run_count) + " runs");
  return component;
}

const nlohmann::json& GetArray(const nlohmann::json& object, const char* name) {
  if (!object.contains(name) || !object[name].is_array() || object[name].empty())
    throw std::runtime_error(std::string("field \"") + name + "\" is missing or invalid");
  return object[name];
}

Baseline DecodeBaseline(const nlohmann::json& encoded) {
  Baseline baseline{GetField<std::uint64_t>(encoded, "seed"),
                    GetField<std::int64_t>(encoded, "runs"),
                    GetField<std::string>(encoded, "units", Presence::kOptional)};
  for (const nlohmann::json& encoded_input : GetArray(encoded, "inputs")) {
    BaselineInput& input =
        baseline.inputs.emplace_back(BaselineInput{GetField<std::string>(encoded_input, "input"),
                                                   GetField<std::uint64_t>(encoded_input, "hash")});
    for (const nlohmann::json& component : GetArray(encoded_input, "components"))
      input.components.push_back(DecodeComponent(component, baseline.run_count));
  }
  return baseline;
}

// One line for each input and each component, so that a diff shows which of them changed.
void PrintBaseline(const Baseline& baseline, std::ostream& out) {
  out << R"({"kind":")" << kBaselineKind << R"(","format":)"
      << std::to_string(kBaselineFormatVersion) << R"(,"seed":)" << EncodeValue(baseline.seed)
      << R"(,"runs":)" << std::to_string(baseline.run_count) << R"(,"units":)"
      << SerializeJson(baseline.units) << R"(,"inputs":[)";
  for (const BaselineInput& input : baseline.inputs) {
    out << (&input == baseline.inputs.data() ? "\n" : ",\n") << R"({"input":)"
        << SerializeJson(input.text) << R"(,"hash":)" << EncodeValue(input.hash)
        << R"(,"components":[)";
    for (const BaselineComponent& component : input.components)
      out << (&component == input.components.data() ? "\n" : ",\n")
          << SerializeJson(EncodeComponent(component));
    out << "]}";
  }
  out << "]}\n";
}

// A damaged baseline may be replaced, but a mistyped path must not destroy another JSON file.
bool IsOtherJsonFile(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) return false;
  const std::string text = ReadTextFile(file);
  if (text.find(kBaselineKind) != std::string::npos) return false;
  const nlohmann::json encoded = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  return encoded.is_object() && !encoded.empty() && !encoded.contains("format");
}

// The data reaches the disk before the rename, so that a power failure cannot leave an empty file.
void WriteAndSync(const std::filesystem::path& file, const Baseline& baseline) {
  errno = 0;
  std::ofstream out(file, std::ios::binary);
  PrintBaseline(baseline, out);
  out.close();
  const int descriptor = out ? open(file.c_str(), O_WRONLY | O_CLOEXEC) : -1;
  const bool is_written = descriptor >= 0 && fsync(descriptor) == 0;
  const int error = errno;
  if (descriptor >= 0) close(descriptor);
  if (!is_written) throw std::system_error(error != 0 ? error : EIO, std::generic_category());
}

}  // namespace

Baseline ReadBaseline(const std::filesystem::path& file) {
  std::int64_t format = 0;
  try {
    if (!std::filesystem::exists(file))
      internal::ThrowError(ErrorCode::kBaselineMissing, {file.string()});
    const nlohmann::json encoded = ParseJsonFile(file);
    format = GetField<std::int64_t>(encoded, "format");
    if (format > kBaselineFormatVersion)
      internal::ThrowError(ErrorCode::kBaselineTooNew,
                           {file.string(), format, kBaselineFormatVersion});
    if (format < 1 || GetField<std::string>(encoded, "kind") != kBaselineKind)
      throw std::runtime_error("it is not a baseline");
    return DecodeBaseline(encoded);
  } catch (const internal::CheckException&) {
    throw;
  } catch (const std::exception& exception) {
    internal::ThrowError(ErrorCode::kBaselineUnreadable, {file.string(), exception.what()});
  }
}

void WriteBaseline(const std::filesystem::path& file, const Baseline& baseline) {
  std::filesystem::path staging_file;
  try {
    // A symbolic link stays, and its target is replaced.
    const std::filesystem::path target = std::filesystem::weakly_canonical(file);
    if (IsOtherJsonFile(target))
      internal::ThrowError(ErrorCode::kBaselineNotWritten,
                           {file.string(), "it is a JSON file of another kind"});
    // Unique, since several test programs may record one baseline at once.
    staging_file = target.string() + "." + GenerateUniqueId() + ".tmp";
    std::filesystem::create_directories(target.parent_path());
    WriteAndSync(staging_file, baseline);
    std::filesystem::rename(staging_file, target);
  } catch (const std::system_error& error) {
    std::error_code ignored;
    std::filesystem::remove(staging_file, ignored);
    internal::ThrowError(ErrorCode::kBaselineNotWritten, {file.string(), error.code().message()});
  }
}

}  // namespace metamorph::records
