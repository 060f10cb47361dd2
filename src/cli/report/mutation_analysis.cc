#include "cli/report/mutation_analysis.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <stdexcept>
#include <tuple>

#include "record/json_codec.h"

namespace metamorph::report {
namespace {

using nlohmann::json;
using records::GetField;
using records::ParseJsonFile;

std::vector<std::string> SplitLines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

mutate::Position ReadPosition(const json& position) {
  return {static_cast<std::size_t>(GetField<std::int64_t>(position, "line")),
          static_cast<std::size_t>(GetField<std::int64_t>(position, "column"))};
}

}  // namespace

mutate::MutationScore MutationAnalysis::ComputeScore() const {
  mutate::MutationScore score;
  for (const Mutant& mutant : mutants) score.AddMutant(mutant.status);
  return score;
}

MutationAnalysis ReadMutationAnalysis(const std::filesystem::path& file) {
  const json document = ParseJsonFile(file);
  MutationAnalysis analysis;
  analysis.name = std::filesystem::canonical(file).parent_path().filename().string();
  analysis.written_us = records::GetModificationTime(file);
  analysis.has_kill_matrix = GetField<bool>(document.at("config"), "matrix");
  records::DecodeField(document.at("config"), "minScore", analysis.min_score,
                       records::Presence::kOptional);

  records::DecodeField(document.at("config"), "changedSince", analysis.changed_since,
                       records::Presence::kOptional);

  std::map<std::string, KillingTest> killing_tests;
  for (const json& test_file : document.at("testFiles")) {
    for (const json& test : test_file.at("tests")) {
      killing_tests[GetField<std::string>(test, "id")].name = GetField<std::string>(test, "name");
    }
  }
  for (const json& entry : document.at("smallSuite")) {
    killing_tests[GetField<std::string>(entry, "id")].in_reduced_suite = true;
  }
  for (const auto& [name, source] : document.at("files").get_ref<const json::object_t&>()) {
    const std::vector<std::string>& lines = analysis.source_lines[name] =
        SplitLines(GetField<std::string>(source, "source"));
    for (const json& mutant : source.at("mutants")) {
      const mutate::Position begin = ReadPosition(mutant.at("location").at("start"));
      if (begin.line < 1 || begin.line > lines.size()) {
        throw std::runtime_error(name + " has no line " + std::to_string(begin.line));
      }
      analysis.mutants.push_back({name, begin, ReadPosition(mutant.at("location").at("end")),
                                  GetField<std::string>(mutant, "description"),
                                  mutate::ParseStatus(GetField<std::string>(mutant, "status"))});
      for (const auto& id : GetField<std::vector<std::string>>(mutant, "killedBy"))
        ++killing_tests[id].kill_count;
    }
  }
  for (auto& entry : killing_tests) analysis.killing_tests.push_back(std::move(entry.second));
  std::ranges::sort(analysis.killing_tests, {}, [](const KillingTest& killing_test) {
    return std::tuple(!killing_test.in_reduced_suite, -killing_test.kill_count,
                      std::string_view(killing_test.name));
  });
  return analysis;
}

SensitivitySummary ReadSensitivity(const std::filesystem::path& file) {
  const json document = ParseJsonFile(file);
  SensitivitySummary sensitivity;
  for (const char* name : {"equivalent", "silent", "large", "error"}) {
    sensitivity.class_counts.emplace_back(name,
                                          GetField<std::int64_t>(document.at("classes"), name));
  }
  for (const json& point : document.at("curve")) {
    sensitivity.curve.emplace_back(GetField<double>(point, "tolerance"),
                                   GetField<double>(point, "detected"));
  }
  return sensitivity;
}

}  // namespace metamorph::report
