// Each layer includes only itself and the layers before it. See docs/architecture.md.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace {

namespace fs = std::filesystem;

// "metamorph" is the directory of public headers. The others are under src/.
constexpr auto kLayers =
    std::to_array<std::string_view>({"metamorph", "shell", "stats", "inference", "execution",
                                     "check", "format", "record", "gtest", "integrations", "cli"});

// kLayers.size() for a path outside all layers.
std::size_t GetLayerIndex(const fs::path& path) {
  return static_cast<std::size_t>(std::ranges::find(kLayers, path.begin()->string()) -
                                  kLayers.begin());
}

// `file` is relative to include/ or src/.
bool IsAllowedLine(const fs::path& file, const std::string& line) {
  const std::size_t open = line.find_first_of("\"<");
  if (!line.starts_with("#include") || open == std::string::npos) return true;
  const std::string header = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
  if (header.find("..") != std::string::npos) return false;
  // GoogleTest's own headers have the name of our layer, and the macros need them.
  if (line[open] == '<' && file == "metamorph/metamorph.h") return true;
  const std::size_t header_layer = GetLayerIndex(header);
  return header_layer == kLayers.size() || header_layer <= GetLayerIndex(file);
}

TEST(Layers, RuleRejectsAnIncludeOfALaterLayer) {
  EXPECT_TRUE(IsAllowedLine("format/text.cc", "#include \"check/outcome.h\""));
  EXPECT_FALSE(IsAllowedLine("check/sweep.cc", "#include \"format/text.h\""));
  EXPECT_FALSE(IsAllowedLine("check/sweep.cc", "#include \"../format/text.h\""));
  EXPECT_FALSE(IsAllowedLine("check/sweep.cc", "#include <gtest/gtest.h>"));
  EXPECT_FALSE(IsAllowedLine("metamorph/check.h", "#include \"shell/error.h\""));
}

TEST(Layers, NoFileIncludesALaterLayer) {
  int file_count = 0;
  for (const fs::path root : {PROJECT_DIRECTORY "/include", PROJECT_DIRECTORY "/src"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
      const fs::path file = entry.path().lexically_relative(root);
      if (file.extension() != ".h" && file.extension() != ".cc") continue;
      ++file_count;
      EXPECT_LT(GetLayerIndex(file), kLayers.size()) << file << " is in no layer";
      std::ifstream stream(entry.path());
      for (std::string line; std::getline(stream, line);)
        EXPECT_TRUE(IsAllowedLine(file, line)) << file << ": " << line;
    }
  }
  EXPECT_GT(file_count, 100);
}

}  // namespace
