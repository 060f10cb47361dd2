#include "validation.h"

#include <cmath>
#include <sstream>
#include <stdexcept>

#include "parameters.h"

namespace glycemic {
namespace {

constexpr double kMaxParameterValue = 1e9;  // So that no product of parameters can overflow.

template <class... Parts>
[[noreturn]] void ThrowInvalidArgument(const Parts&... message_parts) {
  std::ostringstream message;
  (message << ... << message_parts);
  throw std::invalid_argument(message.str());
}

void ValidateRange(const char* name, double value, double low, double high = kMaxParameterValue) {
  if (value >= low && value <= high) return;
  ThrowInvalidArgument(name, " is ", value, "; it must be from ", low, " to ", high);
}

void ValidatePositive(const char* name, double value) {
  ValidateRange(name, value, 1 / kMaxParameterValue);
}

void ValidatePatient(const Patient& patient, double start_glucose, double feed) {
  for (const auto& [name, member] : kParameters) ValidatePositive(name, patient.*member);
  ValidateRange("ag", patient.ag, 0, 1);
  ValidatePositive("the starting glucose", start_glucose);
  ValidateRange("the feed", feed, 0);
}

}  // namespace

void ValidateInput(const OpenLoopInput& input) {
  ValidatePatient(input.patient, input.start_glucose, input.feed);
  ValidatePositive("the solver's step", input.step);
  ValidateRange("the number of minutes", input.minutes, input.step, kMaxStepCount * input.step);
  for (const Dose& meal : input.meals) {
    ValidateRange("the minute of a meal", meal.minute, 0, input.minutes);
    ValidateRange("the size of a meal", meal.amount, 0);
  }
  for (const Dose& bolus : input.boluses) {
    ValidateRange("the minute of a bolus", bolus.minute, 0, input.minutes);
    ValidateRange("the size of a bolus", bolus.amount, 0);
  }
}

void ValidateInput(const ClosedLoopInput& input) {
  ValidatePatient(input.patient, input.start_glucose, input.feed);
  ValidatePositive("the pump's step", input.pump_step);
  ValidateRange("the number of hours", input.hours, 1, kMaxHourCount);
  const auto& [low, near_low, target, high, very_high, trend] = input.protocol;
  if (!(low < near_low && near_low < target && target < high && high < very_high)) {
    ThrowInvalidArgument("the protocol's bands must be in ascending order");
  }
  ValidateRange("the protocol's trend", trend, 1, 10'000);
}

void ValidateInput(const PopulationInput& population) {
  ValidateInput(population.closed_loop);
  ValidateRange("the population's spread", population.spread, 0, 1);
  ValidateRange("the sensor's noise", population.sensor_noise, 0, 1);
}

void ValidateSteadyStateExists(double net_production, double glucose) {
  if (net_production >= 0) return;
  ThrowInvalidArgument("the patient has no steady state at ", glucose,
                       " mmol/L: even with no insulin the body uses ", -net_production,
                       " mmol/kg/min more than the liver makes; raise egp0 or start lower");
}

void ValidateStability(const State& state, double step) {
  if (state.minCoeff() >= 0 && std::isfinite(state.sum())) return;
  ThrowInvalidArgument("the solution is unstable at a step of ", step,
                       " min: the insulin or one of the patient's rates is too high for it");
}

}  // namespace glycemic
