// The examples of docs/finding-relations.md and docs/reference.md.

#include <metamorph/metamorph.h>

#include <memory>
#include <numeric>
#include <string>
#include <vector>

struct Canvas {
  std::shared_ptr<int[]> pixel{new int[1]{}};
};

Canvas Clone(const Canvas& canvas) { return {std::shared_ptr<int[]>(new int[1]{canvas.pixel[0]})}; }

template <>
struct metamorph::InputTraits<Canvas> {
  static Canvas Copy(const Canvas& canvas) { return Clone(canvas); }
  static bool Equal(const Canvas& a, const Canvas& b) { return a.pixel[0] == b.pixel[0]; }
  static std::string Print(const Canvas& canvas) { return std::to_string(canvas.pixel[0]); }
};

namespace {

namespace mt = metamorph;

double SumPrices(const std::vector<double>& prices) {
  return std::accumulate(prices.begin(), prices.end(), 0.0);
}

TEST(FindingRelations, HoldsForEachOfSixClasses) {
  const auto price_lists = mt::VectorOf(mt::Uniform(1.0, 50.0), 8);
  EXPECT_METAMORPHIC(SumPrices, price_lists, mt::Add(1), mt::ShiftedBy(8));      // Additive
  EXPECT_METAMORPHIC(SumPrices, price_lists, mt::Multiply(2), mt::ScaledBy(2));  // Multiplicative
  EXPECT_METAMORPHIC(SumPrices, price_lists, mt::Permute(), mt::Unchanged());    // Permutative
  EXPECT_METAMORPHIC(SumPrices, price_lists, mt::Negate(), mt::ScaledBy(-1));    // Invertive
  EXPECT_METAMORPHIC(SumPrices, price_lists, mt::Append(5), mt::ShiftedBy(5));   // Inclusive
  EXPECT_METAMORPHIC(SumPrices, price_lists, mt::RemoveOne(), mt::Decreases());  // Exclusive
}

TEST(Reference, InputTraits) {
  const auto paint = [](Canvas& canvas) { ++canvas.pixel[0]; };
  const auto read = [](const Canvas& canvas) { return canvas.pixel[0]; };
  EXPECT_METAMORPHIC(read, Canvas(), paint, mt::ShiftedBy(1));
}

}  // namespace
