#include "check/discovery/hypotheses.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "inference/screening.h"

namespace metamorph::internal {
namespace {

// A true claim exceeds it on one of 100 scores with a probability below 0.001.
constexpr double kScreeningThreshold = 4.5;
constexpr double kClearViolationScore = 8;

// A strict order needs a significant change on this many inputs, so that its test finds one.
constexpr std::ptrdiff_t kMinChangedInputCount = 3;

// If fewer pairs differ, the runs say little about how they differ.
constexpr double kMinChangedShare = 0.05;

double ComputeSampleMean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Each value's term in the statistic's sample mean.
std::vector<double> GetStatisticTerms(std::vector<double> values, Statistic statistic) {
  if (statistic != Statistic::kVariance) return values;
  const double mean = ComputeSampleMean(values);
  for (double& value : values) value = (value - mean) * (value - mean);
  return values;
}

// The self-normalised sum of the paired differences from scale * source + shift. Unlike the score
// that ranks the inputs of a search, it finds a consistent difference however small, as a test
// does.
double ScorePairedDifference(const PairedSample& sample, Statistic statistic, double scale,
                             double shift) {
  const std::vector<double> source = GetStatisticTerms(sample.source, statistic);
  const std::vector<double> follow_up = GetStatisticTerms(sample.follow_up, statistic);
  double sum = 0;
  double sum_of_squares = 0;
  for (std::size_t i = 0; i < source.size(); ++i) {
    const double difference = follow_up[i] - (scale * source[i] + shift);
    if (std::abs(difference) <= 1e-9 * std::abs(follow_up[i])) continue;
    sum += difference;
    sum_of_squares += difference * difference;
  }
  return sum_of_squares > 0 ? sum / std::sqrt(sum_of_squares) : 0;
}

double ScoreShapeDifference(const PairedSample& sample, double scale, double shift) {
  Column column;
  column.claim.scale = scale;
  column.claim.shift = shift;
  column.epsilon = GetEpsilon(Cell::Kind::kDouble);
  column.source().values = sample.source;
  column.follow_up().values = sample.follow_up;
  return ScoreViolation({&column, 1}).z;
}

// The evidence against the claim. A strict order counts as a weak one.
double ScoreSample(const PartClaim& claim, const PairedSample& sample) {
  const double scale = claim.map.scale().value;
  const double shift = claim.map.shift().value;
  double score = ScorePairedDifference(sample, claim.statistic, scale, shift);
  if (claim.order != Order::kEqual) return -Direction(claim.order) * score;
  if (claim.statistic != Statistic::kDistribution) return std::abs(score);
  const double spread =
      std::abs(ScorePairedDifference(sample, Statistic::kVariance, scale * scale, 0));
  return std::max({std::abs(score), spread, ScoreShapeDifference(sample, scale, shift)});
}

// The highest score of each input's numbers.
std::vector<double> ScoreInputs(const PartClaim& claim, const PartSamples& samples) {
  std::vector<double> scores(samples.size(), -HUGE_VAL);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const PairedSample& sample : samples[i])
      scores[i] = std::max(scores[i], ScoreSample(claim, sample));
  }
  return scores;
}

std::ptrdiff_t CountScoresAbove(std::span<const double> scores, double threshold) {
  return std::ranges::count_if(scores, [threshold](double z) { return std::abs(z) > threshold; });
}

// The share of the inputs on which one run holds most of the variance, although the others vary.
double MeasureHeavyTails(const PartSamples& samples) {
  const auto is_heavy_tailed = [](const PairedSample& sample) {
    const std::vector<double> squares = GetStatisticTerms(sample.follow_up, Statistic::kVariance);
    const double largest = std::ranges::max(squares);
    const bool is_rare_event =
        2 * std::ranges::count(squares, squares.front()) > std::ssize(squares);
    return !is_rare_event && 2 * largest > std::accumulate(squares.begin(), squares.end(), 0.0);
  };
  const auto count = std::ranges::count_if(
      samples, [&](const auto& numbers) { return std::ranges::any_of(numbers, is_heavy_tailed); });
  return static_cast<double>(count) / static_cast<double>(samples.size());
}

double MeasureChangedShare(const PartSamples& samples) {
  double changed_count = 0;
  double total_count = 0;
  for (const auto& numbers : samples) {
    for (const auto& [source, follow_up] : numbers) {
      for (std::size_t i = 0; i < source.size(); ++i)
        changed_count += source[i] != follow_up[i] ? 1 : 0;
      total_count += static_cast<double>(source.size());
    }
  }
  return changed_count / total_count;
}

