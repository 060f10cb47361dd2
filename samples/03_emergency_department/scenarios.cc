#include "scenarios.h"

#include <boost/random/uniform_int_distribution.hpp>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace ed {
namespace {

int DrawInteger(int low, int high, metamorph::Rng& rng) {
  return boost::random::uniform_int_distribution<int>(low, high)(rng);
}

Duration GenerateTime(bool is_integral, metamorph::Rng& rng) {
  const double low = DrawInteger(1, 10, rng);
  if (is_integral) return MakeFixedTime(low);
  return DrawInteger(0, 1, rng) == 0 ? MakeUniformTime(low, 2 * low)
                                     : MakeTriangularTime(low, low + 1, 3 * low);
}

// Children may require only resources listed after their parent's, which rules out a deadlock.
Step GenerateStep(std::span<const Resource> resources, int depth, bool is_integral,
                  metamorph::Rng& rng) {
  Step step;
  if (!resources.empty() && DrawInteger(0, depth, rng) == 0) {
    const auto resource_index =
        static_cast<std::size_t>(DrawInteger(0, static_cast<int>(resources.size()) - 1, rng));
    step.required_resource = resources[resource_index].name;
    resources = resources.subspan(resource_index + 1);
  }
  if (depth == 0)
    return MakeWorkStep("work", GenerateTime(is_integral, rng), step.required_resource);
  step.kind = static_cast<Step::Kind>(DrawInteger(1, 3, rng));
  for (int children = DrawInteger(2, 3, rng); children > 0; --children) {
    step.children.push_back(
        GenerateStep(resources, DrawInteger(0, depth - 1, rng), is_integral, rng));
    if (step.kind == Step::Kind::kChoice) step.weights.push_back(DrawInteger(1, 3, rng));
  }
  return step;
}

Arrivals GenerateScheduledArrivals(metamorph::Rng& rng) {
  Arrivals arrivals;
  for (int patients = DrawInteger(2, 8, rng); patients > 0; --patients) {
    arrivals.scheduled.push_back(
        {static_cast<double>(DrawInteger(0, 40, rng)), DrawInteger(1, 3, rng)});
  }
  return arrivals;
}

void ScaleArrivalTimes(Arrivals& arrivals, double factor) {
  for (Patient& patient : arrivals.scheduled) patient.arrival *= factor;
  arrivals.poisson.start *= factor;
  arrivals.poisson.mean_gap *= factor;
}

void ScaleStepTimes(Step& step, double factor) {
  step.time = step.time * factor;
  for (Step& child : step.children) ScaleStepTimes(child, factor);
}

}  // namespace

Department MakeBusyDepartment() {
  return RandomizeStepTimes({.arrivals = {.poisson = {.patients = 20, .mean_gap = 25}}}, 0.5);
}

Department MakeUncongestedDepartment() {
  Department department = {.beds = 5, .doctors = 5, .nurses = 5, .clerks = 5, .triage_nurses = 5};
  department.times.fill(MakeUniformTime(5, 10));
  return department;
}

Model GenerateModel(metamorph::Rng& rng) {
  const bool is_integral = DrawInteger(0, 1, rng) == 0;
  Model model;
  for (const char* name : {"room", "doctor", "nurse"}) {
    model.resources.push_back({name, DrawInteger(1, 3, rng)});
  }
  model.process = GenerateStep(model.resources, 3, is_integral, rng);
  model.arrivals = GenerateScheduledArrivals(rng);
  if (!is_integral)
    model.arrivals.poisson = {.patients = 4, .mean_gap = 10, .acuity_weights = {1, 2, 3}};
  return model;
}

Department GenerateDepartment(metamorph::Rng& rng) {
  Department department = {DrawInteger(1, 4, rng), DrawInteger(1, 2, rng), DrawInteger(1, 2, rng),
                           DrawInteger(1, 2, rng), DrawInteger(1, 2, rng)};
  for (Duration& time : department.times) time = GenerateTime(true, rng);
  department.arrivals = GenerateScheduledArrivals(rng);
  return department;
}

void MultiplyTimes(Department& department, double factor) {
  for (Duration& time : department.times) time = time * factor;
  ScaleArrivalTimes(department.arrivals, factor);
}

void MultiplyTimes(Model& model, double factor) {
  ScaleStepTimes(model.process, factor);
  ScaleArrivalTimes(model.arrivals, factor);
}

std::function<void(Arrivals&)> DelayArrivals(double minutes) {
  return [=](Arrivals& arrivals) {
    for (Patient& patient : arrivals.scheduled) patient.arrival += minutes;
    arrivals.poisson.start += minutes;
  };
}

std::function<double(const Outcome&)> SelectUtilisation(std::string resource) {
  return
      [name = std::move(resource)](const Outcome& outcome) { return outcome.utilisation.at(name); };
}

}  // namespace ed
