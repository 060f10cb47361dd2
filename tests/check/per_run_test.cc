// The guarantees of a per-run check: rounding error is not a violation, and a pass is never
// vacuous.

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <vector>

#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

using Doubles = std::vector<double>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The verdict on one pair of outputs.
template <class Out, class RelationType>
Result CheckPair(Out source, Out follow_up, const RelationType& relation) {
  return Check([&](int side) { return side == 0 ? source : follow_up; }, 0, Add(1), relation);
}

TEST(Rounding, IsToleratedNearAZero) {
  const auto sine = [](double x) { return std::sin(x); };
  const auto inputs = Inputs(0.0, std::numbers::pi, Uniform(-10.0, 10.0));
  EXPECT_METAMORPHIC(sine, inputs, Add(2 * std::numbers::pi), Unchanged(), Cases(100'000));
  EXPECT_METAMORPHIC([](float x) { return std::sin(x); }, Uniform(-10.0F, 10.0F),
                     Add(2 * std::numbers::pi), Unchanged(), Cases(100'000));
}

TEST(Rounding, ToleranceIsTwoThirdsOfTheDigits) {
  // 2^(-52 * 2/3) is 3.67e-11, and 2^(-23 * 2/3) is 2.42e-5.
  EXPECT_TRUE(CheckPair(1.0, 1 + 3.6e-11, Unchanged()).holds());
  EXPECT_VIOLATED(CheckPair(1.0, 1 + 3.7e-11, Unchanged()));
  EXPECT_TRUE(CheckPair(1.0F, 1.000024F, Unchanged()).holds());
  EXPECT_VIOLATED(CheckPair(1.0F, 1.000025F, Unchanged()));
  EXPECT_VIOLATED(CheckPair(1e-20, 1.01e-20, Unchanged()));
  EXPECT_VIOLATED(CheckPair(Doubles{1e6, 1e-20}, Doubles{1e6, 1.01e-20}, Unchanged()));
}

TEST(Rounding, IntegersCompareExactly) {
  EXPECT_TRUE(
      IsViolated(CheckPair(UINT64_MAX, UINT64_MAX - 1, Unchanged()), "18446744073709551614"));
  EXPECT_TRUE(CheckPair(UINT64_MAX, UINT64_MAX - 1, ShiftedBy(-1)).holds());
  EXPECT_TRUE(CheckPair(30, 3, ScaledBy(0.1)).holds());
  EXPECT_VIOLATED(CheckPair(31, 3, ScaledBy(0.1)));
}

TEST(Rounding, AnInfinityEqualsOnlyItself) {
  EXPECT_TRUE(CheckPair(kInfinity, kInfinity, Unchanged()).holds());
  EXPECT_VIOLATED(CheckPair(kInfinity, 1e308, Unchanged()));
  EXPECT_VIOLATED(CheckPair(1e308, kInfinity, Unchanged().WithinRelative(0.5)));
  EXPECT_VIOLATED(CheckPair(kInfinity, -kInfinity, Unchanged()));
  EXPECT_TRUE(CheckPair(1.0, kInfinity, Increases()).holds());
}

TEST(Tolerance, ReplacesTheRoundingTolerance) {
  EXPECT_TRUE(CheckPair(1.0, 1.1, Unchanged().Within(0.1)).holds());
  EXPECT_VIOLATED(CheckPair(1.0, 1.1001, Unchanged().Within(0.1)));
  EXPECT_VIOLATED(CheckPair(1.0, std::nextafter(1.0, 2), Unchanged().Within(0)));
  EXPECT_TRUE(CheckPair(100.0, 209.0, ScaledBy(2).WithinRelative(0.05)).holds());
  EXPECT_VIOLATED(CheckPair(100.0, 211.0, ScaledBy(2).WithinRelative(0.05)));
  EXPECT_TRUE(CheckPair(1.0, 1.4, DoesNotIncrease().Within(0.5)).holds());
  EXPECT_VIOLATED(CheckPair(1.0, 1.4, Increases().Within(0.5)));
}

TEST(Order, OnARangeRequiresOneStrictChangeAndNoReversal) {
  EXPECT_TRUE(CheckPair(Doubles{2, 2}, Doubles{2, 1}, Decreases()).holds());
  EXPECT_TRUE(IsViolated(CheckPair(Doubles{2, 2}, Doubles{1, 3}, Decreases()), "[1]"));
  EXPECT_TRUE(IsViolated(CheckPair(Doubles{2, 2}, Doubles{2, 2}, Decreases()), "at least one"));
  EXPECT_TRUE(CheckPair(Doubles{2, 2}, Doubles{2, 2}, DoesNotDecrease()).holds());
  EXPECT_TRUE(IsViolated(CheckPair(Doubles{2, 2}, Doubles{2}, DoesNotDecrease()), "1 element"));
}

TEST(Order, HoldsWhereOutputsAreFarBelowTheTypicalOne) {
  EXPECT_METAMORPHIC([](double x) { return std::exp(x); }, Uniform(-200.0, 200.0), Add(1),
                     Increases());
}

// The oracle is the definition itself, on small integers where it is exact.
TEST(Order, AgreesWithItsDefinition) {
  Rng rng(1);
  for (int round = 0; round < 300; ++round) {
    Doubles a;
    Doubles b;
    bool has_increase = false;
    bool has_decrease = false;
    for (std::uint64_t size = 1 + rng() % 3; a.size() < size;) {
      a.push_back(static_cast<double>(rng() % 3));
      b.push_back(static_cast<double>(rng() % 3));
      has_increase = has_increase || b.back() > a.back();
      has_decrease = has_decrease || b.back() < a.back();
    }
    EXPECT_EQ(CheckPair(a, b, Unchanged()).holds(), !has_increase && !has_decrease);
    EXPECT_EQ(CheckPair(a, b, Increases()).holds(), has_increase && !has_decrease);
    EXPECT_EQ(CheckPair(a, b, Decreases()).holds(), has_decrease && !has_increase);
    EXPECT_EQ(CheckPair(a, b, DoesNotIncrease()).holds(), !has_increase);
    EXPECT_EQ(CheckPair(a, b, DoesNotDecrease()).holds(), !has_decrease);
  }
}

TEST(Violations, EveryInputRunsAndIsListed) {
  std::vector<int> inputs;
  inputs.reserve(300);
  for (int i = 0; i < 300; ++i) inputs.push_back(i);
  const auto hundreds = [](int x) { return x / 100; };
  const Result result = Check(hundreds, InputsIn(inputs), Add(1), Unchanged());
  EXPECT_EQ(result.violations(), (std::vector<std::int64_t>{99, 199, 299}));
  EXPECT_TRUE(IsViolated(result, "3 of 300 cases"));
  EXPECT_METAMORPHIC(hundreds, InputsIn(inputs), Add(1), Unchanged(), AllowViolations(0.01));
  EXPECT_VIOLATED(Check(hundreds, InputsIn(inputs), Add(1), Unchanged(), AllowViolations(0.0099)));
}

TEST(NeverVacuous, WithoutInputs) {
  EXPECT_TRUE(
      IsError(Check(Square, InputsIn(Doubles()), Negate(), Unchanged()), ErrorCode::kNoInputs));
  const auto below = [](double limit) { return Assume([limit](double x) { return x < limit; }); };
  EXPECT_TRUE(IsError(Check(Square, 1.0, Negate(), Unchanged(), below(0)),
                      ErrorCode::kTooManyRejections, {1, 1}));
  EXPECT_TRUE(IsError(Check(Square, Uniform(0.0, 1.0), Negate(), Unchanged(), below(0)),
                      ErrorCode::kTooManyRejections));
  EXPECT_TRUE(IsError(Check(Square, Uniform(0.0, 1.0), Negate(), Unchanged(), below(0.01)),
                      ErrorCode::kTooManyRejections));
  EXPECT_EQ(Check(Square, Uniform(0.0, 1.0), Negate(), Unchanged(), below(0.2)).cases(), 100);
}

TEST(NeverVacuous, WithoutAChange) {
  EXPECT_TRUE(
      IsError(Check(Square, Uniform(0.0, 1.0), Identity, Unchanged()), ErrorCode::kInputUnchanged));
  EXPECT_TRUE(IsError(Check(Square, 1e20, Add(1), Unchanged()), ErrorCode::kInputUnchanged));
  EXPECT_TRUE(
      IsError(Check(Square, 1.0, [](auto x) { x += 0; }, Unchanged()), ErrorCode::kInputUnchanged));
  EXPECT_TRUE(IsError(CheckPair(Doubles(), Doubles(), Unchanged()), ErrorCode::kEmptyOutput));
}

TEST(NeverVacuous, WhenTheChangeIsWithinTheTolerance) {
  EXPECT_TRUE(
      IsError(CheckPair(1.0, 1.1, ShiftedBy(0.1).Within(0.2)), ErrorCode::kChangeWithinTolerance));
  EXPECT_TRUE(IsError(CheckPair(1e20, 1e20, ShiftedBy(1)), ErrorCode::kChangeWithinRounding));
  EXPECT_TRUE(IsError(CheckPair(1.0, 1.0, ScaledBy(1 + 1e-12)), ErrorCode::kChangeWithinRounding));
  EXPECT_TRUE(IsError(CheckPair(1.0, 1.0, MappedBy([](double y) { return y + 0.1; }).Within(1)),
                      ErrorCode::kChangeWithinTolerance));
}

TEST(NeverVacuous, WhenEveryScaledOutputIsZeroOrInfinite) {
  EXPECT_TRUE(IsError(CheckPair(0, 0, ScaledBy(2)), ErrorCode::kDegenerateOutput));
  EXPECT_TRUE(IsError(CheckPair(Doubles{0, kInfinity}, Doubles{0, kInfinity}, ScaledBy(2)),
                      ErrorCode::kDegenerateOutput));
  EXPECT_TRUE(CheckPair(Doubles{0, 1}, Doubles{0, 2}, ScaledBy(2)).holds());
  EXPECT_TRUE(CheckPair(kInfinity, -kInfinity, ScaledBy(-1)).holds());
}

TEST(NeverVacuous, ANanIsNeverDropped) {
  const double nan = std::nan("");
  EXPECT_TRUE(IsError(CheckPair(nan, nan, Unchanged()), ErrorCode::kNanOutput, {""}));
  EXPECT_TRUE(IsError(CheckPair(Doubles{1, 2}, Doubles{1, nan}, DoesNotIncrease()),
                      ErrorCode::kNanOutput, {"[1]"}));
  EXPECT_TRUE(IsError(CheckPair(1.0, nan, Satisfies([](double a, double b) { return !(a < b); })),
                      ErrorCode::kNanOutput));
  EXPECT_TRUE(IsError(Check([](double x) { return std::sqrt(x); }, Inputs(1.0, -1.0), Multiply(4),
                            ScaledBy(2), AllowViolations(0.9)),
                      ErrorCode::kNanOutput));
}

}  // namespace
}  // namespace metamorph::test
