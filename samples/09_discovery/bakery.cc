#include "bakery.h"

#include <algorithm>
#include <random>

namespace bakery {

Day SimulateDay(const Bakery& bakery, metamorph::Rng& rng) {
  std::exponential_distribution gap(bakery.customer_rate);
  int customer_count = 0;
  double time = gap(rng);
  while (time < bakery.opening_hours) {
    ++customer_count;
    time += gap(rng);
  }
  const int sold_count = std::min(customer_count, bakery.loaf_count);
  const double revenue =
      bakery.price * sold_count + bakery.resale_price * (bakery.loaf_count - sold_count);
  return {sold_count, customer_count - sold_count, revenue - bakery.unit_cost * bakery.loaf_count};
}

}  // namespace bakery
