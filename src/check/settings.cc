#include "check/settings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>

#include "inference/sample_size.h"
#include "metamorph/internal/print.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

using enum Option::Kind;

constexpr std::int64_t kDefaultCaseCount = 100;
// The first Detect under TimeBudget. Three halvings give the default.
constexpr double kCoarsestDetect = 0.8;
constexpr std::int64_t kDefaultCandidateCount = 1024;
constexpr double kMaxCount = 1e15;
// More than CalibratedRun samples, so that every violation among them is final.
constexpr std::int64_t kMinRateCaseCount = 104;

enum class Domain { kNone, kInteger, kOpen, kLeftClosed, kRightClosed };

struct OptionSpecification {
  const char* name;
  bool statistical_only;
  Domain domain = Domain::kNone;  // Of its number, between `low` and `high`.
  double low = 0;
  double high = 0;
};

// In the order of Option::Kind.
constexpr auto kSpecifications = std::to_array<OptionSpecification>({
    {"Cases", false, Domain::kInteger, 1, kMaxCount},
    {"Assume", false},
    {"AllowViolations", false, Domain::kLeftClosed, 0, 1},
    {"Describe", false},
    {"Alpha", true, Domain::kOpen, 0, 1},
    {"Detect", true, Domain::kRightClosed, 0, kMaxDetect},
    {"Absolute", true, Domain::kOpen, 0, std::numeric_limits<double>::infinity()},
    {"Power", true, Domain::kOpen, 0, 1},
    {"MaxRuns", true, Domain::kInteger, 1, kMaxCount},
    {"IndependentSeeds", true},
    {"Runs", true, Domain::kInteger, 2, kMaxCount},
    {"Using", true},
    {"OutputRange", true},
    {"Candidates", true, Domain::kInteger, 1, 1e6},
    {"Seed", false},
    {"Processes", false, Domain::kInteger, 1, 1024},
    {"RunTimeout", false, Domain::kOpen, 0, std::numeric_limits<double>::infinity()},
    {"TimeBudget", true, Domain::kOpen, 0, std::numeric_limits<double>::infinity()},
    {"Threads", false, Domain::kInteger, 1, 1024},
});
static_assert(kSpecifications.size() == static_cast<std::size_t>(kThreads) + 1);

const OptionSpecification& GetSpecification(const Option& option) {
  return kSpecifications[static_cast<std::size_t>(option.kind)];
}

void ValidateRange(const OptionSpecification& specification, double value) {
  const auto& [name, statistical_only, domain, low, high] = specification;
  if (domain == Domain::kNone) return;
  if (domain == Domain::kInteger) {
    if (value >= low && value <= high && value == std::floor(value)) return;
    ThrowError(ErrorCode::kCountOutOfRange,
               {name, static_cast<std::int64_t>(low), static_cast<std::int64_t>(high), value});
  }
  const bool includes_low = domain == Domain::kLeftClosed;
  const bool includes_high = domain == Domain::kRightClosed;
  if ((includes_low ? value >= low : value > low) && (includes_high ? value <= high : value < high))
    return;
  const std::string interval = (includes_low ? "[" : "(") + FormatRoundTrip(low) + ", " +
                               FormatRoundTrip(high) + (includes_high ? "]" : ")");
  ThrowError(ErrorCode::kArgumentOutOfRange, {name, interval, value});
}

bool HasOption(const Plan& plan, Option::Kind kind) {
  return std::ranges::find(plan.options, kind, &Option::kind) != plan.options.end();
}

bool TestsViolationRate(const Plan& plan) {
  const auto allows = [](const Option& option) {
    return option.kind == kAllowViolations && option.number > 0;
  };
  return !plan.statistical && plan.has_generator && !HasOption(plan, kCases) &&
         std::ranges::any_of(plan.options, allows);
}

