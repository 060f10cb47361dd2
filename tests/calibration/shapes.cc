#include "calibration/shapes.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>

namespace metamorph::calibration {
namespace {

double ExponentialQuantile(double u) { return -std::log1p(-u); }

// Student's t with 4 degrees of freedom has a quantile function in closed form.
double StudentQuantile(double u) {
  const double root = std::sqrt(4 * u * (1 - u));
  const double ratio = std::cos(std::acos(root) / 3) / root;
  return std::copysign(2 * std::sqrt(std::max(0.0, ratio - 1)), u - 0.5);
}

double PoissonQuantile(double u) {
  int count = 0;
  for (double mass = std::exp(-3.0); u > mass && count < 40; mass *= 3.0 / ++count) u -= mass;
  return count;
}

// The mean wait of 100 customers at one server that is busy 98% of the time, from a table of
// simulated days.
double QueueWaitQuantile(double u) {
  static const std::vector<double> days = [] {
    Rng rng(1);
    std::vector<double> means(8192);
    for (double& mean : means) {
      double wait = 0;
      for (int customer = 0; customer < 100; ++customer) {
        const double service = 0.98 * ExponentialQuantile(DrawUniform(rng));
        wait = std::max(0.0, wait + service - ExponentialQuantile(DrawUniform(rng)));
        mean += wait / 100;
      }
    }
    std::ranges::sort(means);
    return means;
  }();
  const double index = u * static_cast<double>(days.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(index), days.size() - 2);
  return std::lerp(days[below], days[below + 1], index - static_cast<double>(below));
}

// The midpoint rule over the logit of the level, which resolves both tails.
void IntegrateMoments(Shape& shape) {
  constexpr int kSteps = 100'000;
  const double origin = shape.quantile(0.5);
  double mass = 0;
  double sum = 0;
  double squares = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double u = 1 / (1 + std::exp(30 - 60 * (step + 0.5) / kSteps));
    const double value = shape.quantile(u) - origin;
    mass += u * (1 - u);
    sum += u * (1 - u) * value;
    squares += u * (1 - u) * value * value;
  }
  shape.mean = origin + sum / mass;
  shape.deviation = std::sqrt(squares / mass - sum * sum / mass / mass);
}

std::vector<Shape> MakeShapes() {
  using enum Shape::Moments;
  constexpr double kPi = std::numbers::pi;
  std::vector<Shape> shapes = {
      {"normal", NormalQuantile},
      {"exponential", ExponentialQuantile},
      {"uniform", [](double u) { return u; }},
      {"lognormal", [](double u) { return std::exp(NormalQuantile(u)); }},
      {"left-skewed", [](double u) { return 10 + std::log(u); }},
      {"Student t4", StudentQuantile},
      {"U-shaped", [](double u) { return -std::cos(kPi * u); }},
      {"busy queue", QueueWaitQuantile},
      {"two modes", [](double u) { return u < 0.5 ? u : 10 + u; }},
      {"three modes", [](double u) { return u + (u < 0.1 ? -20 : (u < 0.9 ? 0 : 50)); }},
      {"1% stalls", [](double u) { return u < 0.99 ? u : 100 * u; }},
      {"huge offset", [](double u) { return 1e12 + NormalQuantile(u); }},
      {"tiny scale", [](double u) { return 1e-20 * ExponentialQuantile(u); }},
      {"wide lognormal", [](double u) { return std::exp(1.5 * NormalQuantile(u)); }, kMean},
      {"Pareto 2.5", [](double u) { return std::pow(1 - u, -0.4); }, kMean},
      {"Cauchy", [](double u) { return std::tan(kPi * (u - 0.5)); }, kNone},
      {"5% infinite",
       [](double u) { return u < 0.95 ? u : std::numeric_limits<double>::infinity(); }, kNone,
       false},
      {"90% zeros", [](double u) { return u < 0.9 ? 0 : ExponentialQuantile(10 * u - 9); },
       kVariance, false},
      {"98% rounding error", [](double u) { return u < 0.98 ? 1e-16 * u : 50 * u - 49; }, kVariance,
       false},
      {"tenths", [](double u) { return std::floor(30 * u) * 0.1; }, kVariance, false},
      {"coin", [](double u) { return std::floor(2 * u); }, kVariance, false, true},
      {"die", [](double u) { return std::ceil(6 * u); }, kVariance, false, true},
      {"Poisson", PoissonQuantile, kVariance, false, true},
      {"geometric", [](double u) { return std::floor(4 * ExponentialQuantile(u)); }, kVariance,
       false, true},
      {"1% event", [](double u) { return u < 0.99 ? 0.0 : 1.0; }, kVariance, false, true},
  };
  for (Shape& shape : shapes) {
    if (shape.moments != kNone) IntegrateMoments(shape);
  }
  return shapes;
}

template <class Item>
const Item& FindByName(const std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found == items.end()) throw std::invalid_argument("Unknown name: " + std::string(name));
  return *found;
}

}  // namespace

double NormalQuantile(double level) {
  using Fast = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * level, Fast());
}

const std::vector<Shape>& GetShapes() {
  static const std::vector<Shape> shapes = MakeShapes();
  return shapes;
}

const Shape& FindShape(std::string_view name) { return FindByName(GetShapes(), name); }

const std::vector<Coupling>& GetCouplings() {
  static const std::vector<Coupling> couplings = {
      {"independent", [](double, Rng& rng) { return DrawUniform(rng); }},
      {"shared", [](double u, Rng&) { return u; }},
      // The two streams fall out of step in 1 run in 20.
      {"slipping",
       [](double u, Rng& rng) { return DrawUniform(rng) < 0.05 ? DrawUniform(rng) : u; }},
      // Nearly always a little higher, and rarely far lower: this fools the paired textbook tests.
      {"rotated", [](double u, Rng&) { return u < 127.0 / 128 ? u + 1.0 / 128 : u - 127.0 / 128; }},
      {"mirrored", [](double u, Rng&) { return 1 - u; }},
  };
  return couplings;
}

const Coupling& FindCoupling(std::string_view name) { return FindByName(GetCouplings(), name); }

}  // namespace metamorph::calibration
