// Gillespie's stochastic simulation algorithm, for mass-action reactions of up to two species.
#ifndef METAMORPH_SAMPLES_08_GILLESPIE_SIMULATOR_H_
#define METAMORPH_SAMPLES_08_GILLESPIE_SIMULATOR_H_

#include <metamorph/rng.h>

#include <array>
#include <cstddef>
#include <vector>

namespace gillespie {

using Counts = std::array<int, 2>;  // Molecules of each species.

struct Reaction {
  Counts reactants = {};
  Counts products = {};
  double rate = 0;
};

struct Model {
  Counts initial_counts = {};
  std::vector<Reaction> reactions = {};
};

// Each reaction is {reactants, products, rate}.
inline const Model kBirthDeath = {{100}, {{{1}, {2}, 0.1}, {{1}, {0}, 0.11}}};
inline const Model kImmigrationDeath = {{0}, {{{0}, {1}, 1}, {{1}, {0}, 0.1}}};
inline const Model kBatchImmigration = {{0}, {{{0}, {5}, 1}, {{1}, {0}, 0.2}}};
inline const Model kDimerisation = {{100, 0}, {{{2, 0}, {0, 1}, 0.001}, {{0, 1}, {2, 0}, 0.01}}};

inline constexpr std::size_t kTimePointCount = 50;

// Element i is the count of the first species at time i + 1.
using Trajectory = std::array<int, kTimePointCount>;

// The direct method: one waiting time for all reactions, then one draw to select the reaction.
Trajectory Simulate(const Model& model, metamorph::Rng& rng);

// The first-reaction method: one waiting time for each reaction, of which the shortest applies.
// Its trajectories have the same distribution, from different draws.
Trajectory SimulateByFirstReaction(const Model& model, metamorph::Rng& rng);

// The direct method, each with one seeded fault.
// Counts n * n / 2 pairs of n molecules, instead of n * (n - 1) / 2.
Trajectory SimulateWithPropensityFault(const Model& model, metamorph::Rng& rng);
// Uses the mean waiting time instead of drawing one.
Trajectory SimulateWithWaitingTimeFault(const Model& model, metamorph::Rng& rng);
// Records the state after the first reaction past a time point, instead of before it.
Trajectory SimulateWithSamplingFault(const Model& model, metamorph::Rng& rng);

}  // namespace gillespie

#endif  // METAMORPH_SAMPLES_08_GILLESPIE_SIMULATOR_H_
