#include <gmock/gmock.h>
#include <metamorph/rapidcheck.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

namespace mt = metamorph;

int FindMax(const std::vector<int>& values) {
  return values.empty() ? 0 : std::ranges::max(values);
}

// It overlooks the last value.
int FindMaxWithFault(const std::vector<int>& values) {
  return values.size() < 2 ? FindMax(values) : FindMax({values.begin(), values.end() - 1});
}

TEST(RapidCheck, GeneratorsAreSources) {
  EXPECT_METAMORPHIC(FindMax, rc::gen::arbitrary<std::vector<int>>(), mt::Reverse(),
                     mt::Unchanged());
  EXPECT_STAT_METAMORPHIC(DrawCentered, rc::gen::inRange(0, 9), Add(1), ShiftedBy(1), Cases(2));
}

Result Faulty(internal::Option option = Threads(1)) {
  return Check(FindMaxWithFault, rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 1000)),
               Reverse(), Unchanged(), Seed(3), option);
}

TEST(RapidCheck, AFailingInputIsShrunk) {
  const Result result = Faulty();
  EXPECT_TRUE(IsViolated(result, "shrunk in"));
  const std::string& input = result.findings().example->source_input;
  EXPECT_TRUE(input == "{0, 1}" || input == "{1, 0}") << input;
}

TEST(RapidCheck, TheSeedGivesTheSameShrunkInputOnAnyExecutor) {
  EXPECT_EQ(Faulty(Threads(3)).report(), Faulty().report());
  EXPECT_EQ(Faulty(Processes(2)).report(), Faulty().report());
}

TEST(RapidCheck, ShrinkingPreservesAssumeAndTheKindOfFailure) {
  const auto numbers = rc::gen::resize(100, rc::gen::inRange(0, 1000));
  const Result assumed =
      Check(Identity, numbers, Add(1), Unchanged(), Assume([](int x) { return x >= 10; }));
  EXPECT_EQ(assumed.findings().example->source_input, "10");

  const Result thrown = Check([](int x) { return x < 50 ? x : throw std::range_error("big"); },
                              numbers, Add(1), Unchanged());
  EXPECT_TRUE(IsError(thrown, ErrorCode::kException, {"std::range_error", "big"}));
  EXPECT_EQ(thrown.findings().example->source_input, "49");
}

TEST(RapidCheck, AnInputThatCrashesAWorkerIsShrunk) {
  const auto subject = [](int x) { return x < 50 ? x : (std::abort(), 0); };
  const Result result = Check(subject, rc::gen::resize(100, rc::gen::inRange(0, 1000)), Add(1),
                              ShiftedBy(1), Processes(2));
  ASSERT_TRUE(IsError(result, ErrorCode::kKilledBySignal, {"SIGABRT"}));
  EXPECT_EQ(result.findings().example->source_input, "49");
}

// The mean is 2 too large from `first_faulty_input` on.
Result SearchForShift(int first_faulty_input) {
  const auto subject = [first_faulty_input](int x, Rng& rng) {
    return DrawCentered(x < first_faulty_input ? x : x + 2, rng);
  };
  return CheckStat(subject, rc::gen::resize(100, rc::gen::inRange(0, 1000)), Add(1000),
                   ShiftedBy(1000));
}

TEST(RapidCheck, ASearchPassesATrueRelation) {
  const Result result = SearchForShift(2000);
  ASSERT_TRUE(result.holds()) << result.report();
  EXPECT_GT(result.findings().search.value().candidates, 1);
}

TEST(RapidCheck, ASearchFindsAnInputInTheFailingRange) {
  const Result result = SearchForShift(1900);
  ASSERT_EQ(result.verdict(), Verdict::kViolated) << result.report();
  EXPECT_TRUE(result.findings().search.has_value());
  EXPECT_THAT(result.report(), testing::ContainsRegex("Source input: +9[0-9][0-9]\n"));
}

TEST(RapidCheck, GenerationFailureIsAnError) {
  const auto none = rc::gen::suchThat<int>([](int) { return false; });
  EXPECT_TRUE(IsError(Check(Identity, none, Add(1), ShiftedBy(1)), ErrorCode::kException));
}

}  // namespace
}  // namespace metamorph::test
