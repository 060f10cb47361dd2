#ifndef METAMORPH_TESTS_BENCHMARKS_DISCOVERY_FUNCTION_SOURCES_H_
#define METAMORPH_TESTS_BENCHMARKS_DISCOVERY_FUNCTION_SOURCES_H_

// The sources of the functions in functions.h.

#include <metamorph/metamorph.h>

#include "functions.h"

namespace series {

inline const auto kReals = metamorph::Uniform(-10.0, 10.0);
inline const auto kPositiveReals = metamorph::LogUniform(0.01, 100.0);
inline const auto kAboveMinusOne = metamorph::Uniform(-0.9, 10.0);

}  // namespace series

#endif  // METAMORPH_TESTS_BENCHMARKS_DISCOVERY_FUNCTION_SOURCES_H_
