#include "format/decision_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include "format/claim_text.h"
#include "format/text.h"
#include "inference/estimates.h"
#include "metamorph/internal/print.h"
#include "shell/components.h"

namespace metamorph::internal {
namespace {

struct MethodNames {
  const char* enumerator;
  const char* description;
};

const MethodNames& GetMethodNames(Method method) {
  // In the order of Method.
  static constexpr std::array<MethodNames, 9> kNames = {{
      {"kWelch", "Welch's t-test"},
      {"kStudent", "Student's t-test"},
      {"kPairedT", "the paired t-test"},
      {"kRankSum", "the rank-sum test"},
      {"kSignedRank", "the signed-rank test"},
      {"kMood", "Mood's test"},
      {"kBrownForsythe", "the Brown-Forsythe test"},
      {"kF", "the F-test"},
      {"kKolmogorovSmirnov", "the Kolmogorov-Smirnov test"},
  }};
  return kNames.at(static_cast<std::size_t>(method));
}

bool IsPercentage(const Estimate& estimate) {
  return estimate.measure == Measure::kShare || estimate.measure == Measure::kRank ||
         estimate.measure == Measure::kDependence;
}

bool IsCorrelation(const Estimate& estimate) {
  return estimate.measure == Measure::kCorrelation || estimate.measure == Measure::kAutocorrelation;
}

std::string FormatSignedDifference(const Estimate& estimate, double difference) {
  return (difference > 0 ? "+" : "") + FormatEstimateDifference(estimate, difference);
}

std::string FormatDifferenceAndInterval(const Estimate& estimate) {
  std::string text = FormatSignedDifference(estimate, estimate.observed - estimate.expected);
  if (estimate.low < estimate.high && std::isfinite(estimate.high - estimate.low)) {
    text += " (95% interval: " + FormatSignedDifference(estimate, estimate.low) + " to " +
            FormatSignedDifference(estimate, estimate.high) + ")";
  }
  return text;
}

std::string FormatExpectedEstimate(const ClaimEntry& entry, const Estimate& estimate) {
  const std::string value =
      FormatOrder(entry.claim.order) +
      FormatEstimateValue(estimate, estimate.expected, GetUnitSuffix(entry)) +
      (entry.claim.reference == Reference::kBaseline ? " in the baseline" : "");
  if (estimate.measure == Measure::kRank) {
    return "a follow-up output is the higher of two in " + value + " of comparisons";
  }
  return FormatMeasure(estimate) + " is " + value + FormatTolerance(entry);
}

std::string FormatObservedEstimate(const ClaimEntry& entry, const Estimate& estimate) {
  std::string text = FormatEstimateValue(estimate, estimate.observed, GetUnitSuffix(entry));
  if (!std::isnan(estimate.observed - estimate.expected))
    text += ", a difference of " + FormatDifferenceAndInterval(estimate);
  if (estimate.method) {
    text += "; p = " + FormatSignificant(estimate.p_value, 2) + " by " +
            GetMethodNames(*estimate.method).description;
  }
  return text;
}

// The other statistics of the same component that are at fault, and the extent of the difference.
std::string FormatOtherDifferences(const Decision& decision) {
  constexpr int kMaxListedCount = 2;
  const ColumnEstimate& front = decision.estimates.front();
  std::map<std::size_t, std::string_view> components;
  std::string text;
  int listed_count = 0;
  for (const ColumnEstimate& entry : decision.estimates) {
    if (!entry.estimate.at_fault || entry.estimate.follow_up != front.estimate.follow_up) continue;
    const bool is_joint = IsJointMeasure(entry.estimate.measure);
    if (!is_joint) components.emplace(entry.column, entry.estimate.component);
    // A difference in one component also changes the joint statistics.
    const bool is_related = IsJointMeasure(front.estimate.measure)
                                ? IsCorrelation(entry.estimate)
                                : !is_joint && entry.column == front.column;
    if (&entry == &front || !is_related || entry.estimate.measure == Measure::kRank ||
        listed_count++ >= kMaxListedCount)
      continue;
    const Estimate estimate = NameInterval(entry);
    text += (text.empty() ? "" : "; ") + FormatMeasure(estimate) + " is " +
            FormatEstimateValue(estimate, estimate.observed, "") + ", not " +
            FormatEstimateValue(estimate, estimate.expected, "");
  }
  if (components.size() < 2) return text;
  const auto& [first_column, first_name] = *components.begin();
  const auto& [last_column, last_name] = *components.rbegin();
  const bool is_contiguous = last_column - first_column + 1 == components.size();
  text += (text.empty() ? "" : "; ") + FormatCount(std::ssize(components), "component") + " differ";
  return text
      .append(components.size() == 2 ? ": "
              : is_contiguous        ? ": all from "
                                     : ": the first is ")
      .append(first_name)
      .append(components.size() == 2 ? " and "
              : is_contiguous        ? " to "
                                     : " and the last is ")
      .append(last_name);
}

std::string FormatDetect(const TestParameters& parameters) {
  return parameters.detect_absolute ? FormatRoundTrip(*parameters.detect_absolute)
                                    : FormatRoundTrip(parameters.detect) + " standard deviations";
}

std::string GetArmName(const ExactClaim& claim, const Decision& decision) {
  if (claim.reference == Reference::kSource)
    return decision.arm_index == 0 ? "source" : "follow-up";
  return decision.arm_index == 0 ? "stored" : "subject's";
}

std::string FormatSuitableMethods(const ExactClaim& claim, bool is_categorical) {
  if (is_categorical || claim.statistic == Statistic::kQuantile) {
    return "Categories and quantiles are tested by Fisher's exact test: leave out Using.";
  }
  if (claim.pooled) return "Pooled takes kWelch, kStudent or kPairedT.";
  if (claim.statistic == Statistic::kMean)
    return "Mean takes kWelch, kStudent, kPairedT, kRankSum or kSignedRank.";
  if (claim.statistic == Statistic::kVariance) {
    return "Variance takes either kBrownForsythe, kMood and kF, or the t-tests. With ShiftedBy or "
           "Within it takes a t-test.";
  }
  if (claim.order != Order::kEqual) {
    return "An order says nothing of spread: take kRankSum or kWelch, or claim Variance(...).";
  }
  return "kMood assumes equal medians, which Within does not promise: take kBrownForsythe.";
}

struct CauseAndAdvice {
  std::string cause;
  std::string advice = {};
};

std::string AdviseOnDifference(const ExactClaim& claim, const Decision& decision) {
  const Measure measure = decision.estimates.front().estimate.measure;
  if (decision.may_be_rounding) {
    return "Every output is within 1e-9 of 0. If that is only rounding error, allow for it with "
           ".Within(...).";
  }
  if (claim.reference == Reference::kBaseline)
    return "If the change is intended, record the baseline again with "
           "METAMORPH_UPDATE_BASELINES=1.";
  if (claim.IsKnown()) return "";
  if (IsJointMeasure(measure)) {
    return "The dependence between the components differs. If the relation should hold only for "
           "each component alone, wrap it in Marginals(...).";
  }
  if (claim.statistic != Statistic::kDistribution) return "";
  if (measure == Measure::kVariance || measure == Measure::kSpread) {
    return "The follow-up outputs have a different spread. If the relation should hold only for "
           "the mean, wrap it in Mean(...).";
  }
  if (measure == Measure::kShare && claim.scale != 1) {
    return "A bare ScaledBy multiplies every value. If the output is a count, of which only the "
           "mean can scale, wrap the relation in Mean(...).";
  }
  return "";
}

CauseAndAdvice ExplainReason(const ExactClaim& claim, const Decision& decision,
                             const TestParameters& parameters) {
  const std::string weak_order =
      Direction(claim.order) > 0 ? "DoesNotDecrease()" : "DoesNotIncrease()";
  const std::string method = decision.method ? GetMethodNames(*decision.method).enumerator : "";
  switch (decision.reason) {
    case Reason::kNone:
      break;
    case Reason::kDiffers:
      if (decision.estimates.front().is_outside_support)
        return {"A run returned a value that is outside the support of the distribution."};
      return {"", AdviseOnDifference(claim, decision)};
    case Reason::kNoChange:
      if (parameters.runs) {
        return {"These runs do not show the change.",
                "Take more runs, or remove Runs to let the check choose the sample size."};
      }
      return {
          "With the same seed, the source and the follow-up gave the same output in every run.",
          "Check that the subject uses the transformed parameter. If it may have no effect, use " +
              weak_order + "."};
    case Reason::kChangeNotFound:
      return {"A change of " + FormatDetect(parameters) +
                  (claim.HasExplicitTolerance() ? " beyond the tolerance" : "") +
                  " in that direction is ruled out, and no smaller one was found.",
              "If the change is real but small, use a smaller Detect. If there may be none, use " +
                  weak_order + "."};
    case Reason::kOutOfRuns:
      return {
          "MaxRuns(" + std::to_string(parameters.max_runs.value_or(0)) +
              ") ended the check before it could decide.",
          FormatCount(decision.runs_needed, "run") +
              " would do, and most checks stop well before. A larger Detect needs fewer." +
              (decision.is_waiting && !claim.pooled &&
                       (claim.statistic == Statistic::kMean ||
                        claim.statistic == Statistic::kVariance)
                   ? " If the output is bounded, OutputRange(low, high) removes the waiting period."
                   : "")};
    case Reason::kInconclusive:
      return {"The runs neither confirm a difference nor rule out one of " +
                  FormatDetect(parameters) + ".",
              "If the output has rare extreme values, compare a Quantile(...) or its logarithm. "
              "Otherwise try a smaller Detect."};
    case Reason::kConstantArm:
      return {std::string(claim.statistic == Statistic::kMean ? "The means" : "The variances") +
                  " differ, but the " + GetArmName(claim, decision) +
                  " runs drew random numbers and all, or nearly all, gave the same output, so an "
                  "outcome that has "
                  "not occurred could explain the difference.",
              "Use an input for which the output varies, accept the difference with .Within(...), "
              "or declare its bounds with "
              "OutputRange(low, high). Also check that the subject does not reseed its generator."};
    case Reason::kTooFewRuns:
      return {"With Runs(" + std::to_string(parameters.runs.value_or(0)) +
                  "), the smallest possible p-value is above Alpha, so the check cannot fail.",
              "Use at least " + FormatCount(decision.runs_needed, "run") + ", or a larger Alpha."};
    case Reason::kEmptyArm:
      return {"Pooled has nothing to compare: the " + GetArmName(claim, decision) +
              " batch was empty in every run."};
    case Reason::kUnorderedCategories:
      return {"Categories have no order, mean, variance or quantile.",
              "Claim Unchanged() or MappedBy(...), or map them to numbers with Of(...)."};
    case Reason::kCategoryTolerance:
      return {"No textbook test compares categories Within a tolerance.",
              "Leave out Runs or Within."};
    case Reason::kRareCategories:
      return {"No category came up often enough for any outcome to reach Alpha.",
              "Raise Runs, or group the outputs into fewer categories with Of(...)."};
    case Reason::kPooledWithoutMoment:
      return {
          "With Runs(n), Pooled needs Mean or Variance: the other textbook tests would treat the "
          "values of one run as independent.",
          "Leave out Runs, or reduce each batch to a number with Of(...)."};
    case Reason::kNoSuitableMethod:
      return {"The tests in Using do not suit the relation.",
              FormatSuitableMethods(claim, decision.is_categorical)};
    case Reason::kUnusedMethod:
      return {"Using names " + method + ", which suits no part of the relation.",
              FormatSuitableMethods(claim, decision.is_categorical)};
    case Reason::kInfiniteValue:
      return {
          method +
          " cannot test these outputs: an output is infinite, which only the rank tests accept."};
    case Reason::kMethodRejectedValues:
      return {method + " cannot test these outputs: " + decision.exception_message + "."};
  }
  return {};
}

}  // namespace

Estimate NameInterval(ColumnEstimate entry) {
  if (!entry.interval) return std::move(entry.estimate);
  const auto [low, high] = *entry.interval;
  const auto format_end = [width = high - low](double value) {
    return std::isfinite(width) ? FormatToResolution(value, width)
                                : FormatSignificant(value, std::abs(value) < 1e4 ? 4 : 12);
  };
  std::string& name = entry.estimate.category;
  if (low == high) {
    name = std::isinf(low) ? (low > 0 ? "infinity" : "-infinity") : FormatSignificant(low, 12);
  } else if (std::isinf(low) || std::isinf(high)) {
    name = std::isinf(low) ? format_end(high) + " or less" : format_end(low) + " or more";
  } else {
    name = "between " + format_end(low) + " and " + format_end(high);
  }
  return std::move(entry.estimate);
}

std::string FormatWaitingEstimate(const Estimate& estimate) {
  const bool is_moment =
      estimate.measure == Measure::kMean || estimate.measure == Measure::kVariance;
  const bool names_component = !estimate.component.empty() && estimate.other_component.empty();
  return "So far " + FormatMeasure(estimate) +
         (names_component ? " of " + estimate.component : "") + " differs by " +
         FormatDifferenceAndInterval(estimate) +
         ", and the check waits for rare outcomes that could explain it." +
         (is_moment
              ? " For a bounded output without Pooled, OutputRange(low, high) removes the wait."
              : "");
}

std::string FormatMeasure(const Estimate& estimate) {
  switch (estimate.measure) {
    case Measure::kVariance:
      return "the variance";
    case Measure::kQuantile:
      return FormatQuantileName(estimate.quantile);
    case Measure::kRank:
      return "the probability that the follow-up output is the higher";
    case Measure::kSpread:
      return "the interquartile range";
    case Measure::kShare:
      return "the share of outputs that are " + estimate.category;
    case Measure::kCorrelation:
      return "the rank correlation of " + estimate.component + " and " + estimate.other_component;
    case Measure::kAutocorrelation:
      return "the autocorrelation at lag " + FormatInteger(estimate.lag);
    case Measure::kDependence:
      return "the share of follow-up outputs among an output's nearest neighbours";
    case Measure::kMean:
      break;
  }
  return "the mean";
}

std::string FormatEstimateValue(const Estimate& estimate, double value, const std::string& unit) {
  if (IsPercentage(estimate)) return FormatPercent(value);
  if (IsCorrelation(estimate)) {
    const int decimal_count = std::abs(estimate.observed - estimate.expected) < 0.05 ? 3 : 2;
    // A value that rounds to 0 gets no sign.
    return FormatFixed(std::abs(value) < 0.5 * std::pow(10, -decimal_count) ? 0 : value,
                       decimal_count);
  }
  return FormatToResolution(value, estimate.observed - estimate.expected) +
         (estimate.measure == Measure::kVariance ? "" : unit);
}

std::string FormatEstimateDifference(const Estimate& estimate, double difference) {
  if (IsPercentage(estimate)) return FormatSignificant(100 * difference, 2) + " points";
  return FormatSignificant(difference, IsCorrelation(estimate) ? 2 : 3);
}

void DescribeDecision(const ClaimEntry& entry, const Decision& decision,
                      const TestParameters& parameters, Findings& findings) {
  auto [cause, advice] = ExplainReason(entry.claim, decision, parameters);
  findings.cause = std::move(cause);
  findings.advice = std::move(advice);
  if (decision.verdict == Verdict::kError) return;
  const bool is_out_of_runs =
      decision.reason == Reason::kOutOfRuns || decision.reason == Reason::kInconclusive;
  if (is_out_of_runs && decision.first_runs && decision.first_runs->range &&
      decision.first_runs->range != std::pair(0.0, 1.0)) {
    findings.advice += " An OutputRange far wider than the outputs also delays a failure.";
  }

  const Estimate estimate = NameInterval(decision.estimates.front());
  Example& example = *findings.example;
  example.component = estimate.other_component.empty() ? estimate.component : "";
  if (estimate.source != estimate.expected && !IsPercentage(estimate)) {
    example.source_output = FormatMeasure(estimate) + " is " +
                            FormatEstimateValue(estimate, estimate.source, GetUnitSuffix(entry));
  }
  if (const ColumnEstimate& front = decision.estimates.front(); front.is_outside_support) {
    example.observed = FormatRoundTrip(front.interval->first) + GetUnitSuffix(entry);
    return;
  }
  example.expected = FormatExpectedEstimate(entry, estimate);
  example.observed = FormatObservedEstimate(entry, estimate);
  if (decision.reason == Reason::kDiffers) example.also = FormatOtherDifferences(decision);
  findings.dependence = decision.dependence;
  if (findings.dependence && !estimate.other_component.empty()) {
    findings.dependence->x_component = estimate.component;
    findings.dependence->y_component = estimate.other_component;
  }
}

}  // namespace metamorph::internal
