#ifndef METAMORPH_SRC_RECORD_JSON_CODEC_H_
#define METAMORPH_SRC_RECORD_JSON_CODEC_H_

// Conversion between JSON and scalars, optionals, vectors and the structs of fields.h.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "record/fields.h"

namespace metamorph::records {

// Throws std::system_error if `file` cannot be opened.
std::string ReadTextFile(const std::filesystem::path& file);

// Also throws std::runtime_error, with the byte offset, if `file` is not valid JSON.
nlohmann::json ParseJsonFile(const std::filesystem::path& file);

// Serializes on one line. Bytes that are not UTF-8 become U+FFFD.
std::string SerializeJson(const nlohmann::json& value);

template <class T>
nlohmann::json EncodeValue(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(GetEnumName(value));
  } else if constexpr (std::same_as<T, std::uint64_t>) {
    return std::to_string(value);  // Most JSON parsers round integers above 2^53.
  } else if constexpr (std::same_as<T, double>) {
    if (std::isfinite(value)) return value;
    return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
  } else if constexpr (std::integral<T> || std::same_as<T, std::string>) {
    return value;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? EncodeValue(*value) : nlohmann::json();
  } else if constexpr (requires { value.begin(); }) {
    nlohmann::json array = nlohmann::json::array();
    for (const auto& element : value) array.push_back(EncodeValue(element));
    return array;
  } else {
    nlohmann::json object;
    VisitFields(value, [&](const char* name, const auto& field, Presence /*presence*/) {
      object[name] = EncodeValue(field);
    });
    return object;
  }
}

inline double ParseNonFinite(const std::string& text) {
  if (text == "inf") return std::numeric_limits<double>::infinity();
  if (text == "-inf") return -std::numeric_limits<double>::infinity();
  if (text == "nan") return std::numeric_limits<double>::quiet_NaN();
  throw std::invalid_argument("not a number");
}

template <class T>
void DecodeValue(const nlohmann::json& encoded, T& value);

// Throws std::runtime_error with the name of the innermost field that is missing or invalid.
template <class T>
void DecodeField(const nlohmann::json& object, const char* name, T& value,
                 Presence presence = Presence::kRequired) {
  if (presence == Presence::kOptional && !object.contains(name)) return;
  try {
    DecodeValue(object.at(name), value);
  } catch (const std::runtime_error&) {
    throw;  // It already names a nested field.
  } catch (const std::exception&) {
    throw std::runtime_error(std::string("field \"") + name + "\" is missing or invalid");
  }
}

template <class T>
T GetField(const nlohmann::json& object, const char* name,
           Presence presence = Presence::kRequired) {
  T value{};
  DecodeField(object, name, value, presence);
  return value;
}

template <class T>
void DecodeValue(const nlohmann::json& encoded, T& value) {
  if constexpr (std::is_enum_v<T>) {
    const auto names = GetEnumNames(value);
    const auto found = std::ranges::find(names, encoded.get<std::string>());
    if (found == names.end()) throw std::invalid_argument("unknown enumerator");
    value = static_cast<T>(found - names.begin());
  } else if constexpr (std::same_as<T, std::uint64_t>) {
    value = std::stoull(encoded.get<std::string>());
  } else if constexpr (std::same_as<T, double>) {
    value =
        encoded.is_string() ? ParseNonFinite(encoded.get<std::string>()) : encoded.get<double>();
  } else if constexpr (std::integral<T> || std::same_as<T, std::string>) {
    if (encoded.is_number_float()) throw std::invalid_argument("not an integer");
    encoded.get_to(value);
  } else if constexpr (requires { value.has_value(); }) {
    if (!encoded.is_null()) DecodeValue(encoded, value.emplace());
  } else if constexpr (requires { value.begin(); }) {
    for (const nlohmann::json& element : encoded.get_ref<const nlohmann::json::array_t&>()) {
      DecodeValue(element, value.emplace_back());
    }
  } else {
    VisitFields(value, [&](const char* name, auto& field, Presence presence) {
      DecodeField(encoded, name, field, presence);
    });
  }
}

}  // namespace metamorph::records

#endif  // METAMORPH_SRC_RECORD_JSON_CODEC_H_
