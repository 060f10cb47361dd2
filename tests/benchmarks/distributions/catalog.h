#ifndef METAMORPH_TESTS_BENCHMARKS_DISTRIBUTIONS_CATALOG_H_
#define METAMORPH_TESTS_BENCHMARKS_DISTRIBUTIONS_CATALOG_H_

#include <vector>

#include "metamorph/rng.h"

namespace distributions {

struct Parameters {
  double a = 1;
  double b = 1;
  double c = 1;
};

// One type for all samplers, so that the check is instantiated once.
using DrawFunction = double (*)(Parameters, metamorph::Rng&);

struct Sampler {
  const char* expression = "";
  DrawFunction draw = nullptr;  // Null if the library is not installed.
};

// The bounds of a log-uniform parameter. The default is for an unused one.
struct Range {
  double low = 1;
  double high = 2;
};

struct Domain {
  Range a = {};
  Range b = {};
  Range c = {};
};

// Samplers that must have the distribution of `reference` everywhere in `domains`.
struct Family {
  std::vector<Domain> domains;  // Searched separately, because a violation ends a search.
  DrawFunction reference;
  std::vector<Sampler> samplers;
};

std::vector<Family> ListFamilies();

}  // namespace distributions

#endif  // METAMORPH_TESTS_BENCHMARKS_DISTRIBUTIONS_CATALOG_H_
