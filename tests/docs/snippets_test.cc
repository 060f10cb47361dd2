// The manual stays true: its C++ is code that the build compiles, and its links lead somewhere.

#include <gtest/gtest.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

std::vector<fs::path> ListFiles(const std::vector<std::string>& directories,
                                const std::vector<fs::path>& extensions) {
  std::vector<fs::path> files;
  for (const std::string& directory : directories) {
    for (const auto& entry :
         fs::recursive_directory_iterator(fs::path(PROJECT_DIRECTORY) / directory)) {
      if (std::ranges::count(extensions, entry.path().extension()) > 0)
        files.push_back(entry.path());
    }
  }
  return files;
}

std::vector<fs::path> ListPages() {
  std::vector<fs::path> pages = ListFiles({"docs", "samples"}, {".md"});
  for (const auto& entry : fs::directory_iterator(PROJECT_DIRECTORY)) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

// Without indentation and blank lines, and with a newline before and after each line.
std::string ReadTrimmedLines(const fs::path& path) {
  std::ifstream in(path);
  std::string text = "\n";
  for (std::string line; std::getline(in, line);) {
    boost::trim(line);
    if (!line.empty()) text += line + "\n";
  }
  return text;
}

// The texts that stand between `open` and `close`.
std::vector<std::string> FindBetween(const std::string& text, const std::string& open,
                                     const std::string& close) {
  std::vector<std::string> found;
  for (auto index = text.find(open); index != std::string::npos; index = text.find(open, index)) {
    index += open.size();
    found.push_back(text.substr(index, text.find(close, index) - index));
  }
  return found;
}

TEST(Manual, EverySnippetIsCompiled) {
  std::string code;
  for (const fs::path& file : ListFiles({"samples", "tests"}, {".cc", ".h"}))
    code += ReadTrimmedLines(file);
  int snippet_count = 0;
  for (const fs::path& page : ListPages()) {
    if (page.filename() == "tutorial.md") continue;  // tests/course builds it from its own text.
    for (const std::string& snippet : FindBetween(ReadTrimmedLines(page), "```cpp", "```")) {
      ++snippet_count;
      EXPECT_TRUE(code.find(snippet) != std::string::npos)
          << page << " has code that is in no test or sample:" << snippet;
    }
  }
  EXPECT_GT(snippet_count, 0);
}

TEST(Manual, EveryLinkLeadsToAFile) {
  for (const fs::path& page : ListPages()) {
    std::string prose = ReadTrimmedLines(page);
    for (const std::string& snippet : FindBetween(prose, "```cpp", "```"))
      prose.erase(prose.find(snippet), snippet.size());
    for (const std::string& link : FindBetween(prose, "](", ")")) {
      if (link.find("://") != std::string::npos || link.find(' ') != std::string::npos) continue;
      EXPECT_TRUE(fs::exists(page.parent_path() / link.substr(0, link.find('#'))))
          << page << ": " << link;
    }
  }
}

}  // namespace
