// Each form of subject, source, transformation and output.

#include <algorithm>
#include <array>
#include <boost/random/taus88.hpp>
#include <chrono>
#include <complex>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

using namespace std::chrono_literals;
using Doubles = std::vector<double>;

double Sum(const Doubles& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

TEST(Subject, BothSidesGetTheSameDrawsFromAnyEngine) {
  const auto check = [](auto subject) {
    EXPECT_METAMORPHIC(subject, Uniform(0.0, 1.0), Add(1), ShiftedBy(1));
    EXPECT_VIOLATED(Check(subject, Uniform(1.0, 2.0), Multiply(2), ScaledBy(2)));
  };
  check(DrawCentered);
  check([](double x, std::mt19937& engine) { return x + static_cast<double>(engine() % 9); });
  check([](double x, boost::random::taus88& engine) { return x + engine() % 9; });
  check([](double x, auto& engine) { return x + std::normal_distribution<>()(engine); });
}

TEST(Subject, MayHaveStateAndIsNotCopied) {
  struct Counting {
    double operator()(double x) { return ++calls, x; }
    int calls = 0;
  } subject;
  EXPECT_METAMORPHIC(subject, Uniform(0.0, 1.0), Add(1), ShiftedBy(1), Cases(7));
  EXPECT_EQ(subject.calls, 14);
}

TEST(Subject, MutatingItsInputDoesNotAffectTheFollowUp) {
  const auto drain = [](Doubles& values) { return Sum(std::exchange(values, {})); };
  EXPECT_METAMORPHIC(drain, Doubles{1, 2, 3}, Multiply(2), ScaledBy(2));
}

TEST(Subject, ReturnedBufferIsCopiedBeforeTheNextRun) {
  Doubles buffer(1);
  const auto fill = [&buffer](double x) -> const Doubles& { return buffer = {x}; };
  EXPECT_VIOLATED(Check(fill, 1.0, Add(1), Unchanged()));
  EXPECT_METAMORPHIC(fill, 1.0, Add(1), Satisfies([](auto& a, auto& b) { return a != b; }));
}

TEST(Source, CountsItsInputs) {
  EXPECT_EQ(Check(Sum, Doubles{1, 2, 3}, Reverse(), Unchanged()).cases(), 1);
  EXPECT_EQ(Check(Square, Inputs(1.0, 2, 3.0F), Negate(), Unchanged()).cases(), 3);
  EXPECT_EQ(Check(Square, InputsIn(std::set{1.0, 2.0}), Negate(), Unchanged()).cases(), 2);
  EXPECT_EQ(Check(Square, InputsIn(std::views::iota(1, 500)), Negate(), Unchanged()).cases(), 499);
  EXPECT_EQ(Check(Square, Generate(DrawNoise), Negate(), Unchanged()).cases(), 100);
  EXPECT_EQ(Check(Square, Inputs(0.0, Uniform(0.0, 1.0)), Negate(), Unchanged(), Cases(5)).cases(),
            6);
}

TEST(Source, UniformCoversBothEndsOfItsIntegersAndVectorOfItsSizes) {
  std::set<int> values;
  std::set<std::size_t> sizes;
  const auto record_input = [&](const std::vector<int>& input) {
    values.insert(input.begin(), input.end());
    sizes.insert(input.size());
    return input.size();
  };
  EXPECT_METAMORPHIC(record_input, VectorOf(Uniform(-1, 2), Uniform(0, 3)), Reverse(), Unchanged(),
                     Cases(500));
  EXPECT_EQ(values, (std::set{-1, 0, 1, 2}));
  EXPECT_EQ(sizes, (std::set<std::size_t>{0, 1, 2, 3}));
  EXPECT_TRUE(IsError(Check(Square, Uniform(2.0, 1.0), Negate(), Unchanged()),
                      ErrorCode::kInvalidUniformBounds, {"2", "1"}));
}

TEST(Source, MayBeMoveOnly) {
  struct Token {
    explicit Token(double x) : value(std::make_unique<double>(x)) {}
    std::unique_ptr<double> value;
  };
  const auto tokens = Generate([](Rng& rng) { return Token(DrawUnit(rng)); });
  const auto take = [](Token token, Rng& rng) { return DrawCentered(*token.value, rng); };
  const auto bump = [](Token& token) { *token.value += 1; };
  EXPECT_METAMORPHIC(take, tokens, bump, ShiftedBy(1));
  EXPECT_STAT_METAMORPHIC(take, tokens, bump, ShiftedBy(1), Cases(2), Detect(1));
}

struct Image {
  explicit Image(double x) : pixel(std::make_shared<double>(x)) {}
  std::shared_ptr<double> pixel;
};

}  // namespace
}  // namespace metamorph::test

