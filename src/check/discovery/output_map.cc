#include "check/discovery/output_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "check/discovery/linear_algebra.h"
#include "metamorph/internal/claim.h"

namespace metamorph::internal {
namespace {

constexpr double kMinInlierShare = 0.8;

// Three times the coefficients of the largest map.
constexpr std::size_t kMinDistinctValueCount = 18;

// The degrees of numerator and denominator, simplest first.
constexpr auto kRationalDegrees = std::to_array<std::pair<int, int>>(
    {{0, 1}, {2, 0}, {1, 1}, {3, 0}, {1, 2}, {2, 1}, {2, 2}, {3, 2}});

double EvaluatePolynomial(const std::vector<Constant>& coefficients, double x) {
  double sum = 0;
  for (std::size_t i = coefficients.size(); i-- > 0;) sum = sum * x + coefficients[i].value;
  return sum;
}

class MapFitter {
 public:
  MapFitter(std::span<const ValuePair> pairs, const OutputPart& part)
      : pairs_(pairs),
        max_error_(GetMaxNumericalError(part, pairs)),
        snap_tolerance_(std::min(max_error_, 1e-5)),
        magnitude_(ComputeTypicalMagnitude(pairs)) {}

  // Medians make these fits robust against a region in which the relation fails.
  void TryScalingAndShift() {
    if (const auto scale = SnapMedian([](ValuePair p) { return p.follow_up / p.source; }, 0))
      Try(OutputMap::MakeAffine(*scale, {}));
    TryShift(MakeDecimalConstant(1));
  }

  void TryAffineMap() {
    ValuePair previous = pairs_.back();
    const auto slope = [&previous](ValuePair pair) {
      const ValuePair other = std::exchange(previous, pair);
      return (pair.follow_up - other.follow_up) / (pair.source - other.source);
    };
    if (const auto scale = SnapMedian(slope, 0)) TryShift(*scale);
  }

  void TryRationalMaps() {
    for (const auto& [numerator_degree, denominator_degree] : kRationalDegrees) {
      // The first nonzero coefficient of the denominator is 1.
      for (int unit_degree = 0; unit_degree <= denominator_degree; ++unit_degree) {
        if (has_exact_map()) return;
        if (auto map = FitRationalMap(numerator_degree, unit_degree, denominator_degree)) Try(*map);
      }
    }
  }

  void Try(const OutputMap& map) {
    if (map.IsAffine() && map.scale().value == 0) return;
    std::vector<double> inliers;
    double max_error = 0;
    for (const auto& [source, follow_up] : pairs_) {
      const double error =
          std::abs(follow_up - map.Evaluate(source)) / std::max(std::abs(follow_up), magnitude_);
      if (!(error <= max_error_)) continue;
      inliers.push_back(source);
      max_error = std::max(max_error, error);
    }
    const double share = static_cast<double>(inliers.size()) / static_cast<double>(pairs_.size());
    if (share < (map.IsAffine() ? kMinInlierShare : 1)) return;
    // A shift of huge outputs is within the tolerance of the identity, but fits far better.
    if (best_ && share <= best_share_ && !(share == best_share_ && 1e4 * max_error < best_error_))
      return;
    std::ranges::sort(inliers);
    inliers.erase(std::ranges::unique(inliers).begin(), inliers.end());
    const bool is_informative = inliers.size() >= kMinDistinctValueCount;
    if (!is_informative && !map.IsAffine()) return;
    best_ = {map, is_informative};
    best_share_ = share;
    best_error_ = max_error < 1e-13 ? 0 : max_error;
  }

  bool has_exact_map() const { return best_share_ == 1; }
  const std::optional<FittedMap>& best() const { return best_; }

 private:
  // `noise` is the absolute error of the median beyond its relative one.
  template <class Function>
  std::optional<Constant> SnapMedian(Function function, double noise) const {
    std::vector<double> values;
    for (const ValuePair& pair : pairs_) {
      if (const double value = function(pair); std::isfinite(value)) values.push_back(value);
    }
    const double median = ComputeUpperMedian(values);
    return SnapExactValue(median, snap_tolerance_ * std::abs(median) + noise);
  }

  void TryShift(const Constant& scale) {
    const auto difference = [&](ValuePair p) { return p.follow_up - scale.value * p.source; };
    if (const auto shift = SnapMedian(difference, 1e-14 * magnitude_))
      Try(OutputMap::MakeAffine(scale, *shift));
  }

