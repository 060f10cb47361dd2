// Numbers keep their identity in every type and at every magnitude, and rounding hides no error.

#include <boost/multiprecision/cpp_int.hpp>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <ranges>
#include <vector>

#include "metamorph/metamorph.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

using boost::multiprecision::int256_t;

template <class T>
using OutputPairs = std::vector<std::pair<T, T>>;

// The indices of the pairs of source and follow-up outputs that violate the relation, in one check.
template <class T, class RelationType>
std::vector<std::int64_t> FindViolations(const OutputPairs<T>& pairs,
                                         const RelationType& relation) {
  const auto subject = [&pairs](std::size_t i) {
    return i < pairs.size() ? pairs[i].first : pairs[i - pairs.size()].second;
  };
  const Result result = Check(subject, InputsIn(std::views::iota(std::size_t{0}, pairs.size())),
                              Add(pairs.size()), relation);
  EXPECT_NE(result.verdict(), Verdict::kError) << result;
  return result.violations();
}

template <class T>
class IntegerOutputs : public testing::Test {};
using IntegerTypes = testing::Types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                                    std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
TYPED_TEST_SUITE(IntegerOutputs, IntegerTypes, );

// The relation is denominator * follow-up = numerator * source + shift, in 256-bit integers.
struct IntegerRelation {
  int numerator;
  int denominator;
  std::int64_t shift;
};

struct IntegerCase {
  int256_t source;
  int256_t follow_up;
};

// Sources of every bit width. Each follow-up is the exact result, or is off by 1.
std::vector<IntegerCase> DrawIntegerCases(const IntegerRelation& relation, const int256_t& min,
                                          const int256_t& max, Rng& rng) {
  std::vector<IntegerCase> cases;
  for (int attempt = 0; attempt < 2000; ++attempt) {
    int256_t source = rng() >> (rng() % 64);
    if (rng() % 4 == 0) source = max - rng() % 100;
    if (rng() % 2 == 0) source = -source;
    if (rng() % 2 == 0) source -= source % relation.denominator;
    const int256_t follow_up = source * relation.numerator / relation.denominator + relation.shift +
                               static_cast<int>(rng() % 3) - 1;
    if (source >= min && source <= max && follow_up >= min && follow_up <= max)
      cases.push_back({source, follow_up});
  }
  return cases;
}

TYPED_TEST(IntegerOutputs, AgreeWithExactArithmetic) {
  using Limits = std::numeric_limits<TypeParam>;
  constexpr auto kLargeShift = static_cast<std::int64_t>(Limits::max() / 3);
  Rng rng(1);
  for (const IntegerRelation& relation : {IntegerRelation{1, 1, 0},
                                          {3, 1, 0},
                                          {1, 2, 0},
                                          {3, 2, 0},
                                          {1, 10, 0},
                                          {1, 3, 0},
                                          {1, 1, -1},
                                          {1, 1, kLargeShift}}) {
    OutputPairs<TypeParam> pairs;
    std::vector<std::int64_t> expected;
    for (const auto& [source, follow_up] :
         DrawIntegerCases(relation, Limits::min(), Limits::max(), rng)) {
      if (relation.denominator * follow_up != relation.numerator * source + relation.shift)
        expected.push_back(std::ssize(pairs));
      pairs.emplace_back(static_cast<TypeParam>(source), static_cast<TypeParam>(follow_up));
    }
    ASSERT_LT(expected.size(), pairs.size());
    const double scale = static_cast<double>(relation.numerator) / relation.denominator;
    EXPECT_EQ(
        FindViolations(pairs, relation.shift == 0 ? ScaledBy(scale) : ShiftedBy(relation.shift)),
        expected)
        << scale << " " << relation.shift;
  }
}

template <class T>
class RealOutputs : public testing::Test {};
using RealTypes = testing::Types<float, double, long double>;
TYPED_TEST_SUITE(RealOutputs, RealTypes, );

