// The exact results against SciPy's solution of each master equation, from reference.py.
#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

#include "exact_results.h"

namespace gillespie {
namespace {

struct ReferenceRow {
  std::size_t time;
  double mean;
  double variance;
};

void ExpectMomentsNear(const Moments& moments, const std::vector<ReferenceRow>& rows) {
  for (const auto& [time, mean, variance] : rows) {
    EXPECT_NEAR(moments.means.at(time - 1), mean, 1e-8 * mean) << "time " << time;
    EXPECT_NEAR(moments.variances.at(time - 1), variance, 1e-8 * variance) << "time " << time;
  }
}

template <class Distribution>
Moments ComputeMoments(const std::vector<Distribution>& distributions) {
  Moments moments;
  for (const Distribution& distribution : distributions) {
    double mean = 0;
    double mean_square = 0;
    for (int count = 1; count <= 100; ++count) {
      const double probability = cdf(distribution, count) - cdf(distribution, count - 1);
      mean += probability * count;
      mean_square += probability * count * count;
    }
    moments.means.push_back(mean);
    moments.variances.push_back(mean_square - mean * mean);
  }
  return moments;
}

TEST(SciPyReference, BirthDeath) {
  ExpectMomentsNear(ComputeBirthDeathMoments(), {{1, 99.004983375, 20.687436929},
                                                 {10, 90.483741804, 180.82399641},
                                                 {50, 60.653065971, 501.16755894}});
}

TEST(SciPyReference, ImmigrationDeath) {
  ExpectMomentsNear(ComputeMoments(ComputeImmigrationDeathDistributions()),
                    {{1, 0.95162581964, 0.95162581964},
                     {10, 6.3212055883, 6.3212055883},
                     {50, 9.93262053, 9.93262053}});
}

TEST(SciPyReference, BatchImmigration) {
  ExpectMomentsNear(ComputeBatchImmigrationMoments(), {{1, 4.5317311731, 21.015728871},
                                                       {10, 21.616617919, 70.700835975},
                                                       {50, 24.998865002, 74.998864899}});
}

TEST(SciPyReference, Dimerisation) {
  ExpectMomentsNear(ComputeMoments(ComputeDimerisationDistributions()),
                    {{1, 91.031766132, 14.91894076},
                     {10, 52.214271017, 30.379495265},
                     {50, 28.542297787, 22.937688791}});
}

}  // namespace
}  // namespace gillespie
