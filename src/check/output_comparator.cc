#include "check/output_comparator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace metamorph::internal {
namespace {

double GetRoundingTolerance(Cell::Kind kind) {
  static const auto kTolerances = [] {
    std::array<double, 4> tolerances{};
    for (std::size_t i = 0; i < tolerances.size(); ++i) {
      tolerances[i] = GetRelativeRoundingTolerance(GetEpsilon(static_cast<Cell::Kind>(i)));
    }
    return tolerances;
  }();
  return kTolerances[static_cast<std::size_t>(kind)];
}

long double GetDenormalMinimum(Cell::Kind kind) {
  if (kind == Cell::Kind::kInteger) return 0;
  if (kind == Cell::Kind::kFloat) return std::numeric_limits<float>::denorm_min();
  return kind == Cell::Kind::kDouble ? std::numeric_limits<double>::denorm_min()
                                     : std::numeric_limits<long double>::denorm_min();
}

// The relative error of an argument such as 0.1 or 1.0 / 3.
constexpr long double kArgumentEpsilon = 2 * std::numeric_limits<double>::epsilon();

}  // namespace

// Finds the fraction by the convergents of the scale's continued fraction.
OutputComparator::OutputComparator(const ExactClaim& claim)
    : claim_(claim),
      rounded_claim_(RoundClaim(claim)),
      // Most doubles agree far within the tolerance, which double arithmetic is enough to show.
      fast_path_tolerance_(claim.HasExplicitTolerance() || claim.order != Order::kEqual
                               ? 0
                               : GetRoundingTolerance(Cell::Kind::kDouble) / 2) {
  // Nearly every real number is within kArgumentEpsilon of a fraction with a product near 1e15.
  constexpr long double kMaxTermProduct = 1e12;
  long double previous_denominator = 0;
  long double rest = claim.scale;
  for (long double denominator = 1; denominator <= kMaxTermProduct;) {
    const long double numerator = std::round(claim.scale * denominator);
    if (denominator > 1 && std::abs(numerator) * denominator > kMaxTermProduct) return;
    if (std::abs(numerator / denominator - claim.scale) <=
        kArgumentEpsilon * std::abs(claim.scale)) {
      scale_numerator_ = numerator;
      scale_denominator_ = denominator;
      return;
    }
    rest = 1 / (rest - std::floor(rest));
    previous_denominator =
        std::exchange(denominator, std::floor(rest) * denominator + previous_denominator);
  }
}

OutputComparator::Deviation OutputComparator::ComputeDeviation(long double source,
                                                               long double observed,
                                                               Cell::Kind kind) const {
  if (kind == Cell::Kind::kInteger && scale_denominator_ != 0) {
    // The two parts are exact, while their sum may need more than 64 bits.
    const long double remainder =
        scale_denominator_ == 1 ? 0 : std::fmod(source, scale_denominator_);
    const long double integer_part = (source - remainder) / scale_denominator_ * scale_numerator_;
    const long double other_part = remainder * scale_numerator_ / scale_denominator_ + claim_.shift;
    return {integer_part + other_part, observed - integer_part - other_part};
  }
  // Rounded as the subject would round it, so that Within(0) can hold.
  long double expected = source;
  if (claim_.scale == 0) {
    expected = claim_.shift;
  } else if (kind == Cell::Kind::kDouble && !claim_.IsIdentity()) {
    expected = static_cast<double>(claim_.scale) * static_cast<double>(source) +
               static_cast<double>(claim_.shift);
  } else if (!claim_.IsIdentity()) {
    expected = claim_.scale * source + claim_.shift;
    if (kind == Cell::Kind::kFloat) expected = static_cast<float>(expected);
  }
  return {expected, expected == observed ? 0 : observed - expected};
}

long double OutputComparator::ComputeTolerance(long double expected, long double observed,
                                               Cell::Kind kind) const {
  const long double magnitude = std::max(std::abs(expected), std::abs(observed));
  if (std::isinf(magnitude)) return 0;
  if (claim_.HasExplicitTolerance()) {
    const long double tolerance = claim_.GetTolerance(expected);
    // 1.1 - 1.0 is slightly above 0.1.
    return tolerance == 0 ? 0 : tolerance + 2 * GetEpsilon(kind) * magnitude;
  }
  if (kind != Cell::Kind::kInteger) return GetRoundingTolerance(kind) * magnitude;
  // Integers are exact, but an argument with a fraction is not.
  if (scale_denominator_ == 0) return kArgumentEpsilon * magnitude;
  return claim_.shift == std::floor(claim_.shift) ? 0 : kArgumentEpsilon * std::abs(claim_.shift);
}

long double OutputComparator::GetFloor(std::size_t cell_index, Cell::Kind kind,
                                       long double source) const {
  if (claim_.HasExplicitTolerance() || std::isinf(source)) return 0;
  constexpr long double kUlpCount = 4;
  const long double scale = std::abs(claim_.scale);
  // A shift can cancel the source's leading digits, and subnormal numbers have few digits.
  const long double cancellation =
      claim_.shift == 0 ? 0 : GetEpsilon(kind) * std::max(std::abs(source), std::abs(claim_.shift));
  const long double underflow = GetDenormalMinimum(kind) * std::max(1.0L, scale);
  return std::max(scale * floor_.Get(cell_index, kind, source),
                  kUlpCount * std::max(cancellation, underflow));
}

