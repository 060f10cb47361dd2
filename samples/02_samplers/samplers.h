#ifndef METAMORPH_SAMPLES_02_SAMPLERS_SAMPLERS_H_
#define METAMORPH_SAMPLES_02_SAMPLERS_SAMPLERS_H_

// Nine samplers, each with a bug that was reported in a real project, and each with its fix.

#include <metamorph/rng.h>

namespace samplers {

using metamorph::Rng;

struct BinomialParameters {
  double count;
  double probability;
};

struct ParameterUpdate {
  double initial;
  double updated;
};

struct BetaShapes {
  double a;
  double b;
};

struct Batch {
  int item_count;
  int worker_count;
};

struct ShuffleInput {
  int element_count;
  int tracked_index;
};

struct Reaction {
  double slope;  // The rate at time t is slope * t.
  double duration;
  int report_count;
};

enum class Version { kBuggy, kFixed };

template <Version kVersion>
struct Samplers {
  // The number of successes.
  static double DrawBinomial(BinomialParameters trials, Rng& rng);
  // A draw from a sampler whose degrees of freedom were changed after it was built.
  static double DrawStudentT(ParameterUpdate degrees_of_freedom, Rng& rng);
  // The failures before the fifth success, from a sampler whose success probability was changed.
  static int DrawNegativeBinomial(ParameterUpdate probability, Rng& rng);
  static double DrawBeta(BetaShapes shapes, Rng& rng);
  // For rates of 1,000 and more.
  static double DrawPoisson(double rate, Rng& rng);
  // The mean of the random noise that the workers add to a batch.
  static double DrawBatchNoise(Batch batch, Rng& rng);
  // The index of the tracked element after a shuffle.
  static int DrawIndexAfterShuffle(ShuffleInput input, Rng& rng);
  // The number of molecules produced, by Gillespie's method.
  static int SimulateMoleculeCount(Reaction reaction, Rng& rng);
  // Whether a weighted draw picks one of 40,000 rare items, and not the one common item.
  static bool DrawIsRareItem(bool common_first, Rng& rng);
};

using Buggy = Samplers<Version::kBuggy>;
using Fixed = Samplers<Version::kFixed>;

}  // namespace samplers

#endif  // METAMORPH_SAMPLES_02_SAMPLERS_SAMPLERS_H_
