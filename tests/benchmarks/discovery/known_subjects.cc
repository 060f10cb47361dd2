#include "known_subjects.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace known {
namespace {

double DrawUniform(mt::Rng& rng) { return std::uniform_real_distribution<double>()(rng); }

// The count at `duration` of a process that gains 1 at rate gain + birth x, and loses 1 at death x.
int SimulateJumps(int count, double gain, double birth, double death, double duration,
                  mt::Rng& rng) {
  for (double time = 0;;) {
    const double up = gain + birth * count;
    const double total = up + death * count;
    if (total == 0) return count;
    time += DrawExponential(total, rng);
    if (time > duration) return count;
    count += DrawUniform(rng) * total < up ? 1 : -1;
  }
}

}  // namespace

double Sine(double x) { return std::sin(x); }
double Cosine(double x) { return std::cos(x); }
double Tangent(double x) { return std::tan(x); }
double Absolute(double x) { return std::abs(x); }
double SquareRoot(double x) { return std::sqrt(x); }
double Exponential(double x) { return std::exp(x); }
double Logarithm(double x) { return std::log10(x); }
double LogarithmOfSuccessor(double x) { return std::log1p(x); }
double Floor(double x) { return std::floor(x); }
double Hypotenuse(Point point) { return std::hypot(point.x, point.y); }
double IgnoreY(Point point) { return std::erf(point.x / 4); }
int Gcd(Integers integers) { return std::gcd(integers.a, integers.b); }

std::uint32_t Hash(Integers integers) {
  return static_cast<std::uint32_t>(mt::Rng::Derive(static_cast<std::uint64_t>(integers.a),
                                                    static_cast<std::uint64_t>(integers.b)));
}

double Minimum(const std::vector<double>& values) { return std::ranges::min(values); }

double Average(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::vector<double> Sort(std::vector<double> values) {
  std::ranges::sort(values);
  return values;
}

double Dot(const VectorPair& vectors) {
  const auto size = std::min(std::ssize(vectors.u), std::ssize(vectors.v));
  return std::inner_product(vectors.u.begin(), vectors.u.begin() + size, vectors.v.begin(), 0.0);
}

double DrawNormal(Normal normal, mt::Rng& rng) {
  return std::normal_distribution(normal.mu, normal.sigma)(rng);
}
double DrawLognormal(Normal normal, mt::Rng& rng) {
  return std::lognormal_distribution(normal.mu, normal.sigma)(rng);
}
double DrawExponential(double rate, mt::Rng& rng) {
  return std::exponential_distribution(rate)(rng);
}
double DrawGamma(Gamma gamma, mt::Rng& rng) {
  return std::gamma_distribution(gamma.shape, gamma.scale)(rng);
}

double SimulateBrownianMotion(double duration, mt::Rng& rng) {
  const int step_count = static_cast<int>(std::ceil(duration / 0.5));
  std::normal_distribution step(0.0, std::sqrt(duration / step_count));
  double position = 0;
  for (int i = 0; i < step_count; ++i) position += step(rng);
  return position;
}

double SimulateQueue(Queue queue, mt::Rng& rng) {
  constexpr int kCustomerCount = 30;
  double wait = 0;
  double total_wait = 0;
  for (int i = 1; i < kCustomerCount; ++i) {
    wait += DrawExponential(queue.service_rate, rng);
    wait = std::max(0.0, wait - DrawExponential(queue.arrival_rate, rng));
    total_wait += wait;
  }
  return total_wait / kCustomerCount;
}

int SimulateBirthDeath(BirthDeath model, mt::Rng& rng) {
  return SimulateJumps(model.start, 0, model.birth_rate, model.death_rate, model.duration, rng);
}

int SimulateImmigration(Immigration model, mt::Rng& rng) {
  return SimulateJumps(0, model.immigration_rate, 0, model.death_rate, model.duration, rng);
}

// Lines are drawn in the circumscribed circle. Each that meets the window adds a polygon, and so
// does each crossing in it.
Tessellation SimulateLineProcess(Window window, mt::Rng& rng) {
  const double radius = std::hypot(window.width, window.height) / 2;
  const int circle_count =
      std::poisson_distribution(2 * std::numbers::pi * radius * window.intensity)(rng);
  std::vector<std::array<double, 3>> lines;  // cos, sin and distance.
  Tessellation tessellation;
  for (int i = 0; i < circle_count; ++i) {
    const double angle = 2 * std::numbers::pi * DrawUniform(rng);
    const double a = std::cos(angle);
    const double b = std::sin(angle);
    const double distance = radius * DrawUniform(rng);
    if (2 * distance > window.width * std::abs(a) + window.height * std::abs(b)) continue;
    for (const auto& [c, d, other_distance] : lines) {
      const double determinant = std::abs(a * d - b * c);
      if (2 * std::abs(distance * d - other_distance * b) < window.width * determinant &&
          2 * std::abs(a * other_distance - c * distance) < window.height * determinant)
        ++tessellation.polygon_count;
    }
    lines.push_back({a, b, distance});
    ++tessellation.line_count;
    ++tessellation.polygon_count;
  }
  return tessellation;
}

CallStatistics SimulateCallCenter(const CallCenter& center, mt::Rng& rng) {
  std::vector<double> free_times(static_cast<std::size_t>(center.agent_count));
  std::vector<double> queue_exits;
  CallStatistics statistics;
  for (double time = DrawExponential(center.call_rate, rng); time < center.duration;
       time += DrawExponential(center.call_rate, rng)) {
    ++statistics.offered_count;
    std::erase_if(queue_exits, [time](double exit) { return exit <= time; });
    double& free_time = *std::ranges::min_element(free_times);
    double timeout = center.mean_timeout * DrawExponential(1, rng);
    if (DrawUniform(rng) < center.retry_probability) timeout *= 2;
    const bool has_line = std::ssize(queue_exits) < center.line_count;
    const double wait = has_line ? std::clamp(free_time - time, 0.0, timeout) : 0;
    statistics.total_wait += wait;
    queue_exits.push_back(time + wait);
    if (has_line && wait < timeout) {
      free_time =
          time + wait + center.mean_talk_time * DrawExponential(1, rng) + center.wrap_up_time;
    } else {
      ++statistics.lost_count;
    }
  }
  return statistics;
}

}  // namespace known