template <>
struct metamorph::InputTraits<metamorph::test::Image> {
  static test::Image Copy(const test::Image& image) { return test::Image(*image.pixel); }
  static bool Equal(const test::Image& a, const test::Image& b) { return *a.pixel == *b.pixel; }
  static std::string Print(const test::Image& /*image*/) { return "an image"; }
};

namespace metamorph::test {
namespace {

TEST(InputTraits, ApplyToRangeElements) {
  const std::vector<Image> album = {Image(1)};
  const auto first = [](const std::vector<Image>& images) { return *images[0].pixel; };
  const auto brighten = [](std::vector<Image>& images) { *images[0].pixel += 1; };
  EXPECT_TRUE(IsViolated(Check(first, album, brighten, Unchanged()), "{an image}"));
  EXPECT_EQ(*album[0].pixel, 1);
  EXPECT_TRUE(IsError(Check(first, album, Reverse(), Unchanged()), ErrorCode::kInputUnchanged));
}

// The follow-up input that a transformation makes of `input`.
template <class In, class Transformation>
In ApplyAndRecord(const In& input, Transformation transformation) {
  In last;
  const auto record_input = [&last](const In& seen) { return last = seen, 0; };
  EXPECT_METAMORPHIC(record_input, input, transformation, Unchanged());
  return last;
}

struct Ward {
  int beds = 4;
  std::chrono::minutes shift = 60min;
  friend bool operator==(const Ward&, const Ward&) = default;
};
struct Hospital {
  Ward ward;
  double budget = 1;
};

TEST(Transformation, BuiltInsProduceTheExpectedInput) {
  EXPECT_EQ(ApplyAndRecord(Doubles{1, 2}, Then(Add(1), Multiply(2), Negate())), (Doubles{-4, -6}));
  EXPECT_EQ(ApplyAndRecord(std::string("abc"), Reverse()), "cba");
  EXPECT_EQ(ApplyAndRecord(std::list{1, 2}, Append(3)), (std::list{1, 2, 3}));
  EXPECT_EQ(ApplyAndRecord(std::set{1, 2, 3}, RemoveOne()).size(), 2U);
  EXPECT_EQ(ApplyAndRecord(std::array{1, 2}, Permute()), (std::array{2, 1}));
  EXPECT_EQ(ApplyAndRecord(std::tuple(2, 0.5), Multiply(1.5)), std::tuple(3, 0.75));
  EXPECT_EQ(ApplyAndRecord(Hospital(), On(&Hospital::ward, On(&Ward::shift, Add(1h)))).ward,
            (Ward{4, 120min}));
}

TEST(Transformation, TruncationOrOverflowIsAnError) {
  EXPECT_TRUE(IsError(Check(Identity, 3, Multiply(1.5), ScaledBy(1.5)),
                      ErrorCode::kFractionalResult, {4.5}));
  EXPECT_TRUE(IsError(Check(Identity, std::uint32_t{1}, Add(-2), Decreases()),
                      ErrorCode::kResultOutOfRange, {"-1"}));
  EXPECT_TRUE(IsError(Check(Identity, INT32_MIN, Negate(), ScaledBy(-1)),
                      ErrorCode::kResultOutOfRange, {"2147483648"}));
  EXPECT_TRUE(IsError(Check(
                          Identity, 3, [](int x) { return x / 2.0; }, Decreases()),
                      ErrorCode::kFractionalResult, {1.5}));
  EXPECT_TRUE(IsError(Check(&Ward::beds, Ward(), On(&Ward::shift, Add(30s)), Unchanged()),
                      ErrorCode::kFractionalResult, {60.5}));
}

TEST(Transformation, ARandomOneIsDrawnOncePerInput) {
  std::set<double> seen;
  const auto record_input = [&seen](double x, Rng& rng) { return seen.insert(x), DrawNoise(rng); };
  EXPECT_STAT_METAMORPHIC(record_input, Inputs(10.0, 20.0), DrawCentered, Unchanged(), Detect(1));
  EXPECT_EQ(seen.size(), 4U);
}

TEST(Transformation, FromOutputSeesTheSourceOutput) {
  const auto mean = [](const Doubles& values) {
    return Sum(values) / static_cast<double>(values.size());
  };
  const auto append_it =
      FromOutput([](Doubles& values, double output) { values.push_back(output); });
  EXPECT_METAMORPHIC(mean, VectorOf(Uniform(0.0, 1.0), 5), append_it, Unchanged());
  EXPECT_METAMORPHIC(Sum, VectorOf(Uniform(0.0, 1.0), 5), append_it, ScaledBy(2));

  // Two steps of a walk have twice the variance of one.
  const auto continue_walk = FromOutput([](double /*start*/, double end) { return end; });
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, continue_walk, Variance(ScaledBy(2)),
                          IndependentSeeds(), Detect(0.3));
}

TEST(Transformation, AgainstRunsAnotherImplementation) {
  EXPECT_METAMORPHIC(Square, Uniform(0.0, 9.0), Against([](double x) { return std::pow(x, 2); }),
                     Unchanged());
  EXPECT_VIOLATED(Check(Square, Uniform(0.0, 9.0), Against(Identity), Unchanged()));
  const auto mirrored = [](double centre, Rng& rng) { return centre - DrawNoise(rng); };
  EXPECT_STAT_METAMORPHIC(DrawCentered, 3.0, Against(mirrored), Unchanged(), Detect(0.3));
  EXPECT_VIOLATED(CheckStat(DrawCentered, 3.0, Against(DrawScaled), Unchanged()));
}

TEST(Output, DurationsTakeAmountsInAnyUnit) {
  const auto longer = On(&Ward::shift, Add(90min));
  EXPECT_METAMORPHIC(&Ward::shift, Ward(), longer, ShiftedBy(5400s));
  EXPECT_METAMORPHIC(&Ward::shift, Ward(), longer, ShiftedBy(1h).Within(30min));
  EXPECT_TRUE(IsViolated(Check(&Ward::shift, Ward(), longer, ShiftedBy(1h)), "150 min"));
  EXPECT_TRUE(
      IsError(Check(&Ward::beds, Ward(), longer, ShiftedBy(1h)), ErrorCode::kDurationWithoutUnit));
}

TEST(Output, ComponentsAreNamedByIndexOrKey) {
  const auto nested = [](double x) { return std::tuple(true, std::vector{std::complex(1.0, x)}); };
  EXPECT_TRUE(IsViolated(Check(nested, 1.0, Add(1), Unchanged()), "[1][0][1]"));
  const auto keyed = [](double x) { return std::map<std::string, double>{{"a", 0}, {"b", x}}; };
  EXPECT_METAMORPHIC(keyed, 1.0, Multiply(3), ScaledBy(3));
  EXPECT_TRUE(IsViolated(Check(keyed, 1.0, Add(1), Unchanged()), "[\"b\"]"));
}

TEST(Output, HashTablesCompareIndependentlyOfOrder) {
  const auto count = [](const std::vector<int>& values) {
    std::unordered_map<int, int> counts;
    for (const int value : values) ++counts[value];
    return counts;
  };
  EXPECT_METAMORPHIC(count, VectorOf(Uniform(0, 50), 20), Permute(), Unchanged());
  EXPECT_VIOLATED(Check(count, VectorOf(Uniform(0, 50), 20), Add(1), Unchanged()));
}

TEST(Output, LabelsAndStructsCompareExactly) {
  const auto byte = [](int x) { return std::string(1, static_cast<char>(x)); };
  EXPECT_VIOLATED(Check(byte, 0xfe, Add(1), Unchanged()));
  const auto ward = [](int x) { return Ward{x / 10}; };
  EXPECT_METAMORPHIC(ward, 11, Add(1), Unchanged());
  EXPECT_TRUE(IsViolated(Check(ward, 19, Add(1), Unchanged()), "{beds: 2, shift: 60 min}"));
  const auto maybe = [](int x) { return x > 0 ? std::optional(1) : std::nullopt; };
  EXPECT_VIOLATED(Check(maybe, 0, Add(1), Unchanged()));
}

TEST(Printing, NamesTheMembersOfAPlainStructOfAnyShape) {
  struct Odd {
    int pair[2];
    std::string text;
    Hospital inner;
  };
  EXPECT_EQ(internal::Print(Odd{{2, 3}, "a\"\n", {}}),
            R"({pair: {2, 3}, text: "a\"\n", inner: {ward: {beds: 4, shift: 60 min}, budget: 1}})");
  struct Packed {
    unsigned flag : 1;
  };
  EXPECT_EQ(internal::Print(Packed{1}), "{1}");
  EXPECT_EQ(internal::Print(Doubles{0.1 + 0.2, 1e5, 1e-20}),
            "{0.30000000000000004, 100000, 1e-20}");
  EXPECT_TRUE(internal::Print(Doubles(2016)).ends_with("0, ... 2,000 more}"));
}

TEST(Relation, MayUseTheInputs) {
  EXPECT_METAMORPHIC(Square, Uniform(0.0, 9.0), Add(1),
                     MappedBy([](double y, double x) { return y + 2 * x + 1; }));
  EXPECT_METAMORPHIC(Identity, Uniform(0.0, 9.0), DrawCentered,
                     All(MappedBy([](double y, double x, double next) { return y + next - x; }),
                         Satisfies([](double a, double b, double x, double next) {
                           return a == x && b == next;
                         })));
}

}  // namespace
}  // namespace metamorph::test
