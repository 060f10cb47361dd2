// Runs one patient, with or without the controller, and writes CSV to standard output.
#include <CLI/CLI.hpp>
#include <cstdint>
#include <exception>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "closed_loop.h"
#include "open_loop.h"
#include "parameters.h"

namespace {

void WriteCsv(const glycemic::OpenLoopInput& input) {
  const glycemic::Trajectory trajectory = SimulateOpenLoop(input);
  const Eigen::IOFormat csv(Eigen::StreamPrecision, Eigen::DontAlignCols, ",");
  std::cout << "minute,glucose_mmol_l,d1,d2,s1,s2,i,x1,x2,x3,q1,q2\n";
  for (int i = 0; i < trajectory.glucose.size(); ++i) {
    std::cout << i * input.step << ',' << trajectory.glucose[i] << ','
              << trajectory.states.row(i).format(csv) << '\n';
  }
}

void WriteCsv(const glycemic::PopulationInput& population, metamorph::Rng rng) {
  const glycemic::ClosedLoopOutput output = SimulateRandomPatient(population, rng);
  std::cout << "hour,glucose_mmol_l,reading_mg_dl,pump_steps,insulin_u\n";
  for (int hour = 0; hour < population.closed_loop.hours; ++hour) {
    std::cout << hour << ',' << output.glucose[hour] << ',' << output.readings[hour] << ','
              << output.steps[hour] << ',' << output.steps[hour] * population.closed_loop.pump_step
              << '\n';
  }
}

void AddDoseOption(CLI::App& command, const char* name, const char* form,
                   std::vector<glycemic::Dose>& doses) {
  using Pairs = std::vector<std::pair<double, double>>;
  const auto store = [&doses](const Pairs& pairs) {
    for (const auto& [minute, amount] : pairs) doses.push_back({minute, amount});
  };
  command.add_option_function<Pairs>(name, store, "May be given more than once")
      ->delimiter(',')
      ->type_name(form);
}

void AddPatientOptions(CLI::App& command, glycemic::Patient& patient, double& start_glucose,
                       double& feed) {
  command.add_option("--start", start_glucose, "Starting glucose, mmol/L");
  command.add_option("--feed", feed, "A continuous carbohydrate feed, g/h");
  for (const auto& [name, member] : glycemic::kParameters) {
    command.add_option(std::string("--") + name, patient.*member)->group("Patient (see patient.h)");
  }
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app(
      "Simulates the Hovorka patient and writes CSV.\nA test subject: not for clinical use.");
  app.option_defaults()->always_capture_default();
  app.require_subcommand(1);

  glycemic::OpenLoopInput input;
  CLI::App& open =
      *app.add_subcommand("open-loop", "Meals and boluses, from the fasting steady state");
  AddDoseOption(open, "--meal", "MINUTE,GRAMS", input.meals);
  AddDoseOption(open, "--bolus", "MINUTE,UNITS", input.boluses);
  open.add_option("--minutes", input.minutes);
  open.add_option("--step", input.step, "Of the solver and the output, in minutes");
  AddPatientOptions(open, input.patient, input.start_glucose, input.feed);

  glycemic::PopulationInput population = {.spread = 0, .sensor_noise = 0};
  std::uint64_t seed = 0;
  CLI::App& closed = *app.add_subcommand("closed-loop", "Insulin set each hour by the controller");
  closed.add_option("--hours", population.closed_loop.hours);
  closed.add_option("--pump-step", population.closed_loop.pump_step, "U/h");
  closed.add_option("--spread", population.spread,
                    "Draw the patient from a population; 0.1 is about 10%");
  closed.add_option("--sensor-noise", population.sensor_noise, "Of each reading; 0.1 is about 10%");
  closed.add_option("--seed", seed);
  AddPatientOptions(closed, population.closed_loop.patient, population.closed_loop.start_glucose,
                    population.closed_loop.feed);
  CLI11_PARSE(app, argc, argv);

  try {
    std::cout.precision(9);
    open.parsed() ? WriteCsv(input) : WriteCsv(population, metamorph::Rng(seed));
    if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