// No textbook test keeps Alpha for one sample of a skewed output, so the sequential test ends at n.
void ApplyRunsToExpectation(const Plan& plan, TestParameters& test) {
  if (!test.runs || !plan.HasOracle()) return;
  if (!test.methods.empty() || plan.FindClaim(Reference::kSource) != nullptr)
    ThrowError(ErrorCode::kRunsWithExpectation);
  const auto min_run_count = static_cast<double>(GetMinFinalRunCount(test.alpha));
  ValidateRange({"Runs", true, Domain::kInteger, min_run_count, kMaxCount},
                static_cast<double>(*test.runs));
  test.fixed_run_count = std::exchange(test.runs, std::nullopt);
}

void ValidateOption(const Option& option, const Plan& plan) {
  ValidateRange(GetSpecification(option), option.number);
  const bool applies_to_rate = option.kind == kAlpha || option.kind == kDetect ||
                               option.kind == kDetectAbsolute || option.kind == kPower;
  if (GetSpecification(option).statistical_only && !plan.statistical &&
      !(applies_to_rate && TestsViolationRate(plan))) {
    ThrowError(applies_to_rate && HasOption(plan, kAllowViolations)
                   ? ErrorCode::kRateOptionWithoutRate
                   : ErrorCode::kStatisticalOnlyOption,
               {PrintOption(option)});
  }
  if (option.kind == kOutputRange &&
      !(option.number < option.upper_bound && std::isfinite(option.upper_bound - option.number))) {
    ThrowError(ErrorCode::kInvalidOutputRange, {option.number, option.upper_bound});
  }
}

bool AreConflicting(const Option& a, const Option& b) {
  if (a.kind == b.kind) {
    return a.kind != kAssume && a.kind != kUsing &&
           (a.number != b.number || a.upper_bound != b.upper_bound || a.bits != b.bits ||
            a.function != b.function);
  }
  if (a.kind == kThreads) return a.number > 1 && (b.kind == kProcesses || b.kind == kRunTimeout);
  if (a.kind == kDetect) return b.kind == kDetectAbsolute;
  return a.kind == kRuns && (b.kind == kDetect || b.kind == kDetectAbsolute || b.kind == kPower ||
                             b.kind == kMaxRuns || b.kind == kTimeBudget);
}

void ValidateSearchOptions(const Plan& plan, bool is_search) {
  for (const Option& option : plan.options) {
    if (option.kind == kCandidates && !is_search)
      ThrowError(ErrorCode::kCandidatesWithoutSearch, {PrintOption(option)});
    if (is_search &&
        (option.kind == kRuns || (option.kind == kAllowViolations && option.number > 0))) {
      ThrowError(ErrorCode::kMissingCases, {PrintOption(option)});
    }
  }
}

void ValidateCombinations(const Plan& plan) {
  for (const Option& a : plan.options) {
    for (const Option& b : plan.options) {
      if (!AreConflicting(a, b)) continue;
      ThrowError(a.kind == kRuns && b.kind != kRuns ? ErrorCode::kConflictWithRuns
                                                    : ErrorCode::kConflictingOptions,
                 {PrintOption(a), PrintOption(b)});
    }
  }
}

}  // namespace

std::string PrintOption(const Option& option) {
  std::string argument = option.kind == kIndependentSeeds ? "" : "...";
  if (GetSpecification(option).domain != Domain::kNone) argument = FormatRoundTrip(option.number);
  if (option.kind == kSeed) argument = std::to_string(option.bits);
  if (option.kind == kRunTimeout || option.kind == kTimeBudget) argument += "s";
  const std::string call = GetSpecification(option).name + ("(" + argument + ")");
  return option.kind == kDetectAbsolute ? "Detect(" + call + ")" : call;
}

