// The example of docs/search.md.

#include <random>

#include "metamorph/metamorph.h"

namespace {

namespace mt = metamorph;

enum Policy { kFifo, kTriage };

struct Ward {
  int beds = 4;
  double arrival_rate = 1;
  Policy policy = kFifo;
};

double SimulateWait(const Ward& ward, mt::Rng& rng) {
  const double mean_wait = ward.arrival_rate / ward.beds * (ward.policy == kTriage ? 0.5 : 1);
  return std::exponential_distribution<>(1 / mean_wait)(rng);
}

TEST(SearchPage, MoreBedsNeverLengthenTheWait) {
  // clang-format off
  const auto wards = mt::StructOf(Ward{}, mt::Member(&Ward::beds, mt::Uniform(1, 40)),
                                  mt::Member(&Ward::arrival_rate, mt::LogUniform(1e-3, 1e3)),
                                  mt::Member(&Ward::policy, mt::OneOf(kFifo, kTriage)));
  // clang-format on
  EXPECT_STAT_METAMORPHIC(SimulateWait, wards, mt::On(&Ward::beds, mt::Add(2)),
                          mt::DoesNotIncrease());
}

}  // namespace
