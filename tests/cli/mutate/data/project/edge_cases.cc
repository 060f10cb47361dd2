#include "edge_cases.h"

#include <Eigen/Core>
#include <cassert>
#include <memory>
#include <utility>

Money GetMax(Money a, Money b) { return a < b ? b : a; }

// There is no operator-, so that mutant cannot compile. The compiler also names the caller's.
template <typename T>
T AddValues(T a, T b) {
  return a + b;
}
long ComputeTotal(Money a, Money b) { return AddValues(a, b).cents * 2; }

int UseMacros(int x) {
  assert(x >= 0);
  return SQUARE(x + 1) + LIMIT;
}

int UseLambdas(int x) {
  const auto add = [offset = x * 2](auto y) { return y + offset; };
  auto owner = std::make_unique<int>(x - 1);
  const std::unique_ptr<int> moved = x > 0 ? std::move(owner) : nullptr;
  return add(*moved) + static_cast<int>(add(0.5));
}

int UseStatements(int x) {
  std::array<char, kSize + 1> letters{1, 2, 3};
  const auto [low, high] = std::pair{x - 1, x + 1};
  switch (x % 3) {
    case 0 + 1:
      x += low;
      [[fallthrough]];
    case 2:
      x *= high;
      break;
    default:
      return -1;
  }
  if (x > 0)
    for (const char letter : letters) x += letter;
  else
    x = 0;
  do --x;
  while (x % 5 != 0);
  return x +
#ifdef NEVER_DEFINED
         1;
#else
         2;
#endif
}

// Nothing may come between the pragma and its loop, not even an iteration counter.
int SquareUnrolled(int x) {
#pragma GCC unroll 2
  for (bool again = true; again; again = {}) x *= x;
  return x;
}

std::string FormatGreeting(const std::string& name) {
  return name.empty() ? "nobody" : "hello " + name;
}

std::array<double, 2> AdvanceState(double x, double y) {
  const Eigen::Vector2d state(x, y);
  Eigen::Matrix2d rates;
  rates << 1, 2, 3, 4;
  const auto lazy = state + state;
  const Eigen::Vector2d next = lazy - 0.5 * (rates * state);
  return {next.x(), (next + state).sum()};
}
