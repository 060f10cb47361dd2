#include "metamorph/rng.h"

#include <boost/random/uniform_int_distribution.hpp>
#include <boost/random/uniform_real_distribution.hpp>

namespace metamorph::internal {
namespace {

// The 53 bits of a double's significand. Converting 64 bits needs an unpredictable branch.
struct Top53Bits {
  using result_type = Rng::result_type;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return Rng::max() >> 11; }
  result_type operator()() { return rng() >> 11; }

  Rng& rng;
};

}  // namespace

double DrawReal(Rng& rng, double low, double high) {
  Top53Bits bits{rng};
  // Boost redraws until the value is below `high`, which an empty range never gives.
  return low == high ? low : boost::random::uniform_real_distribution<double>(low, high)(bits);
}

std::uint64_t DrawUpTo(Rng& rng, std::uint64_t max_value) {
  return boost::random::uniform_int_distribution<std::uint64_t>(0, max_value)(rng);
}

}  // namespace metamorph::internal
