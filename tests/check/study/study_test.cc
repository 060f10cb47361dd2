#include "metamorph/study.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <ranges>
#include <string>
#include <vector>

#include "metamorph/metamorph.h"

namespace metamorph {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

auto MakeRangeSource(int count) { return InputsIn(std::views::iota(0, count)); }

template <class Make>
auto MakeLazySource(int count, Make make) {
  return InputsIn(std::views::iota(0, count) | std::views::transform(make));
}

int DivideByTen(int x) { return x / 10; }
int DivideByFour(int x) { return x / 4; }

// Adding n changes x / 10 for n of every 10 inputs, and x / 4 for n of every 4.
Study<int(int)> MakeDivisionStudy() {
  Study<int(int)> study;
  study.AddSubject("tens", DivideByTen).AddSubject("fours", DivideByFour);
  study.AddRelation("one more", Add(1), Unchanged());
  study.AddRelation("further", Sweep(Add<int>, {2, 3}), Unchanged());
  study.AddRelation("order", Add(7), DoesNotDecrease());
  study.Truth([](int output, int input) { return output == input / 10; });
  return study;
}

TEST(Study, CountsViolationsBySubjectRelationAndStrength) {
  const StudyResult result = MakeDivisionStudy().Run(MakeRangeSource(40));
  const SubjectFindings& tens = result.subject("tens");
  EXPECT_EQ(result.inputs, 40);
  EXPECT_THAT(tens.relation("one more").violating_inputs, ElementsAre(9, 19, 29, 39));
  EXPECT_EQ(tens.relation("further").violations.count, 20);
  EXPECT_EQ(tens.relation("further").violations.total, 80);
  EXPECT_EQ(tens.relation("further").violating_inputs.size(), 12U);
  EXPECT_EQ(tens.relation("further").strengths[1].strength, "3");
  EXPECT_EQ(tens.relation("further").strengths[1].violations.count, 12);
  EXPECT_EQ(tens.violations.count, 24);
  EXPECT_EQ(tens.violations.total, 160);
  EXPECT_EQ(tens.weakest().name, "further");
  EXPECT_EQ(tens.relation("further").accuracy->value, 1);
  EXPECT_EQ(result.subject("fours").violations.count, 60);
  EXPECT_EQ(result.subject("fours").accuracy->count, 4);
  EXPECT_EQ(result.subject("fours").relation("one more").accuracy->count, 3);
  EXPECT_THAT([&] { result.subject("ten"); },
              ThrowsMessage<std::out_of_range>(HasSubstr("\"tens\", \"fours\"")));
}

// In R, with x <- 0:79 and v <- function(d, n) (x + n) %/% d != x %/% d:
//   binom.test(8, 80)$conf.int
//   friedman.test(cbind(v(10, 1), (v(10, 2) + v(10, 3)) / 2, 0))
// In SciPy, on the first two of those columns: wilcoxon(a, b, method="approx").
TEST(Study, AgreesWithRAndSciPy) {
  const SubjectFindings tens = MakeDivisionStudy().Run(MakeRangeSource(80)).subject("tens");
  EXPECT_NEAR(tens.relation("one more").violations.low, 0.0441709401536, 1e-9);
  EXPECT_NEAR(tens.relation("one more").violations.high, 0.187565107463, 1e-9);
  const metamorph::Comparison& comparison = *tens.relation_comparison;
  EXPECT_NEAR(comparison.statistic, 37.3333333333, 1e-9);
  EXPECT_NEAR(comparison.p_value, 7.81933232346e-09, 1e-18);
  const PairComparison& pair = comparison.pair("further", "one more");
  EXPECT_DOUBLE_EQ(pair.difference, 0.15);
  EXPECT_EQ(pair.statistic, 0);
  EXPECT_NEAR(pair.p_value, 2.954297738417e-4, 1e-15);
  EXPECT_NEAR(pair.holm_p_value, 2 * 2.954297738417e-4, 1e-15);  // The second smallest of three.
}

TEST(Study, PrintsATable) {
  EXPECT_EQ(MakeDivisionStudy().Run(MakeRangeSource(80), Seed(7)).report(),
            R"(Study of 80 inputs (METAMORPH_SEED=7)

tens: correct on 80 of 80 source inputs (100.0%)
  relation      violations   rate    95% interval  accuracy  inputs
  one more         8 of 80  10.0%   4.4% to 18.8%    100.0%  9, 19, 29 and 5 more
  further        40 of 160  25.0%  16.4% to 35.4%    100.0%  7, 8, 9 and 21 more
  order            0 of 80   0.0%    0.0% to 4.5%    100.0%
  all together   48 of 320  15.0%   9.4% to 22.1%
  further: 20.0% at 2, 30.0% at 3
  Are some relations violated more often? Yes (Friedman 37.3, p < 1e-06).
    further is 25.0 points above order (Wilcoxon with Holm, p = 2.4e-05)
    further is 15.0 points above one more (Wilcoxon with Holm, p = 0.00059)
    one more is 10.0 points above order (Wilcoxon with Holm, p = 0.0047)
  Do the relations change the accuracy? No evidence (Friedman 0.0, p = 1).

fours: correct on 4 of 80 source inputs (5.0%)
  relation      violations   rate    95% interval  accuracy  inputs
  one more        20 of 80  25.0%  16.0% to 35.9%      3.8%  3, 7, 11 and 17 more
  further       100 of 160  62.5%  52.5% to 71.8%      1.9%  1, 2, 3 and 57 more
  order            0 of 80   0.0%    0.0% to 4.5%      0.0%
  all together  120 of 320  37.5%  30.8% to 44.2%
  further: 50.0% at 2, 75.0% at 3
  Are some relations violated more often? Yes (Friedman 93.3, p < 1e-06).
    further is 62.5 points above order (Wilcoxon with Holm, p < 1e-06)
    further is 37.5 points above one more (Wilcoxon with Holm, p < 1e-06)
    one more is 25.0 points above order (Wilcoxon with Holm, p = 7.7e-06)
  Do the relations change the accuracy? Yes (Friedman 8.8, p = 0.032).
    No pair differs significantly.

Do some subjects violate the relations more often? Yes (Friedman 24.9, p < 1e-06).
  fours is 22.5 points above tens (Wilcoxon with Holm, p = 8.9e-06)
)");
}

TEST(Study, RunsEachSourceOnceAndSharesFollowUps) {
  int runs = 0;
  int made = 0;
  int made_from_output = 0;
  const auto subject = [&runs](int x) { return ++runs, x; };
  Study<int(int)> study;
  study.AddSubject("a", subject).AddSubject("b", subject);
  study.AddRelation("sweep", Sweep([&made](int x, int by) { return ++made, x + by; }, {1, 2, 3}),
                    Increases());
  study.AddRelation("double",
                    FromOutput([&](int x, int out) { return ++made_from_output, x + out; }),
                    ScaledBy(2));
  EXPECT_EQ(study.Run(MakeRangeSource(250)).subject("b").violations.count, 0);
  EXPECT_EQ(runs, 250 * 2 * (1 + 3 + 1));
  EXPECT_EQ(made, 250 * 3);
  EXPECT_EQ(made_from_output, 250 * 2);
}

struct LiveCounter {
  static inline int live_count = 0;
  static inline int most = 0;

