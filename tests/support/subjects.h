#ifndef METAMORPH_TESTS_SUPPORT_SUBJECTS_H_
#define METAMORPH_TESTS_SUPPORT_SUBJECTS_H_

// Small subjects whose relations are known exactly, and whose draws are the same everywhere.

#include "metamorph/rng.h"

namespace metamorph::test {

inline double Identity(double x) { return x; }
inline double Square(double x) { return x * x; }

inline double DrawUnit(Rng& rng) { return static_cast<double>(rng() >> 11) * 0x1p-53; }

// Bell-shaped, with mean 0 and variance 1.
inline double DrawNoise(Rng& rng) {
  double sum = 0;
  for (int i = 0; i < 3; ++i) sum += DrawUnit(rng);
  return 2 * (sum - 1.5);
}

inline double DrawCentered(double centre, Rng& rng) { return centre + DrawNoise(rng); }
inline double DrawScaled(double deviation, Rng& rng) { return deviation * DrawNoise(rng); }

}  // namespace metamorph::test

#endif  // METAMORPH_TESTS_SUPPORT_SUBJECTS_H_
