#include "simulator.h"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <limits>

namespace gillespie {
namespace {

using metamorph::Rng;

enum class Fault { kNone, kPropensity, kWaitingTime, kSampling };

// The next reaction. By default there is none, and the state never changes again.
struct Event {
  double waiting_time = std::numeric_limits<double>::infinity();
  const Reaction* reaction = nullptr;
};

// The rate times the number of ways to choose the reactants from the molecules present.
double ComputePropensity(const Reaction& reaction, const Counts& counts, Fault fault) {
  double propensity = reaction.rate;
  for (std::size_t species = 0; species < counts.size(); ++species) {
    for (int chosen = 0; chosen < reaction.reactants[species]; ++chosen) {
      const int available = counts[species] - (fault == Fault::kPropensity ? 0 : chosen);
      propensity *= available / (chosen + 1.0);
    }
  }
  return propensity;
}

// Boost's draws are the same on every toolchain, unlike the standard library's.
double DrawWaitingTime(double propensity, Rng& rng) {
  return boost::random::exponential_distribution<>(propensity)(rng);
}

Event DrawDirectEvent(const Model& model, const Counts& counts, Fault fault, Rng& rng) {
  double total = 0;
  for (const Reaction& reaction : model.reactions) {
    total += ComputePropensity(reaction, counts, fault);
  }
  if (total == 0) return {};

  Event event = {fault == Fault::kWaitingTime ? 1 / total : DrawWaitingTime(total, rng)};
  const double threshold = total * boost::random::uniform_01<>()(rng);
  double cumulative = 0;
  for (const Reaction& reaction : model.reactions) {
    event.reaction = &reaction;
    cumulative += ComputePropensity(reaction, counts, fault);
    if (threshold < cumulative) break;
  }
  return event;
}

Event DrawEarliestEvent(const Model& model, const Counts& counts, Fault fault, Rng& rng) {
  Event earliest;
  for (const Reaction& reaction : model.reactions) {
    const double propensity = ComputePropensity(reaction, counts, fault);
    if (propensity == 0) continue;
    const double waiting_time = DrawWaitingTime(propensity, rng);
    if (waiting_time < earliest.waiting_time) earliest = {waiting_time, &reaction};
  }
  return earliest;
}

Counts ApplyReaction(const Reaction& reaction, Counts counts) {
  for (std::size_t species = 0; species < counts.size(); ++species) {
    counts[species] += reaction.products[species] - reaction.reactants[species];
  }
  return counts;
}

template <auto DrawEvent>
Trajectory RunSimulation(const Model& model, Fault fault, Rng& rng) {
  Trajectory trajectory = {};
  Counts counts = model.initial_counts;
  double time = 0;
  for (std::size_t index = 0; index < kTimePointCount;) {
    const auto [waiting_time, reaction] = DrawEvent(model, counts, fault, rng);
    const Counts next_counts = reaction == nullptr ? counts : ApplyReaction(*reaction, counts);
    time += waiting_time;
    // The old state holds at every time point before the reaction.
    for (; index < kTimePointCount && static_cast<double>(index + 1) < time; ++index) {
      trajectory[index] = fault == Fault::kSampling ? next_counts[0] : counts[0];
    }
    counts = next_counts;
  }
  return trajectory;
}

}  // namespace

Trajectory Simulate(const Model& model, Rng& rng) {
  return RunSimulation<DrawDirectEvent>(model, Fault::kNone, rng);
}

Trajectory SimulateByFirstReaction(const Model& model, Rng& rng) {
  return RunSimulation<DrawEarliestEvent>(model, Fault::kNone, rng);
}

Trajectory SimulateWithPropensityFault(const Model& model, Rng& rng) {
  return RunSimulation<DrawDirectEvent>(model, Fault::kPropensity, rng);
}

Trajectory SimulateWithWaitingTimeFault(const Model& model, Rng& rng) {
  return RunSimulation<DrawDirectEvent>(model, Fault::kWaitingTime, rng);
}

Trajectory SimulateWithSamplingFault(const Model& model, Rng& rng) {
  return RunSimulation<DrawDirectEvent>(model, Fault::kSampling, rng);
}

}  // namespace gillespie
