#include <gtest/gtest.h>

#include <fstream>

int AddTip(int fare);

// The other test program has a test of the same name, and another working directory.
TEST(Total, IncludesEveryFare) {
  int expected = 0;
  std::ifstream("expected_fare.txt") >> expected;
  EXPECT_EQ(AddTip(100), expected);
}
