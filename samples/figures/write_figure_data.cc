// Runs the lessons' subjects, and writes JSON for draw_figures.py to standard output.

#include <metamorph/metamorph.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <vector>

#include "01_first_steps/delivery.h"
#include "02_samplers/samplers.h"
#include "03_emergency_department/department.h"
#include "04_glycemic_control/faults.h"
#include "04_glycemic_control/scenarios.h"
#include "05_classifier/data.h"
#include "05_classifier/transformations.h"
#include "06_plant_identification/guo_study.h"
#include "07_simpson/simpson.h"
#include "08_gillespie/exact_results.h"
#include "09_discovery/bakery_source.h"

namespace {

namespace mt = metamorph;
using nlohmann::json;

template <class Subject, class Input, class Engine>
std::vector<double> DrawSample(Subject subject, Input input, Engine& engine) {
  std::vector<double> sample(2000);
  for (double& value : sample) value = subject(input, engine);
  return sample;
}

json SampleRouteTimes() {
  std::mt19937_64 engine(1);
  const auto draw = [&](delivery::Route route) {
    return DrawSample(delivery::SimulateRouteTime, route, engine);
  };
  const auto draw_late = [](delivery::Route route, auto& rng) {
    return SimulateRouteTime(route, rng) + 6;
  };
  return {{"source", draw({10, 3})},
          {"follow_up", draw({10, 6})},
          {"narrower", draw({40, 0.75})},
          {"shifted", DrawSample(draw_late, delivery::Route{}, engine)}};
}

json MeasurePower() {
  const auto draw = [](double mean, mt::Rng& rng) { return std::normal_distribution<>(mean)(rng); };
  json points;
  for (const double shift : {0.0, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4}) {
    // Against is used since adding 0 would be rejected as a vacuous transformation.
    const auto draw_shifted = [=](double mean, mt::Rng& rng) { return draw(mean + shift, rng); };
    json point = {{"shift", shift}};
    for (int seed = 0; seed < 200; ++seed) {
      const mt::Result result = mt::CheckStat(draw, 0.0, mt::Against(draw_shifted), mt::Unchanged(),
                                              mt::IndependentSeeds(), mt::Seed(seed));
      point["failed"].push_back(!result.holds());
      point["runs"].push_back(result.runs());
    }
    points.push_back(point);
  }
  return points;
}

json TransformRoute() {
  const std::vector<delivery::Point> source = {{0, 0}, {5, 1}, {9, 0}, {8, 6}, {4, 4}, {1, 7}};
  std::vector<delivery::Point> shortened = source;
  shortened.erase(shortened.begin() + 3);
  json routes;
  for (const auto& route : {source, std::vector(source.rbegin(), source.rend()), shortened}) {
    json points;
    for (const auto& [x, y] : route) points.push_back({x, y});
    routes.push_back({{"points", points}, {"length", ComputeRouteLength(route)}});
  }
  return routes;
}

json SampleMoleculeCounts() {
  mt::Rng rng(1);
  json samples;
  for (const auto sampler :
       {samplers::Fixed::SimulateMoleculeCount, samplers::Buggy::SimulateMoleculeCount}) {
    samples.push_back({DrawSample(sampler, samplers::Reaction{0.4, 10, 50}, rng),
                       DrawSample(sampler, samplers::Reaction{0.4, 10, 5}, rng)});
  }
  return samples;
}

json TraceDoctor(int nurse_count) {
  json schedule;
  const auto trace = [&](const ed::SimulationEvent& event) {
    if (event.step == nullptr || event.step->required_resource != "doctor") return;
    if (event.kind == ed::SimulationEvent::Kind::kStarts)
      schedule["starts"].push_back({event.time, event.patient + 1});
    if (event.kind == ed::SimulationEvent::Kind::kFinishes) schedule["ends"].push_back(event.time);
  };
  mt::Rng rng;
  ed::SimulateWith({.trace = trace}, ed::BuildModel({.nurses = nurse_count}), rng);
  return schedule;
}

json SimulateGlucose(glycemic::Equations equations) {
  json curves;
  for (const double factor : {1.0, 1.7}) {
    const Eigen::VectorXd glucose =
        SimulateOpenLoopWith(equations, {.patient = {.weight = 70 * factor},
                                         .meals = {{60, 40 * factor}},
                                         .boluses = {{60, factor}}})
            .glucose;
    curves.push_back(std::vector(glucose.begin(), glucose.end()));
  }
  return curves;
}

json RemoveTrainingRows() {
  classifier::DataSet data = classifier::GenerateDataSet();
  data.features = data.features.topLeftCorner(20, 2).eval();
  data.labels.resize(20);
  const classifier::NearestNeighbours knn{3};
  const classifier::Problem source = HoldOutRow(data, 0);
  json problems;
  for (const auto& problem : {source, RemoveHalfOfOtherClasses(source, knn(source))}) {
    json rows;
    for (const auto row : problem.features.rowwise()) rows.push_back({row[0], row[1]});
    problems.push_back({{"rows", rows},
                        {"labels", problem.labels},
                        {"query", {problem.query[0], problem.query[1]}},
                        {"prediction", knn(problem).label}});
  }
  return problems;
}

json TransformLeaf() {
  const plants::DataSet leaves = plants::GenerateLeaves();
  const plants::Photo& source = *std::ranges::find(leaves.test, "oak", &plants::Photo::label);
  json images;
  const auto append = [&](const std::string& name, const cv::Mat& image) {
    images.push_back({{"name", name},
                      {"width", image.cols},
                      {"bgr", std::vector<int>(image.datastart, image.dataend)}});
  };
  append("source", source.image);
  for (const auto& [name, context] : MakeContexts(leaves)) {
    append(name, context.changes[context.changes.size() / 3](source).image);
  }
  return images;
}

// The mutant omits the first term of the sum, which is the same as f(from) = 0.
json MeasureSensitivity(double from, double to) {
  const auto original = [](double x) { return std::sin(x); };
  const auto mutant = [=](double x) { return x == from ? 0 : std::sin(x); };
  return {{"from", from},
          {"to", to},
          {"original", simpson::Integrate(original, from, to, 3)},
          {"mutant", simpson::Integrate(mutant, from, to, 3)}};
}

json SampleDimerisation() {
  json data;
  for (const auto& distribution : gillespie::ComputeDimerisationDistributions()) {
    data["exact_cdfs"].push_back(distribution.cumulative_probabilities);
  }
  mt::Rng rng(1);
  for (int run = 0; run < 10'000; ++run) {
    data["correct"].push_back(Simulate(gillespie::kDimerisation, rng));
    data["propensity fault"].push_back(SimulateWithPropensityFault(gillespie::kDimerisation, rng));
  }
  return data;
}

// The profits of a source run and two follow-ups with its seed.
json SampleProfitPairs() {
  json data;
  mt::Rng input_rng(1);
  for (std::uint64_t seed = 0; seed < 64; ++seed) {
    const auto simulate = [seed](const bakery::Bakery& input) {
      mt::Rng rng(seed);
      return SimulateDay(input, rng).profit;
    };
    bakery::Bakery input = bakery::kBakeries.Draw(input_rng);
    data["source"].push_back(simulate(input));
    input.price *= 2;
    data["price"].push_back(simulate(input));
    input.unit_cost *= 2;
    input.resale_price *= 2;
    data["all_prices"].push_back(simulate(input));
  }
  return data;
}

}  // namespace

int main() {
  std::cout << json{{"route_times", SampleRouteTimes()},
                    {"power", MeasurePower()},
                    {"routes", TransformRoute()},
                    {"molecules", SampleMoleculeCounts()},
                    {"doctor", {TraceDoctor(1), TraceDoctor(2)}},
                    {"glucose",
                     {SimulateGlucose(glycemic::ComputeDerivative),
                      SimulateGlucose(glycemic::ComputeWithFixedBrainUptake)}},
                    {"neighbours", RemoveTrainingRows()},
                    {"leaves", TransformLeaf()},
                    {"dimerisation", SampleDimerisation()},
                    {"profits", SampleProfitPairs()},
                    {"integrals", {MeasureSensitivity(0.5, 2), MeasureSensitivity(-1, 1.001)}}};
}
