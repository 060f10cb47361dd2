#include <gtest/gtest.h>

#include "metamorph/metamorph.h"
#include "support/matchers.h"

namespace metamorph::test {
namespace {

// The relation is violated for this share of the inputs.
template <class... Options>
Result CheckWithViolationRate(double rate, Options... options) {
  const auto subject = [rate](double x) { return x < rate ? 1 : 0; };
  return Check(subject, Uniform(0.0, 1.0), Add(1), Unchanged(), options...);
}

TEST(ViolationRate, IsAcceptedUpToTheAllowedRate) {
  for (int seed = 0; seed < 20; ++seed) {
    for (const double rate : {0.15, 0.2})
      EXPECT_TRUE(HasVerdict(Verdict::kHolds,
                             CheckWithViolationRate(rate, AllowViolations(0.2), Seed(seed)),
                             "not significantly more than 20%"));
  }
}

TEST(ViolationRate, FailsWithAnExampleIfItIsSignificantlyHigher) {
  const Result result = CheckWithViolationRate(0.3, AllowViolations(0.2));
  ASSERT_TRUE(IsViolated(result, "(significantly more than 20%)"));
  EXPECT_LT(std::stod(result.findings().example->source_input), 0.3);
  EXPECT_NEAR(static_cast<double>(result.violations().size()) / static_cast<double>(result.cases()),
              0.3, 0.1);
  EXPECT_LT(CheckWithViolationRate(0.3, AllowViolations(0.2), Alpha(0.2), Seed(1)).cases(),
            CheckWithViolationRate(0.3, AllowViolations(0.2), Seed(1)).cases());
}

TEST(ViolationRate, IsACountWithCases) {
  const Result result = CheckWithViolationRate(0.15, AllowViolations(0.01), Cases(100));
  EXPECT_TRUE(IsViolated(result, "of 100 cases (1 allowed)"));
  EXPECT_TRUE(IsError(CheckWithViolationRate(0.1, AllowViolations(0.2), Cases(100), Alpha(0.01)),
                      ErrorCode::kRateOptionWithoutRate));
}

}  // namespace
}  // namespace metamorph::test
