#include <gtest/gtest.h>

#include <algorithm>
#include <boost/math/distributions.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <vector>

#include "metamorph/metamorph.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

namespace math = boost::math;

template <class... Distributions>
constexpr int kDiscreteCount = (int{internal::DiscreteDistribution<Distributions>} + ...);

static_assert(kDiscreteCount<math::bernoulli, math::binomial, math::geometric, math::hypergeometric,
                             math::negative_binomial, math::poisson> == 6);
static_assert(
    kDiscreteCount<math::arcsine, math::beta_distribution<>, math::cauchy, math::chi_squared,
                   math::exponential, math::extreme_value, math::fisher_f,
                   math::gamma_distribution<>, math::hyperexponential, math::inverse_chi_squared,
                   math::inverse_gamma, math::inverse_gaussian, math::laplace, math::logistic,
                   math::lognormal, math::non_central_beta, math::non_central_chi_squared,
                   math::non_central_f, math::non_central_t, math::normal, math::pareto,
                   math::rayleigh, math::skew_normal, math::students_t, math::triangular,
                   math::uniform, math::weibull> == 0);

double DrawNormal(double mean, Rng& rng) { return boost::random::normal_distribution<>(mean)(rng); }
int DrawPoisson(double mean, Rng& rng) { return boost::random::poisson_distribution<>(mean)(rng); }
double DrawExponential(double rate, Rng& rng) { return -std::log1p(-DrawUnit(rng)) / rate; }

TEST(DistributedAs, DescribesAShiftInTheUnitOfTheOutput) {
  EXPECT_DISTRIBUTION(DrawNormal, 50.0, DistributedAs(math::normal(50)));
  const Result result = CheckDistribution(DrawNormal, 50.3, DistributedAs(math::normal(50)));
  ASSERT_TRUE(IsViolated(result, "the median is 50"));
  EXPECT_NEAR(result.estimates().at(0).expected, 50, 0.01);
  // The Q-Q plot has the quartiles of the known distribution: scipy.stats.norm.ppf(0.75) = 0.6745.
  EXPECT_NEAR(result.findings().sketch->expected.at(48), 50.6745, 0.02);
  EXPECT_NEAR(result.findings().sketch->expected.at(16), 49.3255, 0.02);
}

TEST(DistributedAs, TestsATailAgainstItsExactProbability) {
  const auto with_outliers = [](double share, Rng& rng) {
    return DrawUnit(rng) < share ? 5 + DrawUnit(rng) : DrawNormal(0, rng);
  };
  const Result result = CheckDistribution(with_outliers, 0.01, DistributedAs(math::normal()));
  EXPECT_TRUE(IsViolated(result, " or more"));
  EXPECT_LT(result.runs(), 1500);
}

TEST(DistributedAs, FailsAtOnceOutsideTheSupport) {
  const Result negative = CheckDistribution(DrawNormal, 0.0, DistributedAs(math::exponential(1)));
  EXPECT_TRUE(IsViolated(negative, "outside the support"));
  EXPECT_LE(negative.runs(), 16);
  EXPECT_TRUE(IsViolated(CheckDistribution(DrawExponential, 1.0, DistributedAs(math::poisson(1))),
                         "outside the support"));
  EXPECT_TRUE(IsViolated(CheckDistribution(DrawPoisson, 3.0, DistributedAs(math::binomial(3, 0.9))),
                         "outside the support"));
}

TEST(DistributedAs, TakesDiscreteDistributionsAndAFunctionOfTheInput) {
  const auto poisson = DistributedAs([](double mean) { return math::poisson(mean); });
  EXPECT_DISTRIBUTION(DrawPoisson, Inputs(0.01, 1.0, 30.0), poisson);
  const auto biased = [](double mean, Rng& rng) { return DrawPoisson(1.3 * mean, rng); };
  EXPECT_TRUE(IsViolated(CheckDistribution(biased, 2.0, poisson), "the share of outputs that are"));
  EXPECT_TRUE(
      IsError(CheckDistribution(biased, 2.0, poisson.Within(1)), ErrorCode::kToleranceOnDiscrete));
  EXPECT_TRUE(IsError(CheckDistribution(biased, -2.0, poisson), ErrorCode::kException));
}

TEST(DistributedAs, NeedsNoMoments) {
  const auto draw_cauchy = [](double center, Rng& rng) {
    return center + std::tan(3.141592653589793 * (DrawUnit(rng) - 0.5));
  };
  EXPECT_DISTRIBUTION(draw_cauchy, 0.0, DistributedAs(math::cauchy()));
  EXPECT_VIOLATED(CheckDistribution(draw_cauchy, 0.6, DistributedAs(math::cauchy())));
}

TEST(DistributedAs, AcceptsUnderflowAndRounding) {
  // Over a third of these values round to 0 as a float.
  const auto draw_gamma = [](double shape, Rng& rng) {
    return static_cast<float>(boost::random::gamma_distribution<>(shape)(rng));
  };
  EXPECT_DISTRIBUTION(draw_gamma, 0.01, DistributedAs(math::gamma_distribution<>(0.01)));
  EXPECT_VIOLATED(
      CheckDistribution(draw_gamma, 0.02, DistributedAs(math::gamma_distribution<>(0.01))));
}

