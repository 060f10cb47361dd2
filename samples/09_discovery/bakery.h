#ifndef METAMORPH_SAMPLES_09_DISCOVERY_BAKERY_H_
#define METAMORPH_SAMPLES_09_DISCOVERY_BAKERY_H_

#include <metamorph/rng.h>

namespace bakery {

struct Bakery {
  int loaf_count = 20;
  double customer_rate = 3;  // Per hour. Each customer wants one loaf.
  double opening_hours = 8;
  double price = 4;
  double unit_cost = 1.5;
  double resale_price = 0.5;  // Of a loaf that is left at closing time.
};

struct Day {
  int sold_count = 0;
  int missed_count = 0;  // Customers who find no loaf.
  double profit = 0;
};

Day SimulateDay(const Bakery& bakery, metamorph::Rng& rng);

}  // namespace bakery

#endif  // METAMORPH_SAMPLES_09_DISCOVERY_BAKERY_H_
