#include "arrivals.h"

#include <boost/random/discrete_distribution.hpp>
#include <boost/random/exponential_distribution.hpp>

namespace ed {

std::vector<Patient> DrawPatients(const Arrivals& arrivals, metamorph::Rng& rng) {
  const PoissonArrivals& poisson = arrivals.poisson;
  const boost::random::exponential_distribution<double> unit_exponential;
  const boost::random::discrete_distribution<int> acuity_distribution(poisson.acuity_weights);
  std::vector<Patient> patients = arrivals.scheduled;
  double now = poisson.start;
  for (int i = 0; i < poisson.patients; ++i) {
    now += poisson.mean_gap * unit_exponential(rng);
    patients.push_back({now, 1 + acuity_distribution(rng)});
  }
  return patients;
}

}  // namespace ed
