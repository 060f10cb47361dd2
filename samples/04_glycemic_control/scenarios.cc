#include "scenarios.h"

#include <boost/random/uniform_real_distribution.hpp>
#include <cmath>
#include <utility>

#include "parameters.h"

namespace glycemic {
namespace {

// To three digits, so that a failing input is easy to read.
double DrawRounded(double low, double high, metamorph::Rng& rng) {
  const double scale = std::pow(10, 2 - std::floor(std::log10(high)));
  return std::round(scale * boost::random::uniform_real_distribution<double>(low, high)(rng)) /
         scale;
}

// Within 10% every patient has a steady state up to 12 mmol/L.
Patient GeneratePatient(metamorph::Rng& rng) {
  Patient patient;
  for (const auto& [name, member] : kParameters) {
    patient.*member = DrawRounded(0.9 * patient.*member, 1.1 * patient.*member, rng);
  }
  return patient;
}

double SumDoses(const std::vector<Dose>& doses) {
  double total = 0;
  for (const Dose& dose : doses) total += dose.amount;
  return total;
}

// Simpson's rule, over an even number of steps.
double IntegrateSamples(const Eigen::ArrayXd& values, double step) {
  double sum = 0;
  for (Eigen::Index i = 2; i < values.size(); i += 2) {
    sum += values[i - 2] + 4 * values[i - 1] + values[i];
  }
  return sum * step / 3;
}

}  // namespace

OpenLoopInput GenerateFastingInput(metamorph::Rng& rng) {
  OpenLoopInput input = {
      .patient = GeneratePatient(rng), .start_glucose = DrawRounded(4, 12, rng), .minutes = 480};
  for (int i = 0; i < 2; ++i) {
    input.meals.push_back({std::floor(DrawRounded(0, 240, rng)), DrawRounded(5, 40, rng)});
    input.boluses.push_back({std::floor(DrawRounded(0, 240, rng)), DrawRounded(0, 3, rng)});
  }
  return input;
}

OpenLoopInput GenerateOpenLoopInput(metamorph::Rng& rng) {
  OpenLoopInput input = GenerateFastingInput(rng);
  input.feed = DrawRounded(0, 4, rng);
  return input;
}

ClosedLoopInput GenerateClosedLoopInput(metamorph::Rng& rng) {
  return {.patient = GeneratePatient(rng),
          .feed = DrawRounded(0, 10, rng),
          .start_glucose = DrawRounded(8, 16, rng),
          .hours = 12};
}

std::function<void(Patient&)> ScaleParameters(double factor, Parameters parameters) {
  return [factor, members = std::move(parameters)](Patient& patient) {
    for (const auto member : members) patient.*member *= factor;
  };
}

std::function<void(OpenLoopInput&)> ScalePatientParameters(double factor, Parameters parameters) {
  return [scale = ScaleParameters(factor, std::move(parameters))](OpenLoopInput& input) {
    scale(input.patient);
  };
}

std::function<void(OpenLoopInput&)> ScaleFood(double factor) {
  return [=](OpenLoopInput& input) {
    input.feed *= factor;
    for (Dose& meal : input.meals) meal.amount *= factor;
  };
}

std::function<void(OpenLoopInput&)> ScaleBoluses(double factor) {
  return [=](OpenLoopInput& input) {
    for (Dose& bolus : input.boluses) bolus.amount *= factor;
  };
}

std::function<void(OpenLoopInput&)> ScaleTimes(double factor) {
  return [=](OpenLoopInput& input) {
    for (Dose& meal : input.meals) meal.minute *= factor;
    for (Dose& bolus : input.boluses) bolus.minute *= factor;
    input.minutes *= factor;
    input.step *= factor;
  };
}

std::function<void(ClosedLoopInput&)> ScaleSize(double factor) {
  return [=](ClosedLoopInput& input) {
    input.patient.weight *= factor;
    input.feed *= factor;
    input.pump_step *= factor;
  };
}

Eigen::MatrixXd ComputeInsulinActions(const Patient& patient, const Trajectory& trajectory) {
  const Eigen::Vector3d sensitivities(patient.sit, patient.sid, patient.sie);
  return trajectory.states.middleCols<3>(kX1) * sensitivities.cwiseInverse().asDiagonal();
}

Eigen::Vector2d ComputeMassInput(const OpenLoopInput& input, const Trajectory& trajectory) {
  const double grams = SumDoses(input.meals) + input.feed * input.minutes / kMinutesPerHour;
  return {trajectory.basal * input.minutes + kMilliunitsPerUnit * SumDoses(input.boluses),
          input.patient.ag * kMmolPerGram * grams};
}

// It restates the model's sinks and sources, so it is partly an oracle.
Eigen::Vector2d ComputeMassStoredAndUsed(const OpenLoopInput& input, const Trajectory& trajectory) {
  const Patient& p = input.patient;
  const auto column = [&](Compartment compartment) {
    return trajectory.states.col(compartment).array();
  };
  const State gained = trajectory.states.bottomRows<1>() - trajectory.states.topRows<1>();
  const Eigen::ArrayXd glucose = trajectory.glucose;
  const Eigen::ArrayXd used_per_kg = p.f01 * (glucose / p.gf).min(1) +
                                     p.kr * p.vg * (glucose - p.gr).max(0) -
                                     p.egp0 * (1 - column(kX3)).max(0);
  return {gained[kS1] + gained[kS2] +
              p.vi * p.weight * (gained[kI] + p.ke * IntegrateSamples(column(kI), input.step)),
          gained[kD1] + gained[kD2] + gained[kQ1] + gained[kQ2] +
              IntegrateSamples(p.weight * used_per_kg + column(kX2) * column(kQ2), input.step)};
}

}  // namespace glycemic
