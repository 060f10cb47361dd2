#include "inference/sequential/distribution_score.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "inference/probability_bins.h"
#include "inference/sequential/located_sample.h"

namespace metamorph::internal::sequential {
namespace {

// The first two have equivalence tests. A shift of D standard deviations moves the mean normal
// score by at least D to first order, for every continuous distribution (Jensen's and the
// Cauchy-Schwarz inequality), so no moment of the distribution is needed.
enum FunctionIndex : std::size_t {
  kNormal,
  kSquaredNormal,
  kRank,
  kSquaredRank,
  kCoarseLogRatio,
  kFineLogRatio,
  kFunctionCount
};

// The tested tails, as numbers of bins: 2^-30, 2^-20, 2^-14, 2^-11, 2^-9, 2^-7 and 2^-5.
constexpr std::array<std::size_t, 7> kTailWidths = {1, 3, 5, 7, 9, 11, 13};
// Narrower tails hold too few runs for a deficit to show.
constexpr std::size_t kMinDeficitTailWidth = 9;
constexpr double kTailWeight = 0.4;
// The maximized likelihood ratio of a tail delays a pass once it is this far above the usual
// threshold. Calibrated.
constexpr double kTailDelayDiscount = 0.5;
// A distribution counts as discrete if one value has this probability, and so occurs before a pass.
constexpr double kMinAtomProbability = 0.002;
// The normal score of a typical run with a rare fault, which sets the least margin.
constexpr double kRareNormalScore = 3;

struct TailTest {
  std::size_t lower_width = 0;
  std::size_t upper_width = 0;
  int direction = 1;  // +1 for an excess of runs.
};

class DistributionScore final : public Score {
 public:
  DistributionScore(const ColumnSummary& summary, int direction)
      : summary_(summary), direction_(direction), sample_(direction) {
    functions_[kNormal].values = bins_.normal_scores;
    functions_[kSquaredNormal].values = bins_.squared_normal_scores;
    functions_[kRank].values = bins_.ranks;
    functions_[kSquaredRank].values = bins_.squared_ranks;
    // The values of one Pooled batch may depend on each other, so their counts are not binomial.
    if (summary.claim().pooled) return;
    for (const std::size_t width : kTailWidths) {
      for (const int excess : kDirections) {
        if (excess < 0 && width < kMinDeficitTailWidth) continue;
        if (direction == 0) tails_.push_back({width, width, excess});
        if (direction != excess) tails_.push_back({width, 0, excess});
        if (direction != -excess) tails_.push_back({0, width, excess});
      }
    }
  }

  void Update(const Batch& batch) override {
    const Series& series = batch.arms[kObserved];
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      const std::span<const double> values = series.GetRun(run);
      const auto first = static_cast<std::size_t>(values.data() - series.values.data());
      std::array<double, kFunctionCount> sums{};
      for (std::size_t i = first; i < first + values.size(); ++i) {
        sample_.Add(series.values[i], series.probabilities[i]);
        AddScores(SelectEnd(series.probabilities[i], direction_), sums);
      }
      for (std::size_t index = 0; index < kFunctionCount; ++index) {
        Function& function = functions_[index];
        function.terms.Add(
            summary_.claim().pooled
                ? function.ratio.AddRun(sums[index], static_cast<double>(values.size()))
                : sums[index]);
      }
    }
    FitLogRatio(8, 64, functions_[kCoarseLogRatio].values);
    FitLogRatio(0, 4, functions_[kFineLogRatio].values);
  }

  void Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const override {
    Evidence& support = evidence.emplace_back();
    support.is_primary = true;
    if (sample_.HasValueOutsideSupport()) support.log_e_value = support.z_score = kInfinity;
    for (std::size_t index = 0; index < kFunctionCount; ++index)
      evidence.push_back(EvaluateFunction(margin, index));
    for (const TailTest& tail : tails_) evidence.push_back(EvaluateTail(tail));
  }

  std::optional<ColumnEstimate> Describe(const Margin& margin,
                                         std::size_t evidence_index) const override {
    const double run_count = std::max(1.0, summary_.GetEffectiveRunCount());
    if (evidence_index == 0) return sample_.DescribeValueOutsideSupport(run_count);
    const std::size_t index = evidence_index - 1;
    if (index <= kSquaredNormal && atoms_.empty() && direction_ == 0) {
      auto estimate = index == kNormal ? sample_.DescribeMedian(margin.detect, run_count)
                                       : sample_.DescribeSpread(margin.detect, run_count);
      if (estimate) return estimate;
    }
    if (index == kSquaredNormal) return std::nullopt;
    std::optional<ColumnEstimate> share = sample_.DescribeShare(run_count);
    if (share) share->estimate.detectable = margin.GetShareMargin(share->estimate.expected);
    return share;
  }

 private:
  struct Function {
    BinValues values{};  // With a mean of 0 under the distribution.
    EProcess terms;
    RunningRatio ratio;
  };

