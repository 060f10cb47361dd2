// The textbook tests, tested with our own macros.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

#include "metamorph/metamorph.h"
#include "metamorph/stats.h"
#include "stats/two_sample_tests.h"

namespace metamorph::stats {
namespace {

struct TestArguments {
  std::vector<double> x;
  std::vector<double> y;
  Alternative alternative;
};

// Sizes on both sides of the exact methods' limit, with ties from many to almost none.
TestArguments GenerateArguments(bool is_paired, Rng& rng) {
  const auto draw_integer = [&](int low, int high) {
    return std::uniform_int_distribution<int>(low, high)(rng);
  };
  const int levels = 1 << draw_integer(3, 16);
  const auto draw = [&](int size) {
    std::vector<double> values(static_cast<std::size_t>(size));
    const int shift = draw_integer(0, levels / 2);
    for (double& value : values) value = shift + draw_integer(0, levels);
    return values;
  };
  const int size = draw_integer(7, 70);
  return {draw(size), draw(is_paired ? size : draw_integer(7, 70)),
          static_cast<Alternative>(draw_integer(0, 2))};
}

class Relations : public testing::TestWithParam<TwoSampleTest> {
 protected:
  static double ComputePValue(const TestArguments& call) {
    return GetParam().p_value(call.x, call.y, {.alternative = call.alternative});
  }

  static void ExpectSamePValue(void (*transformation)(TestArguments&)) {
    EXPECT_METAMORPHIC(ComputePValue, Generate([](Rng& rng) {
                         return GenerateArguments(GetParam().is_paired, rng);
                       }),
                       transformation, Unchanged().WithinRelative(1e-9), Cases(300));
  }

  template <double (*kMap)(double)>
  static void MapBothSamples(TestArguments& call) {
    std::ranges::transform(call.x, call.x.begin(), kMap);
    std::ranges::transform(call.y, call.y.begin(), kMap);
  }
};

double ToFahrenheit(double value) { return value * 1.8 + 32; }
double ScaleDown(double value) { return value * 1e-250; }
double ApplyMonotoneMap(double value) { return std::log(value + 0.3) * 1e200; }

TEST_P(Relations, SwappingTheSamplesSwapsTheTails) {
  ExpectSamePValue([](TestArguments& call) {
    std::swap(call.x, call.y);
    if (call.alternative == Alternative::kTwoSided) return;
    call.alternative =
        call.alternative == Alternative::kLess ? Alternative::kGreater : Alternative::kLess;
  });
}

TEST_P(Relations, AreAffineInvariant) {
  ExpectSamePValue(MapBothSamples<ToFahrenheit>);
  ExpectSamePValue(MapBothSamples<ScaleDown>);
}

TEST_P(Relations, AreInvariantUnderReversal) {
  ExpectSamePValue([](TestArguments& call) {
    std::ranges::reverse(call.x);
    std::ranges::reverse(call.y);
  });
}

// The signed-rank test is not invariant: it ranks differences, which a monotone map reorders.
TEST_P(Relations, OnlyRankTestsAreInvariantUnderMonotoneMap) {
  if (GetParam().is_rank_based && GetParam().p_value != GetPValue<SignedRankTest>) {
    ExpectSamePValue(MapBothSamples<ApplyMonotoneMap>);
  } else {
    EXPECT_VIOLATED(Check(ComputePValue,
                          Generate([](Rng& rng) { return GenerateArguments(true, rng); }),
                          MapBothSamples<ApplyMonotoneMap>, Unchanged().WithinRelative(1e-9)));
  }
}

INSTANTIATE_TEST_SUITE_P(Stats, Relations, testing::ValuesIn(kTwoSampleTests),
                         testing::PrintToStringParamName());

TEST(StudentT, GivesUniformPValuesUnderNullHypothesis) {
  const auto p_value = [](std::size_t size, Rng& rng) {
    std::vector<double> x(size), y(2 * size);
    for (double& value : x) value = std::normal_distribution<>()(rng);
    for (double& value : y) value = std::normal_distribution<>()(rng);
    return StudentTTest(x, y).p_value;
  };
  const auto uniform = [](std::size_t, Rng& rng) { return std::uniform_real_distribution()(rng); };
  EXPECT_STAT_METAMORPHIC(p_value, Inputs(std::size_t{2}, std::size_t{30}), Against(uniform),
                          Unchanged());
}

}  // namespace
}  // namespace metamorph::stats
