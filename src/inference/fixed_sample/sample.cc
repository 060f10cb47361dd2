#include "inference/fixed_sample/sample.h"

#include <limits>

namespace metamorph::internal::fixed_sample {
namespace {

constexpr double kMachineEpsilon = std::numeric_limits<double>::epsilon();
// An arm whose range is within this many epsilons of its size is a constant: 1e-12 for a double.
constexpr double kConstantRangeEpsilons = 4500;

// Finds the range of the finite values, and keeps the original values if some are not.
void LoadArm(const Series& series, double scale, double shift, SampleArm& arm) {
  arm.values = series.values;
  arm.ends = series.ends;
  double low = kInfinity;
  double high = -kInfinity;
  bool infinite = false;
  for (double& value : arm.values) {
    value = scale == 0 ? shift : scale * value + shift;
    if (std::isinf(value)) {
      infinite = true;
    } else {
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  arm.low = low;
  arm.high = high;
  if (infinite) arm.with_infinity = arm.values;
}

void RescaleArm(SampleArm& arm, double factor) {
  for (double& value : arm.values) value *= factor;
  for (double& value : arm.with_infinity) value *= factor;
  arm.low *= factor;
  arm.high *= factor;
}

void MakeConstant(SampleArm& arm, double constant) {
  std::ranges::fill(arm.values, constant);
  for (double& value : arm.with_infinity) value = std::isinf(value) ? value : constant;
  arm.low = arm.high = constant;
}

// Sums are taken around a value in the arm's range, so that a huge offset costs no digits.
void ComputeMoments(SampleArm& arm) {
  const auto average = [&](auto term) {
    return std::transform_reduce(arm.values.begin(), arm.values.end(), 0.0, std::plus(), term) /
           arm.count();
  };
  const double origin = std::clamp(0.0, arm.low, arm.high);
  const double mean = origin + average([origin](double value) { return value - origin; });
  arm.mean = mean;
  arm.variance = average([mean](double value) { return (value - mean) * (value - mean); });
}

// Evenly spaced values of the arm, enough to estimate its order of magnitude.
std::vector<double> TakeSubsample(const SampleArm& arm) {
  std::vector<double> subsample;
  const std::size_t step = arm.values.size() / 32 + 1;
  for (std::size_t i = 0; i < arm.values.size(); i += step) subsample.push_back(arm.values[i]);
  return subsample;
}

// An order needs replacements that preserve it. Otherwise a typical value disturbs the moments
// least.
void ReplaceInfinities(Sample& sample, double low, double high) {
  double typical = low;
  if (sample.claim.order == Order::kEqual) {
    std::vector<double> finite = sample.expected.values;
    std::erase_if(finite, [](double value) { return std::isinf(value); });
    if (!finite.empty()) typical = SelectQuantile(finite, 0.5);
    low = high = typical;
  }
  for (SampleArm* arm : {&sample.expected, &sample.observed}) {
    for (double& value : arm->values) {
      if (std::isinf(value)) value = value > 0 ? high : low;
    }
    const auto [min_value, max_value] = std::ranges::minmax(arm->values);
    arm->low = min_value;
    arm->high = max_value;
  }
}

// The scale of the rounding tolerance. If most values are rounding errors around 0, the other
// values must set it, but a sentinel such as 1e300 must not.
double GetRoundingScale(const Sample& sample) {
  std::vector<double> subsample = TakeSubsample(sample.expected);
  const double interquartile_range =
      SelectQuantile(subsample, 0.75) - SelectQuantile(subsample, 0.25);
  const double all = sample.GetStandardDeviation();
  return interquartile_range * sample.unit > 1e-3
             ? std::min(all > 0 ? all : interquartile_range, 1e3 * interquartile_range)
             : all;
}

}  // namespace

void SampleArm::ConvertSumsToInfluences(std::vector<double>& sums) const {
  const double length = count() / static_cast<double>(ends.size());
  const double overall = ComputeMean(sums) / length;
  for (std::size_t run = 0; run < ends.size(); ++run) {
    const auto size = static_cast<double>(ends[run] - (run == 0 ? 0 : ends[run - 1]));
    sums[run] = overall + (sums[run] - size * overall) / length;
  }
}

Sample::Sample(const Column& column, const Claim& claim_to_test)
    : column(column), claim(claim_to_test) {
  const bool maps = claim.statistic != Statistic::kVariance && !column.categorical;
  const double scale = maps ? claim.scale : 1;
  const double shift = maps ? claim.shift : 0;
  LoadArm(column.source(), scale, shift, expected);
  LoadArm(column.follow_up(), 1, 0, observed);
  if (column.categorical) return;

  double low = std::min(expected.low, observed.low);
  double high = std::max(expected.high, observed.high);
  if (low > high) low = high = 0;
  if (!expected.with_infinity.empty() || !observed.with_infinity.empty()) {
    ReplaceInfinities(*this, low, high);
  }
  double size = std::max({-low, high, std::abs(shift)});
  const bool rounds = claim.mapped || scale != std::round(scale) || shift != std::round(shift);
  const double epsilon =
      std::max(column.epsilon, rounds || size > 1 / kMachineEpsilon ? kMachineEpsilon : 0);
  // Ordinary sizes are left alone, which saves a pass and changes no digit.
  if (size > 1e30 || (size > 0 && size < 1e-30)) {
    unit = std::ldexp(1.0, std::clamp(std::ilogb(size), -1000, 1000));
    RescaleArm(expected, 1 / unit);
    RescaleArm(observed, 1 / unit);
    size /= unit;
  }

  const double relative_tolerance = GetRelativeRoundingTolerance(epsilon);
  const double widest = std::max(expected.high - expected.low, observed.high - observed.low);
  const bool constants =
      widest <= std::min(kConstantRangeEpsilons * epsilon, relative_tolerance) * size;
  if (constants) {
    const bool equal = std::abs(expected.low - observed.low) <= relative_tolerance * size;
    MakeConstant(expected, expected.low);
    MakeConstant(observed, equal ? expected.low : observed.low);
  }
  ComputeMoments(expected);
  ComputeMoments(observed);
  // A tolerance is added in floating point, even to integers.
  relative_rounding = 4 * std::max(epsilon, HasTolerance() ? kMachineEpsilon : 0);
  if (epsilon > 0) {
    absolute_rounding = constants ? relative_tolerance * size
                                  : std::max(1e-6, relative_tolerance) * GetRoundingScale(*this);
    absolute_rounding += relative_rounding * std::abs(shift) / unit;
  }
}

}  // namespace metamorph::internal::fixed_sample
