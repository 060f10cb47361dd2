// Classifies the simulators' mutants as Murphy et al. did. A probe records every output of a
// simulator, which identifies the equivalent mutants, and fails only on out-of-range output. Probes
// never count towards a score.
#include <gtest/gtest.h>
#include <metamorph/sensitivity.h>

#include <Eigen/Core>
#include <cmath>
#include <ranges>
#include <vector>

#include "03_emergency_department/scenarios.h"
#include "04_glycemic_control/scenarios.h"

namespace {

namespace mt = metamorph;

template <std::ranges::range Values>
void RecordAndCheckRange(const char* name, const Values& values, double max_value) {
  mt::RecordOutput(name, values);
  for (const double value : values) ASSERT_TRUE(0 <= value && value <= max_value) << name;
}

constexpr double kYearInMinutes = 525'600;

TEST(Probe, Timing) {
  mt::Rng rng(1);
  for (const ed::Duration& time :
       {ed::MakeFixedTime(7), ed::MakeUniformTime(5, 10), ed::MakeUniformTime(0, 1),
        ed::MakeTriangularTime(2, 3, 9), ed::MakeTriangularTime(4, 4, 4)}) {
    std::vector<double> draws;
    for (int i = 0; i < 100; ++i) {
      draws.insert(draws.end(),
                   {DrawTime(time, rng), DrawTime(time * 2.5, rng), DrawTime(time + 1.5, rng)});
    }
    RecordAndCheckRange("draws", draws, kYearInMinutes);
  }
}

TEST(Probe, Engine) {
  mt::Rng rng(1);
  std::vector<double> times;
  std::vector<double> utilisations;
  std::vector<double> trace;
  ed::Hooks hooks;
  hooks.trace = [&](const ed::SimulationEvent& event) {
    trace.insert(trace.end(),
                 {event.time, 1.0 * event.patient, 1.0 * static_cast<int>(event.kind)});
  };
  std::vector<ed::Model> models = {BuildModel(ed::MakeBusyDepartment()),
                                   BuildModel(ed::MakeUncongestedDepartment()),
                                   BuildModel(ed::Department{})};
  while (models.size() < 100) models.push_back(ed::GenerateModel(rng));
  double checksum = 0;  // Of the traces, whose lengths a mutant may change.
  for (const ed::Model& model : models) {
    const ed::Outcome outcome = SimulateWith(hooks, model, rng);
    ASSERT_EQ(outcome.stays.size(), outcome.patients.size());
    times.insert(times.end(), outcome.stays.begin(), outcome.stays.end());
    times.insert(times.end(),
                 {outcome.mean_stay, outcome.total_time, static_cast<double>(outcome.events)});
    for (const auto& [name, minutes] : outcome.waiting) times.push_back(minutes);
    for (const auto& [name, utilisation] : outcome.utilisation) utilisations.push_back(utilisation);
  }
  for (const double value : trace) checksum = std::fmod(3 * checksum + value, 1009);
  mt::RecordOutput("trace", checksum);
  RecordAndCheckRange("times", times, kYearInMinutes);
  RecordAndCheckRange("utilisation", utilisations, 1 + 1e-9);
}

TEST(Probe, Patient) {
  mt::Rng rng(1);
  for (int i = 0; i < 20; ++i) {
    const glycemic::Trajectory trajectory = SimulateOpenLoop(glycemic::GenerateOpenLoopInput(rng));
    RecordAndCheckRange("glucose", trajectory.glucose, 100);  // 1,800 mg/dL
    for (const auto column : trajectory.states.colwise()) {
      mt::RecordOutput("state", std::vector{column.mean(), column(Eigen::last)});
    }
  }
  RecordAndCheckRange("closed loop", SimulateClosedLoop(glycemic::ClosedLoopInput{}).glucose, 100);
}

TEST(Probe, Controller) {
  // Every reading and change, at a few rates; and every rate, at a few readings and changes.
  std::vector<int> checksums(2);
  const auto add_to_checksums = [&](const glycemic::Pump& pump) {
    ASSERT_TRUE(0 <= pump.steps && pump.steps <= 1000);
    checksums = {(3 * checksums[0] + pump.steps) % 1'000'003,
                 (3 * checksums[1] + pump.paused) % 1'000'003};
  };
  for (int reading = 20; reading <= 260 && !HasFailure(); ++reading) {
    add_to_checksums(glycemic::InitializePump(reading));
    for (int change = -110; change <= 60; ++change) {
      for (const int steps : {0, 15})
        add_to_checksums(AdjustPump(glycemic::ControllerInput{reading, reading - change, {steps}}));
    }
    for (int steps = 0; steps <= 60; ++steps) {
      for (const bool paused : {false, true}) {
        add_to_checksums(AdjustPump(glycemic::ControllerInput{reading, reading, {steps, paused}}));
      }
    }
  }
  mt::RecordOutput("decisions", checksums);
}

}  // namespace
