#include "inference/sequential/bin_score.h"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/hypergeometric_0F1.hpp>
#include <cmath>
#include <iterator>
#include <numeric>

namespace metamorph::internal::sequential {
namespace {

constexpr std::size_t kCoarseGroupCount = 8;
// Whole numbers with a larger standard deviation count as continuous.
constexpr double kMaxDiscreteDeviation = 64;
// The rarest 0.1% of normal values lie beyond this many standard deviations. It finds the tails of
// near-normal outputs from far fewer runs than their quantiles take.
constexpr double kOutlierDeviations = 3.29;
constexpr double kMinOutlierDistance = 1e4;  // In rounding tolerances.
// Keeps the hypergeometric function from overflowing.
constexpr double kMaxChiSquare = 200;

// A tail is easier to read than an interval, so it is reported unless it is much less significant.
constexpr double kTailPreference = 1.3;

constexpr double kFinalRankWeight = 0.6;

struct BinPosition {
  double level;     // The mid-rank.
  bool is_outlier;  // Whether it lies over kOutlierDeviations standard deviations from the mean.
};

struct ScoreDefinition {
  // Maps a bin to [0, 1]. If null, the score is the log ratio of the bin counts.
  double (*function)(BinPosition) = nullptr;
  bool is_monotone = false;
  // For a log ratio: the number of groups of adjacent bins (0 for one per bin), and the count at
  // which the ratio of a group is given half its weight.
  std::size_t group_count = 0;
  double prior_count = 0;
};

template <int kNumerator, int kDenominator>
double IsAbove(BinPosition bin) {
  return bin.level * kDenominator > kNumerator ? 1 : 0;
}

constexpr std::array<ScoreDefinition, 11> kScoreDefinitions = {{
    // Location: the rank, as in Wilcoxon's test, and the median.
    {.function = [](BinPosition bin) { return bin.level; }, .is_monotone = true},
    {.function = IsAbove<1, 2>, .is_monotone = true},
    // Rare outcomes. The outer tails are below the default Margin::GetMinShare().
    {.function = IsAbove<1, 32>, .is_monotone = true},
    {.function = IsAbove<31, 32>, .is_monotone = true},
    {.function = IsAbove<1, 256>, .is_monotone = true},
    {.function = IsAbove<255, 256>, .is_monotone = true},
    // Spread: the squared centred rank, as in Mood's test, and both tails together.
    {.function = [](BinPosition bin) { return (2 * bin.level - 1) * (2 * bin.level - 1); }},
    {.function =
         [](BinPosition bin) { return std::min(bin.level, 1 - bin.level) < 1.0 / 64 ? 1.0 : 0.0; }},
    {.function = [](BinPosition bin) { return bin.is_outlier ? 1.0 : 0.0; }},
    // Any other shape: a small, smooth difference, and a large, local one.
    {.group_count = kCoarseGroupCount, .prior_count = 128},
    {.prior_count = 8},
}};

}  // namespace

BinScore::BinScore(const ColumnSummary& summary, int direction, std::optional<double> final_lambda)
    : summary_(summary), direction_(direction), final_lambda_(final_lambda) {
  for (std::size_t index = 0; index < kScoreDefinitions.size(); ++index) {
    const ScoreDefinition& definition = kScoreDefinitions[index];
    if (direction != 0 && !definition.is_monotone) continue;
    if (summary.column().categorical && definition.function != nullptr) continue;
    functions_.emplace_back().definition_index = index;
  }
  if (summary.claim().pooled) pooled_ratios_.resize(functions_.size());
}

void BinScore::Update(const Batch& batch) {
  if (!bins_.empty()) summary_.claim().pooled ? ScorePooledRuns(batch) : ScoreSingleRuns(batch);
  if (batch.should_refit) Refit(batch);
  if (!bins_.empty()) FitLogRatios();
}

std::size_t BinScore::CountValue(std::size_t arm, double value) {
  if (arm == kExpected) value = tolerance_.MoveToEdge(value, direction_);
  const std::size_t index = partition_.FindBin(value);
  Bin& bin = bins_[index];
  ++bin.counts[arm];
  bin.low = std::min(bin.low, value);
  bin.high = std::max(bin.high, value);
  return index;
}

void BinScore::ScoreSingleRuns(const Batch& batch) {
  std::vector<PerArm<std::size_t>> unequal_bins;
  unequal_bins.reserve(batch.GetRunCount());
  for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
    const PerArm<std::size_t> bins = {CountValue(kExpected, batch.arms[kExpected].values[run]),
                                      CountValue(kObserved, batch.arms[kObserved].values[run])};
    if (bins[kExpected] != bins[kObserved]) unequal_bins.push_back(bins);
  }
  scored_run_count_ += static_cast<double>(batch.GetRunCount());
  unequal_run_count_ += static_cast<double>(unequal_bins.size());
  for (Function& function : functions_) {
    EProcess difference = function.difference;  // A local copy stays in registers.
    for (const auto& [expected, observed] : unequal_bins) {
      difference.Add(double{function.values[observed]} - function.values[expected]);
    }
    difference.Add(0, static_cast<double>(batch.GetRunCount() - unequal_bins.size()));
    function.difference = difference;
  }
}

