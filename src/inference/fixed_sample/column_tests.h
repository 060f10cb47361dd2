#ifndef METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_COLUMN_TESTS_H_
#define METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_COLUMN_TESTS_H_

// Applies a test of metamorph::stats to a column. The follow-up arm is always the test's x.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "inference/fixed_sample/sample.h"
#include "inference/hypothesis_test.h"
#include "metamorph/stats.h"

namespace metamorph::internal::fixed_sample {

struct PValues {
  double p_forbidden = 1;  // Of a difference that the claim forbids.
  double p_claimed = 1;    // Of the change that a strict order claims.
};

struct TestResult {
  PValues p_values;
  Estimate estimate;  // Its `detectable` holds the tolerance alone.
};

// Directions are +1 for a follow-up above the tolerance, -1 for one below it, and 0 for either.
constexpr stats::Alternative GetAlternative(int direction) {
  if (direction == 0) return stats::Alternative::kTwoSided;
  return direction > 0 ? stats::Alternative::kGreater : stats::Alternative::kLess;
}

// Calls p_value(direction) for the directions that the order requires. With `two_edges`, equality
// is tested at each edge of the tolerance, since no single two-sided test covers both.
template <class Function>
PValues ComputePValues(Order order, bool two_edges, Function p_value) {
  if (const int direction = Direction(order); direction != 0) {
    return {p_value(-direction), IsStrict(order) ? p_value(direction) : 1};
  }
  return {two_edges ? std::min(1.0, 2 * std::min(p_value(1), p_value(-1))) : p_value(0)};
}

bool HasInfinity(const Sample& sample);
// Each expected value, moved to the edge of the tolerance.
std::vector<double> MoveToToleranceEdge(const Sample& sample, int direction);
// How close two values must be to count as equal.
double GetTieTolerance(const Sample& sample);

// Throws std::invalid_argument if the method cannot take the values.
TestResult TestNumbers(const Sample& sample, Method method);
TestResult TestQuantile(const Sample& sample);
// One finding for each category, against all the others.
std::vector<TestResult> TestCategories(const Column& column);

// The smallest p-value that any outcome of this many runs per arm could give.
double ComputeMinPValue(Method method, const Claim& claim, std::int64_t runs);
// The same for an outcome that occurs `outcome_count` times in both arms together.
double ComputeMinCountPValue(const Claim& claim, double outcome_count, std::int64_t runs);
// How many values of both arms lie above the pooled quantile.
double CountAboveQuantile(double quantile, std::int64_t runs);

}  // namespace metamorph::internal::fixed_sample

#endif  // METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_COLUMN_TESTS_H_