// Every value is a 20-bit integer times a power of two, so all products below are exact. A
// follow-up is within 2 ulps of the exact result, or is wrong by over 10% of max(1, |result|). The
// latter is above the documented floor at any scale of the other outputs.
TYPED_TEST(RealOutputs, AgreeWithExactArithmeticAtMixedMagnitudes) {
  using Limits = std::numeric_limits<TypeParam>;
  constexpr int kLowest = Limits::min_exponent - Limits::digits + 2;
  constexpr int kHighest = Limits::max_exponent - 24;
  Rng rng(2);
  for (const auto& [low, high] : {std::pair(kLowest, kHighest),
                                  {-30, kHighest},
                                  {kLowest, 0},
                                  {kHighest - 9, kHighest},
                                  {kLowest, kLowest + 9},
                                  {-60, -50}}) {
    // At one magnitude the floor is proportional to the outputs, so an error of 10% is enough.
    const bool is_narrow = high - low <= 10;
    for (const TypeParam scale : {TypeParam{1}, TypeParam{-3}, TypeParam{0.25}}) {
      OutputPairs<TypeParam> pairs;
      std::vector<std::int64_t> expected;
      while (pairs.size() < 300) {
        const auto significand = static_cast<TypeParam>((rng() >> 45) + (1 << 19));
        const int exponent = low + static_cast<int>(rng() % static_cast<unsigned>(high - low + 1));
        const TypeParam source = std::ldexp(rng() % 2 == 0 ? significand : -significand, exponent);
        TypeParam follow_up = scale * source;
        if (rng() % 2 == 0) {
          expected.push_back(std::ssize(pairs));
          follow_up +=
              (is_narrow ? std::abs(follow_up) : std::max<TypeParam>(1, std::abs(follow_up))) / 8;
        } else {
          for (std::uint64_t ulp_count = rng() % 3; ulp_count > 0; --ulp_count)
            follow_up = std::nextafter(follow_up, Limits::max());
        }
        pairs.emplace_back(source, follow_up);
      }
      EXPECT_EQ(FindViolations(pairs, ScaledBy(scale)), expected)
          << low << " " << high << " " << scale;
    }
  }
}

