// Solutions to the exercises of lesson 1.

#include <metamorph/metamorph.h>

#include <vector>

#include "01_first_steps/delivery.h"
#include "01_first_steps/route_generator.h"

namespace delivery {
namespace {

namespace mt = metamorph;

TEST(FirstStepsSolution, Exercise1ScalingCoordinatesScalesLength) {
  const auto scale = [](std::vector<Point>& points) {
    for (Point& point : points) point = {3 * point.x, 3 * point.y};
  };
  EXPECT_METAMORPHIC(ComputeRouteLength, MakeRouteGenerator(), scale, mt::ScaledBy(3));
}

// The variances of independent stop times add. The faulty version uses one draw for every stop,
// which multiplies the variance by 4.
TEST(FirstStepsSolution, Exercise2VarianceScalesWithStopCount) {
  const auto double_stops = mt::On(&Route::stop_count, mt::Multiply(2));
  const auto relation = mt::Variance(mt::ScaledBy(2));
  EXPECT_STAT_METAMORPHIC(SimulateRouteTime, Route{}, double_stops, relation);
  EXPECT_STAT_METAMORPHIC(SimulateFaultyRouteTime, Route{}, double_stops,
                          mt::Mean(mt::ScaledBy(2)));
  EXPECT_VIOLATED(mt::CheckStat(SimulateFaultyRouteTime, Route{}, double_stops, relation));
}

// The relation is wrong, not the code: the standard deviation grows by sqrt(2), not by 2.
TEST(FirstStepsSolution, Exercise3DistributionDoesNotScaleWithStopCount) {
  EXPECT_VIOLATED(mt::CheckStat(SimulateRouteTime, Route{},
                                mt::On(&Route::stop_count, mt::Multiply(2)), mt::ScaledBy(2)));
}

}  // namespace
}  // namespace delivery
