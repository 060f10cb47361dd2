#ifndef METAMORPH_SRC_INFERENCE_HYPOTHESIS_TEST_H_
#define METAMORPH_SRC_INFERENCE_HYPOTHESIS_TEST_H_

// The interface between sampling and inference: columns of doubles in, a decision out.

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "metamorph/estimate.h"
#include "metamorph/internal/claim.h"

namespace metamorph::internal {

// One arm of a column. Without Pooled, `values[i]` is run i and `ends` is empty.
// With it, run i is values[ends[i - 1]] up to values[ends[i]], and may be empty.
struct Series {
  std::size_t GetRunCount() const { return ends.empty() ? values.size() : ends.size(); }
  std::span<const double> GetRun(std::size_t run) const {
    if (ends.empty()) return {&values[run], 1};
    const std::size_t begin = run == 0 ? 0 : ends[run - 1];
    return std::span(values).subspan(begin, ends[run] - begin);
  }

  std::vector<double> values;
  std::vector<std::size_t> ends;
  std::vector<ProbabilityInterval> probabilities;  // Of each value, in a known distribution.
  bool uses_generator = false;  // Whether the subject drew from its generator on this arm.
};

// One component of the output under one claim, for one input. It holds no NaN, and no infinity
// under Mean or Variance. The source arm is raw: the claim's scale and shift are not yet applied.
// For a known mean or quantile it repeats that value. For a known variance, which is the claim's
// shift, and for a known distribution, it is any constant.
struct Column {
  Series& source() { return arms[0]; }
  const Series& source() const { return arms[0]; }
  Series& follow_up() { return arms[1]; }
  const Series& follow_up() const { return arms[1]; }
  double stored() const {
    double value_count = 0;
    for (const Series& arm : arms) value_count += static_cast<double>(arm.values.size());
    return value_count;
  }

