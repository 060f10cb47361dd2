#include "stats/argument_validator.h"

#include <numeric>
#include <stdexcept>

#include "stats/sum.h"

namespace metamorph::stats {
namespace {

std::string FormatElementName(std::string_view name, std::size_t index) {
  return std::string(name) + "[" + std::to_string(index) + "]";
}

// The range of the values, or nullopt if one may be non-finite. The loop is branch-free, with four
// independent accumulators.
std::optional<ValueRange> ComputeRangeIfFinite(Sample sample) {
  ValueRange a, b, c, d;
  double sum = 0;
  const auto add = [](ValueRange& range, double value) { range = range.MergeWith({value, value}); };
  std::size_t i = 0;
  for (; i + 4 <= sample.size(); i += 4) {
    add(a, sample[i]);
    add(b, sample[i + 1]);
    add(c, sample[i + 2]);
    add(d, sample[i + 3]);
    sum += (sample[i] + sample[i + 1]) + (sample[i + 2] + sample[i + 3]);
  }
  for (; i < sample.size(); ++i) {
    add(a, sample[i]);
    sum += sample[i];
  }
  if (!std::isfinite(sum)) return std::nullopt;
  return a.MergeWith(b).MergeWith(c).MergeWith(d);
}

}  // namespace

ArgumentValidator::ArgumentValidator(std::string_view test_name, const Options& options)
    : test_name_(test_name) {
  if (!(options.confidence > 0 && options.confidence < 1) || 1 - options.confidence == 1) {
    ThrowInvalidArgument("confidence must be in (0, 1), but is " +
                         FormatArgument(options.confidence));
  }
  const double tolerance = options.tie_tolerance.value_or(0);
  if (!std::isfinite(tolerance) || tolerance < 0) {
    ThrowInvalidArgument("tie_tolerance must be finite and non-negative, but is " +
                         FormatArgument(tolerance));
  }
}

void ArgumentValidator::ThrowInvalidArgument(const std::string& message) const {
  throw std::invalid_argument(std::string(test_name_) + ": " + message);
}

ValueRange ArgumentValidator::ValidateSample(std::string_view name, Sample sample,
                                             std::size_t min_size, Infinities infinities) const {
  if (sample.size() < min_size) {
    ThrowInvalidArgument(std::string(name) + " needs at least " + std::to_string(min_size) +
                         (min_size == 1 ? " value" : " values") + ", but has " +
                         std::to_string(sample.size()));
  }
  if (const auto range = ComputeRangeIfFinite(sample)) return *range;
  ValueRange range;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (std::isnan(sample[i])) ThrowInvalidArgument(FormatElementName(name, i) + " is NaN");
    if (std::isfinite(sample[i])) {
      range = range.MergeWith({sample[i], sample[i]});
    } else if (infinities == Infinities::kRejected) {
      ThrowInvalidArgument(FormatElementName(name, i) +
                           " is infinite, which only the rank tests accept");
    }
  }
  return range;
}

ValueRange ArgumentValidator::ValidatePairs(Sample x, Sample y, std::size_t min_size,
                                            Infinities infinities) const {
  if (x.size() != y.size()) {
    ThrowInvalidArgument("x and y must be paired, but have " + std::to_string(x.size()) + " and " +
                         std::to_string(y.size()) + " values");
  }
  return ValidateSample("x", x, min_size, infinities)
      .MergeWith(ValidateSample("y", y, min_size, infinities));
}

double ArgumentValidator::ValidateWeights(std::string_view name, Sample weights,
                                          std::size_t min_size) const {
  ValidateSample(name, weights, min_size, Infinities::kRejected);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] < 0) ThrowInvalidArgument(FormatElementName(name, i) + " is negative");
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (std::isinf(total))
    ThrowInvalidArgument("the total of " + std::string(name) + " is too large for a double");
  return total;
}

double ArgumentValidator::ValidateCounts(std::string_view name, Sample counts,
                                         std::size_t min_size) const {
  // Fast path: adding 2^52 rounds to an integer, so the residual is 0 only for non-negative
  // integers.
  const auto [sum, non_count_residual] = ComputeTwoSums(
      counts.size(), [=](std::size_t i) { return counts[i]; },
      [=](std::size_t i) { return std::abs((std::abs(counts[i]) + 0x1p52) - 0x1p52 - counts[i]); });
  if (counts.size() >= min_size && non_count_residual == 0 && std::isfinite(sum)) return sum;
  const double total = ValidateWeights(name, counts, min_size);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] != std::floor(counts[i]))
      ThrowInvalidArgument(FormatElementName(name, i) + " must be an integer, but is " +
                           FormatArgument(counts[i]));
  }
  return total;
}

}  // namespace metamorph::stats
