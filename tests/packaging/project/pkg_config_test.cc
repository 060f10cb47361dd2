#include <metamorph/metamorph.h>

namespace mt = metamorph;

TEST(Square, IsEven) {
  EXPECT_METAMORPHIC([](double x) { return x * x; }, 3.0, mt::Multiply(-1), mt::Unchanged());
}
