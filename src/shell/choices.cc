#include "metamorph/internal/choices.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace metamorph::internal {
namespace {

// Generated input k < 64 sets choice k / 4 to its low end, its high end, 0 or 1.
constexpr std::int64_t kSpecialValueCount = 4;
constexpr std::int64_t kMaxBoundaryChoiceCount = 16;

}  // namespace

long double DrawWide(Rng& rng, const Dimension& dimension) {
  const auto& [kind, is_logarithmic, low, high] = dimension;
  const long double fraction = DrawReal(rng, 0, 1);
  // The integer k takes the interval [k, k + 1).
  const bool is_integer = kind == Dimension::Kind::kInteger;
  const long double end = is_integer ? high + 1 : high;
  const long double value = is_logarithmic
                                ? std::exp(std::lerp(std::log(low), std::log(end), fraction))
                                : std::lerp(low, end, fraction);
  return std::clamp(is_integer ? std::floor(value) : value, low, high);
}

ChoiceScope::ChoiceScope(const ChoiceControl* control, std::int64_t generated_index,
                         std::int64_t attempt, std::vector<Choice>* log)
    : outer_(std::exchange(active_, control == nullptr ? nullptr : this)),
      control_(control),
      log_(log) {
  if (control == nullptr) return;
  // Assume may reject a special value for good, so later attempts are random.
  if (control->tries_boundaries && attempt == 0 &&
      generated_index < kSpecialValueCount * kMaxBoundaryChoiceCount) {
    boundary_index_ = generated_index;
  }
  if (!control->records) log_ = nullptr;
  if (log_ != nullptr) log_->clear();
}

ChoiceScope::~ChoiceScope() { active_ = outer_; }

long double ChoiceScope::Choose(const Dimension& dimension, long double drawn,
                                std::vector<std::string> categories) {
  occurrence_ = choice_count_ > 0 && path_ == last_path_ ? occurrence_ + 1 : 0;
  last_path_ = path_;
  long double value = drawn;
  if (boundary_index_ >= 0 && boundary_index_ / kSpecialValueCount == choice_count_) {
    const long double special_values[] = {dimension.low, dimension.high, 0, 1};
    const long double special = special_values[boundary_index_ % kSpecialValueCount];
    if (special >= dimension.low && special <= dimension.high) value = special;
  }
  const auto matches = [this](const Choice& choice) {
    return choice.occurrence == occurrence_ && choice.name == path_;
  };
  const std::vector<Choice>& overrides = control_->overrides;
  // The position is the same, unless an earlier size has changed.
  auto match = overrides.begin() + std::min(choice_count_, std::ssize(overrides));
  if (match == overrides.end() || !matches(*match))
    match = std::ranges::find_if(overrides, matches);
  if (match != overrides.end() && match->dimension.kind == dimension.kind) {
    value = std::clamp(match->value, dimension.low, dimension.high);
  }
  ++choice_count_;
  const std::optional<long double> base = std::exchange(base_, std::nullopt);
  if (log_ != nullptr)
    log_->push_back({path_, occurrence_, dimension, value, base, std::move(categories)});
  return value;
}

void ChoiceName::Push(std::string_view member, std::size_t index, std::optional<long double> base) {
  std::string& path = scope_->path_;
  outer_size_ = path.size();
  if (member.empty()) {
    path.append("[").append(std::to_string(index)).append("]");
  } else {
    path.append(path.empty() ? "" : ".").append(member);
  }
  scope_->base_ = base;
}

}  // namespace metamorph::internal
