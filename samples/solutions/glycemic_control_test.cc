// Solutions to the exercises of lesson 4.

#include <metamorph/eigen.h>
#include <metamorph/metamorph.h>

#include <vector>

#include "04_glycemic_control/scenarios.h"

namespace glycemic {
namespace {

namespace mt = metamorph;

TEST(GlycemicControlSolution, Exercise1SplittingAMealPreservesGlucose) {
  const auto split = [](OpenLoopInput& input) {
    input.meals.front().amount /= 2;
    input.meals.push_back(input.meals.front());
  };
  EXPECT_METAMORPHIC(SimulateOpenLoop, mt::Generate(GenerateOpenLoopInput), split,
                     mt::Of(&Trajectory::glucose, mt::Unchanged()));
}

TEST(GlycemicControlSolution, Exercise2SmallWeightGainNeedNotIncreaseInsulin) {
  std::vector<ClosedLoopInput> inputs;
  for (int weight = 60; weight < 160; weight += 2) inputs.push_back({{.weight = 1.0 * weight}});
  EXPECT_VIOLATED(mt::Check(SimulateClosedLoop, mt::InputsIn(inputs),
                            mt::On(&ClosedLoopInput::patient, mt::On(&Patient::weight, mt::Add(2))),
                            mt::Of(&ClosedLoopOutput::total_insulin, mt::Increases())));
}

// The truncation error far exceeds rounding error, so this relation needs a tolerance of its own.
TEST(GlycemicControlSolution, Exercise3HalvingTheStepNeedsATolerance) {
  const auto last_glucose = [](const Trajectory& trajectory) {
    return trajectory.glucose.tail<1>().value();
  };
  const auto halve = mt::On(&OpenLoopInput::step, mt::Multiply(0.5));
  EXPECT_VIOLATED(mt::Check(SimulateOpenLoop, mt::Generate(GenerateOpenLoopInput), halve,
                            mt::Of(last_glucose, mt::Unchanged())));
  EXPECT_METAMORPHIC(SimulateOpenLoop, mt::Generate(GenerateOpenLoopInput), halve,
                     mt::Of(last_glucose, mt::Unchanged().Within(1e-3)));
}

}  // namespace
}  // namespace glycemic
