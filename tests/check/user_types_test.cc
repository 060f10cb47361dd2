// The types and callables that users bring, beyond numbers and plain structs.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <span>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "metamorph/metamorph.h"
#include "support/matchers.h"

namespace {

namespace mt = metamorph;
using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)
using mt::test::ErrorCode;
using mt::test::IsError;
using mt::test::IsViolated;

constexpr auto kZero = [](const auto& /*input*/) { return 0; };
constexpr auto kSame = [](const auto& input) { return input; };

template <class In, class Transformation>
mt::Result ApplyAndRecord(const In& input, Transformation transformation) {
  return mt::Check(kZero, input, transformation, mt::Increases());
}

template <class In, class Transformation>
std::string GetFollowUpText(const In& input, Transformation transformation) {
  const mt::Result result = ApplyAndRecord(input, transformation);
  if (result.verdict() != mt::Verdict::kViolated) return result.report();
  return result.findings().example.value_or(mt::Example()).follow_up_input;
}

struct Circle {
  double radius = 1;
};
struct Square {
  double side = 2;
};
using Shape = std::variant<Circle, Square>;

TEST(UserTypes, VariantsArePrintedAndCompared) {
  EXPECT_EQ(GetFollowUpText(Shape(), [](Shape& shape) { shape = Square(); }), "{side: 2}");
  const auto reset = [](Shape& shape) { shape = Circle(); };
  EXPECT_TRUE(IsError(ApplyAndRecord(Shape(), reset), ErrorCode::kInputUnchanged));
}

struct Counter {
  std::queue<Circle> waiting;
  int clerks = 1;
};

TEST(UserTypes, AQueueMayHoldStructsWithoutEquality) {
  EXPECT_TRUE(
      GetFollowUpText(Counter(), mt::On(&Counter::clerks, mt::Add(1))).ends_with("clerks: 2}"));
}

struct Ward {
  int beds = 3;
};
[[maybe_unused]] void Print(const Ward& /*ward*/) {}
[[maybe_unused]] void DeepCopy(const Ward& /*ward*/) {}
struct Hospital {
  Ward ward;
  std::shared_ptr<int> budget;
};

TEST(UserTypes, ArgumentDependentLookupDoesNotReplaceLibraryFunctions) {
  EXPECT_EQ(GetFollowUpText(Hospital(), mt::On(&Hospital::ward, mt::On(&Ward::beds, mt::Add(1)))),
            "{ward: {beds: 4}, budget: none}");
}

struct Tagged {
  int tag = 0;
  union {
    int whole;
    float real = 0;
  };
};

int shared_total = 0;
struct Borrower {
  int count = 0;
  int& total = shared_total;
};

TEST(UserTypes, NonDecomposableStructsAreValidInputs) {
  EXPECT_METAMORPHIC([](const Tagged& in) { return in.tag; }, Tagged(),
                     mt::On(&Tagged::tag, mt::Add(1)), mt::ShiftedBy(1));
  EXPECT_METAMORPHIC([](const Borrower& in) { return in.count; }, Borrower(),
                     mt::On(&Borrower::count, mt::Add(1)), mt::ShiftedBy(1));
}

struct Signal {
  auto begin() const { return samples.begin(); }
  auto end() const { return samples.end(); }

  std::vector<double> samples = {1, 2};
  double step = 1;
};

TEST(UserTypes, ARangeMayHoldMoreThanItsElements) {
  const auto area = [](const Signal& in) { return in.step * std::reduce(in.begin(), in.end()); };
  EXPECT_METAMORPHIC(area, Signal(), mt::On(&Signal::step, mt::Multiply(2)), mt::ScaledBy(2));
}

struct Buffer {
  int* begin() const { return data.get(); }
  int* end() const { return data.get() + 1; }

  std::unique_ptr<int> data = std::make_unique<int>(1);
};

TEST(UserTypes, ARangeMayBeMoveOnly) {
  EXPECT_METAMORPHIC([](const Buffer& in) { return *in.data; },
                     mt::Generate([] { return Buffer(); }), mt::Add(1), mt::ShiftedBy(1));
}

TEST(UserTypes, SharedConstantsAreNotCopied) {
  using Lookup = std::pair<std::shared_ptr<const int>, int>;
  const auto table = std::make_shared<const int>(7);
  EXPECT_METAMORPHIC([&](const Lookup& in) { return in.first == table ? in.second : 0; },
                     Lookup(table, 1), mt::On(&Lookup::second, mt::Add(1)), mt::ShiftedBy(1));
}

enum class Policy { kNone, kMasks, kLockdown = 20 };
enum Plain { kFirst, kSecond };
struct Record {
  char name[4] = "Ely";
  double grid[2][1] = {{1}, {2}};
  Policy policy = Policy::kNone;
  Plain plain = kSecond;
  std::tuple<> nothing;
  std::chrono::sys_seconds start{5s};
};

TEST(UserTypes, MembersArePrintedReadably) {
  EXPECT_EQ(GetFollowUpText(Record(), [](Record& in) { in.policy = Policy::kLockdown; }),
            R"({name: "Ely", grid: {{1}, {2}}, policy: kLockdown, plain: 1, )"
            "nothing: {}, start: 5 s after the epoch}");
  EXPECT_EQ(GetFollowUpText(Policy::kMasks, [](Policy& in) { in = Policy{7}; }), "7");
  EXPECT_EQ(GetFollowUpText(Policy::kMasks, [](Policy& in) { in = Policy{-1}; }), "-1");
  EXPECT_TRUE(IsError(ApplyAndRecord(Record(), kSame), ErrorCode::kInputUnchanged));
}

