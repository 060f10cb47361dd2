#include "benchmarks/runs/peers.h"

#include <algorithm>
#include <boost/math/distributions/non_central_t.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <ranges>
#include <utility>
#include <vector>

namespace metamorph::calibration {
namespace {

// The least whole number of runs that is `enough`.
template <class Enough>
double Fewest(Enough enough) {
  const auto runs = std::views::iota(2, 1'000'000);
  return *std::ranges::partition_point(runs, [&](int count) { return !enough(count); });
}

// The chance of a two-sided p-value of at most `level`. The variance is taken as known, which
// favours the staged test a little.
double Rejects(double level, double runs, double shift) {
  if (level >= 1) return 1;
  const boost::math::normal normal;
  const double edge = quantile(normal, level / 2);
  const double centre = shift * std::sqrt(runs / 2);
  return cdf(normal, edge + centre) + cdf(normal, edge - centre);
}

struct Stopping {
  double time = 0;  // One unit is 2 / Detect^2 runs.
  double missed = 0;
};

// The rule for passing that minimises time + price * missed, by backward induction. The summed
// differences are a random walk x, and a pass at time t misses exp(-t / 2) cosh(x) as often with a
// shift as it happens without one.
Stopping BestStopping(double price) {
  constexpr double kStep = 0.04;
  constexpr double kTick = kStep * kStep;
  constexpr std::size_t kPlaces = 500;
  std::vector<Stopping> later(kPlaces + 1, {.time = 0, .missed = 1});
  std::vector<Stopping> now = later;
  for (int tick = 40'000; tick >= 0; --tick, std::swap(now, later)) {
    const double decay = std::exp(-tick * kTick / 2);
    for (std::size_t index = 0; index < kPlaces; ++index) {
      const Stopping& down = later[index == 0 ? 1 : index - 1];
      const Stopping& up = later[index + 1];
      const Stopping on{(down.time + up.time) / 2 + kTick, (down.missed + up.missed) / 2};
      const double missed = decay * std::cosh(static_cast<double>(index) * kStep);
      now[index] = price * missed <= on.time + price * on.missed ? Stopping{0, missed} : on;
    }
  }
  return later[0];
}

}  // namespace

// Every price gives a lower bound, and the best of them is reached.
double FewestPossibleRuns(const Rates& rates) {
  const double allowed = 1 - rates.power;
  const auto negated_bound = [allowed](double price) {
    const Stopping best = BestStopping(price);
    return price * (allowed - best.missed) - best.time;
  };
  const double time =
      -boost::math::tools::brent_find_minima(negated_bound, 1 / allowed, 5 / allowed, 8).second;
  return time * 2 / (rates.detect * rates.detect);
}

double FixedSizeRuns(const Rates& rates) {
  return Fewest([&](double runs) {
    const double freedom = 2 * runs - 2;
    const double edge = quantile(complement(boost::math::students_t(freedom), rates.alpha / 2));
    const boost::math::non_central_t shifted(freedom, rates.detect * std::sqrt(runs / 2));
    return cdf(shifted, edge) <= 1 - rates.power;
  });
}

StagedTest::Course StagedTest::Follow(double shift) const {
  double fail_level = alpha_ / stages_;
  const double go_on = std::pow(fail_level, 1.0 / stages_);
  Course course;
  double reached = 1;
  for (int stage = 0; stage < stages_; ++stage, fail_level /= go_on) {
    const double runs = stage == 0 ? first_runs_ : growth_ * first_runs_;
    const double fails = Rejects(fail_level, runs, shift);
    course.runs += reached * runs;
    course.failed += reached * fails;
    reached *= Rejects(fail_level + go_on, runs, shift) - fails;
  }
  return course;
}

StagedTest StagedTest::Tuned(const Rates& rates) {
  StagedTest best;
  for (int stages = 2; stages <= 12; ++stages) {
    for (const double growth : {1.0, 1.5, 2.0, 2.5, 3.0, 4.0}) {
      StagedTest test;
      test.alpha_ = rates.alpha;
      test.stages_ = stages;
      test.growth_ = growth;
      test.first_runs_ = Fewest([&](double runs) {
        StagedTest sized = test;
        sized.first_runs_ = runs;
        return sized.Follow(rates.detect).failed >= rates.power;
      });
      if (best.stages_ == 0 || test.Runs(0) < best.Runs(0)) best = test;
    }
  }
  return best;
}

}  // namespace metamorph::calibration
