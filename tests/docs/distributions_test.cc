// The examples of docs/distributions.md.

#include <metamorph/metamorph.h>

#include <boost/math/distributions/gamma.hpp>
#include <boost/random/gamma_distribution.hpp>

namespace {

namespace mt = metamorph;

double DrawGamma(double shape, mt::Rng& rng) {
  return boost::random::gamma_distribution<>(shape)(rng);
}
double ComputeGammaMean(double shape) { return shape; }

struct Route {
  bool solved;
  int length;
};

Route PlanRoute(int size, mt::Rng& rng) {
  return {rng() % 20 != 0, size + static_cast<int>(rng() % 9)};
}

TEST(DistributionsPage, KnownValuesAndDistributions) {
  EXPECT_DISTRIBUTION(DrawGamma, 2.5, mt::DistributedAs(boost::math::gamma_distribution<>(2.5)));
  EXPECT_DISTRIBUTION(DrawGamma, mt::Uniform(0.5, 9.0), mt::Mean(mt::EqualTo(ComputeGammaMean)));
  EXPECT_DISTRIBUTION(PlanRoute, 20, mt::Of(&Route::solved, mt::Mean(mt::AtLeast(0.9))));
}

TEST(DistributionsPage, BaselineOfRoutes) {
  EXPECT_DISTRIBUTION(PlanRoute, mt::Inputs(10, 20), mt::MatchesBaseline("baselines/routes.json"),
                      mt::Detect(0.5));
}

}  // namespace
