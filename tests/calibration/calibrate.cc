// Measures how often true relations fail and faults pass, and exits with 1 if a promise is broken.
// usage: calibrate [effort [seed [part of a row's name]]]

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <random>
#include <string>

#include "calibration/scenarios.h"

namespace metamorph::calibration {
namespace {

struct Options {
  double effort = 1;
  std::uint64_t seed = std::random_device()();
  std::string filter;
};

// A method that keeps every promise is reported as broken by about one row or cell in this many.
constexpr double kRowSignificanceLevel = 1e-4;
constexpr double kCellSignificanceLevel = 1e-6;

class Calibration {
 public:
  explicit Calibration(Options options) : options_(std::move(options)) {}

  bool Run() {
    std::printf("Seed %s, effort %g.\n", std::to_string(options_.seed).c_str(), options_.effort);
    MeasureFalseFailures();
    MeasurePower();
    std::printf("\n%s", violations_.empty() ? "Every promise is kept.\n" : violations_.c_str());
    return violations_.empty();
  }

 private:
  struct Level {
    double alpha;
    double trials;
    double allowed;  // The default Alpha is too small to measure, so 1 in 100,000 stands for it.
  };
  static constexpr std::array<Level, 4> kLevels = {
      {{0.05, 500, 0.05}, {0.01, 500, 0.01}, {0.001, 1000, 0.001}, {1e-6, 2000, 1e-5}}};

  void MeasureFalseFailures() {
    std::printf("\n%-50s%13s%13s%13s%13s%8s%9s\n", "True relations that failed, at Alpha", "0.05",
                "0.01", "0.001", "1e-6", "runs", "at most");
    std::array<VerdictCounts, kLevels.size()> totals;
    for (const Family& family : MakeTrueRelations()) {
      if (!MatchesFilter(family)) continue;
      std::printf("%-50s", family.name.c_str());
      VerdictCounts counts;
      for (std::size_t i = 0; i < kLevels.size(); ++i) {
        counts = Measure(family, kLevels[i], /*true_relation=*/true);
        totals[i] += counts;
        PrintFailures(counts);
      }
      std::printf("%8.0f%9s\n", counts.GetMeanRunCount(),
                  std::to_string(counts.max_run_count).c_str());
      std::fflush(stdout);
    }
    std::printf("%-50s", "All");
    for (std::size_t i = 0; i < kLevels.size(); ++i) {
      PrintFailures(totals[i]);
      CheckRate("all true relations", totals[i].failed(), totals[i].trials, kLevels[i].allowed,
                0.01);
    }
    std::printf("\n");
  }

  void MeasurePower() {
    std::printf("\n%-50s%13s%13s%8s\n", "Faults of the size of Detect", "caught", "trials", "runs");
    const TestParameters defaults;
    for (const Family& family : MakeFaults()) {
      if (!MatchesFilter(family)) continue;
      // A lone scenario is a hardest case and gets more trials, as far as its cost allows.
      const Scenario& first = family.scenarios[0];
      const double trial_factor =
          std::clamp(100 * first.parameters.detect * first.parameters.detect, 0.5, 2.0);
      const bool is_single = family.scenarios.size() == 1 && first.components == 1;
      const Level level{defaults.alpha, is_single ? 4000 * trial_factor : 1500, 1 - defaults.power};
      const VerdictCounts counts = Measure(family, level, /*true_relation=*/false);
      std::printf("%-50s%12.1f%%%13s%8.0f\n", family.name.c_str(),
                  100 * counts.GetRate(counts.caught), std::to_string(counts.trials).c_str(),
                  counts.GetMeanRunCount());
      std::fflush(stdout);
    }
  }

  VerdictCounts Measure(const Family& family, const Level& level, bool true_relation) {
    const auto each = static_cast<std::int64_t>(
        std::ceil(options_.effort * level.trials / static_cast<double>(family.scenarios.size())));
    const auto error_count = [&](const VerdictCounts& t) {
      return true_relation ? t.failed() : t.trials - t.caught;
    };
    // Each Alpha gets runs of its own.
    const auto seed = Rng::Derive(options_.seed, static_cast<std::uint64_t>(1 / level.alpha));
    VerdictCounts total;
    for (Scenario scenario : family.scenarios) {
      scenario.parameters.alpha = level.alpha;
      const VerdictCounts counts = SimulateTrials(scenario, each, seed);
      CheckRate(scenario.name, error_count(counts), counts.trials, level.allowed,
                kCellSignificanceLevel);
      total += counts;
    }
    CheckRate(family.name, error_count(total), total.trials, level.allowed, kRowSignificanceLevel);
    return total;
  }

  void CheckRate(const std::string& name, std::int64_t error_count, std::int64_t trials,
                 double allowed, double probability) {
    if (!IsSignificantlyAbove(error_count, trials, allowed, probability)) return;
    violations_ += "BROKEN: " + name + ": " + std::to_string(error_count) + " wrong verdicts in " +
                   std::to_string(trials) + ", where a share of " + std::to_string(allowed) +
                   " is allowed.\n";
  }

  static void PrintFailures(const VerdictCounts& counts) {
    std::printf("%13s",
                (std::to_string(counts.failed()) + "/" + std::to_string(counts.trials)).c_str());
  }

  bool MatchesFilter(const Family& family) const {
    return family.name.find(options_.filter) != std::string::npos;
  }

  Options options_;
  std::string violations_;
};

}  // namespace
}  // namespace metamorph::calibration

int main(int argc, char** argv) {
  metamorph::calibration::Options options;
  try {
    if (argc > 1) options.effort = std::stod(argv[1]);
    if (argc > 2) options.seed = std::stoull(argv[2]);
    if (argc > 3) options.filter = argv[3];
  } catch (const std::exception&) {
    options.effort = 0;
  }
  if (!(options.effort > 0 && options.effort <= 1e6) || argc > 4) {
    std::fputs("usage: ./run calibrate [effort above 0 [seed [part of a row's name]]]\n", stderr);
    return 2;
  }
  return metamorph::calibration::Calibration(options).Run() ? 0 : 1;
}
