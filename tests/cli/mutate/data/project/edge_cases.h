// C++ constructs that are difficult to instrument with a run-time switch.
#pragma once

#include <array>
#include <compare>
#include <string>
#include <type_traits>

#define SQUARE(x) ((x) * (x))
#define LIMIT 10

template <typename T, int kPower = 2>
T Power(T x) {
  static_assert(kPower > 0);
  if constexpr (kPower == 1) {
    return x;
  } else {
    return x * Power<T, kPower - 1>(x);
  }
}

template <typename T>
T NeverInstantiated(T x) {
  return x + 1;
}

constexpr int Factorial(int n) { return n <= 1 ? 1 : n * Factorial(n - 1); }
static_assert(Factorial(4) == 24);
consteval int DoubleAtCompileTime(int n) { return 2 * n; }
inline constexpr int kSize = DoubleAtCompileTime(1) + 1;

struct Money {
  long cents = 1;
  int flags : 3 = 0;
  friend Money operator+(Money a, Money b) { return {a.cents + b.cents}; }
  auto operator<=>(const Money&) const = default;
};

Money GetMax(Money a, Money b);
long ComputeTotal(Money a, Money b);
int UseMacros(int x);
int UseLambdas(int x);
int UseStatements(int x);
int SquareUnrolled(int x);
std::string FormatGreeting(const std::string& name);
std::array<double, 2> AdvanceState(double x, double y);
