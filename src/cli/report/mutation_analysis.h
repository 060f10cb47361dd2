#ifndef METAMORPH_SRC_CLI_REPORT_MUTATION_ANALYSIS_H_
#define METAMORPH_SRC_CLI_REPORT_MUTATION_ANALYSIS_H_

// The output files of `metamorph mutate`, as the report reads them.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/mutate/score.h"
#include "cli/mutate/source_excerpt.h"

namespace metamorph::report {

struct Mutant {
  std::string file;
  mutate::Position begin;
  mutate::Position end;
  std::string description;
  mutate::Status status = mutate::Status::kPending;
};

struct KillingTest {
  std::string name;
  std::int64_t kill_count = 0;
  bool in_reduced_suite = false;
};

struct SensitivitySummary {
  std::vector<std::pair<std::string, std::int64_t>> class_counts;
  std::vector<std::pair<double, double>> curve;  // Tolerance, and proportion of mutants detected.
};

// One run of `metamorph mutate`.
struct MutationAnalysis {
  std::string name;
  std::int64_t written_us = 0;
  std::map<std::string, std::vector<std::string>> source_lines;  // By file.
  std::vector<Mutant> mutants;
  std::vector<KillingTest> killing_tests;    // Reduced suite first, then by descending kill count.
  bool has_kill_matrix = false;              // False if each mutant stopped at its first kill.
  std::optional<double> min_score;           // MIN_SCORE, in percent.
  std::optional<std::string> changed_since;  // CHANGED_SINCE, a git revision.
  std::optional<SensitivitySummary> sensitivity;

  mutate::MutationScore ComputeScore() const;
  bool IsBelowMinScore() const { return min_score && ComputeScore().IsBelow(*min_score); }
};

// Each throws a std::exception that states the defect in `file`.
MutationAnalysis ReadMutationAnalysis(const std::filesystem::path& file);
SensitivitySummary ReadSensitivity(const std::filesystem::path& file);

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_MUTATION_ANALYSIS_H_
