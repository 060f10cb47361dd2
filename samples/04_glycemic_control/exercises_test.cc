// Starter code for README.md. Run it with `./run lesson 4 exercises`. In each exercise, delete the
// GTEST_SKIP line and complete the TODO. No other file depends on this one.

#include <metamorph/eigen.h>
#include <metamorph/metamorph.h>

#include <utility>
#include <vector>

#include "scenarios.h"

namespace glycemic {
namespace {

namespace mt = metamorph;

// A second implementation of the insulin equations, with a planted bug.
State ComputeWithPlantedBug(const Patient& p, const State& s, Infusion infusion) {
  State rate = ComputeDerivative(p, s, infusion);
  rate[kS1] = infusion.insulin - s[kS1] / p.ti;
  rate[kS2] = (s[kS1] - s[kS2]) / p.ti;
  rate[kI] = s[kS2] / (p.ti * p.vi * p.weight) - p.ke * s[kI];
  rate[kX1] = p.ka1 * (p.sit * s[kI] - s[kX1]);
  rate[kX2] = p.ka3 * (p.sid * s[kI] - s[kX2]);
  rate[kX3] = p.ka3 * (p.sie * s[kI] - s[kX3]);
  return rate;
}

TEST(FindTheBug, SwappingTheRatesSwapsTheActions) {
  const auto actions = [](const OpenLoopInput& input) {
    return ComputeInsulinActions(input.patient, SimulateOpenLoopWith(ComputeWithPlantedBug, input));
  };
  const auto swap_rates = [](OpenLoopInput& input) {
    std::swap(input.patient.ka1, input.patient.ka2);
  };
  const auto swap_columns = [](Eigen::MatrixXd matrix) {
    matrix.col(0).swap(matrix.col(1));
    return matrix;
  };
  EXPECT_METAMORPHIC(actions, mt::Generate(GenerateOpenLoopInput), swap_rates,
                     mt::MappedBy(swap_columns));
}

TEST(Exercise1, SplittingAMeal) {
  GTEST_SKIP() << "Not solved yet.";
  const auto split = [](OpenLoopInput& input) {
    input.meals.front().amount /= 2;  // TODO: add the other half.
  };
  const auto relation = mt::Increases();  // TODO: state what happens to the glucose.
  EXPECT_METAMORPHIC(SimulateOpenLoop, mt::Generate(GenerateOpenLoopInput), split,
                     mt::Of(&Trajectory::glucose, relation));
}

TEST(Exercise2, AddingTwoKilograms) {
  GTEST_SKIP() << "Not solved yet.";
  const std::vector<ClosedLoopInput> inputs = {};  // TODO: patients of many weights.
  const auto add_weight = mt::On(&ClosedLoopInput::patient, mt::On(&Patient::weight, mt::Add(2)));
  EXPECT_METAMORPHIC(SimulateClosedLoop, mt::InputsIn(inputs), add_weight,
                     mt::Of(&ClosedLoopOutput::total_insulin, mt::Increases()));
}

TEST(Exercise3, HalvingTheSolverStep) {
  GTEST_SKIP() << "Not solved yet.";
  const auto last_glucose = [](const Trajectory& trajectory) {
    return trajectory.glucose.tail<1>().value();
  };
  const auto relation = mt::Unchanged();  // TODO: add a tolerance that you can justify.
  EXPECT_METAMORPHIC(SimulateOpenLoop, mt::Generate(GenerateOpenLoopInput),
                     mt::On(&OpenLoopInput::step, mt::Multiply(0.5)),
                     mt::Of(last_glucose, relation));
}

}  // namespace
}  // namespace glycemic
