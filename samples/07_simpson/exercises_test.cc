// Starter code for README.md. Run it with `./run lesson 7 exercises`. In each exercise, delete the
// GTEST_SKIP line and complete the TODO. No other file depends on this one.

#include <metamorph/metamorph.h>

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "simpson.h"

namespace simpson {
namespace {

namespace mt = metamorph;

double ComputeSine(double x) { return std::sin(x); }

// Simpson's rule for the sine in a single loop, with a planted bug.
double IntegrateSine(double from, double to, int panel_count) {
  const double step = (to - from) / (2 * panel_count);
  double sum = std::sin(from) + std::sin(to);
  for (int i = 2; i < 2 * panel_count; ++i) sum += (i % 2 == 1 ? 4 : 2) * std::sin(from + i * step);
  return step / 3 * sum;
}

TEST(FindTheBug, MatchesAKnownIntegral) {
  EXPECT_NEAR(IntegrateSine(0, std::numbers::pi, 1000), 2, 1e-5);
}

TEST(FindTheBug, OddFunctionIntegratesToZero) { EXPECT_NEAR(IntegrateSine(-1, 1, 2), 0, 1e-12); }

TEST(Exercise1, KillsTheMutantThatAcceptsZeroPanels) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: choose the arguments and the assertion.
  EXPECT_THROW(Integrate(ComputeSine, 0, 1, 10), std::invalid_argument);
}

TEST(Exercise2, KillsTheMutantWithAWrongFactor) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: this relation holds for the mutant too. Transform the integrand in another way.
  const auto integrate = [](double parameter) {
    return Integrate([=](double x) { return parameter * ComputeSine(x); }, 1, 4, 3);
  };
  EXPECT_METAMORPHIC(integrate, mt::Uniform(-5.0, 5.0), mt::Multiply(2), mt::ScaledBy(2));
}

struct Interval {
  double from;
  double to;
};

TEST(Exercise3, SwappingTheEndpoints) {
  GTEST_SKIP() << "Not solved yet.";
  const auto integrate = [](Interval x) { return Integrate(ComputeSine, x.from, x.to, 3); };
  const auto swap = [](Interval x) { return x; };  // TODO: swap the endpoints.
  EXPECT_METAMORPHIC(integrate, mt::Inputs(Interval{0, 2}, Interval{-1, 3}), swap,
                     mt::ScaledBy(-1));
}

}  // namespace
}  // namespace simpson
