// Starter code for README.md. Run it with `./run lesson 1 exercises`. In each exercise, delete the
// GTEST_SKIP line and complete the TODO. No other file depends on this one.

#include <metamorph/metamorph.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "delivery.h"
#include "route_generator.h"

namespace delivery {
namespace {

namespace mt = metamorph;

// A second implementation, with a planted bug.
double ComputeLengthWithPlantedBug(const std::vector<Point>& points) {
  double length = 0;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const Point& next = points[(i + 1) % points.size()];
    length += std::hypot(next.x - points[i].x, next.y - points[i].y);
  }
  return length;
}

TEST(FindTheBug, LengthIsInvariantUnderReversal) {
  EXPECT_METAMORPHIC(ComputeLengthWithPlantedBug, MakeRouteGenerator(), mt::Reverse(),
                     mt::Unchanged());
}

TEST(FindTheBug, LengthIsInvariantUnderRotationOfStops) {
  const auto rotate = [](std::vector<Point>& points) {
    std::ranges::rotate(points, points.begin() + 1);
  };
  EXPECT_METAMORPHIC(ComputeLengthWithPlantedBug, MakeRouteGenerator(), rotate, mt::Unchanged());
}

TEST(Exercise1, ScalingAllCoordinatesByThree) {
  GTEST_SKIP() << "Not solved yet.";
  const auto scale = [](std::vector<Point>& points) {
    for (Point& point : points) point = {point.x, point.y};  // TODO: scale the point.
  };
  const auto relation = mt::Unchanged();  // TODO: state what happens to the length.
  EXPECT_METAMORPHIC(ComputeRouteLength, MakeRouteGenerator(), scale, relation);
}

TEST(Exercise2, DetectsTheFaultyRouteTime) {
  GTEST_SKIP() << "Not solved yet.";
  const auto double_stops = mt::On(&Route::stop_count, mt::Multiply(2));
  const auto relation =
      mt::Mean(mt::ScaledBy(2));  // TODO: one that only the correct code satisfies.
  EXPECT_STAT_METAMORPHIC(SimulateRouteTime, Route{}, double_stops, relation);
  EXPECT_VIOLATED(mt::CheckStat(SimulateFaultyRouteTime, Route{}, double_stops, relation));
}

TEST(Exercise3, DoublingTheStopsDoublesTheDistribution) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: claim this of the whole distribution, and explain the result.
  EXPECT_STAT_METAMORPHIC(SimulateRouteTime, Route{}, mt::On(&Route::stop_count, mt::Multiply(2)),
                          mt::Mean(mt::ScaledBy(2)));
}

}  // namespace
}  // namespace delivery
