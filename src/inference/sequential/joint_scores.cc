#include "inference/sequential/joint_scores.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <nanoflann.hpp>
#include <numbers>
#include <numeric>
#include <optional>
#include <unsupported/Eigen/FFT>

namespace metamorph::internal::sequential {

namespace {

// Evidence from a two-sided test of one of `count` statistics, with |d| at most 1.
Evidence TestBothDirections(const EProcess& difference, std::size_t count) {
  const int direction = difference.GetMean() > 0 ? 1 : -1;
  return {.log_e_value = difference.ComputeLogEValue(direction, 1),
          .weight = 0.5 / static_cast<double>(count),
          .z_score = difference.ComputeZScore(direction)};
}

bool HasEqualArms(const Batch& batch, std::size_t run) {
  return std::ranges::equal(batch.arms[kExpected].GetRun(run), batch.arms[kObserved].GetRun(run));
}

class CorrelationScore final : public Score {
 public:
  explicit CorrelationScore(std::size_t component_count) : component_count_(component_count) {
    for (std::size_t first = 0; first < component_count; ++first) {
      for (std::size_t second = first + 1; second < component_count; ++second) {
        pairs_.push_back({first, second});
      }
    }
    for (const std::size_t arm : kArms) ranks_[arm].resize(component_count);
  }

  void Update(const Batch& batch) override {
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      const std::span<const double> expected = batch.arms[kExpected].GetRun(run);
      const std::span<const double> observed = batch.arms[kObserved].GetRun(run);
      for (std::size_t index = 0; index < component_count_; ++index) {
        ranks_[kExpected][index].Add(expected[index]);
        ranks_[kObserved][index].Add(observed[index]);
      }
      for (Pair& pair : pairs_) {
        const double expected_product = expected[pair.first] * expected[pair.second];
        pair.expected_sum += expected_product;
        pair.difference.Add((observed[pair.first] * observed[pair.second] - expected_product) / 2);
      }
    }
  }

  void Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const override {
    for (const Pair& pair : pairs_) {
      Evidence& product = evidence.emplace_back(TestBothDirections(pair.difference, pairs_.size()));
      for (const int direction : kDirections) {
        product.GetExclusion(direction) =
            pair.difference.ExcludeMargin(direction, GetMargin(pair, margin));
      }
    }
  }

  std::optional<ColumnEstimate> Describe(const Margin&, std::size_t index) const override {
    const Pair& pair = pairs_[index];
    const auto compute_correlation = [&](std::size_t arm, double mean_product) {
      const double deviation = GetDeviationProduct(pair, arm);
      const double covariance =
          mean_product - ranks_[arm][pair.first].GetMean() * ranks_[arm][pair.second].GetMean();
      return deviation > 0 ? std::clamp(covariance / deviation, -1.0, 1.0) : 0;
    };
    const double mean_product = pair.expected_sum / std::max(1.0, pair.difference.count());
    const auto [difference, error] = pair.difference.MeasureMean();
    const double expected = compute_correlation(kExpected, mean_product);
    const double observed = compute_correlation(kObserved, mean_product + 2 * difference);
    const double deviation =
        GetDeviationProduct(pair, kExpected) + GetDeviationProduct(pair, kObserved);
    return ColumnEstimate{.column = pair.first,
                          .estimate = MakeEstimate(Measure::kCorrelation, expected, observed,
                                                   {observed - expected, 4 * error / deviation}),
                          .other_column = pair.second};
  }

 private:
  // In normal outputs the rank correlation changes by at least 3 / pi times the correlation.
  static constexpr double kRankSlope = 3 / std::numbers::pi;

  struct Pair {
    std::size_t first = 0;
    std::size_t second = 0;
    double expected_sum = 0;
    EProcess difference{};  // Half the difference of the products.
  };

  double GetDeviationProduct(const Pair& pair, std::size_t arm) const {
    return ranks_[arm][pair.first].GetStandardDeviation() *
           ranks_[arm][pair.second].GetStandardDeviation();
  }