std::optional<Mismatch> OutputComparator::FindMismatch(const ClaimOutputs& outputs) const {
  using enum Mismatch::Kind;
  if (outputs.has_typed_mismatch) return Mismatch{kTyped};
  if (claim_.predicate) return std::nullopt;

  const Output& source = outputs.arms[kSourceArm];
  const Output& follow_up = outputs.arms[kFirstFollowUpArm];
  const int direction = Direction(claim_.order);
  const bool is_identity = claim_.IsIdentity();
  const double scale = rounded_claim_.scale;
  const double shift = rounded_claim_.shift;
  Mismatch no_change{kNoChange};
  bool has_changed = false;
  // Lists store their lengths, so outputs of different sizes differ before either ends.
  for (std::size_t i = 0; i < std::min(source.cells.size(), follow_up.cells.size()); ++i) {
    const Cell& a = source.cells[i];
    const Cell& b = follow_up.cells[i];
    if (!a.is_number() || !b.is_number()) {
      if (!HasSameShape(source, a, follow_up, b)) return Mismatch{kShape, i};
      continue;
    }
    if (is_identity && a.value == b.value && a.extension == b.extension && a.kind == b.kind &&
        a.kind != Cell::Kind::kLongDouble)
      continue;
    const Cell::Kind kind = std::max(a.kind, b.kind);
    if (kind == Cell::Kind::kDouble &&
        std::abs(scale * a.value + shift - b.value) < fast_path_tolerance_ * std::abs(b.value)) {
      continue;
    }
    const long double observed = follow_up.GetNumber(b);
    const auto [expected, difference] = ComputeDeviation(source.GetNumber(a), observed, kind);
    if (difference == 0) continue;
    const long double tolerance = ComputeTolerance(expected, observed, kind);
    if (std::abs(difference) <= tolerance) {
      no_change = {kNoChange, i, expected, tolerance};
    } else if (direction != 0 && (difference > 0) == (direction > 0)) {
      // The floor does not apply here, or exp(x) would not increase where it is tiny.
      has_changed = true;
    } else if (const long double floor = GetFloor(i, kind, source.GetNumber(a));
               !(std::abs(difference) <= floor)) {
      return Mismatch{kValue, i, expected, std::max(tolerance, floor)};
    }
  }
  if (IsStrict(claim_.order) && !has_changed) return no_change;
  return std::nullopt;
}

void OutputComparator::Observe(const ClaimOutputs& outputs) {
  if (!change_exceeds_tolerance_ && (claim_.mapped || !claim_.IsIdentity()))
    ObserveExpectedChange(outputs);
  if (!is_calibrated_ && !claim_.HasExplicitTolerance() && !claim_.predicate)
    floor_.AddSample(claim_.IsKnown() ? outputs.magnitudes : outputs.arms[kSourceArm]);
}

void OutputComparator::ObserveExpectedChange(const ClaimOutputs& outputs) {
  const Output& mapped = outputs.arms[kSourceArm];
  const Output& original = claim_.mapped ? outputs.unmapped : mapped;
  change_exceeds_tolerance_ = original.cells.size() != mapped.cells.size();
  for (std::size_t i = 0; i < original.cells.size() && !change_exceeds_tolerance_; ++i) {
    const Cell& a = original.cells[i];
    const Cell& b = mapped.cells[i];
    if (!a.is_number() || !b.is_number()) {
      change_exceeds_tolerance_ = !HasSameShape(original, a, mapped, b);
      continue;
    }
    const Cell::Kind kind = std::max(a.kind, b.kind);
    const long double unchanged = original.GetNumber(a);
    const auto [expected, difference] = ComputeDeviation(mapped.GetNumber(b), unchanged, kind);
    const long double change = std::abs(difference);
    expects_change_ = expects_change_ || change > 0 || claim_.shift != 0 ||
                      (claim_.scale != 1 && unchanged != 0 && std::isfinite(unchanged));
    if (change <= ComputeTolerance(expected, unchanged, kind)) continue;
    if (is_calibrated_) {
      change_exceeds_tolerance_ = change > GetFloor(i, kind, unchanged);
    } else {
      if (max_changes_.size() <= i) max_changes_.resize(i + 1);
      if (change > max_changes_[i].magnitude) max_changes_[i] = {change, unchanged, kind};
    }
  }
}

void OutputComparator::Calibrate(bool will_compare) {
  if (!will_compare && max_changes_.empty()) return;
  floor_.Calibrate();
  for (std::size_t i = 0; i < max_changes_.size(); ++i) {
    const auto& [magnitude, source, kind] = max_changes_[i];
    if (magnitude > GetFloor(i, kind, source)) change_exceeds_tolerance_ = true;
  }
  is_calibrated_ = true;
}

}  // namespace metamorph::internal
