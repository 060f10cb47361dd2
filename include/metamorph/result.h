#ifndef METAMORPH_RESULT_H_
#define METAMORPH_RESULT_H_

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "metamorph/estimate.h"
#include "metamorph/internal/error.h"

namespace metamorph {

// The failing input, and in a per-run check its outputs. Long values are truncated.
struct Example {
  std::int64_t index = 0;
  std::string source_input;
  std::string follow_up_input;  // Under FollowUps, a numbered line for each.
  std::int64_t shrink_steps = 0;
  std::string component;
  std::string outputs;  // Under FollowUps or LinearCombination, a line for each output.
  std::string source_output;
  std::string expected;
  std::string observed;
  std::string also;  // Further differences, in a statistical check.
};

// The two distributions of one numeric component, as evenly spaced quantiles from the least value
// to the greatest. They come from the first runs, and are for drawing only.
struct Sketch {
  std::string component;
  std::vector<double> expected;  // The mapped source outputs, a baseline or a known distribution.
  std::vector<double> observed;
};

struct SearchAxis {
  std::string name;  // Of a member of the input.
  bool is_logarithmic = false;
  std::vector<double> values;  // One for each point.
};

// The estimated effect size of a violation, in standard deviations, against one or two members.
struct SearchPlot {
  SearchAxis x;
  std::optional<SearchAxis> y;
  std::vector<double> effect_sizes;
};

// What a search of the inputs adds. All but the first are empty unless it found a violation.
struct SearchFindings {
  std::int64_t candidates = 0;
  std::string region;           // Where the relation fails, near the failing input.
  std::string regression_test;  // An assertion on that input alone, as C++.
  std::optional<SearchPlot> plot;
};

struct BaselineFindings {
  std::string path;
  std::int64_t stored_runs = 0;  // For each input.
  bool is_recorded = false;      // Whether this check wrote the file, and compared nothing.
};

// All that a check found, as plain data.
struct Findings {
  Verdict verdict = Verdict::kHolds;
  bool statistical = false;
  std::int64_t follow_up_count = 1;  // 0 for EXPECT_DISTRIBUTION.
  std::string claim;                 // As text.
  std::string cause;                 // Why it failed, if the example does not show that.
  std::string advice;                // What to try next, if anything.
  internal::CheckError error;        // With the verdict "error": the data behind `cause`.
  std::optional<Example> example;

  std::int64_t cases = 0;                // Inputs that ran.
  std::vector<std::int64_t> violations;  // Indices of the inputs that did not pass.
  std::int64_t runs = 0;                 // The sample size, summed over all inputs.
  std::int64_t allowed = 0;              // The violations that AllowViolations accepts.
  double allowed_rate = 0;          // In place of `allowed`, if the rate of violations was tested.
  std::vector<Estimate> estimates;  // Those of `example` come first, ordered by evidence.
  std::optional<Sketch> sketch;     // Of the failing component, or else the first.
  std::optional<DependencePlot> dependence;

  double alpha = 0;
  // If not 0, `alpha` holds unless outcomes rarer than this carry the statistic that differs.
  double unseen_share = 0;
  double power = 0;   // 0 with Runs(n), which guarantees no power.
  double detect = 0;  // In standard deviations; 0 with Detect(Absolute(x)).

  std::uint64_t seed = 0;  // The METAMORPH_SEED that reproduces this result.
  std::string replay;      // A shell command.
  std::optional<SearchFindings> search;
  std::optional<BaselineFindings> baseline;
  bool has_own_entropy = false;  // The same seed gave different outputs, so `replay` is empty.
  std::int64_t duration_us = 0;  // Wall time. It is not part of the report's text.
};

// What Check, CheckStat and CheckDistribution return.
class [[nodiscard]] Result {
 public:
  explicit Result(Findings findings);
  Result(const Result&);
  Result(Result&&) noexcept;
  Result& operator=(const Result&);
  Result& operator=(Result&&) noexcept;
  ~Result();

  bool holds() const { return findings_.verdict == Verdict::kHolds; }
  Verdict verdict() const { return findings_.verdict; }
  // Runs of the subject on each side, over all inputs.
  std::int64_t runs() const { return findings_.runs; }
  std::int64_t cases() const { return findings_.cases; }
  // The indices of the inputs that violated the relation, in ascending order.
  const std::vector<std::int64_t>& violations() const { return findings_.violations; }
  const std::vector<Estimate>& estimates() const { return findings_.estimates; }
  const Findings& findings() const { return findings_; }
  // The text that a failed assertion prints. For a pass, it states the detectable effect size.
  std::string report() const;

 private:
  Findings findings_;
};

// "holds", "violated", "undecided" or "error".
std::ostream& operator<<(std::ostream& out, Verdict verdict);
std::ostream& operator<<(std::ostream& out, const Result& result);

}  // namespace metamorph

#endif  // METAMORPH_RESULT_H_
