#include "metamorph/internal/oracle.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>
#include <string>
#include <unordered_map>
#include <utility>

#include "metamorph/internal/run_tracker.h"
#include "metamorph/rng.h"
#include "shell/components.h"

namespace metamorph::internal {
namespace {

// The cache holds at most this many oracles, values and distributions.
constexpr std::size_t kMaxCachedElementCount = 1'000'000;
// A distribution function of 0 or 1 this far inside a value, relative to it, excludes the value.
constexpr double kCdfSupportMargin = 1e-6;
// A distribution function may exceed [0, 1] by this much through its approximation error.
constexpr double kMaxCdfExcess = 1e-4;
// A narrower interval is within one bin of the test, and not worth another call.
constexpr double kMinInterpolatedProbability = 1e-6;

std::int64_t CountNumbers(const Output& output) {
  return std::ranges::count_if(output.cells, &Cell::is_number);
}

void ValidateOracleSize(const ClaimEntry& entry, const Oracle& oracle, const Output& output) {
  if (!oracle.is_per_component) return;
  const std::int64_t size = CountNumbers(oracle.values) + std::ssize(oracle.distributions);
  const std::int64_t component_count = entry.claim.pooled ? 1 : CountNumbers(output);
  if (size != component_count)
    ThrowError(ErrorCode::kOracleSize, {entry.name, size, component_count});
}

// Gives each number of `shape` its known value, in the output's unit. Without one that is 0.
void BroadcastKnownValues(const ClaimEntry& entry, const Oracle& oracle, const Output& shape,
                          Output& known) {
  ValidateOracleSize(entry, oracle, shape);
  if (oracle.tick != 0 && entry.claim.statistic == Statistic::kVariance)
    ThrowError(ErrorCode::kDurationAsVariance);
  known.Clear();
  auto next = oracle.values.cells.begin();
  const auto add_value = [&] {
    if (entry.claim.reference != Reference::kValue) return known.Add(0, Cell::Kind::kInteger);
    next = std::find_if(next, oracle.values.cells.end(), std::mem_fn(&Cell::is_number));
    const Cell& cell = oracle.is_per_component ? *next++ : *next;
    Amount amount(oracle.values.GetNumber(cell));
    amount.tick = oracle.tick;
    const long double value = ConvertToOutputUnit(amount, entry.tick);
    if (!std::isfinite(value))
      ThrowError(ErrorCode::kInvalidKnownValue, {entry.name, static_cast<double>(value)});
    const bool has_fraction = cell.kind == Cell::Kind::kInteger && value != std::floor(value);
    known.AddNumber(value, has_fraction ? Cell::Kind::kDouble : cell.kind);
  };
  if (entry.claim.pooled) return add_value();
  for (const Cell& cell : shape.cells) cell.is_number() ? add_value() : known.AddCopy(shape, cell);
}

// Moves the output of each arm into the terms of the first follow-up's claim.
void CollectTerms(const Plan& plan, std::size_t claim_index, RunResult& result) {
  std::vector<Output>& terms = result.claims[claim_index].terms;
  terms.resize(plan.follow_up_count + 1);
  std::swap(terms[kSourceArm], result.claims[claim_index].arms[kSourceArm]);
  for (std::size_t arm = kFirstFollowUpArm; arm < terms.size(); ++arm) {
    std::vector<Output>& pair =
        result.claims[claim_index + (arm - 1) * plan.GetClaimCountPerFollowUp()].arms;
    std::swap(terms[arm], pair[kFirstFollowUpArm]);
    pair[kSourceArm].Clear();
    const Output& source = terms[kSourceArm];
    const auto matches = [&](const Cell& a, const Cell& b) {
      return a.is_number() ? b.is_number() : HasSameShape(source, a, terms[arm], b);
    };
    if (std::ranges::equal(source.cells, terms[arm].cells, matches)) continue;
    ThrowError(
        ErrorCode::kCombinationShape,
        {PrintElement(source, 0), static_cast<std::int64_t>(arm), PrintElement(terms[arm], 0)});
  }
}

void CombineTerms(const ClaimEntry& entry, ClaimOutputs& outputs) {
  const Output& shape = outputs.terms[kSourceArm];
  const Output& known = outputs.arms[kSourceArm];
  Output& combination = outputs.arms[kFirstFollowUpArm];
  outputs.magnitudes.Clear();
  for (std::size_t i = 0; i < shape.cells.size(); ++i) {
    if (!shape.cells[i].is_number()) {
      combination.AddCopy(shape, shape.cells[i]);
      outputs.magnitudes.AddCopy(shape, shape.cells[i]);
      continue;
    }
    long double sum = 0;
    long double magnitude = 0;
    bool has_nan = false;
    Cell::Kind kind = Cell::Kind::kInteger;
    for (std::size_t arm = 0; arm < outputs.terms.size(); ++arm) {
      const double weight = entry.weights[arm];
      if (weight == 0) continue;
      const Cell& cell = outputs.terms[arm].cells[i];
      const long double term = weight * outputs.terms[arm].GetNumber(cell);
      sum += term;
      magnitude = std::max(magnitude, std::abs(term));
      has_nan = has_nan || std::isnan(term);
      kind = std::max({kind, cell.kind, weight == std::floor(weight) ? kind : Cell::Kind::kDouble});
    }
    if (std::isnan(sum) && !has_nan) ThrowError(ErrorCode::kCombinationOfInfinities, {entry.name});
    if (kind == Cell::Kind::kInteger && std::max(magnitude, std::abs(sum)) >= 0x1p64L)
      kind = Cell::Kind::kLongDouble;
    // Cancellation leaves a rounding error in proportion to the terms, and not to their sum.
    const long double value = known.GetNumber(known.cells[i]);
    if (!entry.claim.HasExplicitTolerance() && entry.claim.statistic != Statistic::kVariance &&
        std::abs(sum - value) < GetRelativeRoundingTolerance(GetEpsilon(kind)) * magnitude)
      sum = value;
    combination.AddNumber(sum, kind);
    outputs.magnitudes.AddNumber(magnitude, kind);
  }
}

ProbabilityInterval LocateDiscreteValue(const KnownDistribution& distribution, double value,
                                        double epsilon) {
  const double whole = std::round(value);
  const double upper = EvaluateCdf(distribution, value);
  if (!(std::abs(value - whole) <= 4 * epsilon * std::abs(value)) || whole < distribution.low ||
      whole > distribution.high)
    return {upper, upper, false};
  return {EvaluateCdf(distribution, whole - 1),
          whole == value ? upper : EvaluateCdf(distribution, whole)};
}

// Whether [low, high] touches the support. Both ends have been widened by the rounding error.
bool OverlapsSupport(const KnownDistribution& distribution, double low, double high,
                     const ProbabilityInterval& interval) {
  if (distribution.has_support) return high >= distribution.low && low <= distribution.high;
  // A float reaches 1 too soon, and near 0 the scale of the distribution is unknown.
  if (distribution.epsilon > GetEpsilon(Cell::Kind::kDouble) || (low <= 0 && high >= 0))
    return true;
  if (interval.upper == 0)
    return EvaluateCdf(distribution, high + kCdfSupportMargin * std::abs(high)) != 0;
  return interval.lower < 1 ||
         EvaluateCdf(distribution, low - kCdfSupportMargin * std::abs(low)) != 1;
}

// The values next to `value`, in the type with this epsilon. All tiny ones count as one.
std::pair<double, double> FindNeighbours(double value, double epsilon) {
  const auto find = [value]<class Real>(Real rounded) -> std::pair<double, double> {
    constexpr double kMinNormal = std::numeric_limits<Real>::min();
    constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
    if (std::abs(value) < kMinNormal) return {-2 * kMinNormal, 2 * kMinNormal};
    return {std::nextafter(rounded, -kInfinity), std::nextafter(rounded, kInfinity)};
  };
  return epsilon > GetEpsilon(Cell::Kind::kDouble) ? find(static_cast<float>(value)) : find(value);
}

// An output stands for all real numbers that round to it. Those have a large probability where the
// density has a pole, or where a sampler underflows or overflows.
ProbabilityInterval LocateContinuousValue(const ClaimEntry& entry,
                                          const KnownDistribution& distribution, double value,
                                          double epsilon) {
  auto [low, high] = FindNeighbours(value, epsilon);
  // A support that ends at the greatest double is unbounded.
  if (std::isinf(value)) (value > 0 ? low : high) = std::nextafter(value > 0 ? low : high, 0.0);
  const bool has_midpoints = epsilon > distribution.epsilon && std::isfinite(value);
  if (has_midpoints) {
    low = std::midpoint(low, value);
    high = std::midpoint(high, value);
  }
  const double tolerance =
      std::isinf(value) ? 0 : static_cast<double>(entry.claim.GetTolerance(value));
  double lower = EvaluateCdf(distribution, low - tolerance);
  double upper = EvaluateCdf(distribution, high + tolerance);
  if (std::isinf(value)) return {lower, upper, lower < upper};
  // A user's function need not be defined beyond the support, which a neighbour may be.
  if (std::isnan(lower) && !std::isnan(upper)) lower = 0;
  if (std::isnan(upper) && !std::isnan(lower)) upper = 1;
  if (std::isnan(lower)) ThrowError(ErrorCode::kInvalidCdf, {value, lower});
  // Formulas such as 1 - exp(-x) leave [0, 1] outside the support.
  if (upper < -kMaxCdfExcess || lower > 1 + kMaxCdfExcess)
    return {upper < 0 ? 0.0 : 1.0, upper < 0 ? 0.0 : 1.0, false};
  // The function's type has no midpoints, so they are interpolated, except beside a pole.
  if (!has_midpoints && tolerance == 0 && upper - lower > kMinInterpolatedProbability &&
      lower > 0 && upper < 1) {
    const double middle = EvaluateCdf(distribution, value);
    // A jump of the function belongs to the value as a whole.
    if (std::min(middle - lower, upper - middle) > (upper - lower) / 16) {
      lower = std::midpoint(lower, middle);
      upper = std::midpoint(upper, middle);
    }
  }
  ProbabilityInterval interval{std::clamp(std::min(lower, upper), 0.0, 1.0),
                               std::clamp(upper, 0.0, 1.0)};
  const double reach = tolerance + 4 * (high - low);
  interval.is_in_support = OverlapsSupport(distribution, value - reach, value + reach, interval);
  interval.lower -= distribution.epsilon * interval.lower;
  return interval;
}

void LocateValues(const ClaimEntry& entry, const Oracle& oracle, ClaimOutputs& outputs) {
  const Output& output = outputs.arms[kFirstFollowUpArm];
  auto distribution = oracle.distributions.begin();
  outputs.probabilities.resize(output.cells.size());
  for (std::size_t i = 0; i < output.cells.size(); ++i) {
    const Cell& cell = output.cells[i];
    if (!cell.is_number()) continue;
    if (distribution->is_discrete && entry.claim.GetTolerance(1) > 0)
      ThrowError(ErrorCode::kToleranceOnDiscrete);
    const double epsilon = std::max(GetEpsilon(cell.kind), distribution->epsilon);
    if (!std::isnan(cell.value)) {
      outputs.probabilities[i] =
          distribution->is_discrete
              ? LocateDiscreteValue(*distribution, cell.value, epsilon)
              : LocateContinuousValue(entry, *distribution, cell.value, epsilon);
    }
    if (oracle.is_per_component && !entry.claim.pooled) ++distribution;
  }
}

}  // namespace

double EvaluateCdf(const KnownDistribution& distribution, double x) {
  if (distribution.is_discrete) x = std::floor(x);
  if (x >= distribution.high) return 1;
  if (distribution.is_discrete ? x < distribution.low : x <= distribution.low) return 0;
  return distribution.cdf(x);
}

struct OracleCache::Entries {
  std::mutex mutex;
  std::unordered_map<std::int64_t, Oracles> by_input_index;
  std::size_t element_count = 0;
};

OracleCache::OracleCache(const Plan& plan) : claim_count_(plan.GetClaimCountPerFollowUp()) {
  if (plan.HasOracle()) entries_ = std::make_shared<Entries>();
}

Oracles OracleCache::GetOracles(std::int64_t input_index, bool may_recur,
                                const std::function<void(Oracle*)>& evaluate) const {
  if (may_recur) {
    const std::lock_guard lock(entries_->mutex);
    const auto found = entries_->by_input_index.find(input_index);
    if (found != entries_->by_input_index.end()) return found->second;
  }
  const auto oracles = std::make_shared<std::vector<Oracle>>(claim_count_);
  evaluate(oracles->data());
  if (!may_recur) return oracles;
  const std::lock_guard lock(entries_->mutex);
  // An entry's own memory counts as 16 elements.
  for (const Oracle& oracle : *oracles)
    entries_->element_count += 16 + oracle.values.cells.size() + oracle.distributions.size();
  if (entries_->element_count <= kMaxCachedElementCount)
    entries_->by_input_index.emplace(input_index, oracles);
  return oracles;
}

void ApplyOracles(const Plan& plan, const Oracles& oracles, RunResult& result) {
  EnterStage(Stage::kRelation, kSourceArm, result);
  for (std::size_t index = 0; index < oracles->size(); ++index) {
    const ClaimEntry& entry = plan.claims[index];
    if (!entry.claim.IsKnown()) continue;
    const Oracle& oracle = (*oracles)[index];
    ClaimOutputs& outputs = result.claims[index];
    const bool is_combination = !entry.weights.empty();
    if (is_combination) CollectTerms(plan, index, result);
    BroadcastKnownValues(
        entry, oracle, is_combination ? outputs.terms[kSourceArm] : outputs.arms[kFirstFollowUpArm],
        outputs.arms[kSourceArm]);
    if (is_combination) CombineTerms(entry, outputs);
    if (entry.claim.reference == Reference::kDistribution) LocateValues(entry, oracle, outputs);
  }
}

// Stored in baselines, so it must be the same on every toolchain and in every release.
std::uint64_t HashBaselineInput(const Plan& plan, const Oracles& oracles) {
  const ClaimEntry* const entry = plan.FindClaim(Reference::kBaseline);
  if (entry == nullptr) return 0;
  const Output& input = (*oracles)[static_cast<std::size_t>(entry - plan.claims.data())].values;
  std::uint64_t hash = 0;
  for (const Cell& cell : input.cells) {
    if (!cell.is_text()) {
      hash = Rng::Derive(hash, std::bit_cast<std::uint64_t>(cell.value));
      if (cell.kind == Cell::Kind::kInteger) hash += static_cast<std::uint64_t>(cell.extension);
      continue;
    }
    for (const char byte : input.GetLabel(cell))
      hash = Rng::Derive(hash, static_cast<unsigned char>(byte));
  }
  return hash;
}

}  // namespace metamorph::internal
