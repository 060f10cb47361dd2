#ifndef METAMORPH_SRC_STATS_SUM_H_
#define METAMORPH_SRC_STATS_SUM_H_

#include <array>
#include <cstddef>

namespace metamorph::stats {

// The sums of first(i) and second(i) for i < count. Each uses four accumulators, which compilers
// vectorize, and which have less rounding error than one.
template <class First, class Second>
std::array<double, 2> ComputeTwoSums(std::size_t count, First first, Second second) {
  std::array<double, 4> a{}, b{};
  const auto add = [&](std::size_t lane, std::size_t i) {
    a[lane] += first(i);
    b[lane] += second(i);
  };
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    add(0, i);
    add(1, i + 1);
    add(2, i + 2);
    add(3, i + 3);
  }
  for (; i < count; ++i) add(0, i);
  return {(a[0] + a[2]) + (a[1] + a[3]), (b[0] + b[2]) + (b[1] + b[3])};
}

template <class Term>
double ComputeSum(std::size_t count, Term term) {
  return ComputeTwoSums(count, term, [](std::size_t) { return 0.0; })[0];
}

}  // namespace metamorph::stats

#endif  // METAMORPH_SRC_STATS_SUM_H_
