// Usage: expectations_benchmark [text that the names of the groups to run contain]

#include <algorithm>
#include <boost/math/distributions/bernoulli.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "benchmarks/expectations/trials.h"
#include "support/subjects.h"

namespace metamorph::benchmark {
namespace {

using internal::Option;
using test::DrawUnit;
using Sampler = std::function<double(int, Rng&)>;
namespace math = boost::math;

constexpr int kTrialCount = 1000;

double DrawNormal(Rng& rng) { return boost::random::normal_distribution<>()(rng); }

Sampler MakeNormal(double mean, double deviation = 1) {
  return [=](int, Rng& rng) { return mean + deviation * DrawNormal(rng); };
}

// One value in `period` comes from the normal tails beyond 3.44, as in a ziggurat with a wrong
// layer.
Sampler MakeNormalWithTails(double period) {
  return [=](int, Rng& rng) {
    const double tail = quantile(math::normal(), 2.9e-4 * (1 - DrawUnit(rng)));
    return DrawUnit(rng) * period < 1 ? (rng() % 2 == 0 ? tail : -tail) : DrawNormal(rng);
  };
}

template <class Subject, class Expectation>
void RunExpectation(const std::string& name, const Subject& subject, const Expectation& expectation,
                    Option option = Alpha(1e-6), int trial_count = kTrialCount) {
  RunTrials(name, trial_count,
            [&](Option seed) { return CheckDistribution(subject, 0, expectation, seed, option); });
}

void RunKnownValues() {
  const auto make_success = [](double share) {
    return [=](int, Rng& rng) { return DrawUnit(rng) < share; };
  };
  RunExpectation("Mean(EqualTo), true", MakeNormal(0), Mean(EqualTo(0)));
  RunExpectation("Mean(EqualTo), true, Alpha 0.05", MakeNormal(0), Mean(EqualTo(0)), Alpha(0.05));
  RunExpectation("Mean(EqualTo), shift of 0.1", MakeNormal(0.1), Mean(EqualTo(0)));
  RunExpectation("Variance(EqualTo), true", MakeNormal(0), Variance(EqualTo(1)));
  RunExpectation("Variance(EqualTo), deviation of 1.1", MakeNormal(0, 1.1), Variance(EqualTo(1)));
  RunExpectation("Quantile(0.5, EqualTo), true", MakeNormal(0), Quantile(0.5, EqualTo(0)));
  RunExpectation("Quantile(0.5, EqualTo), shift of 0.1", MakeNormal(0.1),
                 Quantile(0.5, EqualTo(0)));
  RunExpectation("Quantile(0.9, AtMost), true", MakeNormal(-1.28156), Quantile(0.9, AtMost(0)));
  RunExpectation("Quantile(0.9, AtMost), shift of 0.1", MakeNormal(-1.18156),
                 Quantile(0.9, AtMost(0)));
  RunExpectation("Mean(AtLeast(0.9)), share of 0.97", make_success(0.97), Mean(AtLeast(0.9)));
  RunExpectation("Mean(AtLeast(0.9)), share of 0.9", make_success(0.9), Mean(AtLeast(0.9)));
  RunExpectation("Mean(AtLeast(0.9)), 0.1 deviations lower", make_success(0.8659),
                 Mean(AtLeast(0.9)));
  RunExpectation("Mean(EqualTo(0.5)), 0.1 deviations higher", make_success(0.55),
                 Mean(EqualTo(0.5)));
  const double shift =
      CheckDistribution(MakeNormal(0), 0, Mean(EqualTo(0)), Runs(500)).findings().detect;
  RunExpectation("Mean(EqualTo), Runs(500), the shift that it reports", MakeNormal(shift),
                 Mean(EqualTo(0)), Runs(500));
}

// A Kolmogorov-Smirnov test by the Dvoretzky-Kiefer-Wolfowitz bound, which needs 10,323 runs.
void TimeDistributionPeer() {
  constexpr int kRunCount = 10'323;
  constexpr int kRepeatCount = 100;
  int violated_count = 0;
  const double start = GetCpuSeconds();
  for (int repeat = 0; repeat < kRepeatCount; ++repeat) {
    Rng rng(static_cast<std::uint64_t>(repeat));
    std::vector<double> values(kRunCount);
    for (double& value : values) value = DrawNormal(rng);
    std::ranges::sort(values);
    double distance = 0;
    double rank = 0.5;
    for (const double value : values)
      distance = std::max(distance, std::abs(cdf(math::normal(), value) - rank++ / kRunCount));
    violated_count += distance > std::sqrt(std::log(2e6) / (2 * kRunCount)) ? 1 : 0;
  }
  std::printf("Peer, a hand-written DKW test: %d of %d violated, %.2f ms\n", violated_count,
              kRepeatCount, 1e3 * (GetCpuSeconds() - start) / kRepeatCount);
}

void RunKnownDistributions() {
  const auto normal = DistributedAs(math::normal());
  RunExpectation("normal, true", MakeNormal(0), normal);
  TimeDistributionPeer();
  RunExpectation("normal, true, Alpha 0.05", MakeNormal(0), normal, Alpha(0.05));
  RunExpectation("normal, true, Detect(0.003)", MakeNormal(0), normal, Detect(0.003), 2);
  RunExpectation("normal, shift of 0.1", MakeNormal(0.1), normal);
  RunExpectation("normal, deviation of 1.1", MakeNormal(0, 1.1), normal);
  RunExpectation("normal, 1 run in 128 beyond 3.44", MakeNormalWithTails(128), normal);
  RunExpectation("normal, 0.1 beyond Within(0.5)", MakeNormal(0.6), normal.Within(0.5));
  const auto make_exponential = [](double mean, double shift) -> Sampler {
    return [=](int, Rng& rng) { return shift - mean * std::log1p(-DrawUnit(rng)); };
  };
  RunExpectation("exponential, shift of 0.1", make_exponential(1, 0.1),
                 DistributedAs(math::exponential()));
  RunExpectation("exponential, mean of 1.1", make_exponential(1.1, 0),
                 DistributedAs(math::exponential()));
  const auto make_poisson = [](double mean) -> Sampler {
    return [=](int, Rng& rng) { return boost::random::poisson_distribution<>(mean)(rng); };
  };
  RunExpectation("poisson(4), true", make_poisson(4), DistributedAs(math::poisson(4)), Alpha(1e-6),
                 300);
  RunExpectation("poisson(4), mean of 4.2", make_poisson(4.2), DistributedAs(math::poisson(4)),
                 Alpha(1e-6), 300);
  for (const double share : {0.5, 0.01}) {
    for (const double shift : {0.0, 0.1}) {
      const Sampler draw = [=](int, Rng& rng) {
        return DrawUnit(rng) < share + shift * std::sqrt(share * (1 - share));
      };
      RunExpectation("bernoulli(" + std::to_string(share).substr(0, 4) +
                         (shift > 0 ? "), 0.1 deviations higher" : "), true"),
                     draw, DistributedAs(math::bernoulli(share)));
    }
  }
}

// Each trial records a new baseline, so the rates are over both the recording and the check.
void RunBaselines() {
  const std::string path = (std::filesystem::temp_directory_path() /
                            ("baseline_" + std::to_string(std::random_device()()) + ".json"))
                               .string();
  const auto record = [&](const auto& subject, auto... options) {
    setenv("METAMORPH_UPDATE_BASELINES", "1", 1);
    Result result = CheckDistribution(subject, 0, MatchesBaseline(path), options...);
    unsetenv("METAMORPH_UPDATE_BASELINES");
    return result;
  };
  const auto make_redrawn = [](double shift) -> Sampler {
    return [=](int, Rng& rng) {
      Rng other(rng());
      return shift + DrawNormal(other);
    };
  };
  const auto run_row = [&](const std::string& name, const Sampler& subject, Option size,
                           Option alpha, int trial_count) {
    RunTrials(name, trial_count, [&](Option seed) {
      (void)record(MakeNormal(0), seed, size);
      return CheckDistribution(subject, 0, MatchesBaseline(path), alpha);
    });
  };
  run_row("baseline, unchanged", MakeNormal(0), Runs(8552), Alpha(1e-6), 50);
  std::printf("File size for one double: %ju bytes\n", std::filesystem::file_size(path));
  run_row("baseline, other draws", make_redrawn(0), Runs(8552), Alpha(1e-6), 300);
  run_row("baseline of 1,000, other draws", make_redrawn(0), Runs(1000), Alpha(1e-6), kTrialCount);
  run_row("baseline of 1,000, other draws, Alpha 0.05", make_redrawn(0), Runs(1000), Alpha(0.05),
          kTrialCount);
  run_row("baseline, shift of 0.1, same draws", MakeNormal(0.1), Runs(8552), Alpha(1e-6), 100);
  run_row("baseline, shift of 0.1, other draws", make_redrawn(0.1), Runs(8552), Alpha(1e-6), 300);
  for (const int size : {100, 1000, 8552}) {
    (void)record(MakeNormal(0), Runs(size));
    const double shift =
        CheckDistribution(MakeNormal(0), 0, MatchesBaseline(path), Runs(size)).findings().detect;
    run_row("baseline of " + std::to_string(size) +
                ", the shift that it reports: " + std::to_string(shift).substr(0, 4),
            make_redrawn(shift), Runs(size), Alpha(1e-6), 300);
  }
  const auto draw_counts = [](int, Rng& rng) {
    std::vector<int> counts(1000);
    for (int& count : counts) count = static_cast<int>(rng() % 100);
    return counts;
  };
  RunTrials("recording 1,000 counts", 1, [&](Option seed) { return record(draw_counts, seed); });
  std::printf("File size for 1,000 counts below 100: %ju bytes\n",
              std::filesystem::file_size(path));
  RunExpectation("checking 1,000 counts", draw_counts, MatchesBaseline(path), Alpha(1e-6), 1);
  std::filesystem::remove(path);
}

void RunViolationRates() {
  for (const double rate : {0.0, 0.15, 0.2, 0.243}) {
    RunTrials("AllowViolations(0.2), rate of " + std::to_string(rate).substr(0, 5), kTrialCount,
              [rate](Option seed) {
                return Check([rate](double x) { return x < rate; }, Uniform(0.0, 1.0), Add(1),
                             Unchanged(), AllowViolations(0.2), seed);
              });
  }
}

void RunFollowUps() {
  constexpr int kSweepTrialCount = 50;
  for (const int count : {1, 3, 10}) {
    double call_count = 0;
    const auto subject = [&call_count](int, Rng& rng) { return ++call_count, DrawNormal(rng); };
    const auto sweep = Sweep(Add<int>, std::vector(static_cast<std::size_t>(count), 1));
    RunTrials("sweep of " + std::to_string(count) + ", independent seeds", kSweepTrialCount,
              [&](Option seed) {
                return CheckStat(subject, 0, sweep, Mean(Unchanged()), IndependentSeeds(), seed);
              });
    std::printf("Calls of the subject: %.0f\n", call_count / kSweepTrialCount);
  }
}

}  // namespace
}  // namespace metamorph::benchmark

int main(int argument_count, char** arguments) {
  namespace benchmark = metamorph::benchmark;
  const auto run = [&](const std::string& name, void (*group)()) {
    if (argument_count < 2 || name.find(arguments[1]) != std::string::npos) group();
  };
  run("values", benchmark::RunKnownValues);
  run("distributions", benchmark::RunKnownDistributions);
  run("baselines", benchmark::RunBaselines);
  run("rates", benchmark::RunViolationRates);
  run("follow-ups", benchmark::RunFollowUps);
}
