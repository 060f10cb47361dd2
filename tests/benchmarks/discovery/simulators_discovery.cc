#include "simulator_subjects.h"
#include "suite_writer.h"

namespace mt = metamorph;

int main(int argc, char** argv) {
  SuiteWriter suite(argc, argv);
  suite.Add(METAMORPH_DISCOVER(ed::DrawTime, simulators::kStepTimes));
  suite.Add(METAMORPH_DISCOVER(simulators::SimulateShift, simulators::kShifts, mt::Cases(5000),
                               mt::Detect(0.4)));
  suite.Add(METAMORPH_DISCOVER(simulators::SimulateMeal, simulators::kMeals, mt::Cases(2000)));
}
