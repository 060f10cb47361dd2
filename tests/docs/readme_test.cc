// The search in README.md.

#include <gtest/gtest-spi.h>
#include <metamorph/metamorph.h>

#include <boost/math/distributions/geometric.hpp>
#include <cmath>

#include "support/subjects.h"

namespace {

namespace mt = metamorph;
using mt::test::DrawUnit;

double DrawGeometric(double p, mt::Rng& rng) {
  return std::floor(std::log1p(-DrawUnit(rng)) / std::log(1 - p));
}

void SearchGeometric() {
  EXPECT_DISTRIBUTION(DrawGeometric, mt::LogUniform(1e-18, 0.5),
                      mt::DistributedAs([](double p) { return boost::math::geometric(p); }));
}

TEST(Readme, SearchFindsTheRoundingOfOneMinusP) {
  EXPECT_NONFATAL_FAILURE(SearchGeometric(), "Violated");
}

}  // namespace
