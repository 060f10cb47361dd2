#ifndef METAMORPH_SRC_STATS_TIES_H_
#define METAMORPH_SRC_STATS_TIES_H_

// The tie tolerance, and the iteration over tie groups that every rank test uses.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"

namespace metamorph::stats {

class TieRule {
 public:
  // `data_range` covers all the values that the test compares.
  TieRule(ValueRange data_range, const Options& options);

  // The largest distance at which another value is tied with `value`.
  double GetTolerance(double value) const {
    return absolute_ + relative_ * std::min(std::abs(value), std::numeric_limits<double>::max());
  }
  // The same for x - y, which inherits the rounding of its terms.
  double GetDifferenceTolerance(double x, double y) const {
    return GetTolerance(std::max(std::abs(x), std::abs(y)));
  }
  bool AreTied(double a, double b) const {
    return a == b || std::abs(a - b) <= GetDifferenceTolerance(a, b);
  }
  bool IsConstant(ValueRange range) const { return AreTied(range.low, range.high); }

 private:
  double absolute_ = 0;
  double relative_ = 0;
};

std::vector<double> SortCopy(Sample sample);

// Two independent samples in one ascending order.
class PooledOrder {
 public:
  PooledOrder(const ArgumentValidator& validator, Sample x, Sample y, const Options& options);

  // Calls visit(x_count, y_count) for each group of tied values, in ascending order. Distances are
  // measured from a group's first value, so ties are not transitive.
  template <class Visit>
  void ForEachTie(Visit visit) const {
    const std::size_t n = x_.size();
    const std::size_t m = y_.size();
    for (std::size_t i = 0, j = 0; i < n || j < m;) {
      const double first = std::min(i < n ? x_[i] : kInfinity, j < m ? y_[j] : kInfinity);
      const double last = std::isinf(first) ? first
                                            : std::min(first + rule_.GetTolerance(first),
                                                       std::numeric_limits<double>::max());
      const std::size_t i_before = i;
      const std::size_t j_before = j;
      while (i < n && x_[i] <= last) ++i;
      while (j < m && y_[j] <= last) ++j;
      visit(static_cast<double>(i - i_before), static_cast<double>(j - j_before));
    }
  }

 private:
  TieRule rule_;
  std::vector<double> x_;
  std::vector<double> y_;
};

// A group of pairs whose differences have equal magnitudes.
struct SignedTie {
  double positive = 0;
  double negative = 0;
};

struct SignedOrder {
  double zeros = 0;
  std::vector<SignedTie> ties;  // Smallest first.
};

SignedOrder OrderDifferences(Sample x, Sample y, ValueRange data_range, const Options& options);

}  // namespace metamorph::stats

#endif  // METAMORPH_SRC_STATS_TIES_H_