  void AddScores(const ProbabilityInterval& interval, std::array<double, kFunctionCount>& sums) {
    std::array<double, kFunctionCount> scores{};
    bins_.VisitOverlap(interval, [&](std::size_t bin, double weight) {
      counts_[bin] += weight;
      for (std::size_t index = 0; index < kFunctionCount; ++index)
        scores[index] += weight * functions_[index].values[bin];
    });
    for (std::size_t index = 0; index < kFunctionCount; ++index) sums[index] += scores[index];
    const double probability = interval.upper - interval.lower;
    const bool is_atom = probability > kMinAtomProbability;
    if (is_atom && !atoms_.insert(interval.lower).second) return;
    for (const std::size_t index : {kNormal, kSquaredNormal}) {
      const double square = scores[index] * scores[index];
      (is_atom ? atom_variances_ : other_square_sums_)[index] +=
          is_atom ? probability * square : square;
    }
  }

  // As in BinScore, with the expected counts exact. `group_count` is 0 for one group per bin.
  void FitLogRatio(double group_count, double prior_count, BinValues& values) const {
    const auto get_group = [&](std::size_t bin) {
      return group_count == 0 ? bin : static_cast<std::size_t>(bins_.edges[bin] * group_count);
    };
    for (std::size_t begin = 0, end = 0; begin < values.size(); begin = end) {
      double observed = 0;
      for (; end < values.size() && get_group(end) == get_group(begin); ++end)
        observed += counts_[end];
      const double expected = sample_.value_count() * (bins_.edges[end] - bins_.edges[begin]);
      std::fill(values.data() + begin, values.data() + end,
                std::clamp((observed - expected) / (observed + expected + prior_count), -0.5, 0.5));
    }
    values = bins_.Center(values);
  }

  Evidence EvaluateFunction(const Margin& margin, std::size_t index) const {
    Evidence evidence;
    if (direction_ != 0 && index != kNormal && index != kRank) return evidence;
    const auto& [values, terms, ratio] = functions_[index];
    // A log ratio is fitted to be positive on the sample.
    const bool is_fitted = index >= kCoarseLogRatio;
    const int direction = is_fitted             ? 1
                          : direction_ != 0     ? direction_
                          : terms.GetMean() > 0 ? 1
                                                : -1;
    const double bound =
        is_fitted ? 1 : std::max(-std::ranges::min(values), std::ranges::max(values));
    evidence.log_e_value = terms.ComputeLogEValue(direction, bound);
    evidence.weight = (1 - kTailWeight) / static_cast<double>(2 * kFunctionCount - 2);
    evidence.z_score = terms.ComputeZScore(direction);
    evidence.is_primary = index <= kSquaredNormal;
    for (const int side : kDirections) {
      if (evidence.is_primary && side != -direction_)
        evidence.GetExclusion(side) = ExcludeMargin(margin, index, side);
    }
    return evidence;
  }

  Exclusion ExcludeMargin(const Margin& margin, std::size_t index, int direction) const {
    const double variance_ratio = std::pow(1 + margin.detect, 2);
    double size =
        index == kNormal ? margin.detect : 2 * (variance_ratio - 1) / (variance_ratio + 1);
    if (!atoms_.empty()) {
      // Averaging over wide intervals lowers the variance of a score, and with it the margin.
      const double variance =
          atom_variances_[index] + other_square_sums_[index] / sample_.value_count();
      size = std::max(margin.GetMinShare() * std::pow(kRareNormalScore, index == kNormal ? 1 : 2),
                      size * std::sqrt(std::min(1.0, variance / (index == kNormal ? 1 : 2))));
    }
    return functions_[index].terms.ExcludeMargin(direction, size);
  }

  Evidence EvaluateTail(const TailTest& tail) const {
    const double count = std::accumulate(counts_.begin(), counts_.begin() + tail.lower_width, 0.0) +
                         std::accumulate(counts_.end() - tail.upper_width, counts_.end(), 0.0);
    const double probability = bins_.edges[tail.lower_width] + bins_.edges[tail.upper_width];
    const double total = sample_.value_count();
    Evidence evidence{
        .log_e_value = ComputeShareLogEValue(count, total, probability, tail.direction),
        .weight = kTailWeight / static_cast<double>(tails_.size())};
    if (!(tail.direction * (count - total * probability) > 0)) return evidence;
    const double divergence = total * ComputeShareDivergence(count / total, probability);
    evidence.z_score = std::sqrt(2 * divergence);
    // The mixture needs more runs in a tail than a rare fault gives before a pass.
    if (tail.lower_width == tail.upper_width && tail.direction > 0)
      evidence.in_sample_log_e_value = divergence - kTailDelayDiscount;
    return evidence;
  }

  const ProbabilityBins& bins_ = GetProbabilityBins();
  const ColumnSummary& summary_;
  int direction_;
  LocatedSample sample_;
  std::array<Function, kFunctionCount> functions_;
  // The variances of the first two scores under the distribution: the exact part of the values that
  // have occurred and have a large probability, and the sample's sum for all others.
  std::set<double> atoms_;
  std::array<double, 2> atom_variances_{};
  std::array<double, 2> other_square_sums_{};
  std::vector<TailTest> tails_;
  BinValues counts_{};
};

}  // namespace

std::unique_ptr<Score> MakeDistributionScore(const ColumnSummary& summary, int direction) {
  return std::make_unique<DistributionScore>(summary, direction);
}

}  // namespace metamorph::internal::sequential
