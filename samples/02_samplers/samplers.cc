#include "samplers.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

namespace samplers {
namespace {

// Strictly between 0 and 1.
double DrawOpenUnit(Rng& rng) { return (static_cast<double>(rng() >> 12) + 0.5) * 0x1p-52; }

double DrawExponential(Rng& rng) { return -std::log(DrawOpenUnit(rng)); }

template <class Sum>
std::vector<Sum> ComputeCumulativeWeights(bool common_first) {
  std::vector<Sum> cumulative_weights(40'001, static_cast<Sum>(5e-8));
  (common_first ? cumulative_weights.front() : cumulative_weights.back()) = 1;
  std::partial_sum(cumulative_weights.begin(), cumulative_weights.end(),
                   cumulative_weights.begin());
  return cumulative_weights;
}

}  // namespace

// boostorg/random#81: 1 - p keeps almost no digit of a p near 1e-16.
template <Version kVersion>
double Samplers<kVersion>::DrawBinomial(BinomialParameters trials, Rng& rng) {
  const double log_failure = kVersion == Version::kBuggy ? std::log(1 - trials.probability)
                                                         : std::log1p(-trials.probability);
  const auto draw_trials_to_success = [&] {
    return std::ceil(std::log(DrawOpenUnit(rng)) / log_failure);
  };
  double success_count = 0;
  for (double trial_count = draw_trials_to_success(); trial_count <= trials.count;
       trial_count += draw_trials_to_success()) {
    ++success_count;
  }
  return success_count;
}

// GCC bug 83833, in a sibling class: the setter does not update the nested distribution.
template <Version kVersion>
double Samplers<kVersion>::DrawStudentT(ParameterUpdate degrees_of_freedom, Rng& rng) {
  std::gamma_distribution<> chi_squared(degrees_of_freedom.initial / 2, 2);
  if (kVersion == Version::kFixed)
    chi_squared = std::gamma_distribution<>(degrees_of_freedom.updated / 2, 2);
  const double normal = std::normal_distribution<>()(rng);
  return normal / std::sqrt(chi_squared(rng) / degrees_of_freedom.updated);
}

// The same bug, where only the nested distribution uses the parameter.
template <Version kVersion>
int Samplers<kVersion>::DrawNegativeBinomial(ParameterUpdate probability, Rng& rng) {
  const auto make_rate_distribution = [](double p) {
    return std::gamma_distribution<>(5, (1 - p) / p);
  };
  auto rate_distribution = make_rate_distribution(probability.initial);
  if (kVersion == Version::kFixed) rate_distribution = make_rate_distribution(probability.updated);
  return std::poisson_distribution<>(rate_distribution(rng))(rng);
}

// boostorg/random#133: with tiny shapes both gamma draws can underflow, which gives 0 / 0.
template <Version kVersion>
double Samplers<kVersion>::DrawBeta(BetaShapes shapes, Rng& rng) {
  const auto draw_log_gamma = [&](double shape) {
    const double larger = std::gamma_distribution<>(shape + 1)(rng);
    return std::log(larger) + std::log(DrawOpenUnit(rng)) / shape;
  };
  const double log_x = draw_log_gamma(shapes.a);
  const double log_y = draw_log_gamma(shapes.b);
  if (kVersion == Version::kBuggy) return std::exp(log_x) / (std::exp(log_x) + std::exp(log_y));
  return 1 / (1 + std::exp(log_y - log_x));
}

// numpy/numpy#31986: at a large rate the terms of the log-probability cancel catastrophically.
// The method and its constants are Hörmann's transformed rejection (1993).
template <Version kVersion>
double Samplers<kVersion>::DrawPoisson(double rate, Rng& rng) {
  const auto compute_log_probability = [rate](double k) {
    if (kVersion == Version::kBuggy) return k * std::log(rate) - rate - std::lgamma(k + 1);
    const double excess = k - rate;  // In Stirling's series the large terms cancel analytically.
    return excess - k * std::log1p(excess / rate) - std::log(2 * std::numbers::pi * k) / 2 -
           1 / (12 * k);
  };
  const double b = 0.931 + 2.53 * std::sqrt(rate);
  const double a = -0.059 + 0.02483 * b;
  while (true) {
    const double u = DrawOpenUnit(rng) - 0.5;
    const double v = DrawOpenUnit(rng);
    const double margin = 0.5 - std::abs(u);
    const double k = std::floor((2 * a / margin + b) * u + rate + 0.43);
    if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return k;
    if (k < 1 || (margin < 0.013 && v > margin)) continue;
    const double envelope = (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
    if (std::log(v * envelope) <= compute_log_probability(k)) return k;
  }
}

// pytorch/pytorch#5059: every worker starts from a copy of one generator.
template <Version kVersion>
double Samplers<kVersion>::DrawBatchNoise(Batch batch, Rng& rng) {
  double sum = 0;
  for (int worker = 0; worker < batch.worker_count; ++worker) {
    Rng worker_rng = kVersion == Version::kBuggy ? rng : Rng(rng());
    for (int item = worker; item < batch.item_count; item += batch.worker_count)
      sum += DrawOpenUnit(worker_rng);
  }
  return sum / batch.item_count;
}

// mrc-ide/covid-sim#132: each element swaps with any index, not only with the remaining ones.
template <Version kVersion>
int Samplers<kVersion>::DrawIndexAfterShuffle(ShuffleInput input, Rng& rng) {
  std::vector<int> elements(static_cast<std::size_t>(input.element_count));
  std::iota(elements.begin(), elements.end(), 0);
  for (std::size_t index = 0; index < elements.size(); ++index) {
    std::uniform_int_distribution<std::size_t> swap_index(kVersion == Version::kBuggy ? 0 : index,
                                                          elements.size() - 1);
    std::swap(elements[index], elements[swap_index(rng)]);
  }
  return static_cast<int>(std::ranges::find(elements, input.tracked_index) - elements.begin());
}

// sys-bio/roadrunner#1318: the rate is held constant until the next reaction or report.
template <Version kVersion>
int Samplers<kVersion>::SimulateMoleculeCount(Reaction reaction, Rng& rng) {
  const auto draw_waiting_time = [&](double now) {
    if (kVersion == Version::kBuggy) return DrawExponential(rng) / (reaction.slope * now);
    return std::sqrt(now * now + 2 * DrawExponential(rng) / reaction.slope) - now;
  };
  int molecule_count = 0;
  double now = 0;
  for (int report = 1; report <= reaction.report_count; ++report) {
    const double report_time = reaction.duration * report / reaction.report_count;
    while ((now += draw_waiting_time(now)) < report_time) ++molecule_count;
    now = report_time;
  }
  return molecule_count;
}

// torch/torch7#418: in a float, tiny weights add nothing to a total that is already large.
template <Version kVersion>
bool Samplers<kVersion>::DrawIsRareItem(bool common_first, Rng& rng) {
  using Sum = std::conditional_t<kVersion == Version::kBuggy, float, double>;
  static const std::vector<Sum> with_common_first = ComputeCumulativeWeights<Sum>(true);
  static const std::vector<Sum> with_common_last = ComputeCumulativeWeights<Sum>(false);
  const std::vector<Sum>& cumulative_weights = common_first ? with_common_first : with_common_last;
  const auto picked =
      std::ranges::lower_bound(cumulative_weights, DrawOpenUnit(rng) * cumulative_weights.back());
  return picked != (common_first ? cumulative_weights.begin() : cumulative_weights.end() - 1);
}

template struct Samplers<Version::kBuggy>;
template struct Samplers<Version::kFixed>;

}  // namespace samplers
