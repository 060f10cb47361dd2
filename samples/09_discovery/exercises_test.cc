// Starter code for README.md. Run it with `./run lesson 9 exercises`. In each exercise, delete the
// GTEST_SKIP line and complete the TODO. No other file depends on this one.

#include <metamorph/discover.h>

#include <algorithm>
#include <iostream>

#include "bakery_source.h"

namespace bakery {
namespace {

// A colleague's version of the profit, with a planted bug.
double SimulateProfit(const Bakery& bakery, mt::Rng& rng) {
  const Day day = SimulateDay(bakery, rng);
  const int leftover_count = std::max(0, day.sold_count - bakery.loaf_count);
  return bakery.price * day.sold_count + bakery.resale_price * leftover_count -
         bakery.unit_cost * bakery.loaf_count;
}

TEST(FindTheBug, ProfitHasNoLikelyBug) {
  const mt::Discovery discovery =
      METAMORPH_DISCOVER(SimulateProfit, kBakeries, mt::Cases(1000), mt::Detect(0.5));
  EXPECT_TRUE(discovery.warnings.empty()) << discovery.report;
}

TEST(Exercise1, OwnTransformation) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: add 1 to each of the three prices.
  const auto raise_prices = [](Bakery& bakery) { bakery.price += 1; };
  std::cout << METAMORPH_DISCOVER(SimulateDay, kBakeries, mt::Cases(1000), mt::Detect(0.5),
                                  mt::TryTransformation("adding 1 to every price", raise_prices))
                   .report;
}

TEST(Exercise2, KnownValue) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: give the mean number of customers of the default bakery, and count them all.
  EXPECT_DISTRIBUTION(
      SimulateDay, Bakery{},
      mt::Of([](const Day& day) { return day.sold_count; }, mt::Mean(mt::EqualTo(1))));
}

}  // namespace
}  // namespace bakery
