#include "calibration/scenarios.h"

namespace metamorph::calibration {

Scenario MakePairedScenario(const Claim& claim, Output source, Output follow_up,
                            const Coupling& coupling) {
  Scenario scenario;
  scenario.claim = claim;
  scenario.draw = [source = std::move(source), follow_up = std::move(follow_up), &coupling](
                      Rng& rng, std::size_t, auto& sources, auto& follow_ups) {
    const auto [u, v] = coupling.DrawLevels(rng);
    sources.push_back(source(u));
    follow_ups.push_back(follow_up(v));
  };
  return scenario;
}

Scenario MakePooledScenario(Claim claim, Output source, Output follow_up, const Coupling& coupling,
                            int longest) {
  claim.pooled = true;
  Scenario scenario;
  scenario.claim = claim;
  scenario.draw = [source = std::move(source), follow_up = std::move(follow_up), &coupling,
                   longest](Rng& rng, std::size_t, auto& sources, auto& follow_ups) {
    const auto [source_fill, follow_up_fill] = coupling.DrawLevels(rng);
    const auto source_length = static_cast<int>(7 * source_fill);
    const auto follow_up_length = static_cast<int>((longest + 1) * follow_up_fill);
    std::pair<double, double> values;
    for (int i = 0; i < std::max(source_length, follow_up_length); ++i) {
      if (i == 0 || DrawUniform(rng) < 0.5) {
        const auto [u, v] = coupling.DrawLevels(rng);
        values = {source(u), follow_up(v)};
      }
      if (i < source_length) sources.push_back(values.first);
      if (i < follow_up_length) follow_ups.push_back(values.second);
    }
  };
  return scenario;
}

Scenario MakeBurstScenario(Statistic statistic, double shift, const Shape& shape,
                           const Coupling& coupling) {
  Scenario scenario;
  scenario.claim = MakeClaim(statistic);
  scenario.claim.pooled = true;
  scenario.draw = [&, shift](Rng& rng, std::size_t, auto& source, auto& follow_up) {
    const auto fill = [&](double size, double level, double offset, std::vector<double>& values) {
      const double tenth = std::floor(10 * level);
      for (auto left = static_cast<int>(60 * std::pow(size, 20)); left > 0; --left) {
        values.push_back(shape.quantile(std::min((tenth + DrawUniform(rng)) / 10, 1 - 1e-15)) +
                         offset);
      }
    };
    const auto [source_size, follow_up_size] = coupling.DrawLevels(rng);
    const auto [u, v] = coupling.DrawLevels(rng);
    fill(source_size, u, 0, source);
    fill(follow_up_size, v, shift * shape.deviation, follow_up);
  };
  return SetDetect(0.5, std::move(scenario));
}

Scenario MakeMixedScenario(std::size_t count, Scenario distinct, const Scenario& common) {
  distinct.components = count;
  distinct.draw = [one = distinct.draw, others = common.draw, index = count / 3](
                      Rng& rng, std::size_t component, auto& source, auto& follow_up) {
    (component == index ? one : others)(rng, component, source, follow_up);
  };
  return distinct;
}

Family MakeFamilyOverShapes(std::string name, const ShapeFilter& filter,
                            const std::function<Scenario(const Shape&, const Coupling&)>& make) {
  Family family{std::move(name), {}};
  for (const Shape& shape : GetShapes()) {
    if (!filter(shape)) continue;
    for (const Coupling& coupling : GetCouplings()) {
      Scenario& scenario = family.scenarios.emplace_back(make(shape, coupling));
      scenario.name = family.name + ": " + shape.name + ", " + coupling.name;
    }
  }
  return family;
}

Family MakeFamilyOverCouplings(std::string name,
                               const std::function<Scenario(const Coupling&)>& make) {
  Family family{std::move(name), {}};
  for (const Coupling& coupling : GetCouplings()) {
    family.scenarios.emplace_back(make(coupling)).name = family.name + ": " + coupling.name;
  }
  return family;
}

}  // namespace metamorph::calibration
