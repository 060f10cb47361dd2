#include "model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace ed {
namespace {

template <class... Parts>
void ValidateCondition(bool is_valid, const Parts&... message_parts) {
  if (is_valid) return;
  std::ostringstream message;
  (message << ... << message_parts);
  throw std::invalid_argument(message.str());
}

bool IsValidTime(double minutes) { return minutes >= 0 && minutes <= kMaxMinutes; }

bool AreValidWeights(const std::vector<double>& weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  return std::ranges::all_of(weights, [](double weight) { return weight >= 0; }) && sum > 0 &&
         std::isfinite(sum);
}

void ValidateStep(const Step& step, const std::vector<Resource>& resources) {
  ValidateCondition(step.required_resource.empty() ||
                        std::ranges::count(resources, step.required_resource, &Resource::name) > 0,
                    "a step needs the resource '", step.required_resource,
                    "', which the model does not have");
  const Duration& time = step.time;
  ValidateCondition(IsValidTime(time.low) && IsValidTime(time.high) && time.low <= time.mode &&
                        time.mode <= time.high,
                    "step '", step.name, "' takes ", time,
                    " minutes; times must be in ascending order, from 0 to ", kMaxMinutes);
  ValidateCondition(step.kind == Step::Kind::kWork || !step.children.empty(),
                    "a group of steps is empty");
  ValidateCondition(
      step.kind != Step::Kind::kChoice ||
          (step.weights.size() == step.children.size() && AreValidWeights(step.weights)),
      "a choice needs one weight for each part, none negative and not all 0");
  for (const Step& child : step.children) ValidateStep(child, resources);
}

void ValidateArrivals(const Arrivals& arrivals) {
  for (const Patient& patient : arrivals.scheduled) {
    ValidateCondition(IsValidTime(patient.arrival), "a patient arrives at minute ", patient.arrival,
                      "; times must be from 0 to ", kMaxMinutes);
  }
  const PoissonArrivals& poisson = arrivals.poisson;
  ValidateCondition(poisson.patients >= 0,
                    "the number of Poisson arrivals is negative: ", poisson.patients);
  const auto patients = std::ssize(arrivals.scheduled) + poisson.patients;
  ValidateCondition(patients >= 1 && patients <= kMaxPatientCount, patients,
                    " patients arrive; a run takes from 1 to ", kMaxPatientCount);
  ValidateCondition(IsValidTime(poisson.start) && IsValidTime(poisson.mean_gap),
                    "Poisson arrivals start at minute ", poisson.start, " with a mean gap of ",
                    poisson.mean_gap, "; times must be from 0 to ", kMaxMinutes);
  ValidateCondition(AreValidWeights(poisson.acuity_weights),
                    "the acuity mix needs weights, none negative and not all 0");
}

}  // namespace

Step MakeWorkStep(std::string name, Duration time, std::string required_resource) {
  return {.name = std::move(name), .required_resource = std::move(required_resource), .time = time};
}

Step MakeSequenceStep(std::vector<Step> children) {
  return {.kind = Step::Kind::kSequence, .children = std::move(children)};
}

Step MakeParallelStep(std::vector<Step> children) {
  return {.kind = Step::Kind::kParallel, .children = std::move(children)};
}

Step MakeChoiceStep(std::vector<Step> children, std::vector<double> weights) {
  return {
      .kind = Step::Kind::kChoice, .children = std::move(children), .weights = std::move(weights)};
}

Step HoldResource(std::string resource, Step step) {
  Step holder = {.kind = Step::Kind::kSequence, .required_resource = std::move(resource)};
  holder.children.push_back(std::move(step));
  return holder;
}

void ValidateModel(const Model& model) {
  for (const auto& [name, units] : model.resources) {
    ValidateCondition(!name.empty(), "a resource has no name");
    ValidateCondition(units >= 1, "resource '", name, "' has ", units,
                      " units; it needs at least 1");
    ValidateCondition(std::ranges::count(model.resources, name, &Resource::name) == 1, "resource '",
                      name, "' is listed twice");
  }
  ValidateStep(model.process, model.resources);
  ValidateArrivals(model.arrivals);
}

}  // namespace ed
