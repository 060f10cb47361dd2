// The recipes of docs/cookbook.md.

#include <metamorph/metamorph.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>

namespace {

namespace mt = metamorph;

int RollDice(int count) {
  int sum = 0;
  while (count-- > 0) sum += 1 + std::rand() % 6;
  return sum;
}

TEST(Cookbook, CodeThatCallsSrand) {
  const auto seeded = [](int dice, mt::Rng& rng) {
    std::srand(static_cast<unsigned>(rng()));
    return RollDice(dice);
  };
  EXPECT_STAT_METAMORPHIC(seeded, 3, mt::Add(2), mt::Mean(mt::ShiftedBy(7)), mt::Processes(2));
}

// It never returns for a limit that is not positive.
double DrawByRejection(double limit, mt::Rng& rng) {
  for (;;) {
    const double candidate = std::uniform_real_distribution<>()(rng);
    if (candidate < limit) return candidate;
  }
}

TEST(Cookbook, ASubjectThatCrashesOrHangs) {
  EXPECT_STAT_METAMORPHIC(DrawByRejection, 0.5, mt::Multiply(0.5), mt::Decreases(),
                          mt::RunTimeout(std::chrono::seconds(30)));
}

struct Day {
  double wait = 0;
  double cost = 0;
};

Day Simulate(int servers, mt::Rng& rng) {
  const double work = std::gamma_distribution<>(9, 5)(rng);
  return {work / servers, work + 20 * servers};
}

TEST(Cookbook, ASlowSubject) {
  EXPECT_STAT_METAMORPHIC(
      Simulate, 2, mt::Add(2),
      mt::All(mt::Of(&Day::wait, mt::Decreases()), mt::Of(&Day::cost, mt::Increases())),
      mt::Detect(0.5), mt::Threads(4));
}

TEST(Cookbook, ANightlyTimeBudget) {
  EXPECT_STAT_METAMORPHIC(DrawByRejection, 0.5, mt::Multiply(2), mt::ScaledBy(2),
                          mt::TimeBudget(std::chrono::seconds(1)));
}

int Arrivals(double hours, mt::Rng& rng) { return std::poisson_distribution<>(3 * hours)(rng); }

TEST(Cookbook, ARelationOverThreeRuns) {
  using Shifts = std::pair<double, double>;
  const auto apart = [](Shifts hours, mt::Rng& rng) {
    const int early = Arrivals(hours.first, rng);
    return early + Arrivals(hours.second, rng);
  };
  const auto together = [](Shifts hours, mt::Rng& rng) {
    return Arrivals(hours.first + hours.second, rng);
  };
  EXPECT_STAT_METAMORPHIC(apart, Shifts(1, 2), mt::Against(together), mt::Unchanged());
}

double RunProgram(int scale, mt::Rng& rng) {
  const std::string command = "awk 'BEGIN { srand(" + std::to_string(rng() >> 33) + "); print " +
                              std::to_string(scale) + " * rand() }'";
  FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start " + command);
  double output = 0;
  const bool read = std::fscanf(pipe, "%lf", &output) == 1;
  if (pclose(pipe) != 0 || !read) throw std::runtime_error("no result from " + command);
  return output;
}

TEST(Cookbook, AnExternalProgram) {
  EXPECT_STAT_METAMORPHIC(RunProgram, 1, mt::Multiply(10), mt::ScaledBy(10), mt::Detect(1));
}

// One Metropolis step towards exp(-x * x / divisor). The standard normal has a divisor of 2.
template <int kDivisor = 2>
double Step(double x, mt::Rng& rng) {
  const double proposed = x + std::uniform_real_distribution<>(-2, 2)(rng);
  const double ratio = std::exp((x * x - proposed * proposed) / kDivisor);
  return std::uniform_real_distribution<>()(rng) < ratio ? proposed : x;
}

TEST(Cookbook, AnMcmcSampler) {
  const auto chain = [](int steps, mt::Rng& rng) {
    double x = std::normal_distribution<>()(rng);  // An exact draw from the target.
    for (int i = 0; i < steps; ++i) x = Step(x, rng);
    return x;
  };
  EXPECT_STAT_METAMORPHIC(chain, 0, mt::Add(10), mt::Unchanged());

  const auto faulty = [](int steps, mt::Rng& rng) {
    double x = std::normal_distribution<>()(rng);
    for (int i = 0; i < steps; ++i) x = Step<1>(x, rng);
    return x;
  };
  EXPECT_VIOLATED(mt::CheckStat(faulty, 0, mt::Add(10), mt::Unchanged()));
}

double OldWait(double rate, std::mt19937& engine) {
  return std::exponential_distribution<>(rate)(engine);
}

double NewWait(double rate, mt::Rng& rng) {
  return -std::log1p(-std::generate_canonical<double, 53>(rng)) / rate;
}

TEST(Cookbook, ARewriteAgainstItsOriginal) {
  EXPECT_STAT_METAMORPHIC(OldWait, mt::Inputs(0.01, 1.0, 50.0), mt::Against(NewWait),
                          mt::Unchanged());
}

TEST(Cookbook, ReplacingAFixedTolerance) {
  const auto theory = [](double rate) { return 1 / rate; };
  EXPECT_DISTRIBUTION(NewWait, 2.0, mt::Mean(mt::EqualTo(theory)), mt::Detect(mt::Absolute(0.02)));
}

}  // namespace
