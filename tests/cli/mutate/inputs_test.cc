// Suppression comments, source excerpts and the commands that are read from a build directory.
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/mutate/build_graph.h"
#include "cli/mutate/source_excerpt.h"
#include "cli/mutate/suppression.h"

namespace metamorph::mutate {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

std::vector<std::size_t> GetSuppressedLines(const std::string& text,
                                            Operator kind = Operator::kConstant) {
  const std::vector<Suppression> suppressions = ParseSuppressions(Source("a.cc", "a.cc", text));
  std::vector<std::size_t> lines;
  for (std::size_t line = 1; line < 10; ++line) {
    if (std::ranges::any_of(suppressions,
                            [&](const auto& entry) { return entry.Matches(line, kind); })) {
      lines.push_back(line);
    }
  }
  return lines;
}

TEST(Suppression, AppliesToALineTheNextLineOrABlock) {
  EXPECT_THAT(GetSuppressedLines("a;\nb;  // NOMUTATE: only logs"), ElementsAre(2));
  EXPECT_THAT(GetSuppressedLines("/* Only logs.\r\n NOMUTATENEXTLINE */\r\na;\r\nb;"),
              ElementsAre(3));
  EXPECT_THAT(GetSuppressedLines("a;\n// NOMUTATEBEGIN\nb;\n// NOMUTATEEND\nc;"),
              ElementsAre(2, 3, 4));
}

TEST(Suppression, AppliesOnlyToTheListedOperators) {
  const std::string text =
      "// NOMUTATEBEGIN(logical, off-by-one)\n// NOMUTATEBEGIN\n// NOMUTATEEND\n// NOMUTATEEND";
  EXPECT_THAT(GetSuppressedLines(text, Operator::kOffByOne), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(GetSuppressedLines(text, Operator::kConstant), ElementsAre(2, 3));
}

TEST(Suppression, IsRecognisedOnlyInComments) {
  EXPECT_THAT(GetSuppressedLines("f(\"// NOMUTATE\", NOMUTATE);\ng(R\"(\n// NOMUTATE\n)\");"),
              IsEmpty());
  EXPECT_THAT(GetSuppressedLines("f(1'000, '\"');  // NOMUTATE"), ElementsAre(1));
}

TEST(Suppression, RejectsMalformedComments) {
  for (const auto& error : std::vector<std::pair<std::string, std::string>>{
           {"\n// NOMUTATEBEGIN", "a.cc:2: NOMUTATEBEGIN has no NOMUTATEEND"},
           {"// NOMUTATEEND", "a.cc:1: NOMUTATEEND has no NOMUTATEBEGIN"},
           {"// NOMUTATE_NEXT_LINE", "but is NOMUTATE_NEXT_LINE"},
           {"// NOMUTATE(logical", "has no \")\""},
           {"// NOMUTATE(logic)", "but is \"logic\""}}) {
    EXPECT_THAT([&] { GetSuppressedLines(error.first); },
                ThrowsMessage<std::runtime_error>(HasSubstr(error.second)));
  }
}

TEST(MarkRange, CountsCharactersAndReplacesControlCharacters) {
  EXPECT_THAT(MarkRange("\tπ <= x;\r", {1, 4}, {1, 6}), FieldsAre(" π ", "<=", " x;"));
}

TEST(MarkRange, EndsAtTheEndOfTheLine) {
  EXPECT_THAT(MarkRange("if (a &&", {1, 5}, {2, 2}), FieldsAre("if (", "a &&", ""));
  EXPECT_THAT(MarkRange("a", {1, 7}, {1, 3}), FieldsAre("a", "", ""));
}

TEST(MarkRange, KeepsTheMarkedCodeOfALongLine) {
  const std::string padding(5000, 'x');
  EXPECT_THAT(MarkRange(padding + "+" + padding, {1, 5001}, {1, 5002}),
              FieldsAre("..." + padding.substr(0, 100), "+", padding.substr(0, 100) + "..."));
}

class BuildDirectory : public testing::Test {
 protected:
  ~BuildDirectory() override { std::filesystem::remove_all(directory_); }

  std::vector<std::string> LoadCompileArguments(const std::string& command) const {
    WriteFile(directory_ / "compile_commands.json", R"([{"directory": ")" + directory_.string() +
                                                        R"(", "file": "a.cc", "command": ")" +
                                                        command + "\"}]");
    WriteFile(directory_ / "test", "");
    WriteFile(directory_ / "test.metamorph-link", directory_.string() + "\nc++\na.o\n-o\ntest\n");
    return LoadBuildGraph(directory_, {directory_ / "test"}).steps.front().command.arguments;
  }

  const std::filesystem::path directory_ =
      testing::TempDir() + "build graph " + std::to_string(getpid());
};

// The flags are those of CMake's Ninja generator for GCC 14 under policy CMP0155.
TEST_F(BuildDirectory, RemovesTheDependencyOutputsOfModuleScanning) {
  EXPECT_THAT(
      LoadCompileArguments("c++ -fmodules-ts -MD -fdeps-format=p1689r5 -x c++ -o a.o -c a.cc"),
      ElementsAre("c++", "-fmodules-ts", "-x", "c++", "-c", "a.cc"));
}

TEST_F(BuildDirectory, ExpandsNestedResponseFiles) {
  WriteFile(directory_ / "outer.rsp", "-I\"a b\"\n@inner.rsp");
  WriteFile(directory_ / "inner.rsp", "-o a.o");
  EXPECT_THAT(LoadCompileArguments("c++ @outer.rsp -c a.cc"),
              ElementsAre("c++", "-Ia b", "-c", "a.cc"));
  WriteFile(directory_ / "inner.rsp", "@outer.rsp");
  EXPECT_THAT([&] { LoadCompileArguments("c++ @outer.rsp"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("includes itself")));
}

}  // namespace
}  // namespace metamorph::mutate
