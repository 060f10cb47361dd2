// A failing relation shows its inputs through these operators.
#include <array>
#include <ostream>

#include "department.h"

namespace ed {
namespace {

template <class Range, class Print>
std::ostream& PrintList(std::ostream& out, const Range& items, Print print) {
  const char* separator = "";
  out << '(';
  for (const auto& item : items) {
    out << separator;
    print(item);
    separator = ", ";
  }
  return out << ')';
}

template <class Range>
std::ostream& PrintList(std::ostream& out, const Range& items) {
  return PrintList(out, items, [&](const auto& item) { out << item; });
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Duration& time) {
  out << time.low;
  if (time.shape == Duration::Shape::kTriangular) out << ".." << time.mode;
  if (time.shape != Duration::Shape::kFixed) out << ".." << time.high;
  return out;
}

std::ostream& operator<<(std::ostream& out, const Arrivals& arrivals) {
  const PoissonArrivals& poisson = arrivals.poisson;
  if (!arrivals.scheduled.empty()) {
    PrintList(out << "arrivals at ", arrivals.scheduled, [&](const Patient& patient) {
      out << patient.arrival;
      if (patient.acuity != 1) out << " acuity " << patient.acuity;
    });
    if (poisson.patients == 0) return out;
    out << " and ";
  }
  out << poisson.patients << " arrivals about " << poisson.mean_gap << " apart from "
      << poisson.start;
  if (poisson.acuity_weights.size() > 1) PrintList(out << ", acuity mix ", poisson.acuity_weights);
  return out;
}

std::ostream& operator<<(std::ostream& out, const Step& step) {
  switch (step.kind) {
    case Step::Kind::kWork:
      out << step.name << ' ' << step.time;
      break;
    case Step::Kind::kSequence:
      PrintList(out << "sequence", step.children);
      break;
    case Step::Kind::kParallel:
      PrintList(out << "parallel", step.children);
      break;
    case Step::Kind::kChoice:
      PrintList(PrintList(out << "chance", step.weights), step.children);
  }
  return step.required_resource.empty() ? out : out << " with " << step.required_resource;
}

std::ostream& operator<<(std::ostream& out, const Model& model) {
  PrintList(out, model.resources,
            [&](const Resource& resource) { out << resource.name << ' ' << resource.units; });
  return out << "; " << model.arrivals << "; " << model.process;
}

std::ostream& operator<<(std::ostream& out, const Department& department) {
  out << "beds " << department.beds << ", doctors " << department.doctors << ", nurses "
      << department.nurses << ", clerks " << department.clerks << ", triage nurses "
      << department.triage_nurses << "; " << department.arrivals << "; step times ";
  return PrintList(out, department.times);
}

std::ostream& operator<<(std::ostream& out, const SimulationEvent& event) {
  constexpr std::array kEventNames = {"arrives", "requests", "starts", "finishes", "leaves"};
  out << event.time << ',' << event.patient + 1 << ',' << kEventNames[static_cast<int>(event.kind)];
  if (event.step == nullptr) return out << ",,";
  return out << ',' << event.step->name << ',' << event.step->required_resource;
}

}  // namespace ed
