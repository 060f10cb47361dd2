#ifndef METAMORPH_SAMPLES_09_DISCOVERY_BAKERY_SOURCE_H_
#define METAMORPH_SAMPLES_09_DISCOVERY_BAKERY_SOURCE_H_

#include <metamorph/metamorph.h>

#include "bakery.h"

namespace bakery {

namespace mt = metamorph;

inline const auto kBakeries =
    mt::StructOf(Bakery{}, mt::Member(&Bakery::loaf_count, mt::Uniform(5, 25)),
                 mt::Member(&Bakery::customer_rate, mt::Uniform(1.0, 3.0)),
                 mt::Member(&Bakery::opening_hours, mt::Uniform(4.0, 10.0)),
                 mt::Member(&Bakery::price, mt::Uniform(4.0, 6.0)),
                 mt::Member(&Bakery::unit_cost, mt::Uniform(1.5, 2.5)),
                 mt::Member(&Bakery::resale_price, mt::Uniform(0.2, 0.5)));

}  // namespace bakery

#endif  // METAMORPH_SAMPLES_09_DISCOVERY_BAKERY_SOURCE_H_