TEST(RoundingFloor, LargeOutputsDoNotHideErrorsInSmallOnes) {
  const auto faulty_cosh = [](double x) { return x < 1 ? 0.999 : std::cosh(x); };
  const auto cosh = [](double x) { return std::cosh(x); };
  EXPECT_VIOLATED(Check(faulty_cosh, Uniform(0.0, 150.0), Against(cosh), Unchanged(), Cases(3000)));
  EXPECT_VIOLATED(
      Check(faulty_cosh, Uniform(0.0, 700.0), Against(cosh), Unchanged(), Cases(20'000)));
}

TEST(RoundingFloor, AFrequentSentinelDoesNotSetTheScale) {
  const auto lookup = [](double x) { return std::abs(x) < 1 ? 1e-9 * x : 1e300; };
  EXPECT_VIOLATED(Check(lookup, Uniform(-20.0, 20.0), Negate(), Unchanged(), Cases(1000)));
  std::vector inputs(100, 5.0);
  inputs.push_back(0.5);
  EXPECT_VIOLATED(Check(lookup, InputsIn(inputs), Negate(), Unchanged()));
}

TEST(RoundingFloor, ToleratesZerosAmongFewInputs) {
  const auto sine = [](double x) { return std::sin(x); };
  EXPECT_METAMORPHIC(sine, Inputs(0.0, 1.0, 2.0, std::numbers::pi, 4.0), Add(2 * std::numbers::pi),
                     Unchanged());
}

TEST(RoundingFloor, ToleratesZerosInAnyUnit) {
  for (const double amplitude : {1e-6, 230.0, 4e5}) {
    const auto wave = [amplitude](int step) {
      return amplitude * std::sin(step * std::numbers::pi / 4);
    };
    EXPECT_METAMORPHIC(wave, Uniform(0, 8), Add(8), Unchanged()) << amplitude;
  }
}

TEST(RoundingFloor, ToleratesCancellationInAShift) {
  const auto subject = [](double x) { return 0.1 * x; };
  EXPECT_METAMORPHIC(subject, Inputs(-3e9 - 1, 1.0, 2.0), Add(3e9), ShiftedBy(3e8));
}

constexpr std::int64_t kTimestamp = 1'800'000'000'000'000'001;

TEST(WideIntegers, DurationArgumentsAreExact) {
  using std::chrono::nanoseconds;
  const auto identity = [](nanoseconds time) { return time; };
  EXPECT_METAMORPHIC(identity, nanoseconds(2), Add(nanoseconds(kTimestamp)),
                     ShiftedBy(nanoseconds(kTimestamp)));
  EXPECT_METAMORPHIC(identity, nanoseconds(2), Add(nanoseconds(kTimestamp - 1)),
                     ShiftedBy(std::chrono::seconds(1'800'000'000)));
  EXPECT_VIOLATED(Check(identity, nanoseconds(2), Add(nanoseconds(kTimestamp)),
                        ShiftedBy(std::chrono::seconds(1'800'000'000))));
}

std::int64_t AddJitter(std::int64_t time, Rng& rng) {
  return time + static_cast<std::int64_t>(rng() % 8);
}

TEST(WideIntegers, StayDistinctInAStatisticalCheck) {
  const auto batch = [](std::int64_t time, Rng& rng) { return std::vector{AddJitter(time, rng)}; };
  EXPECT_VIOLATED(CheckStat(batch, kTimestamp, Add(4), Pooled(Unchanged())));
  EXPECT_VIOLATED(CheckStat(AddJitter, kTimestamp, Add(kTimestamp + 3), ShiftedBy(kTimestamp)));
  EXPECT_STAT_METAMORPHIC(AddJitter, std::int64_t{0}, Add(kTimestamp), ShiftedBy(kTimestamp),
                          Detect(0.5));
  EXPECT_VIOLATED(
      CheckStat(AddJitter, std::int64_t{0}, Add(kTimestamp + 3), ShiftedBy(kTimestamp)));
  EXPECT_VIOLATED(CheckStat(AddJitter, kTimestamp, Multiply(2), ScaledBy(2)));
}

TEST(WideIntegers, ASentinelDoesNotMergeSmallValues) {
  const auto find = [](std::int64_t start, Rng& rng) {
    return rng() % 3 == 0 ? AddJitter(start, rng) : INT64_MAX;
  };
  EXPECT_VIOLATED(CheckStat(find, std::int64_t{0}, Add(8), Unchanged()));
}

TEST(WideIntegers, ValuesThatDoublesMergeAreAnError) {
  const auto two_clusters = [](std::int64_t start, Rng& rng) {
    return AddJitter(start, rng) + (rng() % 2 == 0 ? kTimestamp : -kTimestamp);
  };

  EXPECT_TRUE(IsError(CheckStat(two_clusters, std::int64_t{0}, Add(256), Unchanged()),
                      ErrorCode::kPrecisionLoss));
}

TEST(LongDoubles, BeyondTheRangeOfDoubleAreRescaledInAStatisticalCheck) {
  if (std::numeric_limits<long double>::max_exponent <= 1024)
    GTEST_SKIP() << "long double is double";
  const auto subject = [](long double unit, Rng& rng) { return unit * (1 + DrawUnit(rng)); };
  for (const int exponent : {-5000, 5000}) {
    const long double unit = std::ldexp(1.0L, exponent);
    EXPECT_STAT_METAMORPHIC(subject, unit, Multiply(2), ScaledBy(2), Detect(0.5));
    EXPECT_VIOLATED(CheckStat(subject, unit, Multiply(2), Unchanged()));
  }
  const auto likelihood = [](double rate, Rng& rng) {
    return std::exp(-1.0L * rate * DrawUnit(rng));
  };
  EXPECT_TRUE(
      IsError(CheckStat(likelihood, 5000.0, Multiply(2), Unchanged()), ErrorCode::kPrecisionLoss));
}

TEST(OutputRange, AValueOutsideItIsAnError) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, Add(1), ShiftedBy(1), OutputRange(-3, 4), Detect(0.5));
  EXPECT_TRUE(IsError(CheckStat(DrawCentered, 0.0, Add(1), ShiftedBy(1), OutputRange(-3, 3)),
                      ErrorCode::kOutputOutOfRange));
  EXPECT_TRUE(IsError(CheckStat(DrawCentered, 0.0, Add(1), ShiftedBy(1), OutputRange(1, 1)),
                      ErrorCode::kInvalidOutputRange, {1.0, 1.0}));
}

}  // namespace
}  // namespace metamorph::test
