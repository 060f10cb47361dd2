#include "metamorph/internal/plan.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "metamorph/internal/print.h"
#include "metamorph/internal/transform.h"
#include "shell/call_text.h"

namespace metamorph::internal {
namespace {

thread_local CallSite current_call_site;

CheckError MakeRangeError(const char* name, const char* range, long double value) {
  return {ErrorCode::kArgumentOutOfRange, {name, range, static_cast<double>(value)}};
}

CheckError ValidateTolerance(const char* name, long double amount, const ExactClaim& claim,
                             bool numeric) {
  if (!std::isfinite(amount) || amount < 0) return MakeRangeError(name, "[0, inf)", amount);
  if (claim.predicate) return {ErrorCode::kToleranceOnPredicate, {name}};
  if (!numeric) return {ErrorCode::kToleranceWithoutNumbers, {name}};
  return {};
}

CheckError ValidateClaim(const ExactClaim& claim, bool numeric) {
  if (!std::isfinite(claim.scale)) return MakeRangeError("ScaledBy", "(-inf, inf)", claim.scale);
  if (!std::isfinite(claim.shift)) return MakeRangeError("ShiftedBy", "(-inf, inf)", claim.shift);
  if (!(claim.quantile > 0 && claim.quantile < 1))
    return MakeRangeError("Quantile", "(0, 1)", claim.quantile);
  if (claim.statistic == Statistic::kVariance && claim.scale < 0) {
    return {ErrorCode::kNegativeVarianceScale, {static_cast<double>(claim.scale)}};
  }
  CheckError error;
  if (claim.within) error = ValidateTolerance("Within", *claim.within, claim, numeric);
  if (claim.within_relative && !error) {
    error = ValidateTolerance("WithinRelative", *claim.within_relative, claim, numeric);
  }
  return error;
}

CheckError ValidateWeights(const std::vector<double>& weights) {
  const bool is_valid =
      std::ranges::all_of(weights, [](double weight) { return std::isfinite(weight); }) &&
      std::ranges::count(weights, 0.0) < std::ssize(weights);
  return is_valid ? CheckError() : CheckError{ErrorCode::kInvalidWeights};
}

// For what depends on all follow-ups or all claims.
CheckError ValidateEntry(const Plan& plan, const ClaimEntry& entry) {
  const auto arm_count = static_cast<std::int64_t>(plan.follow_up_count + 1);
  if (!entry.weights.empty() && std::ssize(entry.weights) != arm_count)
    return {ErrorCode::kWeightCount, {std::ssize(entry.weights), arm_count}};
  if (entry.claim.reference != Reference::kBaseline) return {};
  const std::string& path = plan.FindClaim(Reference::kBaseline)->reference_text;
  if (entry.reference_text == path) return {};
  return {ErrorCode::kSeveralBaselines, {path, entry.reference_text}};
}

int AddMemberAccess(std::vector<MemberAccess>& members, MemberAccess member) {
  members.push_back(member);
  return static_cast<int>(members.size()) - 1;
}

// The path of each member, such as "triage.beds"; empty if it is unknown.
std::vector<std::string> ResolvePaths(const char* arguments,
                                      const std::vector<MemberAccess>& members,
                                      std::string_view function) {
  std::vector<std::string> paths;
  if (arguments != nullptr && !members.empty()) paths = ExtractMemberNames(arguments, function);
  if (paths.size() != members.size()) paths.assign(members.size(), "");
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!members[i].name.empty()) paths[i] = members[i].name;
    if (members[i].parent < 0 || paths[i].empty()) continue;
    const std::string& parent = paths[static_cast<std::size_t>(members[i].parent)];
    if (!parent.empty()) paths[i] = parent + "." + paths[i];
  }
  return paths;
}

}  // namespace

long double ConvertToOutputUnit(Amount amount, long double tick) {
  if (amount.tick == 0) return amount.count;
  // One unit is nearly always a multiple of the other, and rounding the ratio keeps large counts
  // exact.
  const bool is_coarser = amount.tick >= tick;
  const long double ratio = is_coarser ? amount.tick / tick : tick / amount.tick;
  const long double rounded_ratio =
      RoundIfNearInteger(ratio, 4 * std::numeric_limits<long double>::epsilon() * ratio);
  return is_coarser ? amount.count * rounded_ratio : amount.count / rounded_ratio;
}

ScopedCallSite::ScopedCallSite(const CallSite& call_site)
    : outer_(std::exchange(current_call_site, call_site)) {}
ScopedCallSite::~ScopedCallSite() { current_call_site = outer_; }

Scope Scope::WithTolerance(const Tolerance& inner) const {
  Scope scope = *this;
  if (inner.absolute || inner.relative) scope.tolerance = inner;
  return scope;
}