void BinScore::ScorePooledRuns(const Batch& batch) {
  PerArm<std::vector<double>> counts;
  for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
    for (const std::size_t arm : kArms) {
      counts[arm].assign(bins_.size(), 0);
      for (const double value : batch.arms[arm].GetRun(run)) ++counts[arm][CountValue(arm, value)];
    }
    for (std::size_t index = 0; index < functions_.size(); ++index) {
      const auto compute_term = [&](std::size_t arm) {
        const double sum = std::transform_reduce(counts[arm].begin(), counts[arm].end(),
                                                 functions_[index].values.begin(), 0.0);
        const auto length = static_cast<double>(batch.arms[arm].GetRun(run).size());
        return pooled_ratios_[index][arm].AddRun(sum, length);
      };
      functions_[index].difference.Add(compute_term(kObserved) - compute_term(kExpected));
    }
  }
}

void BinScore::Refit(const Batch& batch) {
  tolerance_ = summary_.tolerance();
  std::vector<double> expected = batch.sorted_reference[kExpected];
  for (double& value : expected) value = tolerance_.MoveToEdge(value, direction_);
  if (!std::ranges::is_sorted(expected)) std::ranges::sort(expected);
  std::vector<double> merged(expected.size() + batch.sorted_reference[kObserved].size());
  std::ranges::merge(expected, batch.sorted_reference[kObserved], merged.begin());
  const double mean = std::midpoint(summary_.GetMean(kExpected), summary_.GetMean(kObserved));
  const double distance = kOutlierDeviations * summary_.GetStandardDeviation() * summary_.unit();
  std::vector<double> extra_cuts(summary_.column().categories.size());
  std::iota(extra_cuts.begin(), extra_cuts.end(), 0);  // Each category has its own bin.
  // These cuts are not placed between values, so they must be unlikely to split a tie.
  const bool has_outliers = extra_cuts.empty() && std::isfinite(distance) &&
                            distance > kMinOutlierDistance * tolerance_.GetRounding(mean);
  if (has_outliers) extra_cuts = {mean - distance, mean + distance};
  partition_ = Partition(merged, tolerance_, std::move(extra_cuts));

  bins_.assign(partition_.GetBinCount(), Bin());
  for (const std::size_t arm : kArms) {
    for (const double value : batch.sorted_reference[arm]) CountValue(arm, value);
  }
  for (Function& function : functions_) {
    function.values.resize(bins_.size());
    const auto map_bin = kScoreDefinitions[function.definition_index].function;
    for (std::size_t bin = 0; bin < bins_.size() && map_bin != nullptr; ++bin) {
      const double cut = partition_.GetUpperCut(bin);
      const bool is_outlier = has_outliers && (cut <= mean - distance || cut > mean + distance);
      function.values[bin] = static_cast<float>(map_bin({partition_.GetLevel(bin), is_outlier}));
    }
  }
}

