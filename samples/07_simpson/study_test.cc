// The two test sets of Hook and Kelly's study. Each test records its integral, so that mutation
// analysis can measure how far a mutant moves it.
#include <gtest/gtest.h>
#include <metamorph/rng.h>
#include <metamorph/sensitivity.h>

#include <array>
#include <cmath>
#include <numbers>
#include <ostream>
#include <vector>

#include "simpson.h"

namespace simpson {
namespace {

namespace mt = metamorph;
using std::numbers::pi;

struct Integrand {
  const char* name;
  double (*value)(double);
  double (*antiderivative)(double);
  double max_fourth_derivative;  // A bound on its magnitude between -10 and 10.
};

constexpr Integrand kSine = {"sin x", [](double x) { return std::sin(x); },
                             [](double x) { return -std::cos(x); }, 1};
constexpr Integrand kParabola = {"x^2 - 1", [](double x) { return x * x - 1; },
                                 [](double x) { return x * x * x / 3 - x; }, 0};
constexpr Integrand kCubic = {"x^3", [](double x) { return x * x * x; },
                              [](double x) { return x * x * x * x / 4; }, 0};
constexpr Integrand kExponential = {"exp(x / 4)", [](double x) { return std::exp(x / 4); },
                                    [](double x) { return 4 * std::exp(x / 4); }, 0.05};

struct TestCase {
  Integrand f;
  double from;
  double to;
  int panel_count;
};

std::ostream& operator<<(std::ostream& out, const TestCase& test_case) {
  return out << test_case.f.name << " from " << test_case.from << " to " << test_case.to
             << ", panels: " << test_case.panel_count;
}

std::vector<TestCase> MakeRandomCases() {
  mt::Rng rng(1);
  const auto draw_endpoint = [&] { return static_cast<double>(rng() % 20'001) / 1000 - 10; };
  std::vector<TestCase> cases(200);
  for (TestCase& test_case : cases) {
    test_case = {std::array{kSine, kParabola, kCubic, kExponential}[rng() % 4], draw_endpoint(),
                 draw_endpoint(), static_cast<int>(1 + rng() % 1000)};
  }
  return cases;
}

std::vector<TestCase> MakeDesignedCases() {
  struct Integral {
    Integrand f;
    double from;
    double to;
  };
  const Integral integrals[] = {
      // On one side of the axis.
      {kSine, 0, pi},
      {kSine, 0.5, 2},
      {kParabola, 2, 5},
      {kCubic, -3, -1},
      {kExponential, 0, 1},
      // Symmetric about zero.
      {kParabola, -1, 1},
      {kParabola, -3, 3},
      {kExponential, -10, 10},
      // Backwards, and very narrow.
      {kExponential, 2, -1},
      {kCubic, 1, 1.001},
      // Across the axis.
      {kSine, -1, 2},
      {kParabola, 0, 3},
      {kCubic, -1, 2},
      // Across the axis, with parts that nearly cancel.
      {kSine, -1, 1.001},
      {kSine, 0, 6.28},
      {kParabola, 0, 1.73},
      {kCubic, -2, 2.001},
  };
  std::vector<TestCase> cases;
  for (const auto& [f, from, to] : integrals) {
    for (const int panel_count : {1, 2, 3, 1000}) cases.push_back({f, from, to, panel_count});
  }
  return cases;
}

class Study : public testing::TestWithParam<TestCase> {};

TEST_P(Study, IsWithinTheErrorBound) {
  const auto& [f, from, to, panel_count] = GetParam();
  const double integral = Integrate(f.value, from, to, panel_count);
  mt::RecordOutput(testing::PrintToString(GetParam()), integral);

  const double width = std::abs(to - from);
  const double bound =
      width * std::pow(width / (2 * panel_count), 4) * f.max_fourth_derivative / 180;
  EXPECT_NEAR(integral, f.antiderivative(to) - f.antiderivative(from), bound + 1e-9);
}

INSTANTIATE_TEST_SUITE_P(Random, Study, testing::ValuesIn(MakeRandomCases()));
INSTANTIATE_TEST_SUITE_P(Designed, Study, testing::ValuesIn(MakeDesignedCases()));

}  // namespace
}  // namespace simpson
