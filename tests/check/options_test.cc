// An option or variable that is out of range, or conflicts with another, fails and is named.

#include <cmath>
#include <string>
#include <utility>

#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

using internal::Option;

Result CheckWithOptions(Option first, Option second = Threads(1)) {
  return CheckStat(DrawCentered, 0.0, Add(1), ShiftedBy(1), first, second);
}

TEST(Options, OutOfRange) {
  const auto is_out_of_range = [](Option option, const std::vector<ErrorValue>& values) {
    return IsError(CheckWithOptions(option), ErrorCode::kArgumentOutOfRange, values);
  };
  EXPECT_TRUE(is_out_of_range(Alpha(0), {"Alpha", "(0, 1)", 0.0}));
  EXPECT_TRUE(is_out_of_range(Alpha(5), {"Alpha", "(0, 1)", 5.0}));
  EXPECT_TRUE(is_out_of_range(Alpha(std::nan("")), {"Alpha"}));
  EXPECT_TRUE(is_out_of_range(Detect(-1), {"Detect", "(0, 10]", -1.0}));
  EXPECT_TRUE(is_out_of_range(Detect(50), {"Detect", "(0, 10]", 50.0}));
  EXPECT_TRUE(is_out_of_range(Detect(Absolute(0)), {"Absolute", "(0, inf)", 0.0}));
  EXPECT_TRUE(is_out_of_range(Power(95), {"Power", "(0, 1)", 95.0}));
  EXPECT_TRUE(is_out_of_range(AllowViolations(1), {"AllowViolations", "[0, 1)", 1.0}));
  EXPECT_TRUE(IsError(CheckWithOptions(MaxRuns(0)), ErrorCode::kCountOutOfRange, {"MaxRuns", 1}));
  EXPECT_TRUE(IsError(CheckWithOptions(Runs(1)), ErrorCode::kCountOutOfRange, {"Runs", 2}));
  EXPECT_TRUE(IsError(CheckWithOptions(Runs(2.5)), ErrorCode::kCountOutOfRange, {"Runs", 2}));
  EXPECT_TRUE(IsError(CheckWithOptions(Cases(-3)), ErrorCode::kCountOutOfRange, {"Cases", 1}));
  EXPECT_TRUE(IsError(CheckWithOptions(Threads(0)), ErrorCode::kCountOutOfRange,
                      {"Threads", 1, 1024, 0.0}));
}

TEST(Options, Conflicting) {
  EXPECT_TRUE(IsError(CheckWithOptions(Detect(0.5), Runs(100)), ErrorCode::kConflictWithRuns,
                      {"Runs(100)", "Detect(0.5)"}));
  EXPECT_TRUE(IsError(CheckWithOptions(Runs(100), Power(0.9)), ErrorCode::kConflictWithRuns,
                      {"Runs(100)", "Power(0.9)"}));
  EXPECT_TRUE(IsError(CheckWithOptions(Runs(100), MaxRuns(50)), ErrorCode::kConflictWithRuns,
                      {"Runs(100)", "MaxRuns(50)"}));
  EXPECT_TRUE(IsError(CheckWithOptions(Detect(1), Detect(Absolute(2))),
                      ErrorCode::kConflictingOptions, {"Detect(1)", "Detect(Absolute(2))"}));
  EXPECT_TRUE(IsError(CheckWithOptions(Seed(1), Seed(2)), ErrorCode::kConflictingOptions,
                      {"Seed(1)", "Seed(2)"}));
  EXPECT_TRUE(CheckWithOptions(Alpha(1e-7), Alpha(1e-7)).holds());
}

TEST(Options, NotApplicableToTheCheck) {
  EXPECT_TRUE(IsError(CheckWithOptions(Using(Method::kWelch)), ErrorCode::kUsingWithoutRuns));
  EXPECT_TRUE(IsError(CheckWithOptions(Cases(5)), ErrorCode::kCasesWithoutGenerator, {"Cases(5)"}));

  EXPECT_TRUE(IsError(Check(DrawCentered, 0.0, Add(1), ShiftedBy(1), Alpha(0.05)),
                      ErrorCode::kStatisticalOnlyOption, {"Alpha(0.05)"}));
}

