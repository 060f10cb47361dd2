// From counts to rates, intervals and comparisons.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "check/study/counts.h"
#include "metamorph/stats.h"

namespace metamorph::internal {
namespace {

// An event occurred counts[i] times in `trials_per_input` trials on input i.
struct EventCounts {
  void Add(const EventCounts& other) {
    counts.resize(other.counts.size());
    std::ranges::transform(counts, other.counts, counts.begin(), std::plus());
    trials_per_input += other.trials_per_input;
  }

  std::vector<double> ComputeRates() const {
    std::vector<double> rates = counts;
    for (double& share : rates) share /= static_cast<double>(trials_per_input);
    return rates;
  }

  std::string name;
  std::vector<double> counts = {};
  std::int64_t trials_per_input = 0;
};

EventCounts MakeEventCounts(const std::string& name, const PerInputCounts& counts,
                            std::int64_t trials_per_input) {
  return {name, {counts.begin(), counts.end()}, trials_per_input};
}

double ComputeSum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// The interval is that of `trials` independent trials with the same rate, rounded outwards.
Rate MakeRate(std::int64_t count, std::int64_t total, std::int64_t trials) {
  const double value = static_cast<double>(count) / static_cast<double>(total);
  const double successes = value * static_cast<double>(trials);
  const auto interval = [trials](double success_count) {
    return stats::BinomialTest(static_cast<std::int64_t>(success_count), trials).interval;
  };
  constexpr double kRounding = 1e-6;
  return {count, total, value, interval(std::floor(successes + kRounding)).low,
          interval(std::ceil(successes - kRounding)).high};
}

// The number of independent trials that would estimate the rate as precisely as these inputs do.
std::int64_t ComputeEffectiveSampleSize(const EventCounts& sample) {
  const auto inputs = std::ssize(sample.counts);
  if (sample.trials_per_input == 1 || inputs < 2) return inputs;
  const stats::TTestResult mean = stats::OneSampleTTest(sample.ComputeRates());
  const double variance = mean.estimate * (1 - mean.estimate);
  if (variance <= 0) return inputs;
  constexpr double kNormalQuantile = 1.959963984540054;
  const double error = (mean.interval.high - mean.estimate) / kNormalQuantile;
  return static_cast<std::int64_t>(
      std::clamp(variance / (error * error), static_cast<double>(inputs),
                 static_cast<double>(inputs * sample.trials_per_input)));
}

Rate EstimateRate(const EventCounts& sample) {
  return MakeRate(static_cast<std::int64_t>(ComputeSum(sample.counts)),
                  std::ssize(sample.counts) * sample.trials_per_input,
                  ComputeEffectiveSampleSize(sample));
}

Distances SummarizeDistances(const std::map<double, std::int64_t>& histogram) {
  std::int64_t total = 0;
  double sum = 0;
  for (const auto& [distance, count] : histogram) {
    total += count;
    sum += distance * static_cast<double>(count);
  }
  const auto get_by_rank = [&](double rank) {
    auto entry = histogram.begin();
    while ((rank -= static_cast<double>(entry->second)) >= 0) ++entry;
    return entry->first;
  };
  const auto quantile = [&](double q) {
    const double rank = q * static_cast<double>(total - 1);
    return std::lerp(get_by_rank(std::floor(rank)), get_by_rank(std::ceil(rank)),
                     rank - std::floor(rank));
  };
  return {sum / static_cast<double>(total), quantile(0.25), quantile(0.5), quantile(0.75)};
}

enum class PairSelection { kAll, kAgainstFirst };

std::optional<metamorph::Comparison> CompareTreatments(const std::vector<EventCounts>& all,
                                                       PairSelection pairs, stats::Zeros zeros) {
  if (all.size() < 2 || all[0].counts.size() < 2) return std::nullopt;
  stats::Table rates;
  for (const EventCounts& sample : all) rates.push_back(sample.ComputeRates());
  const stats::FriedmanResult friedman = stats::FriedmanTest(rates);
  metamorph::Comparison comparison{friedman.statistic, friedman.p_value, {}};

  std::vector<double> p_values;
  for (std::size_t a = 0; a < (pairs == PairSelection::kAll ? all.size() : 1); ++a) {
    for (std::size_t b = a + 1; b < all.size(); ++b) {
      const stats::SignedRankResult test =
          stats::SignedRankTest(rates[a], rates[b], {.zeros = zeros, .continuity = false});
      const auto mean = [](const EventCounts& sample) {
        return ComputeSum(sample.counts) /
               static_cast<double>(std::ssize(sample.counts) * sample.trials_per_input);
      };
      comparison.pairs.push_back({all[a].name, all[b].name, mean(all[b]) - mean(all[a]),
                                  std::min(test.statistic, test.negative_rank_sum), test.p_value});
      p_values.push_back(test.p_value);
    }
  }
  p_values = stats::Holm(p_values);
  for (std::size_t i = 0; i < p_values.size(); ++i) comparison.pairs[i].holm_p_value = p_values[i];
  return comparison;
}

RelationFindings MakeFindings(const RelationCounts& sample,
                              const std::vector<std::int64_t>& inputs) {
  RelationFindings findings;
  findings.name = sample.name;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (sample.violations[i] > 0) findings.violating_inputs.push_back(inputs[i]);
  }
  for (std::size_t i = 0; i < sample.strengths.size(); ++i) {
    const std::int64_t total = std::ssize(inputs);
    findings.strengths.push_back(
        {sample.strengths[i], MakeRate(sample.violations_by_strength[i], total, total)});
  }
  if (!sample.distances.empty()) findings.jaccard = SummarizeDistances(sample.distances);
  return findings;
}

// Adds the violations under all its relations to `total`.
SubjectFindings MakeFindings(const SubjectCounts& sample, const std::vector<std::int64_t>& inputs,
                             EventCounts& total) {
  SubjectFindings findings;
  findings.name = sample.name;
  std::vector<EventCounts> violations;
  std::vector<EventCounts> correct;
  if (!sample.correct.empty()) {
    findings.accuracy =
        EstimateRate(correct.emplace_back(MakeEventCounts("source", sample.correct, 1)));
  }
  for (const RelationCounts& relation : sample.relations) {
    const auto sample = [&](const PerInputCounts& counts) {
      return MakeEventCounts(relation.name, counts, relation.GetFollowUpCount());
    };
    RelationFindings& relation_findings =
        findings.relations.emplace_back(MakeFindings(relation, inputs));
    relation_findings.violations =
        EstimateRate(violations.emplace_back(sample(relation.violations)));
    if (!correct.empty())
      relation_findings.accuracy = EstimateRate(correct.emplace_back(sample(relation.correct)));
    total.Add(violations.back());
  }
  findings.violations = EstimateRate(total);
  findings.accuracy_comparison =
      CompareTreatments(correct, PairSelection::kAgainstFirst, stats::Zeros::kSplit);
  findings.relation_comparison =
      CompareTreatments(violations, PairSelection::kAll, stats::Zeros::kDrop);
  return findings;
}

}  // namespace

StudyResult SummarizeStudy(const std::vector<SubjectCounts>& subjects,
                           const std::vector<std::int64_t>& inputs) {
  StudyResult result;
  result.inputs = std::ssize(inputs);
  std::vector<EventCounts> totals;
  for (const SubjectCounts& subject : subjects) {
    totals.push_back({subject.name});
    result.subjects.push_back(MakeFindings(subject, inputs, totals.back()));
  }
  result.subject_comparison = CompareTreatments(totals, PairSelection::kAll, stats::Zeros::kDrop);
  return result;
}

}  // namespace metamorph::internal
