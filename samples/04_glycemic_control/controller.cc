#include "controller.h"

#include <algorithm>
#include <cmath>

namespace glycemic {
namespace {

int RoundToInt(double steps) { return static_cast<int>(std::lround(steps)); }

// The unit of a rate change, in pump steps. It grows with the rate.
int GetRateIncrement(int steps) {
  if (steps < 6) return 1;
  if (steps < 13) return 2;
  if (steps < 20) return 3;
  if (steps < 30) return 4;
  if (steps < 40) return 6;
  if (steps < 50) return 8;
  return 10;
}

// Rules 6 to 10: two increments down, one down, two up, one up, or no change.
int GetIncrementCount(const Protocol& protocol, int reading, int change) {
  const int trend = protocol.trend;
  if (reading < protocol.target) return change <= 0 ? -1 : 0;
  if (reading < protocol.high) {
    if (change < -2 * trend) return -2;
    if (change < -trend) return -1;
    return change > trend ? 1 : 0;
  }
  if (reading < protocol.very_high) {
    if (change < -3 * trend) return -2;
    if (change < -2 * trend) return -1;
    if (change > 2 * trend) return 2;
    return change >= 0 ? 1 : 0;
  }
  if (change < -4 * trend) return -2;
  if (change < -3 * trend) return -1;
  if (change > 0) return 2;
  return change >= -trend ? 1 : 0;
}

}  // namespace

Pump InitializePump(int reading) { return {RoundToInt(reading / 50.0)}; }

Pump AdjustPump(const ControllerInput& input) {
  const Protocol& protocol = input.protocol;
  const int reading = input.reading;
  const int change = reading - input.previous;
  const int steps = input.pump.steps;

  // Rules 1 and 2: a pause lasts until glucose is back at the target.
  if (input.pump.paused) return {steps, reading < protocol.target};
  // Rules 3 to 5: pause when glucose is low, or falling fast towards it, and resume at less.
  if (reading < protocol.low) return {RoundToInt(0.5 * steps), true};
  if (reading < protocol.near_low || (reading < protocol.target && change < -protocol.trend)) {
    return {RoundToInt(0.75 * steps), true};
  }
  return {
      std::max(0, steps + GetIncrementCount(protocol, reading, change) * GetRateIncrement(steps))};
}

}  // namespace glycemic