Settings ReadSettings(const Plan& plan, std::optional<double> environment_detect) {
  Settings settings;
  TestParameters& test = settings.test;
  test.independent_seeds =
      plan.transformation_needs_output;  // The follow-up continues the source run.
  std::optional<std::int64_t> case_count;
  std::uint64_t method_bits = 0;
  for (const Option& option : plan.options) {
    ValidateOption(option, plan);
    const double x = option.number;
    // clang-format off
    switch (option.kind) {
      case kCases: case_count = static_cast<std::int64_t>(x); break;
      case kCandidates: settings.candidate_count = static_cast<std::int64_t>(x); break;
      case kAllowViolations: settings.allowed_violation_rate = x; break;
      case kAlpha: test.alpha = x; break;
      case kDetect: test.detect = x; environment_detect.reset(); break;
      case kDetectAbsolute: test.detect_absolute = x; environment_detect.reset(); break;
      case kOutputRange: settings.output_range = {x, option.upper_bound}; break;
      case kPower: test.power = x; break;
      case kMaxRuns: test.max_runs = static_cast<std::int64_t>(x); break;
      case kIndependentSeeds: test.independent_seeds = true; break;
      case kRuns: test.runs = static_cast<std::int64_t>(x); break;
      case kUsing: method_bits |= option.bits; break;
      case kSeed: settings.seed = option.bits; break;
      case kThreads: settings.thread_count = static_cast<int>(x); break;
      case kProcesses: settings.process_count = static_cast<int>(x); break;
      case kRunTimeout: settings.run_timeout_seconds = x; break;
      case kTimeBudget: settings.time_budget_seconds = x; settings.time_budget_is_limit = true; break;
      case kAssume: case kDescribe: break;
    }
    // clang-format on
  }
  ValidateCombinations(plan);
  if (settings.run_timeout_seconds && settings.process_count == 0) settings.process_count = 1;

  for (int method = 0; method_bits >> method != 0; ++method) {
    if ((method_bits >> method & 1) != 0) test.methods.push_back(static_cast<Method>(method));
  }
  if (method_bits != 0 && !test.runs) ThrowError(ErrorCode::kUsingWithoutRuns);
  const bool is_search = plan.statistical && plan.has_generator && !case_count;
  if (is_search && plan.FindClaim(Reference::kBaseline) != nullptr)
    ThrowError(ErrorCode::kBaselineNeedsCases);
  ValidateSearchOptions(plan, is_search);
  ApplyRunsToExpectation(plan, test);
  settings.tests_violation_rate = TestsViolationRate(plan);
  if (settings.tests_violation_rate) case_count = kMinRateCaseCount;
  if (is_search) {
    if (settings.candidate_count == 0) settings.candidate_count = kDefaultCandidateCount;
    case_count = settings.candidate_count;
    settings.choice_control = {.tries_boundaries = true};
  }
  settings.input_count =
      plan.listed_input_count + (plan.has_generator ? case_count.value_or(kDefaultCaseCount) : 0);
  // A rate of violations is a rate over inputs, so each input then has one seed.
  const bool has_several_seeds =
      !plan.statistical && plan.subject_takes_generator && settings.allowed_violation_rate == 0;
  if (case_count && !plan.has_generator && !has_several_seeds) {
    ThrowError(ErrorCode::kCasesWithoutGenerator, {"Cases(" + std::to_string(*case_count) + ")"});
  }
  settings.listed_run_count = plan.listed_input_count;
  if (has_several_seeds && plan.listed_input_count > 0) {
    settings.listed_run_count =
        std::max(plan.listed_input_count, case_count.value_or(kDefaultCaseCount));
  }
  // A larger value only lets a check pass sooner, so that it cannot fail a correct suite.
  if (environment_detect > test.detect) {
    test.pass_detect = environment_detect;
  } else if (environment_detect) {
    test.detect = *environment_detect;
  }
  const bool has_detect_option = HasOption(plan, kDetect) || HasOption(plan, kDetectAbsolute);
  if (settings.time_budget_is_limit && !has_detect_option)
    test.pass_detect = std::max(kCoarsestDetect, test.pass_detect.value_or(0));
  if (settings.input_count == 0) ThrowError(ErrorCode::kNoInputs);
  return settings;
}

void ApplyEnvironmentBudget(const Plan& plan, std::optional<double> seconds,
                            std::optional<int> halving_count, Settings& settings) {
  if (!plan.statistical || settings.test.runs || settings.test.fixed_run_count) return;
  settings.time_budget_seconds = std::max(settings.time_budget_seconds, seconds);
  settings.halving_count = halving_count;
}

}  // namespace metamorph::internal
