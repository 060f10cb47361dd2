#include <metamorph/metamorph.h>

#include <numbers>
#include <random>

namespace mt = metamorph;

double ComputeSine(double x);

namespace {

TEST(Sine, RepeatsEveryTwoPi) {
  EXPECT_METAMORPHIC(ComputeSine, mt::Uniform(-10.0, 10.0), mt::Add(2 * std::numbers::pi),
                     mt::Unchanged());
}

double DrawGamma(double scale, std::mt19937& engine) {
  return std::gamma_distribution<double>(2.5, scale)(engine);
}

TEST(Gamma, ScalesWithItsScale) {
  EXPECT_STAT_METAMORPHIC(DrawGamma, 1.5, mt::Multiply(10), mt::ScaledBy(10));
}

// A draw with 30 degrees of freedom, from a sampler that was constructed with another number.
double DrawAfterParam(double initial_degrees, std::mt19937& engine) {
  std::student_t_distribution<double> sampler(initial_degrees);
  sampler.param(std::student_t_distribution<double>::param_type(30));
  return sampler(engine);
}

// This fails: in libstdc++ 12, param() leaves part of the old parameter in effect.
TEST(StudentT, ForgetsItsOldParameter) {
  std::mt19937 first_engine;
  std::mt19937 second_engine;
  if (DrawAfterParam(30, first_engine) == DrawAfterParam(20, second_engine))
    GTEST_SKIP() << "fixed in this standard library";
  EXPECT_STAT_METAMORPHIC(DrawAfterParam, 30.0, mt::Add(-10), mt::Unchanged());
}

}  // namespace
