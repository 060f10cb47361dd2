#include <metamorph/discover.h>

#include <iostream>

#include "bakery_source.h"

namespace bakery {
namespace {

TEST(Discovery, FindsNoLikelyBug) {
  const mt::Discovery discovery = METAMORPH_DISCOVER(SimulateDay, kBakeries);
  std::cout << discovery.report << discovery.test_code;
  EXPECT_FALSE(discovery.relations.empty());
  EXPECT_TRUE(discovery.warnings.empty());
}

}  // namespace
}  // namespace bakery