PerArm<double> BinScore::GetTotalCounts() const {
  PerArm<double> totals{};
  for (const Bin& bin : bins_) {
    for (const std::size_t arm : kArms) totals[arm] += bin.counts[arm];
  }
  return totals;
}

// (q - p) / (q + p) is half the log ratio of two close probabilities, and maximizes the growth
// rate.
void BinScore::FitLogRatios() {
  const PerArm<double> totals = GetTotalCounts();
  for (Function& function : functions_) {
    const ScoreDefinition& definition = kScoreDefinitions[function.definition_index];
    if (definition.function != nullptr) continue;
    const auto get_group = [&](std::size_t bin) {
      const auto group_count = static_cast<double>(definition.group_count);
      return group_count == 0 ? bin
                              : static_cast<std::size_t>(partition_.GetLevel(bin) * group_count);
    };
    for (std::size_t begin = 0, end = 0; begin < bins_.size(); begin = end) {
      double expected = 0;
      double observed = 0;
      for (; end < bins_.size() && get_group(end) == get_group(begin); ++end) {
        expected += bins_[end].counts[kExpected];
        observed += bins_[end].counts[kObserved];
      }
      expected *= totals[kObserved] / totals[kExpected];
      const double ratio = (observed - expected) / (observed + expected + definition.prior_count);
      std::fill(&function.values[begin], function.values.data() + end,
                static_cast<float>(std::clamp(0.5 + ratio, 0.0, 1.0)));
    }
  }
}

void BinScore::Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const {
  for (const Function& function : functions_) {
    const ScoreDefinition& definition = kScoreDefinitions[function.definition_index];
    const EProcess& difference = function.difference;
    // A log ratio is fitted to be higher on the observed arm.
    const bool is_one_sided = direction_ != 0 || definition.function == nullptr;
    const int fixed_direction = direction_ < 0 ? -1 : 1;
    const int direction = is_one_sided ? fixed_direction : difference.GetMean() > 0 ? 1 : -1;
    Evidence& score = evidence.emplace_back();
    score.log_e_value = difference.ComputeLogEValue(direction, 1);
    score.weight = (is_one_sided ? 1 : 0.5) / static_cast<double>(functions_.size());
    if (final_lambda_ && &function == &functions_.front()) {
      // Either e-value may reject, each at its own share of the level.
      const double weight = score.weight * (1 - kFinalRankWeight);
      score.weight = (is_one_sided ? 1 : 0.5) * kFinalRankWeight;
      score.log_e_value = std::max(score.log_e_value + std::log(weight / score.weight),
                                   difference.ComputeFixedLogEValue(direction, *final_lambda_));
    } else if (final_lambda_) {
      score.weight *= 1 - kFinalRankWeight;
    }
    score.z_score = difference.ComputeZScore(direction);
    if (margin.may_pass && definition.function != nullptr)
      score.in_sample_log_e_value = ComputeInSampleLogEValue(function);
  }
  if (margin.may_pass) evidence.back().exclusions[0].log_e_value = ExcludeDivergence(margin);
}

// Applies the current function to all runs so far, as if the arms were independent. The first fits
// know little of the tails, so this shows a rare outcome sooner than the e-process does.
double BinScore::ComputeInSampleLogEValue(const Function& function) const {
  if (bins_.empty() || summary_.claim().pooled) return -kInfinity;
  const double center = function.values[partition_.median_bin()];
  EProcess difference;
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    if (function.values[bin] == center) continue;
    difference.Add(function.values[bin] - center, bins_[bin].counts[kObserved]);
    difference.Add(center - function.values[bin], bins_[bin].counts[kExpected]);
  }
  return difference.ComputeLogEValue(direction_ != 0            ? direction_
                                     : difference.GetMean() > 0 ? 1
                                                                : -1,
                                     1);
}

