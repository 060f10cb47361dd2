#ifndef METAMORPH_SAMPLES_01_FIRST_STEPS_DELIVERY_H_
#define METAMORPH_SAMPLES_01_FIRST_STEPS_DELIVERY_H_

// A delivery route: one deterministic function and one stochastic function.

#include <random>
#include <vector>

namespace delivery {

struct Point {
  double x = 0;
  double y = 0;
};

// The length of a closed route that visits the points in order and returns to the first.
double ComputeRouteLength(const std::vector<Point>& points);

struct Route {
  int stop_count = 10;
  double minutes_per_stop = 3;  // The mean.
};

// The duration of the route in minutes. The stop times are independent random variables.
double SimulateRouteTime(const Route& route, std::mt19937_64& engine);

// The same with a seeded fault, for exercise 2.
double SimulateFaultyRouteTime(const Route& route, std::mt19937_64& engine);

}  // namespace delivery

#endif  // METAMORPH_SAMPLES_01_FIRST_STEPS_DELIVERY_H_
