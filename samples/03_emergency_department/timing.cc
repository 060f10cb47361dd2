#include "timing.h"

#include <boost/random/triangle_distribution.hpp>
#include <boost/random/uniform_01.hpp>

namespace ed {

double DrawTime(const Duration& time, metamorph::Rng& rng) {
  const double width = time.high - time.low;
  // Also covers an empty range, by whose width a triangular draw would divide.
  if (width == 0) return time.low;
  if (time.shape == Duration::Shape::kTriangular) {
    return boost::random::triangle_distribution<double>(time.low, time.mode, time.high)(rng);
  }
  return time.low + width * boost::random::uniform_01<double>()(rng);
}

}  // namespace ed
