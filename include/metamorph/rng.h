#ifndef METAMORPH_RNG_H_
#define METAMORPH_RNG_H_

#include <bit>
#include <cstdint>

#include "metamorph/internal/require_cxx20.h"

namespace metamorph {

// A standard 64-bit generator that costs nanoseconds to seed, so every run can have its own.
// The algorithm is xoshiro256++ (Blackman and Vigna, 2021), seeded through SplitMix64.
class Rng {
 public:
  using result_type = std::uint64_t;

  constexpr explicit Rng(std::uint64_t seed = 0)
      : seed_(seed),
        state_{Mix(seed + kStep), Mix(seed + 2 * kStep), Mix(seed + 3 * kStep),
               Mix(seed + 4 * kStep)} {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  constexpr result_type operator()() {
    auto& [a, b, c, d] = state_;
    const result_type drawn = std::rotl(a + d, 23) + a;
    const result_type shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    used_ = true;
    return drawn;
  }

  // An independent stream that depends only on this generator's seed and `id`, not on how much was
  // drawn. Give each patient or step its own, and the two sides of a check stay synchronised.
  constexpr Rng Fork(std::uint64_t id) const {
    used_ = true;
    return Rng(Derive(seed_, id));
  }

  // The seed of stream `id` under `seed`.
  static constexpr std::uint64_t Derive(std::uint64_t seed, std::uint64_t id) {
    return Mix(Mix(seed ^ 0x6a09e667f3bcc909) + (id + 1) * kStep);
  }

  // Whether anything was drawn or forked.
  constexpr bool used() const { return used_; }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t Mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t seed_;
  std::uint64_t state_[4];
  mutable bool used_ = false;
};

namespace internal {

// Boost.Random's draws, which unlike the standard library's are the same on every toolchain.
double DrawReal(Rng& rng, double low, double high);         // In [low, high).
std::uint64_t DrawUpTo(Rng& rng, std::uint64_t max_value);  // In [0, most].

}  // namespace internal
}  // namespace metamorph

#endif  // METAMORPH_RNG_H_
