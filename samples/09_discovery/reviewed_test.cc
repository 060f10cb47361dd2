// The tests that discovery_test.cc prints, after the review in README.md.

#include <metamorph/metamorph.h>

#include "bakery_source.h"

namespace bakery {
namespace {

// Doubling loaf_count does not decrease sold_count and does not increase missed_count.
TEST(SimulateDayRelations, DoublingLoafCount) {
  EXPECT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::loaf_count, mt::Multiply(2)),
                     mt::All(mt::Of(&Day::sold_count, mt::DoesNotDecrease()),
                             mt::Of(&Day::missed_count, mt::DoesNotIncrease())));
}

// Doubling loaf_count increases sold_count and decreases missed_count.
TEST(SimulateDayRelations, DoublingLoafCountInDistribution) {
  EXPECT_STAT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::loaf_count, mt::Multiply(2)),
                          mt::All(mt::Of(&Day::sold_count, mt::Increases()),
                                  mt::Of(&Day::missed_count, mt::Decreases())));
}

// Doubling customer_rate does not decrease sold_count, missed_count and profit.
TEST(SimulateDayRelations, DoublingCustomerRate) {
  EXPECT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::customer_rate, mt::Multiply(2)),
                     mt::DoesNotDecrease());
}

// Doubling customer_rate increases sold_count, missed_count and profit.
TEST(SimulateDayRelations, DoublingCustomerRateInDistribution) {
  EXPECT_STAT_METAMORPHIC(
      SimulateDay, kBakeries, mt::On(&Bakery::customer_rate, mt::Multiply(2)),
      mt::All(mt::Of(&Day::sold_count, mt::Increases()),
              mt::Of(&Day::missed_count, mt::Increases()), mt::Of(&Day::profit, mt::Increases())));
}

// Doubling opening_hours does not decrease sold_count, missed_count and profit.
TEST(SimulateDayRelations, DoublingOpeningHours) {
  EXPECT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::opening_hours, mt::Multiply(2)),
                     mt::DoesNotDecrease());
}

// Doubling opening_hours increases sold_count, missed_count and profit.
TEST(SimulateDayRelations, DoublingOpeningHoursInDistribution) {
  EXPECT_STAT_METAMORPHIC(
      SimulateDay, kBakeries, mt::On(&Bakery::opening_hours, mt::Multiply(2)),
      mt::All(mt::Of(&Day::sold_count, mt::Increases()),
              mt::Of(&Day::missed_count, mt::Increases()), mt::Of(&Day::profit, mt::Increases())));
}

// Doubling price does not change sold_count and missed_count; does not decrease profit.
TEST(SimulateDayRelations, DoublingPrice) {
  EXPECT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::price, mt::Multiply(2)),
                     mt::All(mt::Of(&Day::sold_count, mt::Unchanged()),
                             mt::Of(&Day::missed_count, mt::Unchanged()),
                             mt::Of(&Day::profit, mt::DoesNotDecrease())));
}

// Doubling price increases profit.
TEST(SimulateDayRelations, DoublingPriceInDistribution) {
  EXPECT_STAT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::price, mt::Multiply(2)),
                          mt::Of(&Day::profit, mt::Increases()));
}

// Doubling unit_cost does not change sold_count and missed_count; does not increase profit.
TEST(SimulateDayRelations, DoublingUnitCost) {
  EXPECT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::unit_cost, mt::Multiply(2)),
                     mt::All(mt::Of(&Day::sold_count, mt::Unchanged()),
                             mt::Of(&Day::missed_count, mt::Unchanged()),
                             mt::Of(&Day::profit, mt::DoesNotIncrease())));
}

// Doubling unit_cost decreases profit.
TEST(SimulateDayRelations, DoublingUnitCostInDistribution) {
  EXPECT_STAT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::unit_cost, mt::Multiply(2)),
                          mt::Of(&Day::profit, mt::Decreases()));
}

// Doubling resale_price does not change sold_count and missed_count; does not decrease profit.
TEST(SimulateDayRelations, DoublingResalePrice) {
  EXPECT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::resale_price, mt::Multiply(2)),
                     mt::All(mt::Of(&Day::sold_count, mt::Unchanged()),
                             mt::Of(&Day::missed_count, mt::Unchanged()),
                             mt::Of(&Day::profit, mt::DoesNotDecrease())));
}

// Doubling resale_price increases profit.
TEST(SimulateDayRelations, DoublingResalePriceInDistribution) {
  EXPECT_STAT_METAMORPHIC(SimulateDay, kBakeries, mt::On(&Bakery::resale_price, mt::Multiply(2)),
                          mt::Of(&Day::profit, mt::Increases()));
}

// Doubling price, unit_cost and resale_price doubles profit.
TEST(SimulateDayRelations, DoublingPriceUnitCostAndResalePrice) {
  EXPECT_METAMORPHIC(
      SimulateDay, kBakeries,
      mt::Then(mt::On(&Bakery::price, mt::Multiply(2)), mt::On(&Bakery::unit_cost, mt::Multiply(2)),
               mt::On(&Bakery::resale_price, mt::Multiply(2))),
      mt::Of(&Day::profit, mt::ScaledBy(2)));
}

// Doubling customer_rate and halving opening_hours does not change sold_count, missed_count and
// profit.
TEST(SimulateDayRelations, DoublingCustomerRateAndHalvingOpeningHours) {
  EXPECT_METAMORPHIC(SimulateDay, kBakeries,
                     mt::Then(mt::On(&Bakery::customer_rate, mt::Multiply(2)),
                              mt::On(&Bakery::opening_hours, mt::Multiply(0.5))),
                     mt::Unchanged());
}

}  // namespace
}  // namespace bakery
