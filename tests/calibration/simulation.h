#ifndef METAMORPH_TESTS_CALIBRATION_SIMULATION_H_
#define METAMORPH_TESTS_CALIBRATION_SIMULATION_H_

// Feeds the sequential test simulated outputs whose truth is known.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "inference/hypothesis_test.h"
#include "metamorph/rng.h"

namespace metamorph::calibration {

using internal::Claim;
using internal::Column;
using internal::Order;
using internal::Statistic;
using internal::TestParameters;

// Appends one run's values of one component to both arms.
using Draw = std::function<void(Rng& rng, std::size_t component, std::vector<double>& source,
                                std::vector<double>& follow_up)>;

// Writes one run's whole output of both arms.
using DrawOutputs =
    std::function<void(Rng& rng, std::span<double> source, std::span<double> follow_up)>;

struct Scenario {
  std::string name;
  Claim claim;
  TestParameters parameters;
  Draw draw;
  DrawOutputs draw_outputs;  // Replaces `draw`, for components that depend on each other.
  std::size_t components = 1;
  double epsilon = std::numeric_limits<double>::epsilon();
  std::optional<std::pair<double, double>> range;
  bool uses_generator = false;
  bool must_resolve_change = false;
  bool may_be_undecided = false;  // Whether that verdict is correct for this fault.
  bool categorical = false;       // The values are then labels: 0, 1, 2 and so on.
};

struct Trial {
  internal::Decision decision;
  std::int64_t runs = 0;
  std::size_t max_stored_value_count = 0;  // The most that the columns held at once.
};

// Samples a scenario for a test, as the statistical check does.
class Simulation {
 public:
  Simulation(const Scenario& scenario, std::uint64_t seed);

  // May be called again after SetDetect.
  Trial RunUntilDecision();
  internal::HypothesisTest& hypothesis_test() { return *hypothesis_test_; }

 private:
  void AppendRun();
  void ConvertLabels(std::size_t component);

  const Scenario& scenario_;
  std::unique_ptr<internal::HypothesisTest> hypothesis_test_;
  Rng rng_;
  std::vector<Column> columns_;
  std::vector<std::map<double, double>> category_indices_;  // By component and label.
  std::vector<double> outputs_;
  Trial trial_;
};

inline Trial Simulate(const Scenario& scenario, std::uint64_t seed) {
  return Simulation(scenario, seed).RunUntilDecision();
}

struct VerdictCounts {
  std::int64_t trials = 0;
  std::int64_t passed = 0;
  std::int64_t caught = 0;  // Violated, vacuous, or undecided where the scenario allows that.
  std::int64_t runs = 0;
  // Checks that stall show here long before one ends undecided.
  std::int64_t max_run_count = 0;

  // Undecided checks and errors count.
  std::int64_t failed() const { return trials - passed; }
  double GetRate(std::int64_t count) const {
    return static_cast<double>(count) / static_cast<double>(trials);
  }
  double GetMeanRunCount() const { return GetRate(runs); }
  VerdictCounts& operator+=(const VerdictCounts& other);
};

// Scenarios with different names get unrelated runs from one seed.
VerdictCounts SimulateTrials(const Scenario& scenario, std::int64_t trials, std::uint64_t seed);

// Whether `count` events in `trials` would be rarer than `probability` if each had probability
// `rate`.
bool IsSignificantlyAbove(std::int64_t count, std::int64_t trials, double rate, double probability);

}  // namespace metamorph::calibration

#endif  // METAMORPH_TESTS_CALIBRATION_SIMULATION_H_
