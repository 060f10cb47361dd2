#include "inference/sequential/located_sample.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "inference/sequential/e_process.h"

namespace metamorph::internal::sequential {
namespace {

constexpr std::size_t kMaxPointCount = 2048;
// A quantile is interpolated between values whose probabilities are at most this far apart.
constexpr double kMaxInterpolationGap = 0.03;
// A tail is easier to read than an interval, so it is reported unless it is much less significant.
constexpr double kLocatedTailPreference = 1.3;
constexpr double kNormalInterquartileRange = 1.349;

}  // namespace

void LocatedSample::Add(double value, const ProbabilityInterval& interval) {
  ++value_count_;
  if (!interval.is_in_support && !outside_value_) outside_value_ = value;
  if (value == outside_value_) ++outside_count_;
  const double middle = (interval.lower + interval.upper) / 2;
  if (first_points_.size() < kMaxPointCount) first_points_.push_back({value, middle});
  Bin& bin = bins_[GetProbabilityBins().FindBin(middle)];
  ++bin.count;
  if (value <= bin.lowest.value) bin.lowest = {value, interval.lower};
  if (value >= bin.highest.value) bin.highest = {value, interval.upper};
}

std::optional<double> LocatedSample::InterpolateQuantile(double level) const {
  Point below{0, -1};
  Point above{0, 2};
  for (const Point& point : first_points_) {
    if (point.probability <= level && point.probability > below.probability) below = point;
    if (point.probability > level && point.probability < above.probability) above = point;
  }
  const double gap = above.probability - below.probability;
  if (gap > kMaxInterpolationGap) return std::nullopt;
  // The digits beyond this step are interpolation error.
  const double value = std::lerp(below.value, above.value, (level - below.probability) / gap);
  const double step = std::pow(10, std::floor(std::log10(above.value - below.value)) - 1);
  return std::isnormal(step) ? value - std::remainder(value, step) : value;
}

Measurement LocatedSample::MeasureSampleQuantile(double level, double run_count) const {
  std::vector<double> values;
  values.reserve(first_points_.size());
  for (const Point& point : first_points_) values.push_back(point.value);
  const double sample_size = std::min(run_count, static_cast<double>(values.size()));
  return MeasureQuantile(std::move(values), level, sample_size);
}

std::optional<ColumnEstimate> LocatedSample::DescribeMedian(double detect, double run_count) const {
  const std::optional<double> median = InterpolateQuantile(0.5);
  if (!median) return std::nullopt;
  Estimate estimate =
      MakeUnpairedEstimate(Measure::kQuantile, {*median, 0}, MeasureSampleQuantile(0.5, run_count));
  estimate.quantile = 0.5;
  estimate.detectable =
      detect / kNormalInterquartileRange *
      (MeasureSampleQuantile(0.75, run_count).value - MeasureSampleQuantile(0.25, run_count).value);
  return ColumnEstimate{.estimate = estimate};
}

std::optional<ColumnEstimate> LocatedSample::DescribeSpread(double detect, double run_count) const {
  const std::optional<double> low = InterpolateQuantile(0.25);
  const std::optional<double> high = InterpolateQuantile(0.75);
  if (!low || !high) return std::nullopt;
  const Measurement lower = MeasureSampleQuantile(0.25, run_count);
  const Measurement upper = MeasureSampleQuantile(0.75, run_count);
  // The two sample quartiles have a correlation of 1/3.
  const double variance = std::pow(upper.standard_error, 2) + std::pow(lower.standard_error, 2) -
                          2 * upper.standard_error * lower.standard_error / 3;
  Estimate estimate = MakeUnpairedEstimate(Measure::kSpread, {*high - *low, 0},
                                           {upper.value - lower.value, std::sqrt(variance)});
  estimate.detectable = detect * estimate.expected;
  return ColumnEstimate{.estimate = estimate};
}

ColumnEstimate LocatedSample::MakeShareEstimate(double expected, double count,
                                                double run_count) const {
  // Wilson's interval stays within [0, 1]. A probability below the precision of a double is noise.
  const double share = count / value_count_;
  const double weight = kIntervalZScore * kIntervalZScore / run_count;
  const double center = (share + weight / 2) / (1 + weight);
  const double radius = std::sqrt(weight * (share * (1 - share) + weight / 4)) / (1 + weight);
  Estimate estimate = MakeEstimate(Measure::kShare, expected < 1e-15 ? 0 : expected, share, {});
  estimate.low = center - radius - expected;
  estimate.high = center + radius - expected;
  return {.estimate = estimate};
}

std::optional<ColumnEstimate> LocatedSample::DescribeShare(double run_count) const {
  std::vector<Bin> bins;
  std::ranges::copy_if(bins_, std::back_inserter(bins),
                       [](const Bin& bin) { return bin.count > 0; });
  struct Candidate {
    Point low;
    Point high;
    double count = 0;
    double score = -1;
  } best;
  const auto consider = [&](Point low, Point high, double count, int side) {
    const double expected = high.probability - low.probability;
    const double share = count / value_count_;
    // The interval of a tolerance is widest for the tail that it is applied to, so only an excess
    // counts.
    if (direction_ != 0 && (side != direction_ || share < expected)) return;
    const double score = ComputeShareDivergence(share, std::clamp(expected, 1e-300, 1 - 1e-16)) *
                         (side != 0 ? kLocatedTailPreference : 1) * (expected <= 0.5 ? 1.01 : 1);
    if (score > best.score) best = {low, high, count, score};
  };
  double count_below = 0;
  for (std::size_t first = 0; first < bins.size(); ++first) {
    consider(bins[first].lowest, {kInfinity, 1}, value_count_ - count_below, 1);
    double count = 0;
    for (std::size_t last = first; last < bins.size() && direction_ == 0; ++last) {
      count += bins[last].count;
      // A few continuous values span less probability than their share, whatever the distribution.
      const bool is_atom = bins[first].lowest.value == bins[last].highest.value && count > 1;
      if (is_atom || count >= 32) consider(bins[first].lowest, bins[last].highest, count, 0);
    }
    count_below += bins[first].count;
    consider({-kInfinity, 0}, bins[first].highest, count_below, -1);
  }
  if (best.score < 0) return std::nullopt;
  ColumnEstimate estimate =
      MakeShareEstimate(best.high.probability - best.low.probability, best.count, run_count);
  estimate.interval = {best.low.value, best.high.value};
  return estimate;
}

std::optional<ColumnEstimate> LocatedSample::DescribeValueOutsideSupport(double run_count) const {
  if (!outside_value_) return std::nullopt;
  ColumnEstimate estimate = MakeShareEstimate(0, outside_count_, run_count);
  estimate.interval = {*outside_value_, *outside_value_};
  estimate.is_outside_support = true;
  return estimate;
}

}  // namespace metamorph::internal::sequential
