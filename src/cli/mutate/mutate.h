#ifndef METAMORPH_SRC_CLI_MUTATE_MUTATE_H_
#define METAMORPH_SRC_CLI_MUTATE_MUTATE_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace metamorph::mutate {

enum class Operator {
  kArithmetic,
  kRelational,
  kLogical,
  kConstant,
  kOffByOne,
  kNegation,
  kDeletion,
  kAssignment
};

inline constexpr std::array<std::string_view, 8> kOperatorNames = {
    "arithmetic", "relational", "logical",  "constant",
    "off-by-one", "negation",   "deletion", "assignment"};

struct Options {
  std::vector<std::string> sources;
  std::vector<std::string> test_programs;
  std::vector<std::string> working_dirs;  // One for each test program, or none.
  std::string build_dir;
  std::string output_dir;
  std::string root = ".";
  std::string filter = "*";
  std::vector<std::string> operators;        // Empty for all.
  std::optional<std::string> changed_since;  // A git revision.
  bool matrix = false;
  bool elementwise = false;
  std::optional<double> min_score;
  int jobs = 0;  // 0 for one per core.
  int memory_mib = 1024;
  // An undecided statistical check uses about 50 times the sample size of one that passes.
  double time_factor = 60;
};

// Prints the summary and writes the reports. Throws std::runtime_error if the analysis fails, or if
// the score is below `options.min_score`.
void RunMutationAnalysis(const Options& options);

}  // namespace metamorph::mutate

#endif  // METAMORPH_SRC_CLI_MUTATE_MUTATE_H_