  explicit LiveCounter(int number) : value(number) { most = std::max(most, ++live_count); }
  LiveCounter(const LiveCounter& other) : LiveCounter(other.value) {}
  LiveCounter(LiveCounter&& other) noexcept : LiveCounter(other.value) {}
  ~LiveCounter() { --live_count; }

  int value;
};

TEST(Study, KeepsNoFollowUps) {
  const auto get_peak_live_count = [](int inputs, int strengths) {
    LiveCounter::most = 0;
    Study<int(LiveCounter)> study;
    study.AddSubject("value", [](const LiveCounter& input) { return input.value; });
    study.AddRelation(
        "more", Sweep([](LiveCounter& c, int by) { c.value += by; }, std::vector(strengths, 1)),
        Increases());
    const auto source = MakeLazySource(inputs, [](std::int64_t) { return LiveCounter(0); });
    EXPECT_EQ(study.Run(source).subjects[0].violations.total, inputs * strengths);
    return LiveCounter::most;
  };
  EXPECT_EQ(get_peak_live_count(300, 50), get_peak_live_count(1, 1));
}

// A study and a check must never disagree on which inputs violate a relation.
TEST(Study, UsesTheSameRoundingToleranceAsACheck) {
  // Near its zeros the sine differs by all of its digits, and above 40 it is wrong.
  const auto sine = [](double x) { return std::sin(x) + (x > 40 ? 1e-9 : 0); };
  const auto inputs = MakeLazySource(
      400, [](std::int64_t i) { return std::numbers::pi * static_cast<double>(i % 96) / 8; });
  Study<double(double)> study;
  study.AddSubject("sine", sine).AddRelation("period", Add(2 * std::numbers::pi), Unchanged());
  const Result check = Check(sine, inputs, Add(2 * std::numbers::pi), Unchanged());
  EXPECT_EQ(check.violations().size(), 4U * 10);
  EXPECT_EQ(study.Run(inputs).subjects[0].relations[0].violating_inputs, check.violations());
}

// The pending mismatches reach the memory limit, so calibration ends before the 100th input.
TEST(Study, CountsEachInputOnceWhenOutputsAreLarge) {
  Study<std::vector<double>(int)> study;
  study.AddSubject("wide", [](int x) { return std::vector<double>(150'000, DivideByFour(x)); });
  study.AddRelation("more", Add(3), Unchanged());
  const StudyResult result = study.Run(MakeRangeSource(48), Seed(1));
  EXPECT_EQ(result.subjects[0].violations.count, 36);
  EXPECT_EQ(result.subjects[0].violations.total, 48);
  EXPECT_EQ(study.Run(MakeRangeSource(48), Seed(1), Threads(2)), result);
}

TEST(Study, GivesTheSameResultOnAnyNumberOfThreads) {
  Study<std::vector<int>(std::vector<int>)> study;
  study.AddSubject("noisy", [](std::vector<int> list, Rng& rng) {
    list[rng() % list.size()] = 0;
    return list;
  });
  study.AddSubject("exact", [](const std::vector<int>& list) { return list; });
  study.AddRelation("shuffled", Permute(), Unchanged());
  study.AddRelation("longer", Sweep(Append<int>, {1, 2}),
                    Of([](const auto& list) { return 0.1 * list[0]; }, Unchanged()));
  study.TopK(3).Truth([](const auto& output, const auto& input) { return output == input; });
  const auto run = [&](int threads, int seed = 1) {
    return study.Run(VectorOf(Uniform(0, 9), 5), Cases(500), Seed(seed), Threads(threads));
  };
  EXPECT_GT(run(1).subject("noisy").relation("longer").violations.count, 0);
  for (const int threads : {2, 7}) EXPECT_EQ(run(threads), run(1));
  EXPECT_NE(run(1, 2).subjects, run(1).subjects);
}

TEST(Study, GivesBothSidesTheSameDraws) {
  Study<std::uint64_t(int)> study;
  study.AddSubject("draw", [](int, Rng& rng) { return rng(); });
  study.AddRelation("any", Add(1), Unchanged());
  study.AddRelation("twin", Against([](int, Rng& rng) { return rng(); }), Unchanged());
  study.AddRelation("other", Against([](int, Rng& rng) { return rng() + 1; }), Unchanged());
  const SubjectFindings draw = study.Run(MakeRangeSource(20)).subjects[0];
  EXPECT_EQ(draw.violations.count, 20);
  EXPECT_EQ(draw.relation("other").violations.count, 20);
}

TEST(Study, KeepsTheIndicesOfAcceptedInputs) {
  const StudyResult result =
      MakeDivisionStudy().Run(MakeRangeSource(40), Assume([](int x) { return x >= 25; }));
  EXPECT_EQ(result.inputs, 15);
  EXPECT_THAT(result.subjects[0].relations[0].violating_inputs, ElementsAre(29, 39));
}

TEST(Study, MeasuresTopKJaccardDistance) {
  struct Answer {
    std::vector<int> ranking;
  };
  Study<Answer(int)> study;
  study.AddSubject("count", [](int x) { return Answer{{x, x + 1, x + 2, 99}}; });
  // The top threes share 3, 2, 1, 0, 0 and 0 items: distances 0, 0.5, 0.8, 1, 1 and 1.
  study.AddRelation("on", Sweep(Add<int>, {0, 1, 2, 3, 4, 5}), Of(&Answer::ranking, Unchanged()));
  const Distances found = *study.TopK(3, &Answer::ranking).Run(0).subjects[0].relations[0].jaccard;
  EXPECT_DOUBLE_EQ(found.mean, 4.3 / 6);
  EXPECT_DOUBLE_EQ(found.lower_quartile, 0.575);
  EXPECT_DOUBLE_EQ(found.median, 0.9);
  EXPECT_EQ(found.upper_quartile, 1);

  using List = std::vector<int>;
  EXPECT_EQ(internal::ComputeJaccardDistance(List{1, 1, 2}, List{2, 1}, 3), 0);
  EXPECT_EQ(internal::ComputeJaccardDistance(List{}, List{}, 3), 0);
  EXPECT_EQ(internal::ComputeJaccardDistance(List{}, List{1}, 3), 1);
}

// Each input has its own chance of a violation, so its follow-ups tend to fail together.
TEST(Study, IntervalsCoverTheRateUnderASweep) {
  for (const double power : {1.0, 9.0}) {
    using Pair = std::vector<double>;  // That chance, and the follow-up's draw.
    Study<bool(Pair)> study;
    study.AddSubject("flips", [power](const Pair& x) { return x[1] < std::pow(x[0], power); });
    study.AddRelation("draw",
                      Sweep(
                          [](Pair& x, int strength, Rng& rng) {
                            Rng own = rng.Fork(static_cast<std::uint64_t>(strength));
                            x[1] = internal::DrawReal(own, 0, 1);
                          },
                          {1, 2, 3, 4, 5, 6, 7, 8}),
                      Unchanged());
    const auto source = Generate([](Rng& rng) { return Pair{internal::DrawReal(rng, 0, 1), 1}; });
    constexpr int kStudies = 400;
    int covered = 0;
    for (int seed = 0; seed < kStudies; ++seed) {
      const Rate rate = study.Run(source, Cases(30), Seed(seed)).subjects[0].violations;
      covered += rate.low <= 1 / (power + 1) && 1 / (power + 1) <= rate.high ? 1 : 0;
      ASSERT_LT(rate.high - rate.low, 0.37);  // The widest that 30 single trials give is 0.374.
    }
    // Three standard errors below 95%. Counting the follow-ups as independent covers under 80%.
    EXPECT_GE(covered, 0.917 * kStudies) << power;
  }
}

using internal::ErrorCode;

// `location` is the start of the message.
template <class... Options>
void ExpectError(const Study<double(int)>& study, ErrorCode code, const std::string& location = "",
                 Options... options) {
  try {
    (void)study.Run(MakeRangeSource(300), options...);
    ADD_FAILURE() << "no StudyError";
  } catch (const StudyError& error) {
    EXPECT_EQ(error.error().code, code) << error.what();
    EXPECT_THAT(error.what(), testing::StartsWith(location));
  }
}

Study<double(int)> MakeStudy(std::function<double(int)> subject) {
  Study<double(int)> study;
  study.AddSubject("s", std::move(subject));
  return study.AddRelation("r", Sweep(Add<int>, {1, 1000}), Increases());
}

TEST(Study, ReportsTheLocationOfAnError) {
  for (const int threads : {1, 3}) {
    ExpectError(MakeStudy([](int x) { return x < 1150 ? x : throw std::range_error("big"); }),
                ErrorCode::kException,
                "Subject \"s\", relation \"r\" at 1000, input 150 (150):\nThe follow-up run",
                Threads(threads));
    ExpectError(MakeStudy([](int x) { return x == 1005 ? NAN : 1.0; }), ErrorCode::kNanOutput,
                "Subject \"s\", relation \"r\" at 1000, input 5 (five):", Threads(threads),
                Describe([](int) { return "five"; }));
    ExpectError(MakeStudy([](int x) {
                  EXPECT_NE(x, 0) << "mine";
                  return x;
                }),
                ErrorCode::kAssertionFailed, "Subject \"s\", input 0 (0):", Threads(threads));
  }
  ExpectError(MakeStudy(DivideByTen), ErrorCode::kException,
              "Input 0:", Assume([](int) -> bool { throw std::range_error("no"); }));
}

TEST(Study, IsNeverVacuous) {
  ExpectError({}, ErrorCode::kNoSubjects);
  ExpectError(Study<double(int)>().AddSubject("s", DivideByTen), ErrorCode::kNoRelations);
  ExpectError(MakeStudy(DivideByTen).AddSubject("s", DivideByTen), ErrorCode::kDuplicateName);
  ExpectError(MakeStudy(DivideByTen).AddRelation("identity", Add(0), Unchanged()),
              ErrorCode::kInputUnchanged, "Subject \"s\", relation \"identity\":");
  ExpectError(
      MakeStudy(DivideByTen).AddRelation("empty", Sweep(Add<int>, std::vector<int>()), Unchanged()),
      ErrorCode::kEmptySweep);
  ExpectError(MakeStudy(DivideByTen).AddRelation("wide", Add(10), ShiftedBy(1).Within(5)),
              ErrorCode::kChangeWithinTolerance, "Subject \"s\", relation \"wide\":");
  ExpectError(MakeStudy(DivideByTen).AddRelation("invalid", Add(1), Unchanged().Within(-1)),
              ErrorCode::kArgumentOutOfRange, "Relation \"invalid\":");
  ExpectError(MakeStudy(DivideByTen), ErrorCode::kTooManyRejections, "",
              Assume([](int) { return false; }));
  ExpectError(MakeStudy(DivideByTen), ErrorCode::kAllowViolationsInStudy, "", AllowViolations(0.1));
  ExpectError(MakeStudy(DivideByTen), ErrorCode::kCountOutOfRange, "", Threads(0));
  EXPECT_THAT([] { (void)MakeStudy(DivideByTen).Run(MakeRangeSource(0)); },
              ThrowsMessage<StudyError>(HasSubstr("no inputs")));
}

TEST(Sweep, InACheckTriesEveryStrengthOnEveryInput) {
  EXPECT_METAMORPHIC(DivideByTen, MakeRangeSource(40), Sweep(Add<int>, {10, 25}), Increases());
  const Result result =
      Check(DivideByTen, MakeRangeSource(20), Sweep(Add<int>, {10, 9, 8}), Increases());
  EXPECT_THAT(result.violations(), ElementsAre(0, 1, 10, 11));
  EXPECT_EQ(result.cases(), 20);
  EXPECT_EQ(result.runs(), 20);
  EXPECT_THAT(result.report(), AllOf(HasSubstr("adding 9"), HasSubstr("strength 9")));
  EXPECT_EQ(Check(DivideByTen, 1, Sweep(Add<int>, std::vector<int>()), Increases()).verdict(),
            Verdict::kError);
  EXPECT_EQ(Check(DivideByTen, 1, Sweep(Add<int>, {1, 0}), Increases()).verdict(), Verdict::kError);
}

TEST(Sweep, CountsAnInputOnceForAllowViolations) {
  // Each strength alone fails for one input in ten.
  const auto sweep = Sweep(Add<int>, {1, -1});
  const auto inputs = MakeLazySource(20, [](std::int64_t i) { return static_cast<int>(10 + i); });
  EXPECT_METAMORPHIC(DivideByTen, inputs, sweep, Unchanged(), AllowViolations(0.2));
  EXPECT_VIOLATED(Check(DivideByTen, inputs, sweep, Unchanged(), AllowViolations(0.15)));
}

TEST(Sweep, AppliesToAMemberAndSharesAlpha) {
  struct Dice {
    int sides = 6;
    int bonus = 0;
  };
  const auto roll = [](const Dice& dice, Rng& rng) {
    return static_cast<int>(rng() % static_cast<unsigned>(dice.sides)) + dice.bonus % 3;
  };
  const Result result =
      CheckStat(roll, Dice(), On(&Dice::bonus, Sweep(Add<int>, {3, 6})), Unchanged(), Alpha(1e-4));
  EXPECT_TRUE(result.holds()) << result;
  EXPECT_DOUBLE_EQ(result.findings().alpha, 1e-4);
  EXPECT_VIOLATED(CheckStat(roll, Dice(), On(&Dice::bonus, Sweep(Add<int>, {3, 4})), Unchanged()));
}

}  // namespace
}  // namespace metamorph
