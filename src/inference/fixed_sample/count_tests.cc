// Categories and quantiles, by Fisher's exact test on counts.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "inference/fixed_sample/column_tests.h"
#include "inference/fixed_sample/method_estimates.h"
#include "metamorph/stats.h"

namespace metamorph::internal::fixed_sample {
namespace {

double CompareCounts(double observed, double expected, double runs, int direction) {
  return stats::FisherExactTest(std::array{observed, runs - observed},
                                std::array{expected, runs - expected},
                                {.alternative = GetAlternative(direction)})
      .p_value;
}

// The median test (Brown and Mood, 1951), at any level: are too many of the values above the pooled
// quantile follow-ups? Ties count against the alternative, since two discrete outputs can share a
// quantile and still differ in how often they hit it.
double RunMedianTest(const Sample& sample, int direction) {
  const std::vector<double>& observed = sample.observed.GetOriginalValues();
  const std::vector<double> edge = MoveToToleranceEdge(sample, direction);
  const double tie_offset = direction * GetTieTolerance(sample);
  struct Item {
    double value;
    int follow_up;
  };
  std::vector<Item> items;
  items.reserve(2 * edge.size());
  for (const double value : observed) items.push_back({value, 1});
  for (const double value : edge) items.push_back({value + tie_offset, 0});

  const double above = CountAboveQuantile(sample.claim.quantile, std::ssize(edge));
  const auto cut = items.end() - static_cast<std::ptrdiff_t>(above);
  std::nth_element(items.begin(), cut, items.end(), [&](const Item& a, const Item& b) {
    return a.value != b.value ? a.value < b.value
                              : direction * a.follow_up > direction * b.follow_up;
  });
  const auto follow_ups = static_cast<double>(
      std::count_if(cut, items.end(), [](const Item& item) { return item.follow_up == 1; }));
  return CompareCounts(follow_ups, above - follow_ups, static_cast<double>(edge.size()), direction);
}

std::vector<double> CountCategories(const Series& series, std::size_t categories) {
  std::vector<double> counts(categories);
  for (const double index : series.values) ++counts[static_cast<std::size_t>(index)];
  return counts;
}

}  // namespace

double CountAboveQuantile(double quantile, std::int64_t runs) {
  return std::round((1 - quantile) * 2 * static_cast<double>(runs));
}

TestResult TestQuantile(const Sample& sample) {
  return {ComputePValues(sample.claim.order, true,
                         [&](int direction) { return RunMedianTest(sample, direction); }),
          EstimateQuantile(sample, sample.claim.quantile)};
}

std::vector<TestResult> TestCategories(const Column& column) {
  const std::vector<double> expected = CountCategories(column.source(), column.categories.size());
  const std::vector<double> observed =
      CountCategories(column.follow_up(), column.categories.size());
  const auto runs = static_cast<double>(column.source().values.size());
  std::vector<TestResult> results;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (expected[i] + observed[i] == 0) continue;
    results.push_back({{CompareCounts(observed[i], expected[i], runs, 0)},
                       EstimateShare(expected[i], observed[i], runs)});
    results.back().estimate.category = column.categories[i];
  }
  // Of two categories, the second only mirrors the first.
  if (results.size() == 2) results.pop_back();
  return results;
}

double ComputeMinCountPValue(const Claim& claim, double outcome_count, std::int64_t runs) {
  const auto n = static_cast<double>(runs);
  const double on_one_side = std::min(outcome_count, n);
  return CompareCounts(on_one_side, outcome_count - on_one_side, n,
                       claim.order == Order::kEqual ? 0 : 1);
}

}  // namespace metamorph::internal::fixed_sample
