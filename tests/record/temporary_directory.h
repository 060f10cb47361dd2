#ifndef METAMORPH_TESTS_RECORD_TEMPORARY_DIRECTORY_H_
#define METAMORPH_TESTS_RECORD_TEMPORARY_DIRECTORY_H_

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "record/writer.h"

namespace metamorph {

// A fixture with an empty report directory. Relative paths are resolved against it.
class TemporaryDirectoryFixture : public testing::Test {
 protected:
  TemporaryDirectoryFixture() { std::filesystem::create_directories(directory_); }
  ~TemporaryDirectoryFixture() override { std::filesystem::remove_all(directory_); }

  const std::filesystem::path& directory() const { return directory_; }

  std::string ReadFile(const std::filesystem::path& path) const {
    std::ostringstream text;
    text << std::ifstream(directory_ / path).rdbuf();
    return text.str();
  }

  void WriteFile(const std::filesystem::path& path, const std::string& text) const {
    std::filesystem::create_directories((directory_ / path).parent_path());
    std::ofstream(directory_ / path) << text;
  }

  std::vector<std::filesystem::path> ListRecordFiles() const {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(directory_ / "records")) {
      if (entry.path().string().ends_with(records::kRecordFileSuffix))
        files.push_back(entry.path());
    }
    return files;
  }

 private:
  std::filesystem::path directory_ =
      testing::TempDir() + "metamorph " + records::GenerateUniqueId();
};

}  // namespace metamorph

#endif  // METAMORPH_TESTS_RECORD_TEMPORARY_DIRECTORY_H_