// The call site is cleared, so that a check inside the subject does not take it too.
Plan::Plan(bool is_statistical)
    : statistical(is_statistical), call_site(std::exchange(current_call_site, {})) {}
Plan::Plan(const Plan&) = default;
Plan& Plan::operator=(const Plan&) = default;
Plan::~Plan() = default;

void Plan::DeclareSweep(const std::vector<std::string>& sweep_strengths) {
  strengths = sweep_strengths;
  if (strengths.empty()) error = {ErrorCode::kEmptySweep};
}

// The call's text has each Of(...) once, and in a sweep each On(...) too.
void Plan::BeginFollowUp(std::size_t arm_index) {
  follow_up_count = arm_index;
  output_members.clear();
  if (!strengths.empty()) input_members.clear();
}

void Plan::AddClaim(ExactClaim claim, Amount shift, const Scope& scope, OutputDescription output) {
  const long double tick = output.tick;
  const std::optional<Amount>& within = scope.tolerance.absolute;
  if (tick == 0 && (shift.tick != 0 || (within && within->tick != 0))) {
    error = {ErrorCode::kDurationWithoutUnit};
  } else {
    claim.shift = ConvertToOutputUnit(shift, tick);
    if (within) claim.within = ConvertToOutputUnit(*within, tick);
  }
  claim.within_relative = scope.tolerance.relative;
  claim.statistic = scope.statistic;
  claim.quantile = scope.quantile;
  claim.pooled = scope.pooled;
  claim.marginals = scope.marginals;
  if (!error) error = ValidateClaim(claim, output.has_numbers);
  claims.push_back({claim, scope.member, tick, std::string(scope.name), std::move(output.layout),
                    follow_up_count});
  if (scope.weights == nullptr) return;
  claims.back().weights = *scope.weights;
  if (!error) error = ValidateWeights(*scope.weights);
}

int Plan::AddOutputMember(int parent, std::string_view name) {
  return AddMemberAccess(output_members, {parent, name});
}

int Plan::AddInputMember(int parent, std::string_view name) {
  return AddMemberAccess(input_members, {parent, name});
}

void Plan::AddStep(std::string_view pattern, std::string_view operand, int member) {
  TransformationStep step{"", "", member, false, "", follow_up_count};
  std::string* text = &step.prefix;
  for (const char character : pattern) {
    if (character == '@') {
      text = &step.suffix;
    } else if (character == '%') {
      *text += TruncateText(operand);
    } else {
      *text += character;
    }
  }
  steps.push_back(std::move(step));
}

void Plan::AddNamedStep(std::string_view name, int member) {
  steps.push_back({std::string(name), "", member, true, "", follow_up_count});
}

void Plan::AddOption(const Option& option) { options.push_back(option); }

const ClaimEntry* Plan::FindClaim(Reference reference) const {
  const auto found = std::ranges::find(
      claims, reference, [](const ClaimEntry& entry) { return entry.claim.reference; });
  return found == claims.end() ? nullptr : &*found;
}

bool Plan::HasOracle() const {
  return std::ranges::any_of(
      claims, [](const ClaimEntry& entry) { return entry.claim.reference != Reference::kSource; });
}

void Plan::FinishDeclaration() {
  const std::vector<std::string> input_paths =
      ResolvePaths(call_site.arguments, input_members, "On");
  for (TransformationStep& step : steps) {
    if (step.member >= 0) step.target = input_paths[static_cast<std::size_t>(step.member)];
  }
  const std::vector<std::string> output_paths =
      ResolvePaths(call_site.arguments, output_members, "Of");
  for (std::size_t i = 0; i < claims.size(); ++i) {
    ClaimEntry& entry = claims[i];
    if (!error) error = ValidateEntry(*this, entry);
    if (!entry.name.empty() || entry.member < 0) continue;
    entry.name = output_paths[static_cast<std::size_t>(entry.member)];
    if (!entry.name.empty()) continue;
    entry.name = "the selected value";
    if (output_members.size() > 1)
      entry.name += " of relation " + std::to_string(i % GetClaimCountPerFollowUp() + 1);
  }
}

bool Plan::AcceptsInput(const void* input) const {
  for (const Option& option : options) {
    if (option.accepts != nullptr && !option.accepts(option.function, input)) return false;
  }
  return true;
}

std::string Plan::FormatInput(const void* input, std::string (*print)(const void*)) const {
  for (const Option& option : options) {
    if (option.describes != nullptr) return TruncateText(option.describes(option.function, input));
  }
  return TruncateText(print(input));
}

}  // namespace metamorph::internal
