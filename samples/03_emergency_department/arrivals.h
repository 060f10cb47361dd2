#ifndef METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_ARRIVALS_H_
#define METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_ARRIVALS_H_

#include <metamorph/rng.h>

#include <iosfwd>
#include <vector>

namespace ed {

struct Patient {
  double arrival = 0;
  int acuity = 1;  // As on a triage scale, a lower number is more urgent, and is served first.

  bool operator==(const Patient&) const = default;
};

// A homogeneous Poisson process.
struct PoissonArrivals {
  int patients = 0;
  double mean_gap = 30;
  double start = 0;
  std::vector<double> acuity_weights = {1};  // The weights of acuity 1, 2 and so on.

  bool operator==(const PoissonArrivals&) const = default;
};

// Either part may be empty. Patients are numbered from 0, the scheduled ones first.
struct Arrivals {
  std::vector<Patient> scheduled = {};
  PoissonArrivals poisson = {};

  bool operator==(const Arrivals&) const = default;
};

std::vector<Patient> DrawPatients(const Arrivals& arrivals, metamorph::Rng& rng);

std::ostream& operator<<(std::ostream& out, const Arrivals& arrivals);

}  // namespace ed

#endif  // METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_ARRIVALS_H_
