#ifndef METAMORPH_SRC_CHECK_DISCOVERY_OUTPUT_MAP_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_OUTPUT_MAP_H_

// The function that gives a follow-up output from the source output, and how it is fitted.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "check/discovery/constant.h"
#include "check/discovery/output_parts.h"

namespace metamorph::internal {

// A quotient of polynomials, with coefficients in order of ascending degree.
struct OutputMap {
  static OutputMap MakeAffine(Constant scale, Constant shift);

  bool operator==(const OutputMap&) const = default;

  double Evaluate(double source) const;

  bool IsAffine() const { return numerator.size() == 2 && denominator.empty(); }
  // These two are of an affine map.
  const Constant& scale() const { return numerator[1]; }
  const Constant& shift() const { return numerator[0]; }

  bool IsScaling() const { return IsAffine() && shift().value == 0; }
  bool IsShift() const { return IsAffine() && scale().value == 1; }
  bool IsIdentity() const { return IsScaling() && IsShift(); }
  // Whether the test needs MappedBy.
  bool NeedsFunction() const { return !IsScaling() && !IsShift(); }

  std::vector<Constant> numerator = {{}, MakeDecimalConstant(1)};
  std::vector<Constant> denominator = {};  // Empty for 1.
};

// Corresponding numbers of a source output and a follow-up output.
struct ValuePair {
  double source;
  double follow_up;
};

struct FittedMap {
  OutputMap map;
  // Whether enough distinct values fit that this is no accident, even if some others do not.
  bool is_informative = false;
};

// The largest error, relative to the value or to the typical magnitude, that counts as numerical.
double GetMaxNumericalError(const OutputPart& part, std::span<const ValuePair> pairs);

// The median of the follow-up values' nonzero magnitudes; 1 if there are none.
double ComputeTypicalMagnitude(std::span<const ValuePair> pairs);

// The simplest map with simple constants that at least 80% of the pairs fit; all of them, for a map
// that is not affine.
std::optional<FittedMap> FitOutputMap(std::span<const ValuePair> pairs, const OutputPart& part,
                                      bool tries_nonlinear_maps);

// Reorders `values`. Returns NaN if there are none.
double ComputeUpperMedian(std::vector<double>& values);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_OUTPUT_MAP_H_
