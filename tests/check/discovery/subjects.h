#ifndef METAMORPH_TESTS_CHECK_DISCOVERY_SUBJECTS_H_
#define METAMORPH_TESTS_CHECK_DISCOVERY_SUBJECTS_H_

// The subjects whose emitted tests are in the golden directory.

#include <metamorph/metamorph.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <random>
#include <vector>

namespace mt = metamorph;

struct Queue {
  double arrival_rate = 1;
  double service_rate = 2;
};

// The mean wait of the first 20 customers.
inline double MeanWait(Queue queue, mt::Rng& rng) {
  std::exponential_distribution gap(queue.arrival_rate), service(queue.service_rate);
  double wait = 0, total = 0;
  for (int i = 1; i < 20; ++i) {
    wait += service(rng);
    total += wait = std::max(0.0, wait - gap(rng));
  }
  return total / 20;
}

inline const auto kQueues = mt::StructOf(Queue{},  //
                                         mt::Member(&Queue::arrival_rate, mt::Uniform(1.0, 3.0)),
                                         mt::Member(&Queue::service_rate, mt::Uniform(3.0, 6.0)));

// One of each kind of member and output.
enum class Fare { kFull, kHalf };

struct Route {
  std::vector<int> legs;
  std::chrono::minutes stop{};
};

struct Trip {
  Route route;
  Fare fare = Fare::kFull;
};

struct Waypoint {
  int distance = 0;
  int index = 0;
};

struct Itinerary {
  double price = 0;
  std::array<int, 2> extremes = {};
  std::chrono::minutes pause{};
  std::vector<Waypoint> waypoints;
  const void* opaque = nullptr;
};

inline Itinerary PlanTrip(const Trip& trip) {
  const auto& [legs, stop] = trip.route;
  Itinerary itinerary;
  int distance = 0;
  for (const int leg : legs) {
    distance += leg;
    itinerary.waypoints.push_back({distance, static_cast<int>(itinerary.waypoints.size())});
  }
  itinerary.price = trip.fare == Fare::kHalf ? distance / 2.0 : distance;
  itinerary.extremes = {std::ranges::min(legs), std::ranges::max(legs)};
  itinerary.pause = stop;
  return itinerary;
}

inline const auto kTrips = mt::StructOf(
    Trip{},
    mt::Member(
        &Trip::route,
        mt::StructOf(Route{},
                     mt::Member(&Route::legs, mt::VectorOf(mt::Uniform(1, 9), mt::Uniform(1, 4))),
                     mt::Member(&Route::stop,
                                mt::Uniform(std::chrono::minutes(0), std::chrono::minutes(9))))),
    mt::Member(&Trip::fare, mt::OneOf(Fare::kFull, Fare::kHalf)));

// log2(x), up to an error of 1e-10.
inline double ApproximateLog(double x) { return std::log2(x) + 1e-10 * std::sin(1e3 * x); }

#endif  // METAMORPH_TESTS_CHECK_DISCOVERY_SUBJECTS_H_
