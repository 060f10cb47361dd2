// A discrete-event simulator. It is a test subject, and not for clinical use.
//
// Scheduling is greedy. At each instant all arrivals and completions are handled first. Then each
// free unit goes to the head of its queue: the most urgent patient, then the earliest request, then
// the lowest patient number. Nothing is pre-empted.
#ifndef METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_ENGINE_H_
#define METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_ENGINE_H_

#include <metamorph/rng.h>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

#include "model.h"

namespace ed {

struct Outcome {
  std::vector<Patient> patients;
  std::vector<double> departures;  // By patient number.
  std::vector<double> stays;       // Departure minus arrival.
  double mean_stay = 0;
  double total_time = 0;  // From the first arrival to the last departure.
  // By resource: the fraction of `total_time` for which a unit was held, and the total queueing
  // time.
  std::map<std::string, double> utilisation;
  std::map<std::string, double> waiting;
  std::int64_t events = 0;  // Arrivals, and completions of work.
};

// One line of the trace. Groups of steps appear only if they hold a resource.
struct SimulationEvent {
  enum class Kind { kArrives, kRequests, kStarts, kFinishes, kLeaves };

  double time;
  int patient;
  Kind kind;
  const Step* step;  // In the model that is being run; null for an arrival or a departure.
};

struct Hooks {
  std::function<double(const Duration&, metamorph::Rng&)> draw = DrawTime;
  std::function<void(const SimulationEvent&)> trace = nullptr;
};

// Each step of each patient draws from a stream of its own. So with one seed, a patient's steps
// take the same times however many beds or staff there are.
// Throws std::invalid_argument for an invalid model, and for one that deadlocks.
Outcome Simulate(const Model& model, metamorph::Rng& rng);
Outcome SimulateWith(const Hooks& hooks, const Model& model, metamorph::Rng& rng);

// As a CSV row: minute, patient (counted from 1), event, step, resource.
std::ostream& operator<<(std::ostream& out, const SimulationEvent& event);

}  // namespace ed

#endif  // METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_ENGINE_H_
