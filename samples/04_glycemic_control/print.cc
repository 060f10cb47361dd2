#include "print.h"

#include <ostream>

#include "parameters.h"

namespace glycemic {
namespace {

std::ostream& PrintIfNotDefault(std::ostream& out, const Protocol& protocol) {
  if (protocol == Protocol{}) return out;
  return out << "; bands from " << protocol.low << ", " << protocol.near_low << ", "
             << protocol.target << ", " << protocol.high << " and " << protocol.very_high
             << ", trend " << protocol.trend;
}

}  // namespace

// Only what differs from the standard patient, so that a transformation is easy to see.
std::ostream& operator<<(std::ostream& out, const Patient& patient) {
  constexpr Patient kDefault;
  out << (patient == kDefault ? "standard patient" : "patient with");
  for (const auto& [name, member] : kParameters) {
    if (patient.*member != kDefault.*member) out << ' ' << name << '=' << patient.*member;
  }
  return out;
}

std::ostream& operator<<(std::ostream& out, const OpenLoopInput& input) {
  out << input.patient << "; from " << input.start_glucose << " mmol/L, fed " << input.feed
      << " g/h";
  for (const Dose& meal : input.meals) out << ", " << meal.amount << " g at " << meal.minute;
  for (const Dose& bolus : input.boluses) out << ", " << bolus.amount << " U at " << bolus.minute;
  return out << "; " << input.minutes << " min in steps of " << input.step;
}

std::ostream& operator<<(std::ostream& out, const ControllerInput& input) {
  out << input.reading << " mg/dL after " << input.previous << ", pump "
      << (input.pump.paused ? "paused at " : "at ") << input.pump.steps << " steps";
  return PrintIfNotDefault(out, input.protocol);
}

std::ostream& operator<<(std::ostream& out, const ClosedLoopInput& input) {
  out << input.patient << "; from " << input.start_glucose << " mmol/L, fed " << input.feed
      << " g/h, pump step " << input.pump_step << " U/h, " << input.hours << " h";
  return PrintIfNotDefault(out, input.protocol);
}

std::ostream& operator<<(std::ostream& out, const PopulationInput& population) {
  return out << population.closed_loop << "; spread " << population.spread << ", sensor noise "
             << population.sensor_noise;
}

}  // namespace glycemic
