// Tests with known answers: the paper's figures, schedules small enough to work out, and errors.
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "department.h"
#include "faults.h"

namespace ed {
namespace {

using Times = std::vector<double>;

Outcome SimulateOnce(const Model& model, const Hooks& hooks = {}) {
  metamorph::Rng rng;
  return SimulateWith(hooks, model, rng);
}
Outcome SimulateOnce(const Department& department) { return SimulateOnce(BuildModel(department)); }

std::string FormatTrace(const Model& model) {
  std::ostringstream text;
  SimulateOnce(model, {.trace = [&](const SimulationEvent& event) { text << event << '\n'; }});
  return text.str();
}

TEST(Figure2, ASecondNurseRaisesTheMeanStay) {
  const Outcome one = SimulateOnce(Department{.nurses = 1});
  EXPECT_EQ(one.departures, (Times{159, 185, 197, 295, 321}));
  EXPECT_EQ(one.stays, (Times{157, 177, 183, 275, 295}));
  EXPECT_DOUBLE_EQ(one.mean_stay, 217.4);

  const Outcome two = SimulateOnce(Department{.nurses = 2});
  EXPECT_EQ(two.departures, (Times{159, 185, 194, 312, 321}));
  EXPECT_DOUBLE_EQ(two.mean_stay, 220.2);
}

// The second nurse gets patient 5 into the doctor's queue one minute before patient 4.
TEST(Figure2, TraceShowsTheChangedServiceOrder) {
  const std::string one = FormatTrace(BuildModel({.nurses = 1}));
  EXPECT_TRUE(one.find("274,4,requests,MDDischarge,doctor\n274,4,starts,MDDischarge") != one.npos);
  EXPECT_TRUE(one.find("281,5,requests,MDProcedure") != one.npos);

  const std::string two = FormatTrace(BuildModel({.nurses = 2}));
  EXPECT_TRUE(two.find("273,5,requests,MDProcedure") != two.npos);
  EXPECT_TRUE(two.find("274,4,requests,MDDischarge") != two.npos);
  EXPECT_TRUE(two.find("274,5,starts,MDProcedure") != two.npos);
  EXPECT_TRUE(two.find("291,4,starts,MDDischarge") != two.npos);
}

// Five patients, 319 minutes, and each resource's minutes per patient.
TEST(Figure2, UtilisationIsBusyTimeOverTotalTime) {
  const Outcome outcome = SimulateOnce(Department{});
  EXPECT_EQ(outcome.total_time, 319);
  EXPECT_EQ(outcome.events, 5 * 11);
  EXPECT_DOUBLE_EQ(outcome.utilisation.at("triage_nurse"), 5 * 6 / 319.0);
  EXPECT_DOUBLE_EQ(outcome.utilisation.at("nurse"), 5 * (9 + 10 + 12) / 319.0);
  EXPECT_DOUBLE_EQ(outcome.utilisation.at("doctor"), 5 * (9 + 17 + 9) / 319.0);
  EXPECT_NEAR(outcome.utilisation.at("bed"), 0.7743, 5e-5);
  EXPECT_EQ(outcome.waiting.at("clerk"), 0 + 2 + 4 + 6 + 8);
}

// The step times are ours, so only the figure's shape can be compared.
TEST(Figure1, BedsHaveDiminishingReturnsAndRaiseDoctorUtilisation) {
  const auto with_beds = [](int beds) {
    return SimulateOnce(
        Department{.beds = beds, .doctors = 4, .nurses = 4, .clerks = 2, .triage_nurses = 2});
  };
  double previous_saving = INFINITY;
  for (int beds = 1; beds < 5; ++beds) {
    const Outcome fewer = with_beds(beds);
    const Outcome more = with_beds(beds + 1);
    const double saving = fewer.mean_stay - more.mean_stay;
    EXPECT_GT(saving, 0) << beds;
    EXPECT_LT(saving, previous_saving) << beds;
    EXPECT_GT(more.utilisation.at("doctor"), fewer.utilisation.at("doctor")) << beds;
    previous_saving = saving;
  }
  for (int beds = 6; beds <= 10; ++beds) EXPECT_EQ(with_beds(beds).stays, with_beds(5).stays);
}

// Patients for one step of ten minutes with the only nurse.
Model MakeQueueModel(std::vector<Patient> patients) {
  return {{{"nurse", 1}},
          MakeWorkStep("Dress", MakeFixedTime(10), "nurse"),
          {.scheduled = std::move(patients)}};
}

Model MakeSinglePatientModel(Step process) {
  Model model = MakeQueueModel({{0}});
  model.process = std::move(process);
  return model;
}

TEST(Engine, ServesByAcuityThenTimeThenNumberAndNeverPreEmpts) {
  EXPECT_EQ(SimulateOnce(MakeQueueModel({{0, 3}, {2, 2}, {1, 2}, {3, 1}, {2, 2}})).departures,
            (Times{10, 40, 30, 20, 50}));
}

TEST(Engine, AnArrivalCompetesForAUnitFreedAtTheSameInstant) {
  EXPECT_EQ(SimulateOnce(MakeQueueModel({{0, 2}, {1, 2}, {10, 1}})).departures,
            (Times{10, 30, 20}));
}

TEST(Engine, ParallelStepsOverlapUnlessTheyShareAUnit) {
  const Step dress = MakeWorkStep("Dress", MakeFixedTime(10), "nurse");
  EXPECT_EQ(SimulateOnce(MakeSinglePatientModel(
                             MakeParallelStep({dress, MakeWorkStep("Scan", MakeFixedTime(25))})))
                .mean_stay,
            25);
  EXPECT_EQ(SimulateOnce(MakeSinglePatientModel(MakeParallelStep({dress, dress}))).mean_stay, 20);
}

TEST(Engine, TracesEveryEvent) {
  EXPECT_EQ(FormatTrace(MakeSinglePatientModel(MakeSequenceStep(
                {HoldResource("nurse", MakeWorkStep("Dress", MakeFixedTime(10)))}))),
            "0,1,arrives,,\n0,1,requests,,nurse\n0,1,starts,,nurse\n0,1,starts,Dress,\n"
            "10,1,finishes,Dress,\n10,1,finishes,,nurse\n10,1,leaves,,\n");
}

TEST(Engine, ZeroLengthRunHasZeroUtilisation) {
  EXPECT_EQ(SimulateOnce(MakeSinglePatientModel(MakeWorkStep("Nod", MakeFixedTime(0), "nurse")))
                .utilisation.at("nurse"),
            0);
}

// Pollaczek and Khinchine: at load r, one server with times S makes patients wait
// r E[S^2] / (2 E[S] (1 - r)). Here r = 0.5, E[S] = 10 and E[S^2] = 400 / 3.
TEST(Engine, AgreesWithQueueingTheory) {
  Model model = MakeSinglePatientModel(MakeWorkStep("Dress", MakeUniformTime(0, 20), "nurse"));
  model.arrivals = {.poisson = {.patients = 200'000, .mean_gap = 20}};
  const Outcome outcome = SimulateOnce(model);
  EXPECT_NEAR(outcome.mean_stay, 10 + 20.0 / 3, 0.5);
  EXPECT_NEAR(outcome.utilisation.at("nurse"), 0.5, 0.01);
}

// A range assertion detects none of the faults. The relations in timing_test.cc do.
TEST(SeededFaults, AllPassAnAssertionOnTheRange) {
  metamorph::Rng rng;
  for (const auto draw :
       {DrawTime, DrawWithRaisedMinimum, DrawWithLoweredMaximum, DrawWithNarrowedRange}) {
    for (int i = 0; i < 10'000; ++i) {
      const double minutes = draw(MakeUniformTime(5, 10), rng);
      ASSERT_TRUE(5 <= minutes && minutes <= 10) << minutes;
    }
  }
}

void ExpectRejected(const Model& model, const std::string& cause) {
  try {
    SimulateOnce(model);
    ADD_FAILURE() << "accepted " << model;
  } catch (const std::invalid_argument& error) {
    EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
  }
}

TEST(InvalidModel, IsRejectedWithItsCause) {
  const Step dress = MakeWorkStep("Dress", MakeFixedTime(10), "nurse");
  ExpectRejected(BuildModel({.beds = 0}), "'bed' has 0 units");
  ExpectRejected({{{"nurse", 1}, {"nurse", 2}}, dress, {.scheduled = {{0}}}}, "listed twice");
  ExpectRejected(MakeSinglePatientModel(MakeWorkStep("Dress", MakeFixedTime(-1))),
                 "'Dress' takes -1 minutes");
  ExpectRejected(MakeSinglePatientModel(MakeWorkStep("Dress", MakeFixedTime(NAN))),
                 "'Dress' takes nan minutes");
  ExpectRejected(MakeSinglePatientModel(MakeWorkStep("Dress", MakeUniformTime(5, 4))),
                 "takes 5..4 minutes");
  ExpectRejected(MakeSinglePatientModel(MakeWorkStep("Dress", MakeTriangularTime(1, 5, 4))),
                 "takes 1..5..4 minutes");
  ExpectRejected(MakeSinglePatientModel(MakeWorkStep("Dress", MakeFixedTime(1), "surgeon")),
                 "'surgeon'");
  ExpectRejected(MakeSinglePatientModel(MakeParallelStep({})), "empty");
  ExpectRejected(MakeSinglePatientModel(MakeChoiceStep({dress, dress}, {1})),
                 "one weight for each part");
  ExpectRejected(MakeSinglePatientModel(MakeChoiceStep({dress, dress}, {0, 0})), "not all 0");
  ExpectRejected(MakeSinglePatientModel(HoldResource("nurse", dress)),
                 "deadlock: patients wait for 'nurse'");
  ExpectRejected(MakeQueueModel({}), "0 patients arrive");
  ExpectRejected(MakeQueueModel({{-3}}), "arrives at minute -3");
  ExpectRejected(BuildModel({.arrivals = {.poisson = {.patients = kMaxPatientCount + 1}}}),
                 "from 1 to");
  ExpectRejected(BuildModel({.arrivals = {.poisson = {.patients = 1, .mean_gap = -1}}}),
                 "gap of -1");
  ExpectRejected(BuildModel({.arrivals = {.poisson = {.patients = 1, .acuity_weights = {}}}}),
                 "acuity");
}

}  // namespace
}  // namespace ed
