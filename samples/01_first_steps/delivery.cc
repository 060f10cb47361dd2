#include "delivery.h"

#include <cmath>
#include <cstddef>

namespace delivery {
namespace {

double ComputeDistance(const Point& a, const Point& b) { return std::hypot(a.x - b.x, a.y - b.y); }

double DrawStopTime(const Route& route, std::mt19937_64& engine) {
  return std::gamma_distribution<double>(2, route.minutes_per_stop / 2)(engine);
}

}  // namespace

double ComputeRouteLength(const std::vector<Point>& points) {
  double length = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    length += ComputeDistance(points[i], points[(i + 1) % points.size()]);
  }
  return length;
}

double SimulateRouteTime(const Route& route, std::mt19937_64& engine) {
  double minutes = 0;
  for (int stop = 0; stop < route.stop_count; ++stop) minutes += DrawStopTime(route, engine);
  return minutes;
}

double SimulateFaultyRouteTime(const Route& route, std::mt19937_64& engine) {
  return route.stop_count * DrawStopTime(route, engine);
}

}  // namespace delivery
