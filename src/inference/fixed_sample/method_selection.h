#ifndef METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_METHOD_SELECTION_H_
#define METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_METHOD_SELECTION_H_

// Selects the fixed-sample tests for a claim.

#include <optional>
#include <span>
#include <vector>

#include "inference/hypothesis_test.h"

namespace metamorph::internal::fixed_sample {

constexpr bool IsTTest(Method method) {
  return method == Method::kWelch || method == Method::kStudent || method == Method::kPairedT;
}
constexpr bool IsPaired(Method method) {
  return method == Method::kPairedT || method == Method::kSignedRank;
}
constexpr bool IsSpreadTest(Method method) {
  return method == Method::kMood || method == Method::kBrownForsythe || method == Method::kF;
}

constexpr bool AcceptsInfinities(Method method) {
  return !IsTTest(method) && method != Method::kBrownForsythe && method != Method::kF;
}

// Paired tests stay valid on independent seeds, but the others do not on shared ones.
bool SharesSeeds(const TestParameters& parameters);

// Categories and quantiles are tested by counting, with Fisher's test, whatever Using names.
inline bool UsesCountTest(const Column& column) {
  return column.categorical || column.claim.statistic == Statistic::kQuantile;
}

// The named tests that suit the column's claim, or its defaults if none are named.
std::vector<Method> SelectMethods(const Column& column, const TestParameters& parameters);

// An error decision, if the tests do not apply to these columns.
std::optional<Decision> FindUnsupportedClaim(std::span<const Column> columns,
                                             const TestParameters& parameters);

}  // namespace metamorph::internal::fixed_sample

#endif  // METAMORPH_SRC_INFERENCE_FIXED_SAMPLE_METHOD_SELECTION_H_
