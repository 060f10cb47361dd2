// The sequential test on whole outputs: its runs, its time, and its power on public benchmarks.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>
#include <vector>

#include "calibration/vectors.h"

namespace metamorph::calibration {
namespace {

std::uint64_t DrawSeed() {
  static Rng seeds{std::random_device()()};
  return seeds();
}

// Gives the first two components this correlation, from independent standard normal values.
void CorrelateFirstPair(double correlation, std::span<double> values) {
  values[1] = correlation * values[0] + std::sqrt(1 - correlation * correlation) * values[1];
}

// Liu et al. (2020): nine modes on a grid, which are elongated in the follow-up.
void DrawBlob(bool is_follow_up, Rng& rng, std::span<double> values) {
  const auto mode = static_cast<int>(rng() % 9);
  const double covariance = mode < 4 ? -0.02 - 0.002 * mode : mode > 4 ? 0.01 + 0.002 * mode : 0;
  if (is_follow_up) CorrelateFirstPair(covariance / 0.03, values);
  values[0] = std::floor(mode / 3.0) + std::sqrt(0.03) * values[0];
  values[1] = mode % 3 + std::sqrt(0.03) * values[1];
}

// Biggs et al. (2023): four distant modes, of which one is wider in the follow-up.
void DrawMixture(bool is_follow_up, Rng& rng, std::span<double> values) {
  const std::uint64_t mode = rng() % 4;
  const double deviation = is_follow_up && mode == 0 ? 1.3 : 1;
  values[0] = (mode < 2 ? -20 : 20) + deviation * values[0];
  values[1] = (mode % 2 == 0 ? -20 : 20) + deviation * values[1];
}

// Liu et al. (2020): two modes, in which the follow-up has opposite correlations.
void DrawHdgm(bool is_follow_up, Rng& rng, std::span<double> values) {
  const auto mode = static_cast<double>(rng() % 2);
  if (is_follow_up) CorrelateFirstPair(0.5 - mode, values);
  for (double& value : values) value += 0.5 * mode;
}

void PrintPower(const char* name, std::size_t size, void (*draw)(bool, Rng&, std::span<double>),
                std::int64_t run_count, int trial_count) {
  Scenario scenario;
  scenario.components = size;
  scenario.draw_outputs = [draw](Rng& rng, std::span<double> source, std::span<double> follow_up) {
    for (const bool is_follow_up : {false, true}) {
      const std::span<double> values = is_follow_up ? follow_up : source;
      for (double& value : values) value = NormalQuantile(DrawUniform(rng));
      draw(is_follow_up, rng, values);
    }
  };
  for (const double alpha : {0.05, 1e-6}) {
    scenario.parameters.alpha = alpha;
    int early_count = 0;
    int caught_count = 0;
    std::vector<double> run_counts;
    for (int index = 0; index < trial_count; ++index) {
      const Trial trial = Simulate(scenario, DrawSeed());
      const bool is_caught = trial.decision.verdict == Verdict::kViolated;
      caught_count += is_caught;
      early_count += is_caught && trial.runs <= run_count;
      run_counts.push_back(is_caught ? static_cast<double>(trial.runs) : HUGE_VAL);
    }
    std::ranges::sort(run_counts);
    std::printf("%s, Alpha %g: %d of %d caught, %d within %.0f runs; median %.0f, 95%% by %.0f\n",
                name, alpha, caught_count, trial_count, early_count, static_cast<double>(run_count),
                run_counts[run_counts.size() / 2], run_counts[run_counts.size() * 95 / 100]);
  }
}

// The outputs are uniform, so that drawing them takes little of the time.
void PrintCost(std::size_t size, int trial_count) {
  const VectorOutput identity = [](std::span<double>) {};
  const std::clock_t start = std::clock();
  const VerdictCounts counts =
      SimulateTrials(MakeVectorScenario(size, identity, identity), trial_count, DrawSeed());
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("%5zu components: %5.0f runs to pass, %4.0f ns a value\n", size,
              counts.GetMeanRunCount(),
              1e9 * seconds / (2 * static_cast<double>(counts.runs) * static_cast<double>(size)));
}

}  // namespace

}  // namespace metamorph::calibration

int main() {
  using metamorph::calibration::PrintCost;
  using metamorph::calibration::PrintPower;
  PrintCost(1, 1000);
  PrintCost(2, 300);
  PrintCost(8, 200);
  PrintCost(64, 10);
  PrintCost(1000, 1);
  PrintPower("Blob", 2, metamorph::calibration::DrawBlob, 675, 1000);
  PrintPower("Mixture", 2, metamorph::calibration::DrawMixture, 2500, 200);
  PrintPower("HDGM", 10, metamorph::calibration::DrawHdgm, 2500, 50);
}