TEST(Relations, OutOfRange) {
  const auto check_relation = [](const auto& relation) {
    return CheckStat(DrawCentered, 0.0, Add(1), relation);
  };
  EXPECT_TRUE(IsError(check_relation(ShiftedBy(1).Within(-1)), ErrorCode::kArgumentOutOfRange,
                      {"Within", "[0, inf)", -1.0}));
  EXPECT_TRUE(
      IsError(check_relation(ScaledBy(HUGE_VAL)), ErrorCode::kArgumentOutOfRange, {"ScaledBy"}));
  EXPECT_TRUE(IsError(check_relation(Quantile(95, ShiftedBy(1))), ErrorCode::kArgumentOutOfRange,
                      {"Quantile", "(0, 1)", 95.0}));
  EXPECT_TRUE(
      IsError(check_relation(Variance(ScaledBy(-1))), ErrorCode::kNegativeVarianceScale, {-1.0}));
}

TEST(Variables, InvalidValues) {
  const std::pair<const char*, const char*> settings[] = {
      {"METAMORPH_SEED", "-1"},
      {"METAMORPH_SEED", "12x"},
      {"METAMORPH_SEED", "18446744073709551616"},
      {"METAMORPH_DETECT", "0,5"},
      {"METAMORPH_DETECT", "0"},
      {"METAMORPH_DETECT", "nan"},
      {"METAMORPH_VERBOSE", "loud"}};
  for (const auto& [name, value] : settings) {
    const ScopedVariable variable(name, value);
    EXPECT_TRUE(
        IsError(CheckWithOptions(Detect(1)), ErrorCode::kInvalidEnvironmentVariable, {name}))
        << value;
  }
}

TEST(Variables, DetectDoesNotApplyToCheckStat) {
  const ScopedVariable variable("METAMORPH_DETECT", " 0.5\r");
  EXPECT_EQ(CheckWithOptions(Threads(1)).findings().detect, 0.1);
  EXPECT_VIOLATED(CheckStat(DrawCentered, 0.0, Add(0.2), Unchanged(), IndependentSeeds()));
}

TEST(Variables, LargerDetectOnlyShortensAnAssertionsPass) {
  const auto count_calls = [](const char* detect, auto... options) {
    const ScopedVariable variable("METAMORPH_DETECT", detect);
    int call_count = 0;
    const auto subject = [&call_count](double x, Rng& rng) {
      return ++call_count, DrawCentered(x, rng);
    };
    EXPECT_STAT_METAMORPHIC(subject, 0.0, Add(3), ShiftedBy(3), IndependentSeeds(), Seed(1),
                            options...);
    return call_count;
  };
  EXPECT_LT(count_calls("0.5"), count_calls(""));
  EXPECT_GT(count_calls("0.05"), count_calls(""));
  EXPECT_EQ(count_calls("0.5", Detect(0.2)), count_calls("", Detect(0.2)));

  const ScopedVariable variable("METAMORPH_DETECT", "0.5");
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, Add(0.15), Increases(), IndependentSeeds());
}

TEST(Variables, RandomSeedIsDrawnOncePerProcess) {
  const ScopedVariable variable("METAMORPH_SEED", "random");
  EXPECT_EQ(CheckWithOptions(Detect(1)).findings().seed,
            CheckWithOptions(Detect(1)).findings().seed);
}

TEST(Variables, SeedOverridesTheOption) {
  const ScopedVariable unset("METAMORPH_SEED", "");
  const double with_five = CheckWithOptions(Seed(5)).estimates()[0].source;
  EXPECT_NE(CheckWithOptions(Seed(6)).estimates()[0].source, with_five);
  const ScopedVariable variable("METAMORPH_SEED", "5");
  EXPECT_EQ(CheckWithOptions(Seed(6)).estimates()[0].source, with_five);
}

}  // namespace
}  // namespace metamorph::test
