// Normal outputs with independent seeds. The follow-up is shifted in a share of the inputs.

#include <boost/random/normal_distribution.hpp>
#include <cstdio>
#include <ctime>

#include "metamorph/metamorph.h"

namespace {

namespace mt = metamorph;

struct Scenario {
  double share;
  double shift;
  double alpha = 1e-6;
};

template <class... Options>
void Measure(const char* method, const Scenario& scenario, int trial_count, Options... options) {
  const auto source = [](double /*x*/, mt::Rng& rng) {
    return boost::random::normal_distribution<>()(rng);
  };
  // The interval avoids the ends of the range, which a search always tries.
  const auto follow_up = [&](double x, mt::Rng& rng) {
    const bool is_affected = scenario.share == 1 || (x > 0.3 && x < 0.3 + scenario.share);
    return source(x, rng) + (is_affected ? scenario.shift : 0);
  };
  int violated_count = 0;
  int pass_count = 0;
  double run_count = 0;
  const std::clock_t start = std::clock();
  for (int seed = 0; seed < trial_count; ++seed) {
    const mt::Result result = mt::CheckStat(source, mt::Uniform(0.0, 1.0), mt::Against(follow_up),
                                            mt::Unchanged(), mt::IndependentSeeds(),
                                            mt::Alpha(scenario.alpha), mt::Seed(seed), options...);
    violated_count += result.verdict() == mt::Verdict::kViolated ? 1 : 0;
    pass_count += result.holds() ? 1 : 0;
    run_count += static_cast<double>(result.runs());
  }
  const double milliseconds = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("%-10s %6g %6g %6g %7d %9d %6d %10.0f %8.1f\n", method, scenario.share,
              scenario.shift, scenario.alpha, trial_count, violated_count, pass_count,
              run_count / trial_count, milliseconds / trial_count);
  std::fflush(stdout);
}

}  // namespace

int main() {
  std::puts("method      share  shift  alpha  trials  violated  holds  mean runs  CPU, ms");
  for (const Scenario& scenario : {Scenario{0, 0},
                                   {0, 0, 0.05},
                                   {1, 0.1},
                                   {0.1, 0.32},
                                   {0.01, 1},
                                   {0.005, 1.42},
                                   {0.5, 0.142}}) {
    Measure("search", scenario, 200);
  }
  for (const Scenario& scenario : {Scenario{0, 0}, {0.01, 1}})
    Measure("Cases(100)", scenario, 20, mt::Cases(100));
}
