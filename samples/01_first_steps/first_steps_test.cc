#include <metamorph/metamorph.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "delivery.h"
#include "route_generator.h"

namespace delivery {
namespace {

namespace mt = metamorph;

TEST(Sine, HasPeriodTwoPi) {
  EXPECT_METAMORPHIC([](double x) { return std::sin(x); }, mt::Uniform(-10.0, 10.0),
                     mt::Add(2 * std::numbers::pi), mt::Unchanged());
}

TEST(ComputeRouteLength, IsInvariantUnderReversal) {
  EXPECT_METAMORPHIC(ComputeRouteLength, MakeRouteGenerator(), mt::Reverse(), mt::Unchanged());
}

TEST(ComputeRouteLength, DoesNotIncreaseWhenAStopIsRemoved) {
  EXPECT_METAMORPHIC(ComputeRouteLength, MakeRouteGenerator(), mt::RemoveOne(),
                     mt::DoesNotIncrease());
}

void RotateStops(std::vector<Point>& points) { std::ranges::rotate(points, points.begin() + 1); }

TEST(ComputeRouteLength, IsInvariantUnderRotationOfStops) {
  EXPECT_METAMORPHIC(ComputeRouteLength, MakeRouteGenerator(), RotateStops, mt::Unchanged());
}

TEST(SimulateRouteTime, ScalesWithTimePerStop) {
  EXPECT_STAT_METAMORPHIC(SimulateRouteTime, Route{},
                          mt::On(&Route::minutes_per_stop, mt::Multiply(2)), mt::ScaledBy(2));
}

TEST(SimulateRouteTime, IncreasesWithStopCount) {
  EXPECT_STAT_METAMORPHIC(SimulateRouteTime, Route{}, mt::On(&Route::stop_count, mt::Add(1)),
                          mt::Increases());
}

TEST(SimulateRouteTime, MeanScalesWithStopCount) {
  EXPECT_STAT_METAMORPHIC(SimulateRouteTime, Route{}, mt::On(&Route::stop_count, mt::Multiply(2)),
                          mt::Mean(mt::ScaledBy(2)));
}

}  // namespace
}  // namespace delivery
