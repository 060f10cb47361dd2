#include "cli/mutate/reports.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace metamorph::mutate {
namespace {

using nlohmann::json;

// Sources need not be UTF-8. NaN is written as null.
std::string SerializeJson(const json& document) {
  return document.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
}

json FormatIds(const std::vector<std::size_t>& indices) {
  json ids = json::array();
  for (const std::size_t index : indices) ids.push_back(std::to_string(index + 1));
  return ids;
}

json ToJson(Position position) { return {{"line", position.line}, {"column", position.column}}; }

json ToJson(const std::vector<ReferenceOutput>& references, const Baseline& baseline) {
  json list = json::array();
  for (const ReferenceOutput& reference : references) {
    json entry = {{"test", baseline.tests[reference.test].display_name}, {"name", reference.name}};
    if (reference.rejection_reason.empty()) {
      entry["magnitude"] = ComputeMaxNorm(reference.values);
    } else {
      entry["reason"] = reference.rejection_reason;
    }
    list.push_back(entry);
  }
  return list;
}

}  // namespace

std::vector<SelectedSet> ComputeReducedSuite(const Plan& plan, const Baseline& baseline) {
  std::vector<std::vector<std::size_t>> killed_mutants(baseline.tests.size());
  for (std::size_t i = 0; i < plan.mutants.size(); ++i) {
    for (const std::size_t test : plan.mutants[i].killed_by) killed_mutants[test].push_back(i);
  }
  return ComputeGreedySetCover(std::move(killed_mutants));
}

SensitivityTable::SensitivityTable(const Plan& plan, const Baseline& baseline) {
  std::vector<std::vector<std::size_t>> revealed_mutants(baseline.references.size());
  for (std::size_t i = 0; i < plan.mutants.size(); ++i) {
    const Mutant& mutant = plan.mutants[i];
    if (mutant.sensitivity.empty()) continue;
    mutants.push_back(i);
    max_sensitivities.push_back(GetMaxSensitivity(mutant.sensitivity));
    ++counts.at(static_cast<std::size_t>(ClassifySensitivity(max_sensitivities.back())));
    for (std::size_t output = 0; output < revealed_mutants.size(); ++output) {
      if (ClassifySensitivity(mutant.sensitivity[output]) >= SensitivityClass::kLarge)
        revealed_mutants[output].push_back(i);
    }
  }
  revealing_outputs = ComputeGreedySetCover(std::move(revealed_mutants));
  for (int exponent = -16; exponent <= 2; ++exponent) {
    const double tolerance = std::pow(10.0, exponent);
    if (const auto detection_rate = ComputeDetectionRate(max_sensitivities, tolerance))
      curve.emplace_back(tolerance, *detection_rate);
  }
}

std::string GetDisplayName(const std::filesystem::path& file, const Options& options) {
  const std::filesystem::path relative = std::filesystem::proximate(file, options.root);
  return relative.empty() || *relative.begin() == ".." ? file : relative;
}

std::string FormatMutationReport(const Plan& plan, const Baseline& baseline,
                                 const Options& options) {
  json report = {{"schemaVersion", "2"},
                 {"thresholds", {{"high", 80}, {"low", 60}}},
                 {"projectRoot", std::filesystem::weakly_canonical(options.root).string()},
                 {"framework", {{"name", "metamorph"}, {"version", METAMORPH_VERSION}}},
                 {"config", {{"matrix", options.matrix}, {"filter", options.filter}}},
                 {"files", json::object()},
                 {"testFiles", json::object()}};
  if (options.min_score) report["config"]["minScore"] = *options.min_score;
  if (options.changed_since) report["config"]["changedSince"] = *options.changed_since;
  for (const Source& source : plan.sources) {
    std::string_view text = source.text();
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    report["files"][source.name()] = {
        {"language", "cpp"}, {"source", text}, {"mutants", json::array()}};
  }
  for (std::size_t i = 0; i < plan.mutants.size(); ++i) {
    const Mutant& mutant = plan.mutants[i];
    const Source& source = plan.sources[mutant.span.source];
    json entry = {{"id", std::to_string(i + 1)},
                  {"mutatorName", GetOperatorName(mutant.kind)},
                  {"description", mutant.description},
                  {"function", mutant.function},
                  {"replacement", mutant.replacement},
                  {"location",
                   {{"start", ToJson(source.GetPosition(mutant.span.begin))},
                    {"end", ToJson(source.GetPosition(mutant.span.end))}}},
                  {"status", GetStatusName(mutant.status)},
                  {"coveredBy", FormatIds(mutant.covered_by)},
                  {"killedBy", FormatIds(mutant.killed_by)}};
    if (!mutant.reason.empty()) entry["statusReason"] = mutant.reason;
    report["files"][source.name()]["mutants"].push_back(std::move(entry));
  }
  for (std::size_t i = 0; i < baseline.tests.size(); ++i) {
    report["testFiles"][GetDisplayName(baseline.tests[i].file, options)]["tests"].push_back(
        {{"id", std::to_string(i + 1)}, {"name", baseline.tests[i].display_name}});
  }
  report["smallSuite"] = json::array();
  for (const SelectedSet& selected : ComputeReducedSuite(plan, baseline)) {
    report["smallSuite"].push_back(
        {{"id", std::to_string(selected.index + 1)}, {"adds", selected.added_count}});
  }
  return SerializeJson(report);
}

std::string FormatSensitivityReport(const Plan& plan, const Baseline& baseline) {
  const SensitivityTable table(plan, baseline);
  json report = {{"outputs", ToJson(baseline.references, baseline)},
                 {"rejected", ToJson(baseline.rejected_references, baseline)},
                 {"ties", std::ranges::count(table.max_sensitivities, 1.0)},
                 {"revealed", ComputeDetectionRate(table.max_sensitivities, 1).value_or(NAN)},
                 {"mutants", json::array()},
                 {"curve", json::array()},
                 {"revealing", json::array()}};
  for (std::size_t i = 0; i < table.mutants.size(); ++i) {
    const Mutant& mutant = plan.mutants[table.mutants[i]];
    const Source& source = plan.sources[mutant.span.source];
    report["mutants"].push_back({{"id", std::to_string(table.mutants[i] + 1)},
                                 {"file", source.name()},
                                 {"line", source.GetPosition(mutant.span.begin).line},
                                 {"description", mutant.description},
                                 {"class", kSensitivityClassNames.at(static_cast<std::size_t>(
                                               ClassifySensitivity(table.max_sensitivities[i])))},
                                 {"s", table.max_sensitivities[i]},
                                 {"by_output", mutant.sensitivity}});
  }
  for (std::size_t i = 0; i < kSensitivityClassNames.size(); ++i) {
    report["classes"][std::string(kSensitivityClassNames.at(i))] = table.counts.at(i);
  }
  for (const auto& [tolerance, detection_rate] : table.curve) {
    report["curve"].push_back({{"tolerance", tolerance}, {"detected", detection_rate}});
  }
  for (const SelectedSet& selected : table.revealing_outputs) {
    report["revealing"].push_back({{"output", selected.index}, {"adds", selected.added_count}});
  }
  return SerializeJson(report);
}

}  // namespace metamorph::mutate
