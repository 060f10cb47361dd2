#include "inference/fixed_sample/method_selection.h"

#include <algorithm>
#include <cstddef>

namespace metamorph::internal::fixed_sample {
namespace {

bool HasTolerance(const Claim& claim) { return claim.GetTolerance(1) > 0; }

// The tests of spread compare by ratio, so they cannot add to a variance.
bool IsRatio(const Claim& claim) {
  return claim.scale > 0 && claim.shift == 0 && claim.within.value_or(0) == 0;
}

bool IsSuitable(Method method, const Claim& claim) {
  if (IsTTest(method)) return true;
  if (claim.pooled) return false;
  if (claim.statistic == Statistic::kVariance) return IsSpreadTest(method) && IsRatio(claim);
  if (claim.statistic == Statistic::kMean) {
    return method == Method::kRankSum || method == Method::kSignedRank;
  }
  if (!IsSpreadTest(method)) return true;
  // Mood's test assumes equal medians, which a tolerated shift breaks.
  return claim.order == Order::kEqual && !(method == Method::kMood && HasTolerance(claim));
}

std::vector<Method> GetDefaultMethods(const Claim& claim) {
  if (claim.statistic != Statistic::kDistribution) return {Method::kWelch};
  if (claim.order != Order::kEqual) return {Method::kRankSum};
  return {Method::kRankSum, HasTolerance(claim) ? Method::kBrownForsythe : Method::kMood};
}

Reason FindErrorReason(const Column& column, const TestParameters& parameters) {
  const Claim& claim = column.claim;
  if (claim.pooled && (UsesCountTest(column) || claim.statistic == Statistic::kDistribution)) {
    return Reason::kPooledWithoutMoment;
  }
  if (column.source().values.empty() || column.follow_up().values.empty()) return Reason::kEmptyArm;
  if (column.categorical &&
      (claim.order != Order::kEqual || claim.statistic != Statistic::kDistribution)) {
    return Reason::kUnorderedCategories;
  }
  if (column.categorical && HasTolerance(claim)) return Reason::kCategoryTolerance;
  const bool has_no_method =
      UsesCountTest(column) ? SharesSeeds(parameters) : SelectMethods(column, parameters).empty();
  return has_no_method ? Reason::kNoSuitableMethod : Reason::kNone;
}

}  // namespace

bool SharesSeeds(const TestParameters& parameters) {
  return !parameters.independent_seeds && !parameters.methods.empty() &&
         std::ranges::all_of(parameters.methods, IsPaired);
}

std::vector<Method> SelectMethods(const Column& column, const TestParameters& parameters) {
  if (UsesCountTest(column)) return {};
  if (parameters.methods.empty()) return GetDefaultMethods(column.claim);
  std::vector<Method> methods = parameters.methods;
  std::erase_if(methods, [&](Method method) { return !IsSuitable(method, column.claim); });
  // Using(kWelch, kF) over a mean and a variance means one test for each.
  if (column.claim.statistic == Statistic::kVariance &&
      std::ranges::any_of(methods, IsSpreadTest)) {
    std::erase_if(methods, IsTTest);
  }
  return methods;
}

std::optional<Decision> FindUnsupportedClaim(std::span<const Column> columns,
                                             const TestParameters& parameters) {
  std::vector<Method> unused = parameters.methods;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    if (const Reason reason = FindErrorReason(column, parameters); reason != Reason::kNone) {
      return Decision{.verdict = Verdict::kError,
                      .reason = reason,
                      .column_index = index,
                      .is_categorical = column.categorical,
                      .arm_index = column.source().values.empty() ? 0u : 1u};
    }
    for (const Method method : SelectMethods(column, parameters)) std::erase(unused, method);
  }
  if (unused.empty() || columns.empty()) return std::nullopt;
  return Decision{.verdict = Verdict::kError,
                  .reason = Reason::kUnusedMethod,
                  .is_categorical = columns.front().categorical,
                  .method = unused.front()};
}

}  // namespace metamorph::internal::fixed_sample
