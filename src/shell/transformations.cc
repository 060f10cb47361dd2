// The parts of the transformations that do not depend on user types.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "metamorph/internal/invoke.h"
#include "metamorph/internal/sequences.h"
#include "metamorph/internal/transform.h"
#include "metamorph/internal/typed_experiments.h"

namespace metamorph::internal {

AnyEngine::AnyEngine(Rng& rng) : seed_(rng()) {}

AnyEngine::~AnyEngine() {
  if (engine_ != nullptr) destroy_(engine_);
}

bool AnyEngine::WasUsed() const { return is_unused_ == nullptr || !is_unused_(engine_, seed_); }

void ViewGuard::SaveBytes(void* data, std::size_t size) {
  if (size > 0) saved_.emplace_back(data, std::string(static_cast<const char*>(data), size));
}

ViewGuard::~ViewGuard() {
  // Unchanged data is not written, since other threads may be reading it.
  for (const auto& [data, bytes] : saved_) {
    if (std::memcmp(data, bytes.data(), bytes.size()) != 0)
      std::memcpy(data, bytes.data(), bytes.size());
  }
}

std::vector<std::size_t> DrawPermutation(std::size_t size, Rng& rng) {
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  // std::shuffle differs between toolchains.
  while (size > 1 && std::ranges::is_sorted(order)) {
    for (std::size_t i = size - 1; i > 0; --i) std::swap(order[i], order[DrawUpTo(rng, i)]);
  }
  return order;
}

long double RoundIfNearInteger(long double result, long double tolerance) {
  // A fraction above 1e-3 is never rounding error, however large the result.
  const long double whole = std::round(result);
  return std::abs(result - whole) <= std::min(tolerance, 1e-3L) ? whole : result;
}

void ThrowInexactConversion(long double result, long double low, long double high) {
  if (result >= low && result <= high)
    ThrowError(ErrorCode::kFractionalResult, {static_cast<double>(result)});
  ThrowError(ErrorCode::kResultOutOfRange,
             {FormatRoundTrip(result), FormatRoundTrip(low), FormatRoundTrip(high)});
}

void ValidateIntegralInput(double input) {
  if (input != std::floor(input)) ThrowError(ErrorCode::kFractionalInput, {input});
}

}  // namespace metamorph::internal
