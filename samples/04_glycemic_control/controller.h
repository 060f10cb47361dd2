// An hourly insulin controller of ten rules. A test subject, not for clinical use.
//
// The rules of Murphy et al. (2011) are unpublished. These are the Yale protocol's (Goldberg et
// al., 2004), regrouped, and without its starting bolus, dextrose rescue and checks within the
// hour.
#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_CONTROLLER_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_CONTROLLER_H_

namespace glycemic {

// In mg/dL. Each of the first five is the lowest reading of its band.
struct Protocol {
  int low = 50;
  int near_low = 75;
  int target = 100;
  int high = 140;
  int very_high = 200;
  int trend = 25;  // The rules measure an hour's change in multiples of this.

  bool operator==(const Protocol&) const = default;
};

struct Pump {
  int steps = 0;  // Its rate; during a pause, the rate at which it will resume.
  bool paused = false;

  int GetDeliveredSteps() const { return paused ? 0 : steps; }
  bool operator==(const Pump&) const = default;
};

// The controller's input at each hourly check.
struct ControllerInput {
  int reading = 0;   // mg/dL
  int previous = 0;  // The reading an hour ago.
  Pump pump = {};
  Protocol protocol = {};

  bool operator==(const ControllerInput&) const = default;
};

Pump InitializePump(int reading);
Pump AdjustPump(const ControllerInput& input);

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_CONTROLLER_H_