  // Solves numerator(x) - y * denominator(x) = 0 for the coefficients.
  std::optional<OutputMap> FitRationalMap(int numerator_degree, int unit_degree,
                                          int denominator_degree) const {
    const auto numerator_size = static_cast<std::size_t>(numerator_degree) + 1;
    std::vector<RealVector> columns(numerator_size +
                                    static_cast<std::size_t>(denominator_degree - unit_degree));
    RealVector target;
    for (const auto& [x, y] : pairs_) {
      // Without it, the rows near a pole would dominate.
      const double weight =
          1 / std::max(std::pow(1 + std::abs(x), numerator_degree),
                       std::abs(y) * std::pow(1 + std::abs(x), denominator_degree));
      auto column = columns.begin();
      for (int degree = 0; degree <= numerator_degree; ++degree)
        (column++)->push_back(weight * std::pow(x, degree));
      for (int degree = unit_degree + 1; degree <= denominator_degree; ++degree)
        (column++)->push_back(-weight * y * std::pow(x, degree));
      target.push_back(weight * y * std::pow(x, unit_degree));
    }
    const auto coefficients = SolveLinearSystem(columns, target, max_error_);
    if (!coefficients) return std::nullopt;

    OutputMap map{{}, std::vector<Constant>(static_cast<std::size_t>(unit_degree))};
    if (denominator_degree > 0) map.denominator.push_back(MakeDecimalConstant(1));
    for (const double coefficient : *coefficients) {
      const auto constant = SnapFraction(coefficient, 1e-4);
      if (!constant) return std::nullopt;
      (map.numerator.size() < numerator_size ? map.numerator : map.denominator)
          .push_back(*constant);
    }
    // A map of a lower degree has been tried already.
    if (map.numerator.back().value == 0 ||
        (denominator_degree > 0 && map.denominator.back().value == 0))
      return std::nullopt;
    return map;
  }

  std::span<const ValuePair> pairs_;
  double max_error_;
  double snap_tolerance_;
  double magnitude_;
  std::optional<FittedMap> best_;
  double best_share_ = 0;
  double best_error_ = 0;
};

}  // namespace

OutputMap OutputMap::MakeAffine(Constant scale, Constant shift) {
  return {{std::move(shift), std::move(scale)}};
}

double OutputMap::Evaluate(double source) const {
  const double value = EvaluatePolynomial(numerator, source);
  return denominator.empty() ? value : value / EvaluatePolynomial(denominator, source);
}

// 5e-7 for a double, which admits a truncated series or an iterative solver. It is relative to the
// spread of values that have a large offset, such as timestamps, or it would hide their changes.
double GetMaxNumericalError(const OutputPart& part, std::span<const ValuePair> pairs) {
  if (part.epsilon == 0) return 1e-15;
  if (pairs.empty()) return GetRelativeRoundingTolerance(part.epsilon);
  const auto [low, high] = std::ranges::minmax(pairs, {}, &ValuePair::follow_up);
  const double spread = (high.follow_up - low.follow_up) / ComputeTypicalMagnitude(pairs);
  return std::max(GetRelativeRoundingTolerance(part.epsilon),
                  std::pow(part.epsilon, 0.4) * std::min(1.0, spread));
}

double ComputeUpperMedian(std::vector<double>& values) {
  if (values.empty()) return std::numeric_limits<double>::quiet_NaN();
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

double ComputeTypicalMagnitude(std::span<const ValuePair> pairs) {
  std::vector<double> magnitudes;
  for (const ValuePair& pair : pairs) {
    if (pair.follow_up != 0) magnitudes.push_back(std::abs(pair.follow_up));
  }
  return magnitudes.empty() ? 1 : ComputeUpperMedian(magnitudes);
}

std::optional<FittedMap> FitOutputMap(std::span<const ValuePair> pairs, const OutputPart& part,
                                      bool tries_nonlinear_maps) {
  if (pairs.empty()) return FittedMap();
  MapFitter fitter(pairs, part);
  fitter.Try(OutputMap());
  if (part.has_labels) return fitter.best();
  fitter.TryScalingAndShift();
  if (part.IsPlainNumber() && !fitter.has_exact_map()) {
    fitter.TryAffineMap();
    if (tries_nonlinear_maps && part.epsilon > 0) fitter.TryRationalMaps();
  }
  return fitter.best();
}

}  // namespace metamorph::internal
