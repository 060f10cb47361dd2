// The runs that a statistical check takes, measured through CheckStat.

#include <metamorph/metamorph.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>

#include "benchmarks/runs/peers.h"
#include "calibration/shapes.h"

namespace metamorph::calibration {
namespace {

// Inputs are 0 for the source and 1 for the follow-up.
constexpr int kSource = 0;

auto FreshSeed() {
  static Rng seeds{std::random_device()()};
  return Seed(seeds());
}

struct Row {
  const char* name;
  const char* shape;
  const char* coupling;
  double shift = 0;  // In standard deviations.
};

class RunsTable {
 public:
  RunsTable() {
    std::printf(
        "\nRuns a side at the defaults. A fixed-size t-test takes %.0f, and the staged test "
        "%.0f to pass.\nNo test of the mean can pass in fewer than %.0f.\n%-52s%14s%8s%11s%11s\n",
        fixed_, staged_.Runs(0), FewestPossibleRuns(Rates()), "", "runs", "passed", "t-test/us",
        "staged/us");
  }

  template <class Relation>
  void Print(const Row& row, const Relation& relation, int trials, bool holds = true) const {
    const Shape& shape = FindShape(row.shape);
    const Coupling& coupling = FindCoupling(row.coupling);
    const auto subject = [&](int side, Rng& rng) {
      const auto [u, v] = coupling.DrawLevels(rng);
      return shape.quantile(side == kSource ? u : v) + side * row.shift * shape.deviation;
    };
    double sum = 0;
    double squares = 0;
    double passed = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const Result result = CheckStat(subject, kSource, Add(1), relation, FreshSeed());
      const auto runs = static_cast<double>(result.runs());
      sum += runs;
      squares += runs * runs;
      passed += result.holds();
    }
    const double mean = sum / trials;
    const double error = std::sqrt(std::max(0.0, squares / trials - mean * mean) / trials);
    const std::string name = std::string(row.name) + ", " + row.shape + ", " + row.coupling;
    std::printf("%-52s%7.0f +-%4.0f%7.1f%%%11.1f%11.1f\n", name.c_str(), mean, error,
                100 * passed / trials, fixed_ / mean, staged_.Runs(holds ? 0 : row.shift) / mean);
    std::fflush(stdout);
  }

 private:
  double fixed_ = FixedSizeRuns(Rates());
  StagedTest staged_ = StagedTest::Tuned(Rates());
};

void MeasureRuns() {
  const RunsTable table;
  for (const char* shape : {"normal", "lognormal", "busy queue", "Poisson", "1% event", "die"}) {
    const int trials = shape == std::string("normal") ? 5000 : 1000;
    table.Print({"Mean", shape, "independent"}, Mean(Unchanged()), trials);
    table.Print({"Unchanged", shape, "independent"}, Unchanged(), trials);
  }
  table.Print({"Unchanged", "Cauchy", "independent"}, Unchanged(), 1000);
  table.Print({"Unchanged", "normal", "shared"}, Unchanged(), 100);
  table.Print({"Unchanged", "normal", "slipping"}, Unchanged(), 1000);
  table.Print({"Variance", "normal", "independent"}, Variance(Unchanged()), 1000);
  table.Print({"Quantile 0.5", "normal", "independent"}, Quantile(0.5, Unchanged()), 500);
  table.Print({"DoesNotDecrease", "normal", "independent"}, DoesNotDecrease(), 1000);
  table.Print({"Increases by 0.1", "normal", "independent", 0.1}, Increases(), 1000);
  table.Print({"Increases by 0.1", "normal", "shared", 0.1}, Increases(), 100);
  table.Print({"Increases by 0.5", "normal", "independent", 0.5}, Increases(), 300);

  std::printf("To fail:\n");
  const auto fail = [&](const Row& row, const auto& relation, int trials) {
    table.Print(row, relation, trials, /*holds=*/false);
  };
  fail({"Unchanged, off by 0.1", "normal", "independent", 0.1}, Unchanged(), 500);
  fail({"Unchanged, off by 0.1", "normal", "shared", 0.1}, Unchanged(), 200);
  fail({"Unchanged, off by 0.3", "normal", "independent", 0.3}, Unchanged(), 200);
  fail({"Unchanged, off by 1", "normal", "independent", 1}, Unchanged(), 200);
  fail({"Mean, off by 1", "normal", "independent", 1}, Mean(Unchanged()), 50);
  fail({"Increases, no change", "normal", "independent"}, Increases(), 200);
}

void MeasureDetect() {
  constexpr int kTrials = 1000;
  std::printf("\nRuns a side to pass a bare relation on normal outputs\n%8s%14s%10s\n", "Detect",
              "independent", "shared");
  const auto subject = [](int /*side*/, Rng& rng) { return NormalQuantile(DrawUniform(rng)); };
  for (const double detect : {0.05, 0.1, 0.2, 0.3, 0.5, 1.0}) {
    const auto runs = [&](auto... options) {
      double sum = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        sum += static_cast<double>(CheckStat(subject, kSource, Add(1), Unchanged(), Detect(detect),
                                             FreshSeed(), options...)
                                       .runs());
      }
      return sum / kTrials;
    };
    std::printf("%8g%14.0f%10.0f\n", detect, runs(IndependentSeeds()), runs());
  }
}

}  // namespace
}  // namespace metamorph::calibration

int main() {
  metamorph::calibration::MeasureRuns();
  metamorph::calibration::MeasureDetect();
}
