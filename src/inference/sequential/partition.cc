#include "inference/sequential/partition.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace metamorph::internal::sequential {
namespace {

// Bins have this probability, except in the tails, where it halves down to the second value.
constexpr double kBinProbability = 1.0 / 64;
constexpr double kMinTailProbability = 1.0 / 1024;

}  // namespace

double PlaceCut(double value, int side, const ValueTolerance& tolerance) {
  const double cut = value + side * tolerance.GetRounding(value);
  return side > 0 ? cut : std::nextafter(cut, -kInfinity);
}

Partition::Partition(std::span<const double> sorted_values, const ValueTolerance& tolerance,
                     std::vector<double> extra_cuts)
    : cuts_(std::move(extra_cuts)) {
  cuts_.push_back(kInfinity);
  const auto size = static_cast<double>(sorted_values.size());
  for (double tail = 0; tail <= 0.5;
       tail += std::clamp(tail, kMinTailProbability, kBinProbability)) {
    const auto index = static_cast<std::size_t>(tail * size);
    cuts_.push_back(PlaceCut(sorted_values[index], -1, tolerance));
    cuts_.push_back(
        PlaceCut(sorted_values.rbegin()[static_cast<std::ptrdiff_t>(index)], 1, tolerance));
  }
  std::ranges::sort(cuts_);
  cuts_.erase(std::unique(cuts_.begin(), cuts_.end()), cuts_.end());
  cuts_.shrink_to_fit();

  levels_.resize(cuts_.size());
  double share_below = 0;
  for (std::size_t bin = 0; bin < cuts_.size(); ++bin) {
    const auto count = std::ranges::upper_bound(sorted_values, cuts_[bin]) - sorted_values.begin();
    const double share = static_cast<double>(count) / size;
    levels_[bin] = (share_below + share) / 2;
    share_below = share;
  }
  median_bin_ = FindBin(sorted_values[sorted_values.size() / 2]);
}

}  // namespace metamorph::internal::sequential