TEST(DistributedAs, GivesEachFloatTheProbabilityOfTheNumbersThatRoundToIt) {
  // Floats of this size are 1 apart.
  const auto draw_float = [](double mean, Rng& rng) {
    return static_cast<float>(DrawNormal(mean, rng));
  };
  EXPECT_DISTRIBUTION(draw_float, 1e7, DistributedAs(math::normal(1e7)));
  EXPECT_VIOLATED(CheckDistribution(draw_float, 1e7 + 0.3, DistributedAs(math::normal(1e7))));
  const auto draw_lognormal = [](double sigma, Rng& rng) {
    return std::exp(sigma * DrawNormal(0, rng));
  };
  EXPECT_DISTRIBUTION(draw_lognormal, 400.0, DistributedAs(math::lognormal(0, 400)));
}

TEST(DistributedAs, AppliesToComponentsAndToBatches) {
  const auto draw_pair = [](double second, Rng& rng) {
    return std::vector{DrawNormal(0, rng), DrawNormal(second, rng)};
  };
  const auto both = DistributedAs(std::vector{math::normal(0), math::normal(4)});
  EXPECT_DISTRIBUTION(draw_pair, 4.0, both, Processes(2));
  EXPECT_TRUE(IsViolated(CheckDistribution(draw_pair, 5.0, both, Processes(2)), "component [1]"));
  EXPECT_DISTRIBUTION(draw_pair, 0.0, Pooled(DistributedAs(math::normal())));
  EXPECT_VIOLATED(
      CheckDistribution(draw_pair, 1.0, Pooled(DistributedAs(math::normal())), Detect(0.4)));
}

TEST(DistributedAs, AcceptsADifferenceWithinTheTolerance) {
  EXPECT_DISTRIBUTION(DrawNormal, Inputs(-0.5, 0.5), DistributedAs(math::normal()).Within(0.5));
  EXPECT_VIOLATED(CheckDistribution(DrawNormal, 0.9, DistributedAs(math::normal()).Within(0.5)));
  EXPECT_VIOLATED(CheckDistribution(DrawNormal, -0.9, DistributedAs(math::normal()).Within(0.5)));
}

TEST(DistributedAs, IsSearchedOverGeneratedInputs) {
  const auto wide_above_9 = [](double mean, Rng& rng) {
    return mean + DrawNormal(0, rng) * (mean > 9 ? 2 : 1);
  };
  const auto normal = DistributedAs([](double mean) { return math::normal(mean); });
  EXPECT_TRUE(IsViolated(CheckDistribution(wide_above_9, Uniform(0.0, 10.0), normal),
                         "the input >= about 9"));
  const auto narrow_above_9 = [](double mean, Rng& rng) {
    return mean + DrawNormal(0, rng) * (mean > 9 ? 0.3 : 1);
  };
  EXPECT_VIOLATED(CheckDistribution(narrow_above_9, Uniform(0.0, 10.0), normal));
  EXPECT_DISTRIBUTION(wide_above_9, Uniform(0.0, 9.0), normal, Candidates(64));
}

TEST(HasCdf, MayJump) {
  const auto draw_capped = [](double cap, Rng& rng) { return std::min(cap, DrawUnit(rng)); };
  const auto capped_at_half = HasCdf([](double x) { return x < 0.5 ? x : 1.0; });
  EXPECT_DISTRIBUTION(draw_capped, 0.5, capped_at_half);
  const auto die = HasCdf([](double x) { return std::floor(x) / 6; });
  EXPECT_DISTRIBUTION([](int sides, Rng& rng) { return 1 + std::floor(sides * DrawUnit(rng)); }, 6,
                      die);
  EXPECT_VIOLATED(CheckDistribution(draw_capped, 0.4, capped_at_half));
}

TEST(HasCdf, NeedsAFormulaOnlyOnTheSupport) {
  const auto exponential = HasCdf([](double x) { return 1 - std::exp(-2 * x); });
  EXPECT_DISTRIBUTION(DrawExponential, 2.0, exponential);
  EXPECT_VIOLATED(CheckDistribution(DrawExponential, 3.0, exponential));
  EXPECT_TRUE(IsViolated(CheckDistribution(DrawNormal, 0.0, exponential), "outside the support"));
  EXPECT_TRUE(
      IsError(CheckDistribution(DrawNormal, 0.0, HasCdf([](double x) { return std::sqrt(x); })),
              ErrorCode::kInvalidCdf));
  EXPECT_TRUE(IsError(
      CheckDistribution(DrawExponential, 1.0, HasCdf([](double x) { return std::exp(-x); })),
      ErrorCode::kDecreasingCdf));
}

}  // namespace
}  // namespace metamorph::test
