#include "edge_cases.h"

#include <gtest/gtest.h>

TEST(EdgeCases, Templates) {
  EXPECT_EQ(Power(3), 9);
  EXPECT_EQ((Power<double, 3>(0.5)), 0.125);
}

TEST(EdgeCases, Constexpr) {
  std::array<int, Factorial(3)> sized{};
  EXPECT_EQ(Factorial(static_cast<int>(sized.size())), 720);
}

TEST(EdgeCases, Operators) {
  EXPECT_EQ(GetMax({3}, {5}).cents, 5);
  EXPECT_EQ(ComputeTotal({3}, {}), 8);
  EXPECT_EQ(FormatGreeting("you"), "hello you");
}

TEST(EdgeCases, Macros) { EXPECT_EQ(UseMacros(2), 19); }
TEST(EdgeCases, Lambdas) { EXPECT_EQ(UseLambdas(3), 14); }
TEST(EdgeCases, Statements) { EXPECT_EQ(UseStatements(4), 42); }
TEST(EdgeCases, Pragmas) { EXPECT_EQ(SquareUnrolled(3), 9); }
TEST(EdgeCases, Eigen) { EXPECT_EQ(AdvanceState(1, 2), (std::array{-0.5, 1.0})); }
