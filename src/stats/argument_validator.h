#ifndef METAMORPH_SRC_STATS_ARGUMENT_VALIDATOR_H_
#define METAMORPH_SRC_STATS_ARGUMENT_VALIDATOR_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>

#include "metamorph/stats.h"

namespace metamorph::stats {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline double GetSampleSize(Sample sample) { return static_cast<double>(sample.size()); }

// The minimum and maximum of a set of values.
struct ValueRange {
  double low = kInfinity;
  double high = -kInfinity;

  double GetWidth() const { return high - low; }
  double GetMaxMagnitude() const { return std::max(std::abs(low), std::abs(high)); }
  ValueRange MergeWith(ValueRange other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
};

// For exception messages. This layer precedes src/format.
inline std::string FormatArgument(double value) {
  return (std::ostringstream() << std::setprecision(15) << value).str();
}

enum class Infinities { kAllowed, kRejected };

// Validates the arguments of one call. Each exception message starts with the test's name.
class ArgumentValidator {
 public:
  explicit ArgumentValidator(std::string_view test_name, const Options& options = {});

  [[noreturn]] void ThrowInvalidArgument(const std::string& message) const;
  // Returns the range of the finite values.
  ValueRange ValidateSample(std::string_view name, Sample sample, std::size_t min_size,
                            Infinities infinities) const;
  // The same for x and y together, which must have equal sizes.
  ValueRange ValidatePairs(Sample x, Sample y, std::size_t min_size, Infinities infinities) const;
  // Returns the total of values that must not be negative.
  double ValidateWeights(std::string_view name, Sample weights, std::size_t min_size) const;
  // The same for integers.
  double ValidateCounts(std::string_view name, Sample counts, std::size_t min_size) const;

 private:
  std::string_view test_name_;
};

}  // namespace metamorph::stats

#endif  // METAMORPH_SRC_STATS_ARGUMENT_VALIDATOR_H_
