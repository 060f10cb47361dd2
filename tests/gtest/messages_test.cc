// Whole failure messages, against the files in golden/. To accept new ones, run this with
// UPDATE_GOLDEN=1 and read the difference.

#include <gtest/gtest-spi.h>

#include <array>
#include <cmath>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/golden.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

class Message : public testing::Test {
 protected:
  void TearDown() override {
    reporter_.reset();
    ASSERT_EQ(failures_.size(), 1);
    std::string text = failures_.GetTestPartResult(0).message();
    // Newer GoogleTest releases add an empty line.
    if (text.ends_with("\n\n")) text.pop_back();
    // The working directory and the program's path depend on the machine.
    if (const auto command = text.rfind("  cd "); command != std::string::npos) {
      text.erase(command + 2, text.find("METAMORPH_SEED=", command) - command - 2);
      const auto program = text.find(' ', command + 2) + 1;
      text.replace(program, text.find(" --gtest_filter") - program, "<program>");
    }
    const std::string test_name = testing::UnitTest::GetInstance()->current_test_info()->name();
    ExpectGoldenText(GOLDEN_DIRECTORY "/" + test_name + ".txt", text);
  }

 private:
  ScopedVariable seed_{"METAMORPH_SEED", "1"};
  ScopedVariable detect_{"METAMORPH_DETECT", ""};
  testing::TestPartResultArray failures_;
  std::optional<testing::ScopedFakeTestPartResultReporter> reporter_{&failures_};
};

struct Clinic {
  int beds = 4;
  double rate = 0.1;
};
struct Day {
  double mean_stay;
  std::array<double, 3> load;
};

Day Simulate(const Clinic& clinic, Rng& rng) {
  return {100 + clinic.beds + DrawNoise(rng),
          {DrawNoise(rng), DrawCentered(clinic.rate, rng), DrawScaled(clinic.beds, rng)}};
}

TEST_F(Message, SomeCases) {
  EXPECT_METAMORPHIC([](double x) { return std::min(x, 8.0); }, Uniform(0.0, 5.0), Multiply(2),
                     ScaledBy(2));
}

TEST_F(Message, MemberAndOrder) {
  EXPECT_METAMORPHIC(Simulate, Clinic(), On(&Clinic::beds, Add(2)),
                     Of(&Day::mean_stay, Decreases()));
}

TEST_F(Message, LongInputAndPredicate) {
  const auto front = [](const std::vector<int>& values) { return values.front(); };
  EXPECT_METAMORPHIC(front, VectorOf(Uniform(0, 99), 1000), Then(Permute(), Append(7)),
                     Satisfies([](int a, int b) { return a == b; }));
}

TEST_F(Message, NamedAndDescribed) {
  EXPECT_METAMORPHIC(
      Square, 3.0, Named("halving the side", Multiply(0.5)), Named("the area", ScaledBy(0.5)),
      Describe([](double side) { return "a square\nof side " + std::to_string(side); }));
}

TEST_F(Message, OnlyRounding) {
  EXPECT_METAMORPHIC([](double x) { return std::sin(x); }, 0.0, Add(6.283185307179586),
                     Unchanged());
}

TEST_F(Message, Exception) {
  EXPECT_METAMORPHIC([](int x) { return x < 9 ? 0 : throw std::domain_error("no bed"); },
                     Inputs(1, 8), Add(1), Unchanged());
}

TEST_F(Message, BadOption) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, Add(1), Unchanged(), Alpha(5));
}

TEST_F(Message, WrongWay) {
  EXPECT_STAT_METAMORPHIC(Simulate, Clinic(), On(&Clinic::beds, Add(2)),
                          Of(&Day::mean_stay, Decreases()), IndependentSeeds());
}

TEST_F(Message, NoChange) {
  EXPECT_STAT_METAMORPHIC(Simulate, Clinic(), On(&Clinic::rate, Add(2)),
                          Of(&Day::mean_stay, Decreases()));
}

TEST_F(Message, SpreadOfAComponent) {
  EXPECT_STAT_METAMORPHIC(Simulate, Clinic(), On(&Clinic::beds, Add(2)),
                          Of(&Day::load, Unchanged()));
}

struct Particle {
  std::array<double, 2> velocity;
  std::array<double, 2> spin;
};

TEST_F(Message, Correlation) {
  const auto draw_particle = [](int shares_noise, Rng& rng) {
    Particle particle{{DrawNoise(rng), DrawNoise(rng)}, {DrawNoise(rng), DrawNoise(rng)}};
    if (shares_noise == 1) particle.spin[0] = particle.velocity[0];
    return particle;
  };
  EXPECT_STAT_METAMORPHIC(draw_particle, 0, Add(1), Unchanged());
}

TEST_F(Message, Trajectory) {
  const auto draw_trajectory = [](double jump, Rng& rng) {
    std::array<double, 10> values{};
    for (std::size_t step = 0; step < values.size(); ++step)
      values[step] = DrawCentered(step < 3 ? 0 : jump, rng);
    return values;
  };
  EXPECT_STAT_METAMORPHIC(draw_trajectory, 0.0, Add(3), Unchanged(), IndependentSeeds());
}

TEST_F(Message, Categories) {
  EXPECT_STAT_METAMORPHIC([](double p, Rng& rng) { return DrawUnit(rng) < p ? "yes" : "no"; }, 0.2,
                          Add(0.2), Unchanged());
}

TEST_F(Message, KnownShare) {
  EXPECT_DISTRIBUTION([](double p, Rng& rng) { return DrawUnit(rng) < p; }, 0.8,
                      Mean(AtLeast(0.9)));
}

TEST_F(Message, KnownDistribution) {
  EXPECT_DISTRIBUTION([](double power, Rng& rng) { return 60 * std::pow(DrawUnit(rng), power); },
                      1.3, HasCdf([](double minutes) { return minutes / 60; }));
}

TEST_F(Message, OutsideTheSupport) {
  EXPECT_DISTRIBUTION(DrawCentered, 0.5, HasCdf([](double x) { return x; }));
}

TEST_F(Message, CombinationOfOneRun) {
  EXPECT_METAMORPHIC(Square, 3.0, FollowUps(Add(1), Add(2)),
                     LinearCombination({1, -2, 1}, AtMost(0)));
}

TEST_F(Message, CombinationOfMeans) {
  const auto add_beds = [](int count) { return On(&Clinic::beds, Add(count)); };
  EXPECT_STAT_METAMORPHIC(Simulate, Clinic(), FollowUps(add_beds(1), add_beds(3)),
                          Of(&Day::mean_stay, Mean(LinearCombination({1, -2, 1}, EqualTo(0)))),
                          IndependentSeeds());
}

TEST_F(Message, OneOfSeveralFollowUps) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, 5.0, FollowUps(Add(1), Add(-1)), Increases());
}

TEST_F(Message, ViolationRate) {
  EXPECT_METAMORPHIC([](double x) { return std::min(x, 7.0); }, Uniform(0.0, 5.0), Multiply(2),
                     ScaledBy(2), AllowViolations(0.1));
}

TEST_F(Message, Textbook) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, 1.0, Add(1), Mean(ScaledBy(3)), Runs(100),
                          Using(Method::kWelch), Alpha(0.05));
}

TEST_F(Message, OutOfRuns) {
  EXPECT_STAT_METAMORPHIC(DrawCentered, 0.0, Add(1), ShiftedBy(1), IndependentSeeds(),
                          MaxRuns(100));
}

}  // namespace
}  // namespace metamorph::test