// The simple constant by which the statistic exceeds `scale` times that of the source, if any.
std::optional<Constant> EstimateShift(const PartSamples& samples, Statistic statistic,
                                      double scale) {
  std::vector<double> shifts;
  shifts.reserve(samples.size());
  for (const auto& numbers : samples) {
    shifts.push_back(ComputeSampleMean(GetStatisticTerms(numbers.back().follow_up, statistic)) -
                     scale *
                         ComputeSampleMean(GetStatisticTerms(numbers.back().source, statistic)));
  }
  const double median = ComputeUpperMedian(shifts);
  for (double& shift : shifts) shift = std::abs(shift - median);
  // 3.5 standard errors. That of a normal median is 1.86 median absolute deviations / sqrt(n).
  const double radius =
      3.5 * 1.86 * ComputeUpperMedian(shifts) / std::sqrt(static_cast<double>(shifts.size())) +
      1e-9 * std::abs(median);
  return SnapEstimate(median - radius, median + radius);
}

// Members are doubled or halved, so a power law gives a power of 2. The identity comes first.
std::vector<OutputMap> ListAffineMaps(const OutputPart& part, const PartSamples& samples,
                                      Statistic statistic) {
  std::vector<OutputMap> maps(1);
  if (statistic != Statistic::kVariance)
    maps.push_back(OutputMap::MakeAffine(MakeDecimalConstant(-1), {}));
  for (const double exponent : {1.0, 2.0, 0.5, 3.0, 1.5, 4.0}) {
    for (const double scale : {std::exp2(exponent), std::exp2(-exponent)})
      maps.push_back(OutputMap::MakeAffine(*SnapExactValue(scale, 1e-12), {}));
  }
  for (const double scale : {1, -1}) {
    // Both at once need MappedBy, which does not apply to a statistic.
    if (scale != 1 && (statistic != Statistic::kDistribution || !part.IsPlainNumber())) continue;
    if (const auto shift = EstimateShift(samples, statistic, scale))
      maps.push_back(OutputMap::MakeAffine(MakeDecimalConstant(scale), *shift));
  }
  return maps;
}

// Whether the strict order's change is significant on several inputs.
bool ShowsChange(PartClaim order, const PartSamples& samples) {
  order.order = Direction(order.order) > 0 ? Order::kDecreases : Order::kIncreases;
  return std::ranges::count_if(ScoreInputs(order, samples), [](double score) {
           return score > kScreeningThreshold;
         }) >= kMinChangedInputCount;
}

class ClaimProposer {
 public:
  ClaimProposer(std::size_t part_index, const OutputPart& part, const PartSamples& samples)
      : part_index_(part_index), part_(part), samples_(samples) {}

  void ProposeEqualities(bool tries_identity) {
    // No test of a mean or variance is valid if the rarest runs carry it.
    const double heavy_tail_share = MeasureHeavyTails(samples_);
    for (const auto& [statistic, max_heavy_tail_share] :
         {std::pair(Statistic::kDistribution, 1.0), std::pair(Statistic::kMean, 0.25),
          std::pair(Statistic::kVariance, 0.05)}) {
      if (heavy_tail_share > max_heavy_tail_share) continue;
      for (const OutputMap& map : ListAffineMaps(part_, samples_, statistic)) {
        if (map.IsIdentity() && !tries_identity) continue;
        // The mean is far cheaper to score than the whole distribution.
        if (statistic == Statistic::kDistribution &&
            !IsMostlyPlausible(
                ScoreInputs({part_index_, Order::kEqual, Statistic::kMean, map}, samples_)))
          continue;
        Propose({part_index_, Order::kEqual, statistic, map});
      }
    }
  }

  void ProposeOrders() {
    for (const Statistic statistic : {Statistic::kMean, Statistic::kVariance}) {
      for (const Order order : {Order::kIncreases, Order::kDecreases}) {
        const PartClaim claim{part_index_, order, statistic};
        if (ShowsChange(claim, samples_)) Propose(claim);
      }
    }
  }

  ProposedClaims claims;

 private:
  static bool IsMostlyPlausible(std::span<const double> scores) {
    return 4 * CountScoresAbove(scores, 3) <= std::ssize(scores);
  }

  void Propose(const PartClaim& claim) {
    ClaimRefuter refuter(claim);
    if (!refuter.Refutes(samples_, kScreeningThreshold)) return claims.plausible.push_back(claim);
    const std::vector<double>& scores = refuter.scores();
    // An ordinary effect that is weak on most inputs looks like a region of the identity.
    if (claim.order != Order::kEqual || claim.map.IsIdentity()) return;
    const PartClaim identity{part_index_, Order::kEqual, claim.statistic};
    // A region has an edge, so few inputs are between the clear cases.
    if (IsMostlyPlausible(scores) && CountScoresAbove(scores, kClearViolationScore) > 0 &&
        CountScoresAbove(scores, 3) <= CountScoresAbove(scores, kClearViolationScore) + 1 &&
        2 * CountScoresAbove(ScoreInputs(identity, samples_), kClearViolationScore) >
            std::ssize(scores)) {
      claims.regional.push_back(claim);
    }
  }

