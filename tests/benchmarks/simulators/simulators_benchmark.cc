// Times the two sample simulators in CPU seconds, for compare.py.
//   simulators_benchmark department PATIENTS MEAN_GAP   prints events a second and the mean stay
//   simulators_benchmark loop HOURS                     prints seconds a run, then the chart
#include <cstdint>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

#include "closed_loop.h"
#include "department.h"

namespace {

template <class Run>
double MeasureSecondsPerRun(Run run) {
  const std::clock_t start = std::clock();
  double seconds = 0;
  std::uint64_t run_count = 0;
  // In growing batches, since reading the CPU clock costs as much as a small run.
  for (std::uint64_t target_run_count = 1; seconds < 0.5; target_run_count *= 2) {
    while (run_count < target_run_count) run(run_count++);
    seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  return seconds / static_cast<double>(run_count);
}

void TimeDepartment(int patients, double mean_gap) {
  const ed::Department department = ed::RandomizeStepTimes(
      {.beds = 12, .doctors = 3, .nurses = 3, .arrivals = {.poisson = {patients, mean_gap}}}, 0.5);
  ed::Outcome outcome;
  const double seconds = MeasureSecondsPerRun([&](std::uint64_t seed) {
    metamorph::Rng rng(seed);
    outcome = SimulateDepartment(department, rng);
  });
  std::cout << static_cast<double>(outcome.events) / seconds << ' ' << outcome.mean_stay << '\n';
}

void TimeLoop(int hours) {
  const glycemic::ClosedLoopInput stay = {.hours = hours};
  glycemic::ClosedLoopOutput output;
  std::cout << MeasureSecondsPerRun([&](std::uint64_t) { output = SimulateClosedLoop(stay); })
            << '\n';
  for (int hour = 0; hour < hours; ++hour) {
    std::cout << output.glucose[hour] << ' ' << output.steps[hour] * stay.pump_step << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> args(argv + 1, argv + argc);
  std::cout.precision(12);
  if (args.at(0) == "department") {
    TimeDepartment(std::stoi(args.at(1)), std::stod(args.at(2)));
  } else {
    TimeLoop(std::stoi(args.at(1)));
  }
}
