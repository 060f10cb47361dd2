// Relations of the event engine itself, mostly on random trees of steps.
#include "engine.h"

#include <metamorph/metamorph.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "scenarios.h"

namespace ed {
namespace {

namespace mt = metamorph;

TEST(Engine, ScalingAllTimesScalesTheStays) {
  EXPECT_METAMORPHIC(Simulate, mt::Generate(GenerateModel), ScaleTimes(3),
                     mt::All(mt::Of(&Outcome::stays, mt::ScaledBy(3)),
                             mt::Of(&Outcome::mean_stay, mt::ScaledBy(3)),
                             mt::Of(&Outcome::waiting, mt::ScaledBy(3).Within(1e-9)),
                             mt::Of(&Outcome::utilisation, mt::Unchanged())));
}

TEST(Engine, ShiftingAllArrivalsShiftsTheDepartures) {
  EXPECT_METAMORPHIC(Simulate, mt::Generate(GenerateModel),
                     mt::On(&Model::arrivals, DelayArrivals(90)),
                     mt::All(mt::Of(&Outcome::departures, mt::ShiftedBy(90)),
                             mt::Of(&Outcome::stays, mt::Unchanged()),
                             mt::Of(&Outcome::waiting, mt::Unchanged().Within(1e-9)),
                             mt::Of(&Outcome::utilisation, mt::Unchanged())));
}

TEST(Engine, IsInvariantUnderResourceOrder) {
  EXPECT_METAMORPHIC(Simulate, mt::Generate(GenerateModel),
                     mt::On(&Model::resources, mt::Permute()),
                     mt::All(mt::Of(&Outcome::stays, mt::Unchanged()),
                             mt::Of(&Outcome::utilisation, mt::Unchanged())));
}

TEST(Engine, AddingUncontendedResourcesPreservesStays) {
  const auto add = [](Model model, const Outcome& outcome) {
    for (auto& [name, units] : model.resources) units += outcome.waiting.at(name) == 0 ? 2 : 0;
    model.resources.push_back({"helicopter", 1});
    return model;
  };
  EXPECT_METAMORPHIC(Simulate, mt::Generate(GenerateModel), mt::FromOutput(add),
                     mt::Of(&Outcome::stays, mt::Unchanged()));
}

// One doctor, and one step of a fixed time.
Model GenerateSingleQueue(mt::Rng& rng) {
  const Department department = GenerateDepartment(rng);
  return {{{"doctor", 1}}, MakeWorkStep("See", department.times[0], "doctor"), department.arrivals};
}

TEST(Engine, HigherPriorityNeverLengthensAStayInASingleQueue) {
  const auto raise_priority = [](Model& model) { --model.arrivals.scheduled.front().acuity; };
  const auto get_first_stay = [](const Outcome& outcome) { return outcome.stays.front(); };
  EXPECT_METAMORPHIC(Simulate, mt::Generate(GenerateSingleQueue), raise_priority,
                     mt::Of(get_first_stay, mt::DoesNotIncrease()));
}

TEST(Engine, LastLowPriorityArrivalPreservesOtherStaysInASingleQueue) {
  const auto add_last_patient = [](Model& model) {
    auto& scheduled = model.arrivals.scheduled;
    scheduled.push_back({std::ranges::max(scheduled, {}, &Patient::arrival).arrival, 3});
  };
  const auto are_other_stays_equal = [](const Outcome& before, const Outcome& after) {
    return std::equal(before.stays.begin(), before.stays.end(), after.stays.begin());
  };
  EXPECT_METAMORPHIC(Simulate, mt::Generate(GenerateSingleQueue), add_last_patient,
                     mt::Satisfies(are_other_stays_equal));
}

TEST(Engine, PermutingPatientsPreservesSingleQueueTotals) {
  EXPECT_METAMORPHIC(Simulate, mt::Generate(GenerateSingleQueue),
                     mt::On(&Model::arrivals, mt::On(&Arrivals::scheduled, mt::Permute())),
                     mt::All(mt::Of(&Outcome::mean_stay, mt::Unchanged()),
                             mt::Of(&Outcome::total_time, mt::Unchanged())));
}

TEST(Engine, TimeInASingleQueueIsWaitingPlusWork) {
  const auto by_patient = [](const Model& model, mt::Rng& rng) {
    return Simulate(model, rng).mean_stay * static_cast<double>(model.arrivals.scheduled.size());
  };
  const auto by_resource = [](const Model& model, mt::Rng& rng) {
    const Outcome outcome = Simulate(model, rng);
    return outcome.waiting.at("doctor") + outcome.utilisation.at("doctor") * outcome.total_time;
  };
  EXPECT_METAMORPHIC(by_patient, mt::Generate(GenerateSingleQueue), mt::Against(by_resource),
                     mt::Unchanged());
}

using Totals = std::map<std::string, double>;

Totals SumFromOutcome(const Model& model, mt::Rng& rng) {
  const Outcome outcome = Simulate(model, rng);
  Totals totals = {{"stays", std::accumulate(outcome.stays.begin(), outcome.stays.end(), 0.0)},
                   {"events", static_cast<double>(outcome.events)},
                   {"span", outcome.total_time},
                   {"waiting", 0},
                   {"held", 0}};
  for (const auto& [name, units] : model.resources) {
    totals["waiting"] += outcome.waiting.at(name);
    totals["held"] += outcome.utilisation.at(name) * units * outcome.total_time;
  }
  return totals;
}

// A sum of intervals is the sum of their ends less the sum of their starts.
Totals SumFromTrace(const Model& model, mt::Rng& rng) {
  using enum SimulationEvent::Kind;
  std::vector<SimulationEvent> trace;
  SimulateWith({.trace = [&](const SimulationEvent& event) { trace.push_back(event); }}, model,
               rng);
  std::map<SimulationEvent::Kind, double> minutes;
  double events = 0;
  for (const auto& [time, patient, kind, step] : trace) {
    if (step == nullptr || !step->required_resource.empty()) minutes[kind] += time;
    if (kind == kArrives || (kind == kFinishes && step->kind == Step::Kind::kWork)) ++events;
  }
  return {{"stays", minutes[kLeaves] - minutes[kArrives]},
          {"events", events},
          {"span", trace.at(trace.size() - 1).time - trace.at(0).time},
          {"waiting", minutes[kStarts] - minutes[kRequests]},
          {"held", minutes[kFinishes] - minutes[kStarts]}};
}

TEST(Engine, TraceTotalsEqualOutcomeTotals) {
  EXPECT_METAMORPHIC(SumFromOutcome, mt::Generate(GenerateModel), mt::Against(SumFromTrace),
                     mt::Unchanged().Within(1e-6));
}

// One patient, and any fixed times.
Model GenerateSinglePatientModel(mt::Rng& rng) {
  return BuildModel({.times = GenerateDepartment(rng).times, .arrivals = {.scheduled = {{0}}}});
}

TEST(Engine, RepeatingTheProcessDoublesASinglePatientsStay) {
  const auto repeat = [](Step& step) { step = MakeSequenceStep({step, step}); };
  EXPECT_METAMORPHIC(Simulate, mt::Generate(GenerateSinglePatientModel),
                     mt::On(&Model::process, repeat), mt::Of(&Outcome::mean_stay, mt::ScaledBy(2)));
}

TEST(Engine, ShortWorkInParallelAddsNoTime) {
  const auto add_parallel_step = [](Step& step) {
    step = MakeParallelStep({MakeWorkStep("Phone", MakeFixedTime(1)), step});
  };
  EXPECT_METAMORPHIC(Simulate, mt::Generate(GenerateSinglePatientModel),
                     mt::On(&Model::process, add_parallel_step),
                     mt::All(mt::Of(&Outcome::mean_stay, mt::Unchanged()),
                             mt::Of(&Outcome::events, mt::ShiftedBy(1))));
}

TEST(Engine, MeanStayScalesWithBranchProbability) {
  const auto add_skip_branch = [](Step& step) {
    step = MakeChoiceStep({MakeWorkStep("Go", MakeFixedTime(0)), step}, {3, 1});
  };
  EXPECT_STAT_METAMORPHIC(Simulate, BuildModel(MakeUncongestedDepartment()),
                          mt::On(&Model::process, add_skip_branch),
                          mt::Of(&Outcome::mean_stay, mt::Mean(mt::ScaledBy(0.25))));
}

// It would grow fourfold if both rounds drew the same times.
TEST(Engine, RepeatingTheProcessDoublesTheVariance) {
  const auto repeat = [](Step& step) { step = MakeSequenceStep({step, step}); };
  EXPECT_STAT_METAMORPHIC(Simulate, BuildModel(MakeUncongestedDepartment()),
                          mt::On(&Model::process, repeat),
                          mt::Of(&Outcome::mean_stay, mt::Variance(mt::ScaledBy(2))));
}

double DrawLastArrival(const PoissonArrivals& poisson, mt::Rng& rng) {
  return DrawPatients({.poisson = poisson}, rng).back().arrival;
}

TEST(PoissonArrivals, MeanAndVarianceScaleWithPatientCount) {
  EXPECT_STAT_METAMORPHIC(DrawLastArrival, PoissonArrivals{.patients = 3},
                          mt::On(&PoissonArrivals::patients, mt::Multiply(2)),
                          mt::All(mt::Mean(mt::ScaledBy(2)), mt::Variance(mt::ScaledBy(2))));
}

TEST(PoissonArrivals, ThinningToAQuarterScalesFirstArrivalByFour) {
  const auto draw_first_urgent_arrival = [](const PoissonArrivals& poisson, mt::Rng& rng) {
    const std::vector<Patient> patients = DrawPatients({.poisson = poisson}, rng);
    const auto found = std::ranges::find(patients, 1, &Patient::acuity);
    return found == patients.end() ? -1 : found->arrival;
  };
  const auto add_acuity_level = [](PoissonArrivals& poisson) { poisson.acuity_weights = {1, 3}; };
  EXPECT_STAT_METAMORPHIC(draw_first_urgent_arrival, PoissonArrivals{.patients = 100},
                          add_acuity_level, mt::ScaledBy(4));
}

}  // namespace
}  // namespace ed
