#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <metamorph/discover.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <iostream>
#include <numbers>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "check/discovery/constant.h"
#include "check/discovery/linear_algebra.h"
#include "execution/executor.h"
#include "subjects.h"
#include "support/golden.h"

namespace {

using metamorph::internal::ErrorCode;
using metamorph::test::ExpectGoldenText;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

struct Triple {
  double a = 1;
  double b = 1;
  double c = 1;
};

using Function = double (*)(Triple);
using Sampler = double (*)(Triple, mt::Rng&);

const auto kTriples = mt::StructOf(Triple{}, mt::Member(&Triple::a, mt::Uniform(1.0, 10.0)),
                                   mt::Member(&Triple::b, mt::Uniform(1.0, 10.0)),
                                   mt::Member(&Triple::c, mt::Uniform(1.0, 10.0)));
const auto kFirstMembers = mt::StructOf(Triple{}, mt::Member(&Triple::a, mt::Uniform(1.0, 10.0)));

// All subjects of one kind share an instantiation.
mt::Discovery Discover(Function function, mt::internal::Option option = mt::Threads(1),
                       int case_count = 300) {
  return METAMORPH_DISCOVER(function, kTriples, mt::Cases(case_count), option);
}

mt::Discovery DiscoverSampler(Sampler sampler, mt::internal::Option option = mt::Threads(1)) {
  return METAMORPH_DISCOVER(sampler, kFirstMembers, mt::Cases(300), mt::Detect(0.4), option);
}

std::vector<std::string> ListSentences(const std::vector<mt::DiscoveredRelation>& relations) {
  std::vector<std::string> sentences;
  sentences.reserve(relations.size());
  for (const mt::DiscoveredRelation& relation : relations) {
    sentences.push_back(relation.transformation + " " + relation.effect +
                        (relation.statistical ? " in distribution" : ""));
  }
  return sentences;
}

double DrawStandardNormal(mt::Rng& rng) { return std::normal_distribution()(rng); }

// The example of the manual.
TEST(EmittedCode, OfAQueue) {
  const mt::Discovery discovery = METAMORPH_DISCOVER(MeanWait, kQueues);
  std::cout << discovery.report << discovery.test_code;
  ExpectGoldenText(GOLDEN_DIRECTORY "/queue.inc", discovery.test_code);
  EXPECT_THAT(discovery.report, HasSubstr("present behaviour, bugs included"));
  EXPECT_THAT(discovery.warnings, IsEmpty());
}

TEST(EmittedCode, OfNestedMembersAndOutputs) {
  const mt::Discovery discovery = METAMORPH_DISCOVER(
      PlanTrip, kTrips, mt::Cases(300),
      mt::Assume([](const Trip& trip) { return trip.route.legs.size() < 5; }),
      mt::TryTransformation("skipping the stop", [](Trip& trip) { trip.route.stop = {}; }));
  ExpectGoldenText(GOLDEN_DIRECTORY "/trip.inc", discovery.test_code);
  EXPECT_THAT(discovery.members, ElementsAre("route.legs", "route.stop", "fare"));
  EXPECT_THAT(discovery.outputs, ElementsAre("price", "extremes[0]", "extremes[1]", "pause",
                                             "waypoints.distance", "waypoints.index", "opaque"));
  // Appending and duplicating give more than 4 legs.
  EXPECT_THAT(discovery.report,
              AllOf(HasSubstr("2 that Assume rejected"), HasSubstr("Skipped opaque")));
}

TEST(EmittedCode, OfAnApproximationHasATolerance) {
  const mt::Discovery discovery =
      METAMORPH_DISCOVER(ApproximateLog, mt::LogUniform(0.1, 10.0), mt::Cases(1000));
  ExpectGoldenText(GOLDEN_DIRECTORY "/logarithm.inc", discovery.test_code);
}

TEST(Discovery, ListsNothingThatTheRestImplies) {
  const mt::Discovery discovery = Discover([](Triple x) { return std::sin(x.a) * x.b * x.c; });
  EXPECT_THAT(ListSentences(discovery.relations),
              ElementsAre("adding pi to a negates the output", "doubling b doubles the output",
                          "swapping b and c does not change the output"));
  EXPECT_THAT(ListSentences(discovery.implied_relations),
              IsSupersetOf({"adding 2 pi to a does not change the output",
                            "doubling c doubles the output"}));
}

TEST(Discovery, DoesNotTakeASmallEffectForNumericalError) {
  EXPECT_THAT(
      ListSentences(Discover([](Triple x) { return 1e9 + std::sin(x.a * x.b * x.c); }).relations),
      Not(Contains(ContainsRegex("^doubling a does not"))));
  EXPECT_THAT(
      ListSentences(Discover([](Triple x) { return 1e8 * x.a + x.b + std::sqrt(x.c); }).relations),
      Contains(ContainsRegex("^doubling b (increases|does not decrease)")));
}

TEST(Discovery, GivesNoRegionAndNoEqualityForAnExceptionInRandomRuns) {
  const mt::Discovery discovery = DiscoverSampler([](Triple x, mt::Rng& rng) {
    const double normal = DrawStandardNormal(rng);
    return x.a * normal + (rng() % 30 == 0 ? 0.01 : 0);
  });
  EXPECT_THAT(discovery.warnings, IsEmpty());
  EXPECT_THAT(discovery.report, HasSubstr("Doubling a doubles the output, with exceptions."));
  EXPECT_THAT(ListSentences(discovery.relations), Not(Contains(HasSubstr("doubles"))));
}

TEST(Discovery, FitsARationalFunction) {
  EXPECT_THAT(ListSentences(Discover([](Triple x) { return std::tanh(x.a / 8); }).relations),
              Contains("doubling a maps the output from y to 2 y / (y^2 + 1)"));
}

// The enumeration has no factor of 4, so only the Jacobian can find this one.
TEST(Discovery, FindsAJointScalingWithUnequalExponents) {
  const mt::Discovery discovery =
      Discover([](Triple x) { return std::log1p(x.a * x.a / x.b) + std::sqrt(x.c); });
  EXPECT_THAT(ListSentences(discovery.relations),
              Contains("doubling a and multiplying b by 4 does not change the output"));
}

TEST(Discovery, FindsAJointScalingOfACount) {
  const mt::Discovery discovery =
      Discover([](Triple x) { return std::floor(x.a * x.b) + std::floor(x.c); });
  EXPECT_THAT(ListSentences(discovery.relations),
              Contains("doubling a and halving b does not change the output"));
}

// The scaling of all three members is tried first, and c has no effect.
TEST(Discovery, KeepsAJointScalingThatIncludesAnIgnoredMember) {
  EXPECT_THAT(ListSentences(Discover([](Triple x) { return std::log1p(x.a / x.b); }).relations),
              Contains(ContainsRegex("^doubling a.* b.* does not change the output")));
}

TEST(Discovery, WarnsOfAnIgnoredMemberAndOfAConstantOutput) {
  EXPECT_THAT(Discover([](Triple x) { return x.a + std::log(x.c); }).warnings,
              ElementsAre("Changing b has no effect on the output."));
  const mt::Discovery constant = Discover([](Triple) { return 1.0; });
  EXPECT_THAT(constant.warnings, ElementsAre("The output never varies."));
  EXPECT_EQ(constant.test_code, "");
}

TEST(Discovery, LocatesTheRegionWhereARelationFails) {
  const mt::Discovery discovery =
      Discover([](Triple x) { return (x.a > 19 ? 1.01 : 1) * x.a * std::log1p(x.b * x.c); });
  EXPECT_THAT(discovery.warnings,
              ElementsAre(ContainsRegex(
                  "^Doubling a doubles the output, except in this region: a >= about 9\\.[56]")));
  EXPECT_THAT(ListSentences(discovery.relations),
              AllOf(Contains("doubling a increases the output"),
                    Not(Contains("doubling a doubles the output"))));
}

// It fails on about 1 input in 100,000, which 3,000 random inputs find with probability 0.03.
TEST(Discovery, SearchesForACounterexampleToAnOrder) {
  const Function subject = [](Triple x) {
    return x.a * (std::hypot(x.b - 4.3, x.c - 6.7) - 0.016) + std::log(x.c);
  };
  EXPECT_THAT(ListSentences(Discover(subject, mt::Threads(1), 3000).relations),
              Not(Contains(HasSubstr("doubling a "))));
}

TEST(Discovery, KeepsTheSignOfEachMember) {
  EXPECT_THAT(Discover([](Triple x) {
                if (x.a <= 0 || x.b <= 0 || x.c <= 0) throw std::domain_error("not positive");
                return x.a + x.b * x.c;
              }).report,
              Not(HasSubstr("dropped")));
}

TEST(Discovery, TriesTheInverseOfATransformationThatThrows) {
  const mt::Discovery discovery = Discover([](Triple x) {
    if (x.a > 10) throw std::domain_error("a is above 10");
    return x.b > 10 ? std::nan("") : x.a * std::log1p(x.b) + 0 * x.c;
  });
  EXPECT_THAT(ListSentences(discovery.relations),
              IsSupersetOf({"halving a halves the output", "halving b decreases the output"}));
  EXPECT_THAT(discovery.report,
              ContainsRegex("[0-9]+ that threw or crashed and[ \n]+[0-9]+[ \n]+that[ \n]+gave"));
}

TEST(Discovery, ContinuesAfterACrashOrATimeoutInAWorker) {
  const Sampler crashes = [](Triple x, mt::Rng& rng) {
    if (x.a > 12) std::raise(SIGKILL);
    return x.a * DrawStandardNormal(rng);
  };
  const mt::Discovery discovery = DiscoverSampler(crashes, mt::Processes(1));
  EXPECT_THAT(ListSentences(discovery.relations), Contains("halving a halves the output"));
  EXPECT_THAT(discovery.report, HasSubstr("that threw or crashed"));
  EXPECT_THAT(discovery.test_code, HasSubstr(" option);"));

  const Sampler hangs = [](Triple x, mt::Rng& rng) {
    if (x.a > 19) std::this_thread::sleep_for(std::chrono::hours(1));
    return x.a * DrawStandardNormal(rng);
  };
  EXPECT_THAT(
      ListSentences(DiscoverSampler(hangs, mt::RunTimeout(std::chrono::seconds(1))).relations),
      Contains("halving a halves the output"));
}

TEST(Discovery, FindsTheMeanAndVarianceOfACountButNotItsDistribution) {
  const Sampler poisson = [](Triple x, mt::Rng& rng) -> double {
    return std::poisson_distribution(x.a)(rng);
  };
  const mt::Discovery discovery =
      METAMORPH_DISCOVER(poisson, kFirstMembers, mt::Cases(300), mt::Detect(0.2), mt::Threads(1));
  EXPECT_THAT(ListSentences(discovery.relations),
              AllOf(IsSupersetOf({"doubling a doubles the mean of the output in distribution",
                                  "doubling a doubles the variance of the output in distribution"}),
                    Not(Contains(HasSubstr("doubles the output")))));
}

// Each value of `a` has its own random stream, so the pairs are independent.
double DrawUnpairedNormal(Triple x, mt::Rng& rng) {
  mt::Rng stream = rng.Fork(static_cast<std::uint64_t>(x.a * 1e6));
  return DrawStandardNormal(stream);
}

TEST(Discovery, RejectsAnEqualityThatIsOnlyNearlyTrue) {
  const std::string unchanged = "doubling a does not change the output in distribution";
  EXPECT_THAT(ListSentences(DiscoverSampler(DrawUnpairedNormal).relations), Contains(unchanged));
  // The effect is 0.3 times Detect.
  const Sampler nearly_unchanged = [](Triple x, mt::Rng& rng) {
    return DrawUnpairedNormal(x, rng) + 0.12 * std::log2(x.a);
  };
  EXPECT_THAT(ListSentences(DiscoverSampler(nearly_unchanged).relations),
              Not(Contains(ContainsRegex("does not change the (mean|output)"))));
}

TEST(Discovery, GivesOneResultWithAnyExecutor) {
  const Sampler sampler = [](Triple x, mt::Rng& rng) {
    return std::sqrt(x.a) + DrawUnpairedNormal(x, rng);
  };
  const auto discover = [sampler](mt::internal::Option option) {
    return METAMORPH_DISCOVER(sampler, kFirstMembers, mt::Cases(300), mt::Detect(0.4), mt::Seed(7),
                              option)
        .report;
  };
  // METAMORPH_SEED gives each check of a test another seed.
  if (std::getenv("METAMORPH_SEED") != nullptr) GTEST_SKIP();
  const std::string serial = discover(mt::Threads(1));
  EXPECT_THAT(serial, HasSubstr("multiplies the mean"));
  EXPECT_EQ(discover(mt::Threads(2)), serial);
  EXPECT_EQ(discover(mt::Processes(2)), serial);
}

TEST(Discovery, KeepsWhatItConfirmedWithinTheTimeBudget) {
  // Each run takes one second on this clock.
  static double seconds = 0;
  const auto real_clock =
      std::exchange(mt::internal::read_budget_clock, [] { return mt::internal::Seconds(seconds); });
  const mt::Discovery discovery = DiscoverSampler(
      [](Triple x, mt::Rng& rng) {
        ++seconds;
        return std::sqrt(x.a) + DrawStandardNormal(rng);
      },
      mt::TimeBudget(std::chrono::seconds(5000)));
  mt::internal::read_budget_clock = real_clock;
  EXPECT_LT(seconds, 5100);
  EXPECT_THAT(ListSentences(discovery.relations),
              ElementsAre("doubling a does not decrease the output"));
  EXPECT_THAT(discovery.report, HasSubstr("TimeBudget expired"));
}

ErrorCode GetErrorCode(Function function, mt::internal::Option option) {
  try {
    Discover(function, option);
  } catch (const mt::DiscoveryError& error) {
    return error.error().code;
  }
  return ErrorCode::kNone;
}

TEST(Discovery, ThrowsForAnInvalidOptionOrASourceRunThatFails) {
  const Function partial = [](Triple x) {
    return x.a < 9 ? x.a : throw std::domain_error("too large");
  };
  EXPECT_EQ(GetErrorCode(partial, mt::Alpha(0.01)), ErrorCode::kOptionInDiscovery);
  EXPECT_EQ(GetErrorCode(partial, mt::Threads(0)), ErrorCode::kCountOutOfRange);
  EXPECT_THAT([&] { Discover(partial); },
              testing::ThrowsMessage<mt::DiscoveryError>(
                  AllOf(HasSubstr("too large"), ContainsRegex("Input: .a: 9"))));
}

TEST(Discovery, WarnsOfAnOutputThatIsNotFinite) {
  EXPECT_THAT(Discover([](Triple x) { return std::sqrt(9 - x.a); }).warnings,
              ElementsAre(HasSubstr("is NaN, infinite or missing for the input")));
}

TEST(OfColumn, SelectsByIndexAndRejectsOneOutOfRange) {
  const auto tabulate = [](double x) {
    return std::vector<std::vector<double>>{{1, x}, {2, 3 * x}};
  };
  const auto check = [&](int index) {
    return mt::Check(tabulate, 1.0, mt::Multiply(2), mt::OfColumn(index, mt::ScaledBy(2)));
  };
  EXPECT_TRUE(check(1).holds());
  EXPECT_THAT(check(0).report(), HasSubstr("column(0)[0]"));
  EXPECT_EQ(check(2).findings().error.code, ErrorCode::kCountOutOfRange);
}

TEST(Duplicate, AppendsACopy) {
  EXPECT_METAMORPHIC([](const std::vector<int>& values) { return values.size(); },
                     std::vector{1, 2, 3}, mt::Duplicate(), mt::ScaledBy(2));
}

TEST(SnapExactValue, GivesOnlySimpleConstants) {
  const auto snap = [](double value) {
    return mt::internal::SnapExactValue(value, 1e-9)
        .value_or(mt::internal::Constant{0, "none"})
        .code;
  };
  EXPECT_EQ(snap(0.5 + 1e-10), "0.5");
  EXPECT_EQ(snap(-1.0 / 3), "-1.0 / 3");
  EXPECT_EQ(snap(3 * std::numbers::pi / 2), "3 * std::numbers::pi / 2");
  EXPECT_EQ(snap(0.37), "0.37");
  EXPECT_EQ(snap(0.5772156649015329), "none");
}

TEST(SnapEstimate, NeedsANarrowInterval) {
  EXPECT_EQ(mt::internal::SnapEstimate(0.196, 0.203)->code, "0.2");
  EXPECT_FALSE(mt::internal::SnapEstimate(0.17, 0.23));
}

}  // namespace