// Whole numbers cannot shift by a fraction of a step. Their faults move probability between values,
// so a pass also rules out the chi-square divergence of a normal shift, Detect^2, over the coarse
// groups. This is the likelihood ratio of the central to the noncentral chi-square distribution.
double BinScore::ExcludeDivergence(const Margin& margin) const {
  const bool is_discrete =
      summary_.arm(kExpected).is_whole && summary_.arm(kObserved).is_whole &&
      summary_.GetStandardDeviation() * summary_.unit() < kMaxDiscreteDeviation;
  if (!is_discrete || direction_ != 0 || summary_.column().categorical || unequal_run_count_ == 0)
    return kInfinity;
  const double run_count = GetTotalCounts()[kExpected];
  std::array<PerArm<double>, kCoarseGroupCount> groups{};
  double unequal_probability = 1;
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    const PerArm<double>& counts = bins_[bin].counts;
    const auto group =
        std::min(static_cast<std::size_t>(partition_.GetLevel(bin) * kCoarseGroupCount),
                 kCoarseGroupCount - 1);
    for (const std::size_t arm : kArms) groups[group][arm] += counts[arm];
    unequal_probability -= counts[kExpected] * counts[kObserved] / (run_count * run_count);
  }
  double chi_square = 0;
  double degrees_of_freedom = -1;
  for (const auto& [expected, observed] : groups) {
    if (expected + observed == 0) continue;
    chi_square += (observed - expected) * (observed - expected) / (observed + expected);
    ++degrees_of_freedom;
  }
  if (degrees_of_freedom < 2) return kInfinity;  // The test of the mean covers two groups.
  // Arms that agree more often than independent ones have less noise.
  double noncentrality = run_count * margin.GetMinShare();
  const double precision = std::min(unequal_probability * scored_run_count_ / unequal_run_count_,
                                    kMaxChiSquare / std::max(chi_square, noncentrality));
  noncentrality *= precision;
  return noncentrality / 2 -
         std::log(boost::math::hypergeometric_0F1(degrees_of_freedom / 2,
                                                  noncentrality * chi_square * precision / 4));
}

// All scores are described by the interval of bins whose share differs most significantly.
std::optional<ColumnEstimate> BinScore::Describe(const Margin&, std::size_t) const {
  if (summary_.column().categorical || bins_.empty()) return std::nullopt;
  std::vector<Bin> bins;
  std::ranges::copy_if(bins_, std::back_inserter(bins),
                       [](const Bin& bin) { return bin.low <= bin.high; });
  const PerArm<double> totals = GetTotalCounts();
  const double run_count = std::max(1.0, summary_.GetEffectiveRunCount());
  std::optional<ColumnEstimate> best;
  double best_score = 0;
  for (std::size_t first = 0; first < bins.size(); ++first) {
    PerArm<double> shares{};
    for (std::size_t last = first; last < bins.size(); ++last) {
      for (const std::size_t arm : kArms) shares[arm] += bins[last].counts[arm] / totals[arm];
      const bool is_lower_tail = first == 0;
      const bool is_upper_tail = last + 1 == bins.size();
      const double difference = shares[kObserved] - shares[kExpected];
      const double share = (shares[kObserved] + shares[kExpected]) / 2;
      // An interval and its complement are equivalent; the one with the smaller share is shown.
      if (is_lower_tail == is_upper_tail ? is_lower_tail || direction_ != 0 : share > 0.5 + 1e-9)
        continue;
      if (direction_ * difference * (is_upper_tail ? 1 : -1) < 0) continue;
      const double preference = is_lower_tail || is_upper_tail ? kTailPreference : 1;
      const double score = preference * difference * difference / (share * (1 - share));
      if (score <= best_score) continue;
      best_score = score;
      const double low = bins[first].low;
      const double high = bins[last].high;
      const bool is_single_value = Subtract(high, low) <= tolerance_.GetRounding(low);
      best = ColumnEstimate{
          .estimate = MakeUnpairedEstimate(Measure::kShare,
                                           MeasureShare(shares[kExpected] * run_count, run_count),
                                           MeasureShare(shares[kObserved] * run_count, run_count)),
          .interval = is_single_value ? std::pair(low, low)
                                      : std::pair(is_lower_tail ? -kInfinity : low,
                                                  is_upper_tail ? kInfinity : high)};
    }
  }
  return best;
}

}  // namespace metamorph::internal::sequential
