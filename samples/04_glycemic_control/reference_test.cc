// Tests with known answers. The trajectories come from an independent implementation of the same
// equations, solved by SciPy's DOP853 at a relative tolerance of 1e-12.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "print.h"

namespace glycemic {
namespace {

constexpr double kTolerance = 1e-4;

std::map<std::string, Trajectory> SimulateReferenceScenarios() {
  return {{"basal", SimulateOpenLoop({})},
          {"meal", SimulateOpenLoop({.meals = {{60, 50}}})},
          {"meal_bolus", SimulateOpenLoop({.meals = {{60, 50}}, .boluses = {{60, 4}}})}};
}

TEST(Hovorka, MatchesReferenceValues) {
  const auto runs = SimulateReferenceScenarios();
  EXPECT_NEAR(runs.at("basal").basal, 6.428640214638617, 1e-12);
  EXPECT_NEAR(runs.at("basal").states(0, kI), 5.545755879, 1e-9);
  EXPECT_NEAR(runs.at("basal").glucose[720], 6, 1e-12);
  EXPECT_NEAR(runs.at("meal").glucose[210], 16.198994, kTolerance);
  EXPECT_NEAR(runs.at("meal").glucose[720], 9.584633, kTolerance);
  EXPECT_NEAR(runs.at("meal_bolus").glucose[300], 2.239135, kTolerance);
  EXPECT_NEAR(runs.at("meal_bolus").glucose[720], 4.612362, kTolerance);
}

// Its columns are the scenario, the minute, glucose, and then the compartments in our order.
TEST(Hovorka, MatchesTheWholeReferenceTable) {
  const char* path = std::getenv("HOVORKA_REFERENCE_CSV");
  if (path == nullptr) GTEST_SKIP() << "set HOVORKA_REFERENCE_CSV to the table of reference runs";
  std::ifstream file(path);
  std::string line;
  ASSERT_TRUE(std::getline(file, line)) << "cannot read " << path;

  const auto runs = SimulateReferenceScenarios();
  int rows = 0;
  for (; std::getline(file, line); ++rows) {
    SCOPED_TRACE(line);
    std::istringstream row(line);
    const auto cell = [&] {
      std::string text;
      std::getline(row, text, ',');
      return text;
    };
    const Trajectory& trajectory = runs.at(cell());
    const int minute = std::stoi(cell());
    ASSERT_LT(minute, trajectory.glucose.size());
    EXPECT_NEAR(trajectory.glucose[minute], std::stod(cell()), kTolerance);
    for (int i = 0; i < kCompartmentCount; ++i) {
      const double expected = std::stod(cell());
      EXPECT_NEAR(trajectory.states(minute, i), expected, kTolerance * expected)
          << "compartment " << i;
    }
  }
  EXPECT_EQ(rows, 75);
}

TEST(Hovorka, AnOverdoseNeverTakesGlucoseBelowZero) {
  EXPECT_GT(SimulateOpenLoop({.meals = {{60, 50}}, .boluses = {{60, 8}}}).glucose.minCoeff(), 0);
}

TEST(Controller, FollowsTheTenRules) {
  const std::vector<std::pair<ControllerInput, Pump>> rules = {{{99, 60, {10, true}}, {10, true}},
                                                               {{100, 60, {10, true}}, {10}},
                                                               {{49, 49, {9}}, {5, true}},
                                                               {{74, 74, {10}}, {8, true}},
                                                               {{99, 125, {10}}, {8, true}},
                                                               {{139, 190, {10}}, {6}},
                                                               {{99, 99, {10}}, {8}},
                                                               {{200, 199, {10}}, {14}},
                                                               {{140, 140, {10}}, {12}},
                                                               {{120, 120, {10}}, {10}}};
  for (const auto& [input, pump] : rules) EXPECT_EQ(AdjustPump(input), pump) << input;
}

TEST(Controller, ChangesTheRateByTheProtocolsTable) {
  const std::map<int, int> increment_by_rate = {{0, 1},  {5, 1},  {6, 2},  {12, 2}, {13, 3},
                                                {19, 3}, {20, 4}, {29, 4}, {30, 6}, {39, 6},
                                                {40, 8}, {49, 8}, {50, 10}};
  for (const auto& [steps, increment] : increment_by_rate) {
    EXPECT_EQ(AdjustPump({140, 140, {steps}}).steps, steps + increment);
  }
}

TEST(ClosedLoop, MatchesTheReferenceDay) {
  const ClosedLoopOutput output = SimulateClosedLoop({});
  EXPECT_EQ(std::vector(output.steps.begin(), output.steps.end()),
            (std::vector{4, 6, 10, 14, 17, 17, 17, 17, 17, 14, 14, 11,
                         9, 9, 9,  9,  9,  9,  11, 13, 16, 16, 16, 16}));
  EXPECT_EQ(output.readings.minCoeff(), 77);
  EXPECT_EQ(output.readings.maxCoeff(), 307);
  EXPECT_NEAR(output.total_insulin, 15, 1e-12);
}

TEST(ClosedLoop, MatchesTheReferenceTotals) {
  const std::vector<std::pair<ClosedLoopInput, double>> totals = {
      {{{.weight = 60}}, 12.9},  {{{.weight = 160}}, 24.3}, {{{.egp0 = 4e-3}}, 1.7},
      {{{.egp0 = 25e-3}}, 16.8}, {{{.vi = 0.10}}, 11.9},    {{{.vi = 0.15}}, 16.8},
      {{.pump_step = 0.5}, 22.5}};
  // The references are rounded to one decimal.
  for (const auto& [input, total] : totals) {
    EXPECT_NEAR(SimulateClosedLoop(input).total_insulin, total, 0.05 + 1e-9) << input;
  }
}

template <class RunClosedLoop, class Input>
void ExpectRejected(RunClosedLoop run, const Input& input, const std::string& cause) {
  try {
    run(input);
    ADD_FAILURE() << "accepted " << input;
  } catch (const std::invalid_argument& error) {
    EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
  }
}

TEST(InvalidModel, IsRejectedWithItsCause) {
  ExpectRejected(SimulateOpenLoop, OpenLoopInput{{.egp0 = 4e-3}}, "no steady state at 6 mmol/L");
  ExpectRejected(SimulateOpenLoop, OpenLoopInput{{.weight = 0}}, "weight is 0");
  ExpectRejected(SimulateOpenLoop, OpenLoopInput{{.ag = 5}}, "ag is 5; it must be from 0 to 1");
  ExpectRejected(SimulateOpenLoop, OpenLoopInput{{.ke = NAN}}, "ke is nan");
  ExpectRejected(SimulateOpenLoop, OpenLoopInput{.meals = {{-5, 50}}}, "minute of a meal is -5");
  ExpectRejected(SimulateOpenLoop, OpenLoopInput{.boluses = {{5, -1}}}, "size of a bolus is -1");
  ExpectRejected(SimulateOpenLoop, OpenLoopInput{.boluses = {{5, 5000}}}, "unstable");
  ExpectRejected(SimulateOpenLoop, OpenLoopInput{.minutes = 1e9}, "number of minutes");
  ExpectRejected(SimulateOpenLoop, OpenLoopInput{.step = 0}, "step is 0");
  ExpectRejected(SimulateClosedLoop, ClosedLoopInput{.protocol = {.high = 90}}, "ascending order");
  ExpectRejected(SimulateClosedLoop, ClosedLoopInput{.hours = -1}, "hours is -1");
  ExpectRejected(SimulateClosedLoop, ClosedLoopInput{{.ke = 50}}, "unstable");
}

}  // namespace
}  // namespace glycemic
