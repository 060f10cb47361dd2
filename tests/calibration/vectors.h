#ifndef METAMORPH_TESTS_CALIBRATION_VECTORS_H_
#define METAMORPH_TESTS_CALIBRATION_VECTORS_H_

// Outputs whose components depend on each other.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "calibration/scenarios.h"

namespace metamorph::calibration {

// Turns independent uniform levels into an output, in place.
using VectorOutput = std::function<void(std::span<double> values)>;

// The coupling applies to each level.
Scenario MakeVectorScenario(std::size_t size, VectorOutput source, VectorOutput follow_up,
                            const Coupling& coupling = FindCoupling("independent"));

// Standard normal components, of which only the first and the last are correlated.
VectorOutput MakeCorrelatedPair(double correlation);
// A stationary AR(1) sequence of standard normal values.
VectorOutput MakeAutoregression(double coefficient);
// Fair bits. With `has_even_parity`, the last one makes their sum even.
VectorOutput MakeBits(bool has_even_parity);

void AddVectorRelations(std::vector<Family>& families);
void AddVectorFaults(std::vector<Family>& families);

}  // namespace metamorph::calibration

#endif  // METAMORPH_TESTS_CALIBRATION_VECTORS_H_