  Claim claim;
  // Columns of one claim share this, and are adjacent, in the order of the output's components.
  std::size_t claim_index = 0;
  double epsilon = 0;                              // Of the output's type; 0 if it is exact.
  std::optional<std::pair<double, double>> range;  // The declared bounds of the values.
  // The widest range of this component at another input, or else 0. An input whose runs
  // hardly vary may have a rare outcome of this size.
  double range_at_other_inputs = 0;
  // For enums and strings, the values are indices into this list, which grows as runs arrive.
  bool categorical = false;
  std::vector<std::string> categories;
  std::vector<Series> arms = std::vector<Series>(2);  // By arm index; 0 is the source.
  // Whether a pass must try to rule out "no change", which no earlier input has done for the claim.
  bool must_resolve_change = false;
  // Set by the test while it needs no runs of the column. The sampler then appends none.
  bool retired = false;
};

// The options of a statistical check, validated and with the defaults filled in.
struct TestParameters {
  double alpha = 1e-6;  // Already divided by the number of inputs.
  double power = 0.95;
  double detect = 0.1;                    // In standard deviations.
  std::optional<double> detect_absolute;  // Detect(Absolute(x)): replaces `detect`.
  std::optional<double> pass_detect;      // A coarser effect size, which applies to a pass only.
  std::optional<std::int64_t> max_runs;
  std::optional<std::int64_t> runs;  // Runs(n): selects the fixed-sample test.
  std::optional<std::int64_t>
      fixed_run_count;                // Runs(n) with an expectation: for the sequential test.
  std::int64_t stored_run_count = 0;  // Of a baseline.
  std::vector<Method> methods;
  bool independent_seeds = false;
  bool is_last_input = true;  // If not, a later input may still rule out "no change".
};

enum class Reason {
  kNone,
  // With Verdict::kViolated:
  kDiffers,   // A difference that the claim forbids is significant.
  kNoChange,  // A strict order: no pair of runs differs, or Runs(n) shows no significant change.
  // With Verdict::kUndecided:
  kOutOfRuns,       // MaxRuns ended the test. `runs_needed` would suffice.
  kInconclusive,    // The test reached its own run limit, or has not finished.
  kChangeNotFound,  // A strict order: a change of Detect is ruled out, and no smaller one is found.
  kConstantArm,     // Unbounded means differ, but arm `arm_index` is random and has never varied.
  // With Verdict::kError, about column `column_index`:
  kTooFewRuns,            // No outcome of Runs(n) could reach Alpha. `runs_needed` would suffice.
  kEmptyArm,              // Every Pooled batch of arm `arm_index` was empty.
  kUnorderedCategories,   // The claim needs numbers, but the values are categories.
  kCategoryTolerance,     // Runs(n) has no test of categories with a tolerance.
  kRareCategories,        // With Runs(n), no category is frequent enough to reach Alpha.
  kPooledWithoutMoment,   // Runs(n) supports Pooled only with Mean or Variance.
  kNoSuitableMethod,      // No method in Using suits the claim.
  kUnusedMethod,          // `method` suits no claim.
  kInfiniteValue,         // `method` does not accept infinite values.
  kMethodRejectedValues,  // `method` threw std::invalid_argument with `exception_message`.
};

struct ColumnEstimate {
  std::size_t column = 0;
  Estimate estimate =
      {};  // The sampler fills in `input` and the names of components and intervals.
  // For Measure::kShare of a number: the closed interval whose share it is. A tail has one
  // infinite end.
  std::optional<std::pair<double, double>> interval = {};
  std::optional<std::size_t> other_column = {};  // For a statistic of two components.
  bool is_outside_support = false;  // Whether the interval is a value that cannot occur.
};

// How a pass relates to the change that ScaledBy or ShiftedBy claims.
struct ChangeResolution {
  bool is_resolved = false;  // Whether "no change" is ruled out.
  // Otherwise the value of Detect that would do so; 0 if the claimed change may be 0.
  double required_detect = 0;
};

struct Decision {
  Verdict verdict = Verdict::kHolds;
  Reason reason = Reason::kNone;
  // At least one for each column, unless the verdict is an error. Those at fault come first, in
  // descending order of significance.
  std::vector<ColumnEstimate> estimates = {};
  // From a test that discards runs: the first ones of the column of `estimates.front()`.
  std::optional<Column> first_runs = {};
  std::optional<DependencePlot> dependence = {};  // Without the names of the components.
  // By claim index, for the claims whose columns have `must_resolve_change`.
  std::map<std::size_t, ChangeResolution> change_resolutions = {};
  // For a pass at a final sample size: the shift that this size catches, in standard deviations.
  std::optional<double> detectable_shift = {};
  // For a rejection that a rare outcome could overturn: the share of runs from which an outcome has
  // occurred, except with the probability Alpha.
  double unseen_share = 0;
  bool may_be_rounding = false;  // Every value of that column is small enough to be rounding error.
  bool is_waiting = false;       // A significant difference is in its waiting period.

  // See Reason.
  std::int64_t runs_needed = 0;
  std::size_t column_index = 0;
  bool is_categorical = false;  // Of that column.
  std::size_t arm_index = 0;
  std::optional<Method> method = {};
  std::string exception_message = {};
};

// Decides the comparison for one input. The sampler alternates GetNextRunCount and ConsumeBatch
// until it gets a decision, which depends on the columns alone.
class HypothesisTest {
 public:
  virtual ~HypothesisTest() = default;

  // Whether run i of both arms gets the same seed.
  virtual bool SharesSeeds() const = 0;
  // The total number of runs per arm at the next call of ConsumeBatch. It grows with each call.
  virtual std::int64_t GetNextRunCount() const = 0;
  // A rough forecast of the final number of runs per arm, for progress reports.
  virtual std::int64_t GetExpectedRunCount() const = 0;
  // The new runs have been appended to each column that is not retired. The test may clear them.
  virtual std::optional<Decision> ConsumeBatch(std::span<Column> columns) = 0;

  // The estimates so far, as the verdict "undecided"; nothing if there are none yet.
  virtual std::optional<Decision> GetInterimDecision() const { return std::nullopt; }
  // After the verdict "holds" of a sequential test, reopens it with a smaller Detect, in the unit
  // of the original one. Alpha covers the whole sequence of decisions.
  virtual void SetDetect(double /*detect*/) {}
};

std::unique_ptr<HypothesisTest> MakeSequentialTest(const TestParameters& parameters);
std::unique_ptr<HypothesisTest> MakeFixedSampleTest(const TestParameters& parameters);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_INFERENCE_HYPOTHESIS_TEST_H_
