#ifndef METAMORPH_SRC_INFERENCE_SEQUENTIAL_PARTITION_H_
#define METAMORPH_SRC_INFERENCE_SEQUENTIAL_PARTITION_H_

#include <cstddef>
#include <span>
#include <vector>

#include "inference/sequential/column_summary.h"

namespace metamorph::internal::sequential {

// The least cut above `value` and the values that tie with it, or the greatest cut below them.
double PlaceCut(double value, int side, const ValueTolerance& tolerance);

// Divides the real line into bins of about equal probability, and finer ones in the tails. No cut
// separates two values of the sample that differ by rounding alone.
class Partition {
 public:
  Partition() = default;
  Partition(std::span<const double> sorted_values, const ValueTolerance& tolerance,
            std::vector<double> extra_cuts);

  // The number of cuts below `value`. std::lower_bound mispredicts branches, at 4 times the cost.
  std::size_t FindBin(double value) const {
    const double* first = cuts_.data();
    for (std::size_t count = cuts_.size(); count > 1; count -= count / 2) {
      first += first[count / 2 - 1] < value ? count / 2 : 0;
    }
    return static_cast<std::size_t>(first - cuts_.data());
  }
  std::size_t GetBinCount() const { return cuts_.size(); }
  std::size_t median_bin() const { return median_bin_; }
  double GetUpperCut(std::size_t bin) const { return cuts_[bin]; }
  // The mid-rank of the bin in the sample, in [0, 1].
  double GetLevel(std::size_t bin) const { return levels_[bin]; }

 private:
  std::vector<double> cuts_ = {kInfinity};  // The upper ends of the bins.
  std::vector<double> levels_ = {0.5};
  std::size_t median_bin_ = 0;
};

}  // namespace metamorph::internal::sequential

#endif  // METAMORPH_SRC_INFERENCE_SEQUENTIAL_PARTITION_H_
