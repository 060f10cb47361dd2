// Checks the steps of the proof in docs/statistics.md, by enumerating every outcome of small cases.

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "calibration/shapes.h"
#include "inference/sequential/bin_score.h"
#include "inference/sequential/column_summary.h"
#include "inference/sequential/e_process.h"
#include "inference/sequential/order_scores.h"

namespace metamorph::internal::sequential {
namespace {

struct RunOutcome {
  double source;
  double follow_up;
  double probability;
};
using JointDistribution = std::vector<RunOutcome>;

// In each, both arms have the same marginal distribution.
const std::vector<JointDistribution>& GetEqualCouplings() {
  static const std::vector<JointDistribution> couplings = {
      // Independent coins with probability 0.25.
      {{0, 0, 0.5625}, {0, 1, 0.1875}, {1, 0, 0.1875}, {1, 1, 0.0625}},
      // Mirrored.
      {{0, 2, 0.4}, {1, 1, 0.2}, {2, 0, 0.4}},
      // Rotated: usually a little higher, and sometimes far lower.
      {{0, 1, 0.25}, {1, 2, 0.25}, {2, 100, 0.25}, {100, 0, 0.25}},
      // Identical, except for a rare exchange with infinity.
      {{0, 0, 0.9}, {0, kInfinity, 0.05}, {kInfinity, 0, 0.05}},
  };
  return couplings;
}

// Calls `visit` with every sequence of `run_count` runs and its probability.
void EnumerateRuns(const JointDistribution& distribution, std::size_t run_count,
                   const std::function<void(const std::vector<RunOutcome>&, double)>& visit,
                   std::vector<RunOutcome> runs = {}, double probability = 1) {
  if (runs.size() == run_count) return visit(runs, probability);
  for (const RunOutcome& outcome : distribution) {
    runs.push_back(outcome);
    EnumerateRuns(distribution, run_count, visit, runs, probability * outcome.probability);
    runs.pop_back();
  }
}

// Feeds the runs in batches of 2, and stops early, as an adversary would, once the e-value is
// positive. Returns the weighted sum of the e-values.
double ComputeStoppedEValue(const std::vector<RunOutcome>& runs, ColumnSummary& summary,
                            Score& score) {
  Column column;
  double e_value = 0;
  for (std::size_t run = 0; run < runs.size() && e_value < 0.1; run += 2) {
    column.source().values = {runs[run].source, runs[run + 1].source};
    column.follow_up().values = {runs[run].follow_up, runs[run + 1].follow_up};
    score.Update(summary.ConsumeRuns(column));
    std::vector<Evidence> evidence;
    score.Evaluate({.detect = 0.1, .absolute = {}}, evidence);
    e_value = 0;
    for (const Evidence& each : evidence) e_value += each.weight * std::exp(each.log_e_value);
  }
  return e_value;
}

TEST(EProcess, NeverExceedsTheMixtureOfExactProducts) {
  Rng rng(1);
  for (int trial = 0; trial < 300; ++trial) {
    const double exponent = 0.1 + calibration::DrawUniform(rng);
    const double scale = trial % 2 == 0 ? 1 : calibration::DrawUniform(rng);
    std::vector<double> differences(100);
    EProcess process;
    for (double& difference : differences) {
      difference = scale * (std::pow(calibration::DrawUniform(rng), exponent) -
                            calibration::DrawUniform(rng));
      process.Add(difference);
    }
    double mixture = 0;
    for (double lambda = 0.9; lambda > 0.001; lambda /= 2) {
      double product = 1;
      for (const double difference : differences) product *= 1 + lambda * difference;
      mixture += product / 10;
    }
    const double log_e_value = process.ComputeLogEValue(1, 1);
    EXPECT_LE(log_e_value, std::log(mixture) + 1e-9);
    if (mixture > 1) {
      EXPECT_GE(log_e_value, 0.6 * std::log(mixture) - 3);
    }
  }
}

// Sums over the number of falls in 400 runs of a difference with mean 0.
TEST(EProcess, HasAnExpectedValueOfAtMostOne) {
  constexpr int kRunCount = 400;
  for (const double fall_probability : {0.5, 0.1, 0.01}) {
    double expected_e_value = 0;
    for (int fall_count = 0; fall_count <= kRunCount; ++fall_count) {
      const int rise_count = kRunCount - fall_count;
      EProcess process;
      process.Add(fall_probability / (1 - fall_probability), rise_count);
      if (fall_count > 0) process.Add(-1, fall_count);
      const double log_probability =
          std::lgamma(kRunCount + 1) - std::lgamma(fall_count + 1) - std::lgamma(rise_count + 1) +
          fall_count * std::log(fall_probability) + rise_count * std::log1p(-fall_probability);
      expected_e_value += std::exp(log_probability + process.ComputeLogEValue(1, 1));
    }
    EXPECT_LE(expected_e_value, 1) << fall_probability;
    EXPECT_GE(expected_e_value, 0.1) << fall_probability;
  }
}

// A score that is fitted on the runs that it scores has a positive mean difference.
TEST(BinScore, HasDifferencesWithMeanZeroAndAnExpectedEValueOfAtMostOne) {
  for (const JointDistribution& coupling : GetEqualCouplings()) {
    std::vector<double> expected_sums;
    double expected_e_value = 0;
    EnumerateRuns(coupling, 6, [&](const std::vector<RunOutcome>& runs, double probability) {
      ColumnSummary summary(Column(), 256);
      BinScore score(summary, 0);
      expected_e_value += probability * ComputeStoppedEValue(runs, summary, score);
      std::vector<Evidence> evidence;
      score.Evaluate({.detect = 0.1, .absolute = {}}, evidence);
      expected_sums.resize(evidence.size());
      for (std::size_t index = 0; index < evidence.size(); ++index) {
        const EProcess& difference = score.GetDifference(index);
        expected_sums[index] += probability * difference.count() * difference.GetMean();
      }
    });
    for (const double sum : expected_sums) EXPECT_NEAR(sum, 0, 1e-12);
    EXPECT_LE(expected_e_value, 1);
    EXPECT_GT(expected_e_value, 0);
  }
}

// Within one run the follow-up is the higher in 2 cases of 3, but not among independent values.
TEST(SuperiorityScore, IsUnbiasedForArmsOfDifferentShapes) {
  const JointDistribution distribution = {
      {0, 0.5, 1.0 / 3}, {1, 50, 1.0 / 3}, {2, -50, 1.0 / 9}, {2, 1, 2.0 / 9}};
  double exact = 0;
  for (const RunOutcome& a : distribution) {
    for (const RunOutcome& b : distribution) {
      exact +=
          a.probability * b.probability * (b.follow_up == a.source ? 0.5 : b.follow_up > a.source);
    }
  }
  Column column;
  column.claim.order = Order::kDoesNotIncrease;
  double expected_estimate = 0;
  EnumerateRuns(distribution, 4, [&](const std::vector<RunOutcome>& runs, double probability) {
    ColumnSummary summary(column, 256);
    const auto score = MakeSuperiorityScore(summary);
    ComputeStoppedEValue(runs, summary, *score);
    expected_estimate += probability * score->Describe({}, 0)->estimate.observed;
  });
  EXPECT_NEAR(expected_estimate, exact, 1e-12);
}

}  // namespace

}  // namespace metamorph::internal::sequential