  // A change of 2 Detect in the correlation. As for the variance, the margin widens where products
  // vary more than those of independent components, as when two rare outcomes coincide.
  double GetMargin(const Pair& pair, const Margin& margin) const {
    const double deviation =
        (GetDeviationProduct(pair, kExpected) + GetDeviationProduct(pair, kObserved)) / 2;
    return std::max(
        kRankSlope * margin.detect *
            std::max(deviation, std::numbers::sqrt2 * pair.difference.GetStandardDeviation()),
        margin.GetMinShare() / 2);
  }

  std::size_t component_count_;
  std::vector<Pair> pairs_;
  PerArm<std::vector<EProcess>> ranks_;  // For their moments only.
};

class FftAutocorrelationScore final : public AutocorrelationScore {
 public:
  explicit FftAutocorrelationScore(std::size_t component_count)
      : lags_(component_count / 2 + 1),
        // Zeros at the end keep the circular correlation from wrapping around.
        padded_(std::bit_ceil(component_count + lags_.size())) {
    fft_.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  }

  void Update(const Batch& batch) override {
    PerArm<std::vector<double>> products;
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      ComputeMeanProducts(batch.arms[kExpected].GetRun(run), products[kExpected]);
      if (HasEqualArms(batch, run)) {
        products[kObserved] = products[kExpected];
      } else {
        ComputeMeanProducts(batch.arms[kObserved].GetRun(run), products[kObserved]);
      }
      for (std::size_t index = 0; index < lags_.size(); ++index) {
        Lag& lag = lags_[index];
        PerArm<double> scores{};
        for (const std::size_t arm : kArms) {
          const double product = products[arm][index];
          lag.sums[arm] += product;
          lag.square_sum += product * product;
          scores[arm] = std::clamp((product - lag.center) * lag.factor, -0.5, 0.5);
        }
        lag.difference.Add(scores[kObserved] - scores[kExpected]);
      }
    }
    value_count_ += 2 * static_cast<double>(batch.GetRunCount());
    for (Lag& lag : lags_) {
      lag.center = (lag.sums[kExpected] + lag.sums[kObserved]) / value_count_;
      const double variance = lag.square_sum / value_count_ - lag.center * lag.center;
      lag.factor = 0.5 / (kClipDeviations * std::sqrt(std::max(variance, kMinVariance)));
    }
  }

  void Evaluate(const Margin&, std::vector<Evidence>& evidence) const override {
    for (std::size_t lag = 1; lag < lags_.size(); ++lag) {
      evidence.push_back(TestBothDirections(lags_[lag].difference, lags_.size() - 1));
    }
  }

  std::optional<ColumnEstimate> Describe(const Margin&, std::size_t index) const override {
    const Lag& lag = lags_[index + 1];
    const double expected = GetCorrelationsByLag(kExpected)[index];
    const double observed = GetCorrelationsByLag(kObserved)[index];
    const double error = lag.difference.MeasureMean().standard_error / lag.factor / lags_[0].center;
    Estimate estimate =
        MakeEstimate(Measure::kAutocorrelation, expected, observed, {observed - expected, error});
    estimate.lag = static_cast<std::int64_t>(index + 1);
    return ColumnEstimate{.estimate = estimate};
  }

  std::vector<double> GetCorrelationsByLag(std::size_t arm) const override {
    std::vector<double> correlations;
    for (std::size_t lag = 1; lag < lags_.size(); ++lag) {
      const double variance = lags_[0].sums[arm];
      correlations.push_back(variance > 0 ? std::clamp(lags_[lag].sums[arm] / variance, -1.0, 1.0)
                                          : 0);
    }
    return correlations;
  }

 private:
  // Clipping at 2 standard deviations keeps 99% of the efficiency for a normal shift.
  static constexpr double kClipDeviations = 2;
  // Above the squared rounding error of the transform.
  static constexpr double kMinVariance = 1e-12;

