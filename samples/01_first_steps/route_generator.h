#ifndef METAMORPH_SAMPLES_01_FIRST_STEPS_ROUTE_GENERATOR_H_
#define METAMORPH_SAMPLES_01_FIRST_STEPS_ROUTE_GENERATOR_H_

#include <metamorph/metamorph.h>

#include <random>

#include "delivery.h"

namespace delivery {

namespace mt = metamorph;

inline Point GeneratePoint(mt::Rng& rng) {
  std::uniform_real_distribution<double> coordinate(-10, 10);
  return {coordinate(rng), coordinate(rng)};
}

inline auto MakeRouteGenerator() {
  return mt::VectorOf(mt::Generate(GeneratePoint), mt::Uniform(3, 12));
}

}  // namespace delivery

#endif  // METAMORPH_SAMPLES_01_FIRST_STEPS_ROUTE_GENERATOR_H_
