#include "calibration/vectors.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>

namespace metamorph::calibration {
namespace {

// The last component repeats the first, and the one before it is the sum of the others.
void MakeSingular(std::span<double> values) {
  for (double& value : values) value = NormalQuantile(value);
  values.rbegin()[1] = std::reduce(values.begin(), values.end() - 2);
  values.back() = values.front();
}

void MakePermutation(std::span<double> values) {
  const std::vector<double> levels(values.begin(), values.end());
  for (double& value : values) {
    value = static_cast<double>(
        std::ranges::count_if(levels, [&](double level) { return level < value; }));
  }
}

// A count that falls by half on average at each step, and soon is 0 in nearly every run.
void MakeDecay(std::span<double> values) {
  double count = 40;
  for (double& value : values) value = count = std::floor(count * (0.25 + value / 2) + value);
}

void MakeCommonFactor(std::span<double> values) {
  const double factor = FindShape("Cauchy").quantile(values.front());
  for (double& value : values) value = factor * value;
}

}  // namespace

Scenario MakeVectorScenario(std::size_t size, VectorOutput source, VectorOutput follow_up,
                            const Coupling& coupling) {
  Scenario scenario;
  scenario.components = size;
  scenario.draw_outputs = [source = std::move(source), follow_up = std::move(follow_up), &coupling](
                              Rng& rng, std::span<double> sources, std::span<double> follow_ups) {
    for (std::size_t index = 0; index < sources.size(); ++index) {
      std::tie(sources[index], follow_ups[index]) = coupling.DrawLevels(rng);
    }
    source(sources);
    follow_up(follow_ups);
  };
  return scenario;
}

VectorOutput MakeCorrelatedPair(double correlation) {
  return [correlation](std::span<double> values) {
    for (double& value : values) value = NormalQuantile(value);
    values.back() =
        correlation * values.front() + std::sqrt(1 - correlation * correlation) * values.back();
  };
}

VectorOutput MakeAutoregression(double coefficient) {
  return [coefficient](std::span<double> values) {
    values.front() = NormalQuantile(values.front());
    for (std::size_t index = 1; index < values.size(); ++index) {
      values[index] = coefficient * values[index - 1] +
                      std::sqrt(1 - coefficient * coefficient) * NormalQuantile(values[index]);
    }
  };
}

VectorOutput MakeBits(bool has_even_parity) {
  return [has_even_parity](std::span<double> values) {
    for (double& value : values) value = std::floor(2 * value);
    if (has_even_parity)
      values.back() = std::fmod(std::reduce(values.begin(), values.end() - 1), 2);
  };
}

void AddVectorRelations(std::vector<Family>& families) {
  const auto add = [&](const char* name, std::size_t size, double detect,
                       const VectorOutput& output) {
    families.push_back(MakeFamilyOverCouplings(name, [&](const Coupling& coupling) {
      return SetDetect(detect, MakeVectorScenario(size, output, output, coupling));
    }));
  };
  add("Vector, correlation 0.9", 2, kDetect, MakeCorrelatedPair(0.9));
  add("Vector, singular, Detect 0.3", 5, 0.3, MakeSingular);
  add("Vector, bits of even parity, Detect 0.3", 3, 0.3, MakeBits(true));
  add("Vector, permutation, Detect 0.3", 6, 0.3, MakePermutation);
  add("Vector, Cauchy factor, Detect 0.5", 3, 0.5, MakeCommonFactor);
  add("Vector, decaying counts, Detect 0.5", 12, 0.5, MakeDecay);
  add("Vector, AR(1) of 70 steps, Detect 1", 70, 1, MakeAutoregression(0.9));
  // The arms round differently, which must not separate neighbours.
  const auto make_lattice = [](bool divides) {
    return [divides](std::span<double> values) {
      for (double& value : values)
        value = divides ? std::floor(20 * value) * 7 / 100.0 : std::floor(20 * value) * 0.07;
    };
  };
  families.push_back(
      MakeFamilyOverCouplings("Vector, rounded lattice, Detect 0.3", [&](const Coupling& coupling) {
        return SetDetect(0.3,
                         MakeVectorScenario(2, make_lattice(false), make_lattice(true), coupling));
      }));
}

void AddVectorFaults(std::vector<Family>& families) {
  const auto add = [&](const std::string& name, std::size_t size, const VectorOutput& source,
                       const VectorOutput& follow_up) {
    families.push_back(MakeFamilyOverCouplings(name, [&](const Coupling& coupling) {
      return MakeVectorScenario(size, source, follow_up, coupling);
    }));
  };
  for (const std::size_t size : {2, 8, 64}) {
    add("Correlation 0 to 0.2 among " + std::to_string(size), size, MakeCorrelatedPair(0),
        MakeCorrelatedPair(0.2));
  }
  add("Correlation 0.7 to 0.9 among 2", 2, MakeCorrelatedPair(0.7), MakeCorrelatedPair(0.9));
  add("AR(1) of 0.1 over 500 steps", 500, MakeAutoregression(0), MakeAutoregression(0.1));
  add("Parity of 3 bits", 3, MakeBits(false), MakeBits(true));
}

}  // namespace metamorph::calibration