  struct Lag {
    PerArm<double> sums{};
    double square_sum = 0;
    double center = 0;  // These two standardize a product, and are fitted on earlier batches.
    double factor = 0;
    EProcess difference;
  };

  // By the Wiener-Khinchin theorem, in O(n log n).
  void ComputeMeanProducts(std::span<const double> ranks, std::vector<double>& products) {
    std::ranges::copy(ranks, padded_.begin());
    fft_.fwd(spectrum_, padded_);
    for (std::complex<double>& each : spectrum_)
      each = each.real() * each.real() + each.imag() * each.imag();
    fft_.inv(products, spectrum_);
    for (std::size_t lag = 0; lag < lags_.size(); ++lag) {
      products[lag] /= static_cast<double>(ranks.size() - lag);
    }
  }

  std::vector<Lag> lags_;  // From lag 0, which only normalizes the others.
  double value_count_ = 0;
  Eigen::FFT<double> fft_;
  std::vector<double> padded_;
  std::vector<std::complex<double>> spectrum_;
};

// The dataset adaptor of nanoflann. Even points are expected outputs, and odd ones observed.
struct PointCloud {
  std::size_t kdtree_get_point_count() const { return coordinates.size() / dimension; }
  float kdtree_get_pt(std::size_t point, std::size_t axis) const {
    return coordinates[point * dimension + axis];
  }
  template <class Box>
  bool kdtree_get_bbox(Box&) const {
    return false;
  }

  std::size_t dimension = 0;
  std::vector<float> coordinates;
};

class NeighborScore final : public Score {
 public:
  explicit NeighborScore(std::size_t component_count)
      : uses_summaries_(component_count > kMaxPairwiseComponentCount) {
    cloud_.dimension = uses_summaries_ ? kSummaryBlockCount + 1 : component_count;
    max_point_count_ =
        cloud_.dimension <= kMaxLowDimension ? kMaxLowDimensionPointCount : kMaxPointCount;
  }

