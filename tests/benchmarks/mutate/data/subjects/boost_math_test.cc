#include <gtest/gtest.h>

#include <boost/math/quadrature/trapezoidal.hpp>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

namespace tools = boost::math::tools;

TEST(Brent, FindsTheMinimumOfTheCosine) {
  const auto cosine = [](double x) { return std::cos(x); };
  EXPECT_NEAR(tools::brent_find_minima(cosine, 1.0, 6.0, 26).first, std::acos(-1.0), 1e-6);
}

TEST(Toms748, FindsACubeRoot) {
  const auto excess = [](double x) { return x * x * x - 10; };
  boost::uintmax_t calls = 50;
  const auto root = tools::toms748_solve(excess, 0.0, 9.0, tools::eps_tolerance<double>(), calls);
  EXPECT_NEAR(root.first, std::cbrt(10.0), 1e-12);
  EXPECT_LT(calls, 20U);
}

TEST(Trapezoidal, IntegratesTheExponential) {
  const auto growth = [](double x) { return std::exp(x); };
  EXPECT_NEAR(boost::math::quadrature::trapezoidal(growth, 1.0, 3.0), growth(3) - growth(1), 1e-5);
}
