// The recipes of docs/cookbook.md that relate three or more runs.

#include <metamorph/metamorph.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace {

namespace mt = metamorph;

struct Contract {
  double spot = 100;
  double strike = 100;
  double rate = 0.03;
  double volatility = 0.2;
  bool is_call = true;
};

// The discounted payoff of one path, after one year.
double DrawPayoff(const Contract& contract, mt::Rng& rng) {
  const auto [spot, strike, rate, volatility, is_call] = contract;
  const double drift = rate - volatility * volatility / 2;
  const double price = spot * std::exp(drift + volatility * std::normal_distribution<>()(rng));
  return std::exp(-rate) * std::max(0.0, is_call ? price - strike : strike - price);
}

TEST(Cookbook, Convexity) {
  const auto raise_strike = [](double step) { return mt::On(&Contract::strike, mt::Add(step)); };
  EXPECT_STAT_METAMORPHIC(DrawPayoff, Contract(), mt::FollowUps(raise_strike(5), raise_strike(10)),
                          mt::Mean(mt::LinearCombination({1, -2, 1}, mt::AtLeast(0))));
}

TEST(Cookbook, PutCallParity) {
  const auto contracts =
      mt::StructOf(Contract(), mt::Member(&Contract::strike, mt::Uniform(50.0, 150.0)),
                   mt::Member(&Contract::rate, mt::Uniform(0.0, 0.1)));
  const auto make_put = [](Contract& contract) { contract.is_call = false; };
  const auto forward = [](const Contract& c) { return c.spot - c.strike * std::exp(-c.rate); };
  EXPECT_STAT_METAMORPHIC(DrawPayoff, contracts, make_put,
                          mt::Mean(mt::LinearCombination({1, -1}, mt::EqualTo(forward))));
}

// dX = X dt + 0.2 X dW on [0, 1], from X = 1. Every step count sums the same 32 increments of W.
double SolveByEuler(int step_count, mt::Rng& rng) {
  constexpr int kIncrementCount = 32;
  std::normal_distribution<> draw_increment(0, std::sqrt(1.0 / kIncrementCount));
  double x = 1;
  for (int step = 0; step < step_count; ++step) {
    double noise = 0;
    for (int i = 0; i < kIncrementCount / step_count; ++i) noise += draw_increment(rng);
    x += x / step_count + 0.2 * x * noise;
  }
  return x;
}

// The mean is (1 + 1 / n)^n, so the two combinations have the means 0.0060 and 0.084.
TEST(Cookbook, TheOrderOfConvergence) {
  const auto refinements = mt::FollowUps(mt::Multiply(2), mt::Multiply(4));
  const auto has_order = [](int order) {
    const double ratio = std::pow(2, order);
    return mt::Mean(mt::LinearCombination({1, -1 - ratio, ratio}, mt::EqualTo(0).Within(0.01)));
  };
  EXPECT_STAT_METAMORPHIC(SolveByEuler, 8, refinements, has_order(1));
  EXPECT_VIOLATED(mt::CheckStat(SolveByEuler, 8, refinements, has_order(2)));
}

}  // namespace
