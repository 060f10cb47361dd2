// Threads(n) changes nothing but the time, also when the subject fails.

#include <atomic>
#include <cmath>
#include <stdexcept>
#include <thread>

#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

class AnyThreads : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, AnyThreads, testing::Values(1, 2, 5));

TEST_P(AnyThreads, ExceptionsAreErrorsThatShowTheFirstInput) {
  const auto subject = [](int x) { return x < 3 ? 0 : throw std::out_of_range("too big"); };
  const Result result =
      Check(subject, Inputs(0, 1, 2, 3, 4), Add(1), Unchanged(), Threads(GetParam()));
  EXPECT_TRUE(IsError(result, ErrorCode::kException, {"std::out_of_range", "too big"}));
  EXPECT_EQ(result.findings().example->source_input, "2");
  EXPECT_TRUE(
      IsError(Check([](int) -> int { throw 7; }, 0, Add(1), Unchanged(), Threads(GetParam())),
              ErrorCode::kUnknownException));
}

TEST_P(AnyThreads, AFailedExpectIsOneError) {
  const auto subject = [](double x, Rng& rng) {
    EXPECT_LT(DrawUnit(rng), 0.9) << "too high";
    return x + DrawNoise(rng);
  };
  const auto report = [&](int threads) {
    const Result each = Check(subject, Uniform(0.0, 1.0), Add(1), ShiftedBy(1), Cases(1000),
                              Seed(1), Threads(threads));
    const Result overall = CheckStat(subject, 0.0, Add(1), ShiftedBy(1), Seed(1), Threads(threads));
    EXPECT_TRUE(IsError(each, ErrorCode::kAssertionFailed));
    EXPECT_TRUE(IsError(overall, ErrorCode::kAssertionFailed));
    return each.report() + overall.report();
  };
  EXPECT_EQ(report(GetParam()), report(1));
}

TEST_P(AnyThreads, ResultsAreTheSameBitForBit) {
  const auto each = [](int threads) {
    return Check([](double x) { return std::floor(x); }, Uniform(0.0, 9.0), Add(0.01), Unchanged(),
                 Cases(3000), Seed(2), Threads(threads));
  };
  EXPECT_EQ(each(GetParam()).violations(), each(1).violations());
  EXPECT_EQ(each(GetParam()).report(), each(1).report());
  const auto overall = [](int threads) {
    return CheckStat(DrawCentered, Inputs(0.0, 1.0), Add(1), ShiftedBy(1), IndependentSeeds(),
                     Seed(2), Threads(threads));
  };
  const Result many = overall(GetParam());
  const Result one = overall(1);
  EXPECT_EQ(many.runs(), one.runs());
  EXPECT_EQ(many.estimates().back().observed, one.estimates().back().observed);
}

TEST(Threads, AreUsedOnlyOnRequest) {
  std::atomic<bool> ran_on_other_thread = false;
  const auto subject = [&ran_on_other_thread, calling_thread = std::this_thread::get_id()](
                           double x, Rng& rng) {
    if (std::this_thread::get_id() != calling_thread) ran_on_other_thread = true;
    return DrawCentered(x, rng);
  };
  EXPECT_METAMORPHIC(subject, Uniform(0.0, 1.0), Add(1), ShiftedBy(1));
  EXPECT_STAT_METAMORPHIC(subject, 0.0, Add(1), ShiftedBy(1));
  EXPECT_FALSE(ran_on_other_thread);

  // No run ends until another thread has begun one.
  const auto waiting = [&](double x, Rng& rng) {
    const double output = subject(x, rng);
    while (!ran_on_other_thread) std::this_thread::yield();
    return output;
  };
  EXPECT_METAMORPHIC(waiting, Uniform(0.0, 1.0), Add(1), ShiftedBy(1), Threads(2));
}

}  // namespace
}  // namespace metamorph::test
