// Runs VerySimpleED once, and writes CSV to standard output.
#include <CLI/CLI.hpp>
#include <cstdint>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "department.h"

namespace {

void WriteStays(const ed::Outcome& outcome) {
  std::cout << "patient,acuity,arrival,departure,stay\n";
  for (std::size_t i = 0; i < outcome.patients.size(); ++i) {
    std::cout << i + 1 << ',' << outcome.patients[i].acuity << ',' << outcome.patients[i].arrival
              << ',' << outcome.departures[i] << ',' << outcome.stays[i] << '\n';
  }
}

void WriteSummary(const ed::Outcome& outcome) {
  std::cout << "measure,value\nmean_stay," << outcome.mean_stay << "\ntotal_time,"
            << outcome.total_time << '\n';
  for (const auto& [name, fraction] : outcome.utilisation) {
    std::cout << name << "_utilisation," << fraction << '\n';
  }
}

void WriteTable(const std::string& table, const ed::Model& model, metamorph::Rng rng) {
  ed::ValidateModel(model);  // Before any output.
  std::cout.precision(12);
  if (table == "trace") {
    std::cout << "minute,patient,event,step,resource\n";
    ed::SimulateWith(
        {.trace = [](const ed::SimulationEvent& event) { std::cout << event << '\n'; }}, model,
        rng);
  } else {
    (table == "stays" ? WriteStays : WriteSummary)(ed::Simulate(model, rng));
  }
}

}  // namespace

int main(int argc, char** argv) {
  ed::Department department;
  ed::PoissonArrivals& poisson = department.arrivals.poisson;
  std::vector<double> times;
  std::vector<double> arrivals;
  double spread = 0;
  bool uniform = false;
  std::uint64_t seed = 0;
  std::string table = "stays";

  CLI::App app(
      "Simulates an emergency department and writes CSV. Times are in minutes, and the defaults "
      "are Figure 2 of Murphy et al. (2011).\nA test subject: not for clinical use.");
  app.option_defaults()->always_capture_default()->delimiter(',');
  app.add_option("--beds", department.beds);
  app.add_option("--doctors", department.doctors);
  app.add_option("--nurses", department.nurses);
  app.add_option("--clerks", department.clerks);
  app.add_option("--triage-nurses", department.triage_nurses);
  app.add_option("--times", times, "The times of the ten steps")->expected(10)->default_str("");
  auto* varying = app.add_option("--spread", spread, "Let step times vary by up to this fraction")
                      ->check(CLI::Range(0.0, 1.0));
  app.add_flag("--uniform", uniform, "Use a uniform distribution, not a triangular one")
      ->needs(varying);
  auto* scheduled = app.add_option("--arrivals", arrivals, "The arrival time of each patient")
                        ->default_str("2,8,14,20,26");
  auto* random = app.add_option("--patients", poisson.patients, "The number of Poisson arrivals");
  app.add_option("--gap", poisson.mean_gap, "Their mean inter-arrival time")->needs(random);
  app.add_option("--acuity-mix", poisson.acuity_weights,
                 "The weights of acuity 1 (most urgent), 2, ...")
      ->needs(random);
  app.add_option("--seed", seed);
  app.add_option("--table", table)->check(CLI::IsMember({"stays", "summary", "trace"}));
  CLI11_PARSE(app, argc, argv);

  for (std::size_t i = 0; i < times.size(); ++i)
    department.times.at(i) = ed::MakeFixedTime(times[i]);
  if (*varying) {
    using enum ed::Duration::Shape;
    department = RandomizeStepTimes(department, spread, uniform ? kUniform : kTriangular);
  }
  if (*scheduled || *random) department.arrivals.scheduled.clear();
  for (const double minute : arrivals) department.arrivals.scheduled.push_back({minute});

  try {
    WriteTable(table, BuildModel(department), metamorph::Rng(seed));
    if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
