#ifndef METAMORPH_STATS_H_
#define METAMORPH_STATS_H_

// The textbook hypothesis tests, as plain functions:
//
//   std::vector<double> before = ..., after = ...;
//   EXPECT_GT(stats::WelchTTest(before, after).p_value, 0.001);
//   stats::RankSumTest(before, after, {.alternative = stats::Alternative::kLess});
//
// All throw std::invalid_argument on NaN, on too small a sample and on an option out of range.
// Infinities rank like any value; tests that need a mean or a variance reject them.
// Data that cannot differ in what is tested, such as two equal constants, give a p-value of 1.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "metamorph/internal/require_cxx20.h"

namespace metamorph::stats {

using Sample = std::span<const double>;
using Table = std::vector<std::vector<double>>;

// The alternative hypothesis, for x relative to y.
enum class Alternative { kTwoSided, kLess, kGreater };

// How a p-value is computed.
enum class PValueMethod {
  kAuto,        // Only as an option: exact for small samples.
  kExact,       // Exact under the test's assumptions. With ties, the permutation distribution.
  kAsymptotic,  // A large-sample approximation; for the rank tests, the normal one.
};

// How the signed-rank test treats a zero difference.
enum class Zeros {
  kDrop,   // Excludes it (Wilcoxon).
  kPratt,  // Ranks it, and adds its rank to neither rank sum.
  kSplit,  // Ranks it, and adds half its rank to each rank sum.
};

// A test ignores the options that do not apply to it.
struct Options {
  Alternative alternative = Alternative::kTwoSided;
  // For both Wilcoxon tests and Kolmogorov-Smirnov.
  PValueMethod method = PValueMethod::kAuto;
  Zeros zeros = Zeros::kDrop;
  // For the Wilcoxon tests' normal approximation, and for chi-square on a 2 x 2 table.
  bool continuity = true;
  // Values, and paired differences, within this distance are tied. By default, values that differ
  // only by rounding error are, such as 0.1 + 0.2 and 0.3. Zero compares exactly.
  std::optional<double> tie_tolerance = std::nullopt;
  // The confidence level. The interval is one-sided if the alternative is.
  double confidence = 0.95;
};

struct Interval {
  double low = 0;
  double high = 0;
};

struct TestResult {
  double statistic = 0;
  double p_value = 1;
  PValueMethod method = PValueMethod::kExact;
};

struct EstimateResult : TestResult {
  double estimate = 0;
  Interval interval;
};

struct TTestResult : EstimateResult {
  double df = 0;
  double standard_error = 0;
};

struct FTestResult : EstimateResult {
  double df_numerator = 0;
  double df_denominator = 0;
};

struct SignedRankResult : TestResult {
  double negative_rank_sum = 0;  // Tables of critical values use the smaller of the two sums.
};

struct ChiSquareResult : TestResult {
  double df = 0;
};

struct FriedmanResult : ChiSquareResult {
  std::vector<double> mean_ranks;  // Of each treatment; the smallest value ranks 1.
};

struct Shift {
  double estimate = 0;
  Interval interval;
};

// Means. These assume near-normal sample means, so beware of small, skewed samples. The statistic
// is t and the estimate is mean(x) - mean(y). Constants that differ give an infinite t and p = 0.

// Independent samples of any two variances (Welch, 1947).
TTestResult WelchTTest(Sample x, Sample y, const Options& options = {});
// Independent samples of equal variance (Student, 1908). Otherwise use Welch's test.
TTestResult StudentTTest(Sample x, Sample y, const Options& options = {});
// Paired samples: x[i] is paired with y[i].
TTestResult PairedTTest(Sample x, Sample y, const Options& options = {});
// Whether x has the given mean. The estimate is mean(x).
TTestResult OneSampleTTest(Sample x, double mean = 0, const Options& options = {});

// Ranks. Both Wilcoxon tests are exact, ties included, up to 50 values per sample.
// A two-sided p-value is twice the smaller tail.

// Whether independent samples have one distribution, against one tending to be larger (Wilcoxon,
// 1945; Mann and Whitney, 1947). It is no test of means. The statistic is U of x. The estimate is
// the probability that an x exceeds a y, ties counting half, with DeLong's large-sample interval.
// kExact throws when the product of the sizes is above 40,000.
EstimateResult RankSumTest(Sample x, Sample y, const Options& options = {});
// Whether the differences x[i] - y[i] are symmetric about zero (Wilcoxon, 1945). Skewed differences
// fail it even if their mean is zero. The statistic is the sum of the positive ranks.
// kExact throws above 1,000 pairs.
SignedRankResult SignedRankTest(Sample x, Sample y, const Options& options = {});
// How far x lies above y (Hodges and Lehmann, 1963), with the interval that belongs to each test.
// Ties make the interval conservative; it is infinite if the samples are too small for a finite
// one.
Shift RankSumShift(Sample x, Sample y, const Options& options = {});
Shift SignedRankShift(Sample x, Sample y, const Options& options = {});
// Whether independent samples have one distribution, against any difference (Smirnov, 1939). The
// statistic is D. kGreater means that x tends to be larger, so its distribution function is lower.
// Exact, ties included, up to 10,000 values per sample.
TestResult KolmogorovSmirnovTest(Sample x, Sample y, const Options& options = {});
// Whether treatments that were applied to the same blocks are alike (Friedman, 1937).
// treatments[t][b] is treatment t on block b. Chi-square approximation, corrected for ties.
FriedmanResult FriedmanTest(const Table& treatments, const Options& options = {});

// Spread of independent samples. kGreater means that x is the more spread out.

// By ranks, assuming equal medians (Mood, 1954; ties as in Mielke, 1967). The statistic is z.
TestResult MoodTest(Sample x, Sample y, const Options& options = {});
// By distances from each sample's median (Brown and Forsythe, 1974). The statistic is F, and the
// estimate is the difference of the mean distances. Throws if the distances vary only between the
// samples, as with two values in each.
FTestResult BrownForsytheTest(Sample x, Sample y, const Options& options = {});
// For normal data only: heavier tails make it reject far too often, at any sample size.
// The statistic and the estimate are var(x) / var(y).
FTestResult FTest(Sample x, Sample y, const Options& options = {});

// Counts.

// Goodness of fit to the expected counts or proportions, which are scaled to the same total;
// uniform if none are given (Pearson, 1900). Valid when each expected count is about 5 or more.
ChiSquareResult ChiSquareTest(Sample observed, Sample expected = {});
// Whether the rows and columns of a table of counts are independent. Empty ones are excluded.
ChiSquareResult ChiSquareTest(const Table& counts, const Options& options = {});
// The same for the 2 x 2 table with rows x and y, exactly (Fisher, 1935). The statistic and the
// estimate are the sample odds ratio, x[0] y[1] / (x[1] y[0]), or 1 if that is 0 / 0. The interval
// is the exact conditional one. Two-sided, it sums the tables no likelier than this one.
// Totals above 1e12 throw.
EstimateResult FisherExactTest(Sample x, Sample y, const Options& options = {});
// Whether the success probability is `probability`. The statistic is the number of successes and
// the estimate their proportion, with the interval of Clopper and Pearson (1934). Two-sided as
// above.
EstimateResult BinomialTest(std::int64_t successes, std::int64_t trials, double probability = 0.5,
                            const Options& options = {});

// Adjusts p-values, in their order, so that rejecting those up to alpha makes any false rejection
// with probability at most alpha, however the tests depend on each other (Holm, 1979).
std::vector<double> Holm(Sample p_values);

}  // namespace metamorph::stats

#endif  // METAMORPH_STATS_H_
