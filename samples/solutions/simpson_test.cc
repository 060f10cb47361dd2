// Solutions to the exercises of lesson 7.

#include <metamorph/metamorph.h>

#include <cmath>
#include <stdexcept>

#include "07_simpson/simpson.h"

namespace simpson {
namespace {

namespace mt = metamorph;

double ComputeSine(double x) { return std::sin(x); }

TEST(SimpsonSolution, Exercise1ZeroPanelsAreRejected) {
  EXPECT_THROW(Integrate(ComputeSine, 0, 1, 0), std::invalid_argument);
  EXPECT_NO_THROW(Integrate(ComputeSine, 0, 1, 1));
}

// Scaling f is consistent with any constant factor. Adding a constant to f adds a known area.
TEST(SimpsonSolution, Exercise2AddingAConstantAddsARectangle) {
  const auto integrate = [](double offset) {
    return Integrate([=](double x) { return ComputeSine(x) + offset; }, 1, 4, 3);
  };
  EXPECT_METAMORPHIC(integrate, mt::Uniform(-5.0, 5.0), mt::Add(2.0), mt::ShiftedBy(2.0 * (4 - 1)));
}

struct Interval {
  double from;
  double to;
};

TEST(SimpsonSolution, Exercise3SwappingTheEndpointsNegatesTheIntegral) {
  const auto integrate = [](Interval x) { return Integrate(ComputeSine, x.from, x.to, 3); };
  const auto swap = [](Interval x) { return Interval{x.to, x.from}; };
  EXPECT_METAMORPHIC(integrate, mt::Inputs(Interval{0, 2}, Interval{-1, 3}), swap,
                     mt::ScaledBy(-1));
}

}  // namespace
}  // namespace simpson
