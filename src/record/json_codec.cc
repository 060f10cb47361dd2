#include "record/json_codec.h"

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

namespace metamorph::records {

std::string ReadTextFile(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw std::system_error(errno, std::generic_category());
  std::ostringstream text;
  text << in.rdbuf();
  return std::move(text).str();
}

nlohmann::json ParseJsonFile(const std::filesystem::path& file) {
  try {
    return nlohmann::json::parse(ReadTextFile(file));
  } catch (const nlohmann::json::parse_error& error) {
    throw std::runtime_error("invalid JSON at byte " + std::to_string(error.byte));
  }
}

std::string SerializeJson(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace metamorph::records
