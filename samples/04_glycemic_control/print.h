// A failing relation shows its inputs through these operators.
#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_PRINT_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_PRINT_H_

#include <iosfwd>

#include "closed_loop.h"
#include "open_loop.h"

namespace glycemic {

std::ostream& operator<<(std::ostream& out, const Patient& patient);
std::ostream& operator<<(std::ostream& out, const OpenLoopInput& input);
std::ostream& operator<<(std::ostream& out, const ControllerInput& input);
std::ostream& operator<<(std::ostream& out, const ClosedLoopInput& input);
std::ostream& operator<<(std::ostream& out, const PopulationInput& population);

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_PRINT_H_
