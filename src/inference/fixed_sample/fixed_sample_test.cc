// Runs(n): one look, at which Holm's method holds all tests of all columns to one Alpha.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "inference/fixed_sample/column_tests.h"
#include "inference/fixed_sample/method_estimates.h"
#include "inference/fixed_sample/method_selection.h"
#include "inference/hypothesis_test.h"
#include "metamorph/stats.h"
#include "stats/distributions.h"

namespace metamorph::internal {
namespace fixed_sample {
namespace {

struct ColumnResult : TestResult {
  std::size_t column = 0;
};

// The fewest runs, from `runs` up, at which a test could give a p-value of at most `level`.
std::int64_t FindMinRunCount(const std::function<double(std::int64_t)>& compute_min_p_value,
                             std::int64_t runs, double level) {
  constexpr std::int64_t kMaxSearchedRunCount = 100'000'000'000;
  std::int64_t sufficient = runs;
  while (sufficient < kMaxSearchedRunCount && compute_min_p_value(sufficient) > level) {
    runs = sufficient;
    sufficient *= 2;
  }
  while (sufficient - runs > 1) {
    const std::int64_t middle = runs + (sufficient - runs) / 2;
    (compute_min_p_value(middle) > level ? runs : sufficient) = middle;
  }
  return sufficient;
}

class FixedSampleTest final : public HypothesisTest {
 public:
  explicit FixedSampleTest(TestParameters parameters)
      : parameters_(std::move(parameters)), run_count_(parameters_.runs.value()) {}

  bool SharesSeeds() const override { return fixed_sample::SharesSeeds(parameters_); }
  std::int64_t GetNextRunCount() const override { return run_count_; }
  std::int64_t GetExpectedRunCount() const override { return run_count_; }

  std::optional<Decision> ConsumeBatch(std::span<Column> columns) override {
    if (std::optional<Decision> error = FindUnsupportedClaim(columns, parameters_)) return error;
    // Categories are tested first, because their number counts toward each test's share of Alpha.
    std::vector<ColumnResult> entries;
    std::size_t tests = 0;
    for (std::size_t index = 0; index < columns.size(); ++index) {
      if (columns[index].categorical) {
        for (TestResult& result : TestCategories(columns[index]))
          entries.push_back({std::move(result), index});
      } else {
        tests +=
            UsesCountTest(columns[index]) ? 1 : SelectMethods(columns[index], parameters_).size();
      }
    }
    const double level = parameters_.alpha / static_cast<double>(tests + entries.size());
    if (const std::int64_t needed = ComputeRequiredRunCount(columns, level); needed > run_count_) {
      return Decision{
          .verdict = Verdict::kError, .reason = Reason::kTooFewRuns, .runs_needed = needed};
    }
    if (std::optional<Decision> error = FindRareCategories(columns, entries, level)) return error;
    if (std::optional<Decision> error = TestNumericColumns(columns, entries)) return error;
    return MakeDecision(columns, entries, level);
  }

 private:
  std::int64_t ComputeRequiredRunCount(std::span<const Column> columns, double level) const {
    std::int64_t needed = run_count_;
    const Column* previous = nullptr;
    for (const Column& column : columns) {
      if (previous != nullptr && previous->claim_index == column.claim_index &&
          previous->categorical == column.categorical) {
        continue;
      }
      previous = &column;
      const Claim& claim = column.claim;
      const auto counted = [&](std::int64_t runs) {
        return ComputeMinCountPValue(
            claim, CountAboveQuantile(column.categorical ? 0.5 : claim.quantile, runs), runs);
      };
      if (UsesCountTest(column)) needed = FindMinRunCount(counted, needed, level);
      for (const Method method : SelectMethods(column, parameters_)) {
        const auto compute_min_p_value = [&](std::int64_t runs) {
          return ComputeMinPValue(method, claim, runs);
        };
        needed = FindMinRunCount(compute_min_p_value, needed, level);
      }
    }
    return needed;
  }

  // If no category repeats often enough, no difference could be significant.
  std::optional<Decision> FindRareCategories(std::span<const Column> columns,
                                             const std::vector<ColumnResult>& entries,
                                             double level) const {
    std::map<std::size_t, std::vector<double>> shares;
    for (const ColumnResult& entry : entries) {
      shares[entry.column].push_back(entry.estimate.expected + entry.estimate.observed);
    }
    for (const auto& [column, of_column] : shares) {
      if (of_column.size() == 1) continue;
      const double max_share = std::min(1.0, std::ranges::max(of_column));
      const double count = std::round(max_share * static_cast<double>(run_count_));
      if (ComputeMinCountPValue(columns[column].claim, count, run_count_) > level) {
        return Decision{
            .verdict = Verdict::kError, .reason = Reason::kRareCategories, .column_index = column};
      }
    }
    return std::nullopt;
  }

