// Fails on libstdc++ 12, whose param() leaves part of the old parameter in effect.

#include <random>

#include <metamorph/metamorph.h>

namespace mt = metamorph;

// Should draw with 30 degrees of freedom for every value of `built_with`.
double DrawAfterReset(double built_with, std::mt19937& engine) {
  std::student_t_distribution<> t(built_with);
  t.param(std::student_t_distribution<>::param_type(30));
  return t(engine);
}

TEST(StudentT, ForgetsItsOldParameter) {
  EXPECT_STAT_METAMORPHIC(DrawAfterReset, 30.0, mt::Add(-10), mt::Unchanged());
}
