// Solutions to the exercises of lesson 9.

#include <metamorph/discover.h>

#include <string>

#include "09_discovery/bakery_source.h"

namespace bakery {
namespace {

// Every loaf is either sold or resold, so it earns 1 more and costs 1 more.
TEST(DiscoverySolution, Exercise1OwnTransformation) {
  const auto raise_prices = [](Bakery& bakery) {
    bakery.price += 1;
    bakery.unit_cost += 1;
    bakery.resale_price += 1;
  };
  const mt::Discovery discovery =
      METAMORPH_DISCOVER(SimulateDay, kBakeries, mt::Cases(1000), mt::Detect(0.5),
                         mt::TryTransformation("adding 1 to every price", raise_prices));
  EXPECT_NE(discovery.report.find(
                "Adding 1 to every price does not change sold_count, missed_count and profit."),
            std::string::npos)
      << discovery.report;
}

// 3 customers an hour for 8 hours. No relation between two runs fixes this number.
TEST(DiscoverySolution, Exercise2KnownValue) {
  EXPECT_DISTRIBUTION(SimulateDay, Bakery{},
                      mt::Of([](const Day& day) { return day.sold_count + day.missed_count; },
                             mt::Mean(mt::EqualTo(24))));
}

}  // namespace
}  // namespace bakery