  // Returns an error decision if a method does not accept the values.
  std::optional<Decision> TestNumericColumns(std::span<const Column> columns,
                                             std::vector<ColumnResult>& entries) const {
    for (std::size_t index = 0; index < columns.size(); ++index) {
      if (columns[index].categorical) continue;
      const Sample sample(columns[index], columns[index].claim);
      if (UsesCountTest(columns[index])) entries.push_back({TestQuantile(sample), index});
      for (const Method method : SelectMethods(columns[index], parameters_)) {
        Decision error{.verdict = Verdict::kError,
                       .reason = Reason::kInfiniteValue,
                       .column_index = index,
                       .method = method};
        if (!AcceptsInfinities(method) && HasInfinity(sample)) return error;
        try {
          entries.push_back({TestNumbers(sample, method), index});
        } catch (const std::invalid_argument& exception) {
          error.reason = Reason::kMethodRejectedValues;
          error.exception_message = exception.what();
          return error;
        }
      }
    }
    return std::nullopt;
  }

  // Marks the tests that found a forbidden difference.
  bool MarkDifferences(std::vector<ColumnResult>& entries) const {
    std::vector<double> p_values;
    p_values.reserve(entries.size());
    for (const ColumnResult& entry : entries) p_values.push_back(entry.p_values.p_forbidden);
    const std::vector<double> adjusted = stats::Holm(p_values);
    bool any = false;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (adjusted[i] > parameters_.alpha) continue;
      any = entries[i].estimate.at_fault = true;
      entries[i].estimate.p_value = p_values[i];
    }
    return any;
  }

  // Marks the tests of each strict order for which none of them found the claimed change.
  bool MarkMissingChanges(std::span<const Column> columns,
                          std::vector<ColumnResult>& entries) const {
    std::map<std::size_t, std::vector<Estimate*>> orders;
    for (ColumnResult& entry : entries) {
      const Column& column = columns[entry.column];
      if (IsStrict(column.claim.order)) orders[column.claim_index].push_back(&entry.estimate);
    }
    bool any = false;
    for (const auto& [claim_index, estimates] : orders) {
      const double level = parameters_.alpha / static_cast<double>(estimates.size());
      if (std::ranges::any_of(estimates, [&](auto* e) { return e->p_value <= level; })) continue;
      for (Estimate* estimate : estimates) any = estimate->at_fault = true;
    }
    return any;
  }

  Decision MakeDecision(std::span<const Column> columns, std::vector<ColumnResult>& entries,
                        double level) const {
    for (auto& entry : entries) {
      const Order order = columns[entry.column].claim.order;
      Estimate& estimate = entry.estimate;
      estimate.p_value = IsStrict(order) ? entry.p_values.p_claimed : entry.p_values.p_forbidden;
      // By the normal approximation: the difference that is detected with a power of 95%.
      const double errors =
          stats::ComputeNormalCritical(order == Order::kEqual ? level / 2 : level) +
          stats::ComputeNormalCritical(0.05);
      estimate.detectable += errors * (estimate.high - estimate.low) / (2 * kIntervalZScore);
    }
    Decision decision;
    if (MarkDifferences(entries)) {
      decision = {.verdict = Verdict::kViolated, .reason = Reason::kDiffers};
    } else if (MarkMissingChanges(columns, entries)) {
      decision = {.verdict = Verdict::kViolated, .reason = Reason::kNoChange};
    }
    std::ranges::sort(entries, {}, [](const ColumnResult& entry) {
      const Estimate& estimate = entry.estimate;
      return std::tuple(!estimate.at_fault, estimate.at_fault ? estimate.p_value : 0, entry.column,
                        estimate.method, std::string_view(estimate.category));
    });
    for (ColumnResult& entry : entries) {
      decision.estimates.push_back({entry.column, std::move(entry.estimate)});
    }
    return decision;
  }

  TestParameters parameters_;
  std::int64_t run_count_;
};

}  // namespace
}  // namespace fixed_sample

std::unique_ptr<HypothesisTest> MakeFixedSampleTest(const TestParameters& parameters) {
  return std::make_unique<fixed_sample::FixedSampleTest>(parameters);
}

}  // namespace metamorph::internal