  void Update(const Batch& batch) override {
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      const bool is_fitting = cloud_.kdtree_get_point_count() < max_point_count_;
      // Once the fit is final, runs are skipped unless some e-value is growing.
      if (!is_fitting && !is_growing_ && ++skipped_run_count_ % kIdleStride != 0) continue;
      points_.clear();
      for (const std::size_t arm : kArms) AppendPoint(batch.arms[arm].GetRun(run), points_);
      if (tree_) ScoreRun(HasEqualArms(batch, run));
      if (!is_fitting) continue;
      pending_.insert(pending_.end(), points_.begin(), points_.end());
      const std::size_t min_size = std::max(2 * kNeighborCounts.back() * cloud_.dimension,
                                            cloud_.coordinates.size() / kRefitDivisor);
      if (pending_.size() >= min_size) Refit();
    }
    is_growing_ = std::ranges::any_of(differences_, [](const EProcess& difference) {
      return difference.ComputeZScore(1) > kGrowingZScore;
    });
  }

  void Evaluate(const Margin&, std::vector<Evidence>& evidence) const override {
    for (const EProcess& difference : differences_) {
      evidence.push_back({.log_e_value = difference.ComputeLogEValue(1, 1),
                          .weight = 1.0 / kNeighborCounts.size(),
                          .z_score = difference.ComputeZScore(1)});
    }
  }

  std::optional<ColumnEstimate> Describe(const Margin&, std::size_t index) const override {
    const Measurement difference = share_differences_[index].MeasureMean();
    return ColumnEstimate{.estimate = MakeEstimate(Measure::kDependence, 0.5 - difference.value / 2,
                                                   0.5 + difference.value / 2, difference)};
  }

 private:
  using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, PointCloud>,
                                                   PointCloud, -1, std::uint32_t>;

  static constexpr std::array<std::size_t, 2> kNeighborCounts = {4, 16};
  // A search costs up to points * dimension operations, so only low dimensions get many points.
  static constexpr std::size_t kMaxLowDimension = 3;
  static constexpr std::size_t kMaxLowDimensionPointCount = 1024;
  static constexpr std::size_t kMaxPointCount = 512;
  static constexpr std::size_t kRefitDivisor = 8;  // The tree is rebuilt after each eighth more.
  static constexpr std::size_t kIdleStride = 4;
  static constexpr double kGrowingZScore = 1.5;
  static constexpr std::size_t kSummaryBlockCount = 4;

  // A long output is summarized by the mean rank of each quarter, and the mean squared rank.
  void AppendPoint(std::span<const double> ranks, std::vector<float>& points) const {
    if (!uses_summaries_) {
      for (const double rank : ranks) points.push_back(static_cast<float>(rank));
      return;
    }
    const std::size_t block_size = ranks.size() / kSummaryBlockCount;
    for (std::size_t block = 0; block < kSummaryBlockCount; ++block) {
      const std::span<const double> values = ranks.subspan(block * block_size, block_size);
      points.push_back(static_cast<float>(std::reduce(values.begin(), values.end()) /
                                          static_cast<double>(block_size)));
    }
    const double square_sum = std::transform_reduce(ranks.begin(), ranks.end(), ranks.begin(), 0.0);
    points.push_back(static_cast<float>(square_sum / static_cast<double>(ranks.size())));
  }

  void ScoreRun(bool has_equal_arms) {
    PerArm<std::array<double, kNeighborCounts.size()>> shares{};
    for (const std::size_t arm : kArms) {
      if (has_equal_arms) break;
      std::array<std::uint32_t, kNeighborCounts.back()> neighbors{};
      std::array<float, kNeighborCounts.back()> distances{};
      tree_->knnSearch(&points_[arm * cloud_.dimension], neighbors.size(), neighbors.data(),
                       distances.data());
      for (std::size_t index = 0; index < kNeighborCounts.size(); ++index) {
        const std::span nearest(neighbors.data(), kNeighborCounts[index]);
        const auto count = std::ranges::count_if(
            nearest, [](std::uint32_t point) { return point % 2 == kObserved; });
        shares[arm][index] = static_cast<double>(count) / static_cast<double>(nearest.size());
      }
    }
    for (std::size_t index = 0; index < kNeighborCounts.size(); ++index) {
      // A share of k neighbours has a standard deviation of 0.5 / sqrt(k), and is clipped at 2 of
      // them.
      const double factor = std::sqrt(kNeighborCounts[index]) / 2;
      const auto standardize = [&](std::size_t arm) {
        return std::clamp((shares[arm][index] - 0.5) * factor, -0.5, 0.5);
      };
      differences_[index].Add(standardize(kObserved) - standardize(kExpected));
      share_differences_[index].Add(shares[kObserved][index] - shares[kExpected][index]);
    }
  }

  void Refit() {
    cloud_.coordinates.insert(cloud_.coordinates.end(), pending_.begin(), pending_.end());
    pending_.clear();
    tree_.emplace(static_cast<int>(cloud_.dimension), cloud_);
  }

  bool uses_summaries_;
  std::size_t max_point_count_ = 0;
  PointCloud cloud_;
  std::vector<float> pending_;  // Points that are not in the tree yet.
  std::vector<float> points_;   // Of the current run.
  std::optional<Tree> tree_;
  std::array<EProcess, kNeighborCounts.size()> differences_;
  std::array<EProcess, kNeighborCounts.size()> share_differences_;
  std::size_t skipped_run_count_ = 0;
  bool is_growing_ = false;
};

}  // namespace

std::unique_ptr<Score> MakeCorrelationScore(std::size_t component_count) {
  return std::make_unique<CorrelationScore>(component_count);
}

std::unique_ptr<Score> MakeNeighborScore(std::size_t component_count) {
  return std::make_unique<NeighborScore>(component_count);
}

std::unique_ptr<AutocorrelationScore> MakeAutocorrelationScore(std::size_t component_count) {
  return std::make_unique<FftAutocorrelationScore>(component_count);
}

}  // namespace metamorph::internal::sequential
