// Each failure here prints a random input, which shows the seed that its assertion had.

#include <metamorph/metamorph.h>

#include <string>

namespace {

namespace mt = metamorph;

// Unlike a built-in source, it is not shrunk.
double DrawInput(mt::Rng& rng) { return static_cast<double>(rng() >> 32); }

void RunFailingCheck(auto... options) {
  EXPECT_METAMORPHIC([](double x) { return x; }, mt::Generate(DrawInput), mt::Add(1),
                     mt::Unchanged(), options...);
}

TEST(Plain, One) { RunFailingCheck(); }

TEST(Plain, Two) {
  RunFailingCheck();
  RunFailingCheck();
}

TEST(Plain, Seeded) { RunFailingCheck(mt::Seed(7)); }

TEST(Plain, Statistical) {
  EXPECT_STAT_METAMORPHIC([](double x, mt::Rng& rng) { return x + static_cast<double>(rng() % 4); },
                          mt::Uniform(0.0, 1.0), mt::Add(1), mt::Unchanged(), mt::Cases(1));
}

TEST(Plain, DISABLED_Off) { RunFailingCheck(); }

TEST(Plain, PrintsTheSkipMarker) {
  EXPECT_METAMORPHIC(&std::string::size, "[  SKIPPED ]", mt::Append('!'), mt::Unchanged());
}

class Fixture : public testing::TestWithParam<int> {};
TEST_P(Fixture, Parameterised) { RunFailingCheck(); }
INSTANTIATE_TEST_SUITE_P(Some, Fixture, testing::Values(1, 2));

template <class T>
class Typed : public testing::Test {};
using Types = testing::Types<int, float>;
TYPED_TEST_SUITE(Typed, Types, );
TYPED_TEST(Typed, Fails) { RunFailingCheck(); }

class SpecialCharacters : public testing::Test {
  void TestBody() override { RunFailingCheck(); }
};

[[maybe_unused]] const auto* const kSpecialCharacters =
    testing::RegisterTest("Awkward", "it's a-b: $(echo no) `x` \"y\"", nullptr, nullptr, __FILE__,
                          __LINE__, [] { return new SpecialCharacters; });

}  // namespace
