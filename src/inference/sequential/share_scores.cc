#include "inference/sequential/share_scores.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "inference/sequential/mean_comparison.h"

namespace metamorph::internal::sequential {
namespace {

MeanTest MakeShareTest(const MeanComparison& comparison, const Margin& margin) {
  // The variance of the pooled indicator would include the difference between the arms.
  const double expected = margin.GetShareMargin(std::abs(comparison.terms(kExpected).GetMean()));
  const double observed = margin.GetShareMargin(std::abs(comparison.terms(kObserved).GetMean()));
  return {.margin = std::sqrt((expected * expected + observed * observed) / 2),
          .min_bound = comparison.GetBound(0, 1)};
}

class InfinityScore final : public Score {
 public:
  explicit InfinityScore(const ColumnSummary& summary) : summary_(summary) {
    comparison_.SetClaim({.order = summary.claim().order});
  }

  // The term of a value is its sign if it is infinite, and otherwise 0.
  void Update(const Batch& batch) override {
    if (!HasSeen(kInfinity) && !HasSeen(-kInfinity) && !summary_.claim().pooled) {
      comparison_.Add(0, 0, static_cast<double>(batch.GetRunCount()));
      return;
    }
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      PerArm<double> terms{};
      for (const std::size_t arm : kArms) {
        const std::span<const double> values = batch.arms[arm].GetRun(run);
        const auto count = [&](double infinity) {
          return HasSeen(infinity) ? static_cast<double>(std::ranges::count(values, infinity)) : 0;
        };
        const double sum = count(kInfinity) - count(-kInfinity);
        const auto length = static_cast<double>(values.size());
        terms[arm] = summary_.claim().pooled ? ratios_[arm].AddRun(sum, length) : sum;
      }
      comparison_.Add(terms[kExpected], terms[kObserved]);
    }
  }

  void Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const override {
    Evidence& share = evidence.emplace_back();
    if (!HasSeen(kInfinity) && !HasSeen(-kInfinity)) return;
    MeanTest test = MakeShareTest(comparison_, margin);
    test.min_bound = 2;
    share = comparison_.Evaluate(test);
  }

  std::optional<ColumnEstimate> Describe(const Margin& margin, std::size_t) const override {
    // With both infinities, the mean of the terms is not a share.
    if (HasSeen(kInfinity) == HasSeen(-kInfinity)) return std::nullopt;
    const double infinity = HasSeen(kInfinity) ? kInfinity : -kInfinity;
    Estimate estimate = comparison_.Describe(Measure::kShare, MakeShareTest(comparison_, margin));
    if (infinity < 0) {
      ScaleEstimate(-1, estimate);
      std::swap(estimate.low, estimate.high);
      estimate.detectable = -estimate.detectable;
    }
    return ColumnEstimate{.estimate = estimate, .interval = std::pair(infinity, infinity)};
  }

 private:
  bool HasSeen(double infinity) const {
    return std::ranges::any_of(kArms, [&](std::size_t arm) {
      return summary_.arm(arm).HasValues() &&
             (infinity > 0 ? summary_.arm(arm).high : summary_.arm(arm).low) == infinity;
    });
  }

  const ColumnSummary& summary_;
  MeanComparison comparison_;
  PerArm<RunningRatio> ratios_;
};

class CategoryScore final : public Score {
 public:
  explicit CategoryScore(const ColumnSummary& summary) : summary_(summary) {
    absent_.comparison.SetClaim(summary.claim());
  }

  void Update(const Batch& batch) override {
    categories_.resize(summary_.column().categories.size(), absent_);
    // The state of a category that has not occurred yet is updated as one more category.
    categories_.push_back(absent_);
    summary_.claim().pooled ? AddPooledRuns(batch) : AddSingleRuns(batch);
    absent_ = std::move(categories_.back());
    categories_.pop_back();
  }

  void Evaluate(const Margin& margin, std::vector<Evidence>& evidence) const override {
    for (std::size_t index = 0; index < categories_.size(); ++index) {
      Evidence& share =
          evidence.emplace_back(categories_[index].comparison.Evaluate(MakeTest(margin, index)));
      // The weights 1 / (k (k + 1)) sum to 1 for any number of categories. The run that introduces
      // a category at most doubles its e-value, which costs another factor of 2.
      share.weight /= 2 * static_cast<double>((index + 1) * (index + 2));
    }
  }

  std::optional<ColumnEstimate> Describe(const Margin& margin, std::size_t index) const override {
    Estimate estimate =
        categories_[index].comparison.Describe(Measure::kShare, MakeTest(margin, index));
    estimate.category = summary_.column().categories[index];
    return ColumnEstimate{.estimate = std::move(estimate)};
  }

 private:
  struct Category {
    MeanComparison comparison;
    PerArm<RunningRatio> ratios;
  };

  MeanTest MakeTest(const Margin& margin, std::size_t index) const {
    MeanTest test = MakeShareTest(categories_[index].comparison, margin);
    test.margin = margin.absolute.value_or(test.margin);
    return test;
  }

  // Counts the runs by outcome, so that the cost of a run does not grow with the categories.
  void AddSingleRuns(const Batch& batch) {
    struct Counts {
      double expected_only = 0;
      double observed_only = 0;
      double both = 0;
    };
    std::vector<Counts> counts(categories_.size());
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      const auto expected = static_cast<std::size_t>(batch.arms[kExpected].values[run]);
      const auto observed = static_cast<std::size_t>(batch.arms[kObserved].values[run]);
      ++(expected == observed ? counts[expected].both : counts[expected].expected_only);
      if (expected != observed) ++counts[observed].observed_only;
    }
    for (std::size_t index = 0; index < counts.size(); ++index) {
      const auto [expected_only, observed_only, both] = counts[index];
      MeanComparison& comparison = categories_[index].comparison;
      comparison.Add(1, 0, expected_only);
      comparison.Add(0, 1, observed_only);
      comparison.Add(1, 1, both);
      comparison.Add(
          0, 0, static_cast<double>(batch.GetRunCount()) - expected_only - observed_only - both);
    }
  }

  void AddPooledRuns(const Batch& batch) {
    PerArm<std::vector<double>> terms;
    for (std::size_t run = 0; run < batch.GetRunCount(); ++run) {
      for (const std::size_t arm : kArms) {
        const std::span<const double> values = batch.arms[arm].GetRun(run);
        terms[arm].assign(categories_.size(), 0);
        for (const double value : values) ++terms[arm][static_cast<std::size_t>(value)];
        for (std::size_t index = 0; index < categories_.size(); ++index) {
          terms[arm][index] = categories_[index].ratios[arm].AddRun(
              terms[arm][index], static_cast<double>(values.size()));
        }
      }
      for (std::size_t index = 0; index < categories_.size(); ++index) {
        categories_[index].comparison.Add(terms[kExpected][index], terms[kObserved][index]);
      }
    }
  }

  const ColumnSummary& summary_;
  std::vector<Category> categories_;
  Category absent_;
};

}  // namespace

std::unique_ptr<Score> MakeInfinityScore(const ColumnSummary& summary) {
  return std::make_unique<InfinityScore>(summary);
}

std::unique_ptr<Score> MakeCategoryScore(const ColumnSummary& summary) {
  return std::make_unique<CategoryScore>(summary);
}

}  // namespace metamorph::internal::sequential
