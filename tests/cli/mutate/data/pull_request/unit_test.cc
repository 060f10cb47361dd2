#include <gtest/gtest.h>

int ComputeFare(int distance);
int ApplyDiscount(int fare);
int SumFares(int count);
bool IsFree(int age);

namespace {

class FunctionTest : public testing::Test {
 public:
  explicit FunctionTest(void (*body)()) : body_(body) {}
  void TestBody() override { body_(); }

 private:
  void (*body_)();
};

bool Register(const char* name, void (*body)()) {
  return testing::RegisterTest("Fare", name, nullptr, nullptr, __FILE__, __LINE__,
                               [body]() -> testing::Test* { return new FunctionTest(body); });
}

// With a wildcard for each separator, some names also match another test.
const bool kIsRegistered = Register("zone-included", [] { EXPECT_EQ(ComputeFare(2), 500); }) &&
                           Register("zone:included", [] { EXPECT_EQ(ApplyDiscount(500), 450); }) &&
                           Register("zone_excluded", [] { FAIL(); }) &&
                           Register("zone-excluded", [] {}) &&
                           Register("gebührenfrei", [] { EXPECT_TRUE(IsFree(1)); });

TEST(Total, IncludesEveryFare) { EXPECT_EQ(SumFares(2), 702); }

}  // namespace