TEST(UserTypes, ADecimalFactorMayGiveAnInteger) {
  EXPECT_EQ(GetFollowUpText(100, mt::Multiply(1.1)), "110");
  EXPECT_EQ(GetFollowUpText(-10, mt::Multiply(0.7)), "-7");
  EXPECT_EQ(GetFollowUpText(100, mt::Multiply(1.1F)), "110");
  EXPECT_EQ(GetFollowUpText(10min, mt::Add(0.1h)), "16 min");
  EXPECT_TRUE(IsError(ApplyAndRecord(101, mt::Multiply(1.1)), ErrorCode::kFractionalResult));
  EXPECT_TRUE(IsError(ApplyAndRecord(10'000'001, mt::Multiply(1.5F)), ErrorCode::kFractionalResult,
                      {15000001.5}));
}

TEST(UserTypes, ArithmeticAppliesToMapsAndOptionals) {
  EXPECT_EQ(GetFollowUpText(std::map<int, double>{{1, 2}}, mt::Multiply(3)), "{{1, 6}}");
  EXPECT_EQ(GetFollowUpText(std::optional(2h), mt::Add(60min)), "3 h");
  EXPECT_TRUE(
      IsError(ApplyAndRecord(std::optional<int>(), mt::Add(1)), ErrorCode::kInputUnchanged));
}

TEST(UserTypes, BitsCanBeRearranged) {
  EXPECT_EQ(GetFollowUpText(std::vector{true, false, false}, mt::Reverse()),
            "{false, false, true}");
  EXPECT_EQ(GetFollowUpText(std::vector{true, false}, mt::Permute()), "{false, true}");
}

TEST(UserTypes, MixedUnitsTakeNoDuration) {
  const auto twice = [](int n) { return std::tuple(n * 1s, n * 1000ms); };
  EXPECT_TRUE(
      IsError(mt::Check(twice, 1, mt::Add(1), mt::ShiftedBy(1s)), ErrorCode::kDurationWithoutUnit));
}

struct Summary {
  bool operator==(const Summary&) const = default;
  double total;
};

TEST(UserTypes, AFailedEqualityWarnsOfRounding) {
  const auto sum = [](const std::vector<double>& in) { return Summary{in[0] + in[1] + in[2]}; };
  EXPECT_TRUE(IsViolated(mt::Check(sum, std::vector{0.1, 0.2, 0.3}, mt::Reverse(), mt::Unchanged()),
                         "no rounding tolerance"));
}

struct Die {
  int Roll(std::minstd_rand& engine) { return last = offset + static_cast<int>(engine() % 6); }
  void Load() { ++offset; }

  int offset = 0;
  int last = 0;
};

TEST(UserCallables, MemberFunctionsAndWrappersAreSubjects) {
  const auto shift = mt::On(&Die::offset, mt::Add(1));
  EXPECT_METAMORPHIC(&Die::Roll, Die(), shift, mt::ShiftedBy(1));
  const std::function<int(Die, std::minstd_rand&)> wrapped = &Die::Roll;
  EXPECT_STAT_METAMORPHIC(wrapped, Die(), shift, mt::ShiftedBy(1), mt::Detect(1));
}

TEST(UserCallables, AMemberFunctionIsATransformation) {
  EXPECT_EQ(GetFollowUpText(Die(), &Die::Load), "{offset: 1, last: 0}");
}

TEST(UserCallables, ImplicitTruncationOfTheInputIsAnError) {
  const auto twice = [](int n) { return 2 * n; };
  EXPECT_TRUE(IsError(mt::Check(twice, 2.0, mt::Add(0.5), mt::Unchanged()),
                      ErrorCode::kFractionalInput, {2.5}));
  EXPECT_METAMORPHIC(twice, 2.0, mt::Multiply(1.5), mt::ScaledBy(1.5));
}

TEST(UserCallables, ABoundSubjectMustStillBeRandom) {
  const auto bound = std::bind(kZero, std::placeholders::_1);  // NOLINT(modernize-avoid-bind)
  EXPECT_TRUE(IsError(mt::CheckStat(bound, 1, mt::Add(1), mt::Unchanged()),
                      ErrorCode::kDeterministicSubject));
}

TEST(UserCallables, ASubjectThatSortsItsInputGetsACopy) {
  const auto least = [](std::span<int> in) { return *(std::ranges::sort(in) - std::ssize(in)); };
  const auto generic = [](auto&& in) { return *(std::ranges::sort(in) - std::ssize(in)); };
  const std::vector input = {3, 1, 2};
  EXPECT_METAMORPHIC(least, input, mt::Add(1), mt::ShiftedBy(1));
  EXPECT_METAMORPHIC(generic, input, mt::Add(1), mt::ShiftedBy(1));
}

TEST(UserCallables, RandomSubjectGetsAdviceOnStatisticalChecks) {
  const auto sum = [](int count, mt::Rng& rng) {
    for (int i = 0; i < count; ++i) rng();
    return rng();
  };
  EXPECT_TRUE(
      IsViolated(mt::Check(sum, 1, mt::Add(1), mt::Unchanged()), "EXPECT_STAT_METAMORPHIC"));
  EXPECT_EQ(mt::Check(kSame, 1, mt::Add(1), mt::Unchanged()).findings().advice, "");
}

TEST(UserCallables, ScaledCountGetsAdviceOnMean) {
  const auto heads = [](int coins, mt::Rng& rng) {
    return std::binomial_distribution(coins, 0.5)(rng);
  };
  EXPECT_TRUE(IsViolated(mt::CheckStat(heads, 1, mt::Multiply(2), mt::ScaledBy(2)), "Mean(...)"));
}

}  // namespace