  std::size_t part_index_;
  const OutputPart& part_;
  const PartSamples& samples_;
};

// The one equality of that statistic that the runs single out.
std::optional<PartClaim> SelectEquality(std::span<const PartClaim> claims, Statistic statistic) {
  std::vector<PartClaim> equalities;
  std::ranges::copy_if(claims, std::back_inserter(equalities), [&](const PartClaim& claim) {
    return claim.order == Order::kEqual && claim.statistic == statistic;
  });
  if (equalities.empty()) return std::nullopt;
  // An output that is symmetric about 0 fits its negation too, and a mean of 0 fits every factor.
  const bool is_centered = equalities.size() > 1 && equalities[0].map.IsIdentity() &&
                           equalities[1].map.scale().value == -1;
  if (equalities.size() == 1 || is_centered || !equalities[1].map.IsScaling()) return equalities[0];
  return std::nullopt;
}

}  // namespace

bool ClaimRefuter::Refutes(const PartSamples& samples, double threshold) {
  scores_ = ScoreInputs(claim_, samples);
  if (claim_.order != Order::kEqual) return std::ranges::max(scores_) > threshold;
  const double scale = claim_.map.scale().value;
  const bool is_whole = claim_.statistic == Statistic::kDistribution;
  for (const std::vector<PairedSample>& numbers : samples) {
    const auto run_count = static_cast<double>(numbers.front().source.size());
    pooled_run_count_ += run_count;
    pooled_sums_.resize(std::max(pooled_sums_.size(), 2 * numbers.size()));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      pooled_sums_[2 * i] +=
          std::sqrt(run_count) *
          ScorePairedDifference(numbers[i], claim_.statistic, scale, claim_.map.shift().value);
      if (is_whole)
        pooled_sums_[2 * i + 1] +=
            std::sqrt(run_count) *
            ScorePairedDifference(numbers[i], Statistic::kVariance, scale * scale, 0);
    }
  }
  return CountScoresAbove(scores_, threshold) +
             CountScoresAbove(pooled_sums_, threshold * std::sqrt(pooled_run_count_)) >
         0;
}

ProposedClaims ProposeClaims(std::size_t part_index, const OutputPart& part,
                             const PartSamples& samples, bool tries_orders,
                             const std::optional<PartClaim>& per_run_claim) {
  ClaimProposer proposer(part_index, part, samples);
  // An order in every run, with some change, rules out an unchanged mean.
  proposer.ProposeEqualities(!per_run_claim && MeasureChangedShare(samples) >= kMinChangedShare);
  if (per_run_claim) {
    const PartClaim strict{
        part_index, Direction(per_run_claim->order) > 0 ? Order::kIncreases : Order::kDecreases};
    if (ShowsChange(strict, samples)) proposer.claims.plausible.push_back(strict);
  } else if (tries_orders) {
    proposer.ProposeOrders();
  }
  return std::move(proposer.claims);
}

std::vector<PartClaim> SelectStrongestClaims(std::span<const PartClaim> claims) {
  if (auto whole = SelectEquality(claims, Statistic::kDistribution)) return {*std::move(whole)};
  const auto find_order = [claims](auto... statistics) -> std::optional<PartClaim> {
    const auto found = std::ranges::find_if(claims, [&](const PartClaim& claim) {
      return claim.order != Order::kEqual && ((claim.statistic == statistics) || ...);
    });
    return found == claims.end() ? std::nullopt : std::optional(*found);
  };
  std::optional<PartClaim> location = SelectEquality(claims, Statistic::kMean);
  std::optional<PartClaim> spread = SelectEquality(claims, Statistic::kVariance);
  // A member that leaves the mean alone is about the spread. Otherwise its order says little.
  if (!spread && location && location->map.IsIdentity()) spread = find_order(Statistic::kVariance);
  // Beside a mean that merely moves, a variance that seems unchanged usually changes a little.
  if (!location && spread && spread->map.IsIdentity()) spread.reset();
  if (!location) location = find_order(Statistic::kDistribution, Statistic::kMean);
  std::vector<PartClaim> selected;
  if (location) selected.push_back(*location);
  if (spread) selected.push_back(*spread);
  return selected;
}

}  // namespace metamorph::internal
