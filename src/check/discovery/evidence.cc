#include "check/discovery/evidence.h"

#include <algorithm>
#include <cmath>

namespace metamorph::internal {
namespace {

// An order holds mostly if this share of the pairs follows it, and at most that share opposes it.
constexpr double kMinFollowingShare = 0.5;
constexpr double kMaxOpposingShare = 0.1;

// A strict order needs this many times the rounding tolerance in every run.
constexpr double kStrictnessFactor = 1e3;

Order GetWeakOrder(std::size_t index) {
  return index == 0 ? Order::kDoesNotDecrease : Order::kDoesNotIncrease;
}

double ComputeRelativeChange(double source, double follow_up) {
  if (source == follow_up) return 0;
  return (follow_up - source) / std::max(std::abs(source), std::abs(follow_up));
}

}  // namespace

bool HaveSameShape(const Output& a, const Output& b) {
  return std::ranges::equal(a.cells, b.cells, [&](const Cell& x, const Cell& y) {
    return (x.is_number() && y.is_number()) || HasSameShape(a, x, b, y);
  });
}

void ErrorRecord::Errors::Include(double difference, double expected, double typical_magnitude) {
  if (difference == 0) return;
  // A pole of a rational map gives NaN, which std::max would ignore.
  const double error = std::isfinite(difference) ? std::abs(difference) : HUGE_VAL;
  const double magnitude = std::isfinite(difference) ? std::abs(expected) : 0;
  absolute = std::max(absolute, error);
  relative = std::max(relative, error / magnitude);
  mixed = std::max(mixed, error / std::max(magnitude, typical_magnitude));
}

void ErrorRecord::AddCase(const Errors& errors) {
  for (const auto measure : {&Errors::absolute, &Errors::relative, &Errors::mixed}) {
    max_.*measure = std::max(max_.*measure, errors.*measure);
    sum_.*measure += errors.*measure;
  }
  ++case_count_;
}

void ErrorRecord::SetTolerance(const OutputPart& part, double typical_magnitude,
                               PartClaim& claim) const {
  claim.is_bit_exact = max_.absolute == 0;
  if (claim.is_bit_exact || (part.epsilon == 0 && !claim.map.NeedsFunction())) return;
  // Near a zero or a pole the error is unbounded, and its maximum far exceeds its mean. The margin
  // then grows to 1,000, which a case exceeds with a probability of about 1 / (1,000 cases).
  const auto get_bound = [this](double Errors::* measure) {
    const double max = max_.*measure;
    if (std::isinf(max)) return max;
    return max * std::clamp(3 * max * case_count_ / sum_.*measure, 10.0, 1000.0);
  };
  const double epsilon = std::max(part.epsilon, std::numeric_limits<double>::epsilon());
  // Without a tolerance, a struct may be compared with its own ==.
  if (get_bound(&Errors::relative) <= GetRelativeRoundingTolerance(epsilon) && !part.has_structs)
    return;
  // The lower limit leaves room for another compiler or mathematical library.
  const double mixed_bound = std::max(get_bound(&Errors::mixed), 1e3 * epsilon);
  if (get_bound(&Errors::relative) <= 10 * mixed_bound) {
    claim.within_relative =
        RoundUpToPowerOfTen(std::max(mixed_bound, get_bound(&Errors::relative)));
    return;
  }
  const double absolute_bound = mixed_bound * typical_magnitude;
  const bool is_absolute = get_bound(&Errors::absolute) <= 10 * absolute_bound;
  claim.within = RoundUpToPowerOfTen(
      is_absolute ? std::max(absolute_bound, get_bound(&Errors::absolute)) : absolute_bound);
  if (!is_absolute) claim.within_relative = RoundUpToPowerOfTen(mixed_bound);
}

PairEvidence::PairEvidence(std::size_t part_index, const OutputPart& part,
                           std::span<const ValuePair> pairs, bool tries_orders,
                           bool tries_nonlinear_maps)
    : part_index_(part_index),
      typical_magnitude_(ComputeTypicalMagnitude(pairs)),
      max_numerical_error_(GetMaxNumericalError(part, pairs)),
      rounding_tolerance_(GetRelativeRoundingTolerance(part.epsilon)) {
  if (const auto fitted = FitOutputMap(pairs, part, tries_nonlinear_maps)) {
    map_ = fitted->map;
    is_map_informative_ = fitted->is_informative;
  }
  // Under a change that is no symmetry, a difference beyond rounding is the member's small effect.
  if (tries_orders && map_ && map_->IsIdentity() && part.epsilon > 0)
    max_numerical_error_ = std::min(max_numerical_error_, 10 * rounding_tolerance_);
  std::array<double, 2> shares{};
  for (const auto& [source, follow_up] : pairs) {
    const double change = ComputeRelativeChange(source, follow_up);
    if (std::abs(change) > rounding_tolerance_)
      shares[change > 0 ? 0 : 1] += 1 / static_cast<double>(pairs.size());
  }
  change_share_ = shares[0] + shares[1];
  for (std::size_t i = 0; i < orders_.size(); ++i) {
    orders_[i].holds = tries_orders && !part.has_labels;
    orders_[i].holds_mostly =
        !part.is_random && shares[i] >= kMinFollowingShare && shares[1 - i] <= kMaxOpposingShare;
  }
}

ErrorRecord::Errors PairEvidence::MeasureMap(const OutputMap& map, const Output& source,
                                             const Output& follow_up) const {
  ErrorRecord::Errors errors;
  for (std::size_t i = 0; i < source.cells.size(); ++i) {
    if (!source.cells[i].is_number()) continue;
    const double expected = map.Evaluate(source.cells[i].value);
    errors.Include(follow_up.cells[i].value - expected, expected, typical_magnitude_);
  }
  return errors;
}

PairEvidence::OrderMeasurement PairEvidence::MeasureOrder(int direction, const Output& source,
                                                          const Output& follow_up) const {
  OrderMeasurement measurement;
  for (std::size_t i = 0; i < source.cells.size(); ++i) {
    const double a = source.cells[i].value;
    const double b = follow_up.cells[i].value;
    if (!source.cells[i].is_number() || a == b) continue;
    const double change = direction * ComputeRelativeChange(a, b);
    if (change < 0) measurement.errors.Include(b - a, a, typical_magnitude_);
    measurement.max_change = std::max(measurement.max_change, change);
    if (change > rounding_tolerance_) measurement.margin = std::min(measurement.margin, change);
  }
  return measurement;
}

bool PairEvidence::IsViolated(const PartClaim& claim, const Output& source,
                              const Output& follow_up) const {
  if (!HaveSameShape(source, follow_up)) return true;
  if (claim.order == Order::kEqual)
    return MeasureMap(claim.map, source, follow_up).mixed > max_numerical_error_;
  return MeasureOrder(Direction(claim.order), source, follow_up).errors.mixed > rounding_tolerance_;
}

void PairEvidence::Observe(const InputCase& input_case, const Output& source,
                           const Output& follow_up) {
  if (!HasClaim()) return;
  if (!HaveSameShape(source, follow_up)) return Refute();
  case_count_ += input_case.IsRandom() ? 1 : 0;
  bool has_changed = false;
  if (map_) {
    const ErrorRecord::Errors errors = MeasureMap(*map_, source, follow_up);
    has_changed = !map_->IsIdentity() || errors.mixed > rounding_tolerance_;
    map_errors_.AddCase(errors);
    if (errors.mixed > max_numerical_error_) {
      if (is_map_informative_)
        counterexample_ = {{.part_index = part_index_, .map = *map_}, input_case};
      map_.reset();
    }
  }
  for (std::size_t i = 0; i < orders_.size(); ++i) {
    OrderEvidence& order = orders_[i];
    if (!order.holds) continue;
    const auto [errors, max_change, margin] =
        MeasureOrder(Direction(GetWeakOrder(i)), source, follow_up);
    has_changed = has_changed || max_change > rounding_tolerance_;
    order.errors.AddCase(errors);
    order.min_change = std::min(order.min_change, max_change);
    if (errors.mixed > rounding_tolerance_) {
      order.holds = false;
      if (order.holds_mostly && !counterexample_)
        counterexample_ = {{part_index_, GetWeakOrder(i)}, input_case};
    } else if (margin < order.closest_margin) {
      order.closest_margin = margin;
      order.closest_case = input_case;
    }
  }
  changed_case_count_ += has_changed ? 1 : 0;
}

void PairEvidence::Refute() {
  map_.reset();
  for (OrderEvidence& order : orders_) order.holds = false;
}

std::optional<PartClaim> PairEvidence::GetClaim(const OutputPart& part) const {
  PartClaim claim{part_index_};
  if (map_) {
    claim.map = *map_;
    map_errors_.SetTolerance(part, typical_magnitude_, claim);
    return claim;
  }
  if (!HasClaim()) return std::nullopt;
  const std::size_t index = orders_[0].holds ? 0 : 1;
  claim.order = GetWeakOrder(index);
  orders_[index].errors.SetTolerance(part, typical_magnitude_, claim);
  // A random output may tie in runs too rare to find, so its strict order is a statistical claim.
  if (!part.is_random && !claim.within && !claim.within_relative &&
      orders_[index].min_change > std::min(kStrictnessFactor * rounding_tolerance_, 1e-3)) {
    claim.order = index == 0 ? Order::kIncreases : Order::kDecreases;
  }
  return claim;
}

const InputCase* PairEvidence::GetClosestCase() const {
  const OrderEvidence& order = orders_[orders_[0].holds ? 0 : 1];
  return !map_ && order.holds && order.closest_case.input ? &order.closest_case : nullptr;
}

}  // namespace metamorph::internal
