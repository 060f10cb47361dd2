#ifndef METAMORPH_TESTS_BENCHMARKS_DISCOVERY_KNOWN_SUBJECTS_H_
#define METAMORPH_TESTS_BENCHMARKS_DISCOVERY_KNOWN_SUBJECTS_H_

// Subjects whose relations are known from mathematics, and their sources.

#include <metamorph/metamorph.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace known {

namespace mt = metamorph;

double Sine(double x);
double Cosine(double x);
double Tangent(double x);
double Absolute(double x);
double SquareRoot(double x);
double Exponential(double x);
double Logarithm(double x);
double LogarithmOfSuccessor(double x);
double Floor(double x);
inline const auto kReals = mt::Uniform(-10.0, 10.0);
inline const auto kPositiveReals = mt::LogUniform(0.01, 100.0);

struct Point {
  double x = 0;
  double y = 0;
};
double Hypotenuse(Point point);
double IgnoreY(Point point);
inline const auto kPoints =
    mt::StructOf(Point{}, mt::Member(&Point::x, kReals), mt::Member(&Point::y, kReals));

struct Integers {
  int a = 1;
  int b = 1;
};
int Gcd(Integers integers);
std::uint32_t Hash(Integers integers);
inline const auto kIntegers =
    mt::StructOf(Integers{}, mt::Member(&Integers::a, mt::Uniform(1, 1000)),
                 mt::Member(&Integers::b, mt::Uniform(1, 1000)));

double Minimum(const std::vector<double>& values);
double Average(const std::vector<double>& values);
std::vector<double> Sort(std::vector<double> values);
inline const auto kVectors = mt::VectorOf(kReals, mt::Uniform(1, 12));

struct VectorPair {
  std::vector<double> u;
  std::vector<double> v;
};
double Dot(const VectorPair& vectors);
inline const auto kVectorPairs =
    mt::StructOf(VectorPair{}, mt::Member(&VectorPair::u, mt::VectorOf(kReals, 5)),
                 mt::Member(&VectorPair::v, mt::VectorOf(kReals, 5)));

struct Normal {
  double mu = 0;
  double sigma = 1;
};
double DrawNormal(Normal normal, mt::Rng& rng);
double DrawLognormal(Normal normal, mt::Rng& rng);
inline const auto kNormals = mt::StructOf(Normal{}, mt::Member(&Normal::mu, mt::Uniform(-2.0, 2.0)),
                                          mt::Member(&Normal::sigma, mt::Uniform(0.2, 1.5)));

double DrawExponential(double rate, mt::Rng& rng);

struct Gamma {
  double shape = 1;
  double scale = 1;
};
double DrawGamma(Gamma gamma, mt::Rng& rng);
inline const auto kGammas =
    mt::StructOf(Gamma{}, mt::Member(&Gamma::shape, mt::LogUniform(1.0, 20.0)),
                 mt::Member(&Gamma::scale, mt::LogUniform(0.1, 10.0)));

// The end of a random walk with steps of at most 0.5 in time.
double SimulateBrownianMotion(double duration, mt::Rng& rng);
inline const auto kDurations = mt::Uniform(1.0, 8.0);

struct Queue {
  double arrival_rate = 1;
  double service_rate = 2;
};
// The mean wait of the first 30 customers of an M/M/1 queue.
double SimulateQueue(Queue queue, mt::Rng& rng);
inline const auto kQueues =
    mt::StructOf(Queue{}, mt::Member(&Queue::arrival_rate, mt::Uniform(1.0, 3.0)),
                 mt::Member(&Queue::service_rate, mt::Uniform(3.0, 6.0)));

struct BirthDeath {
  int start = 10;
  double birth_rate = 0.1;
  double death_rate = 0.11;
  double duration = 1;
};
int SimulateBirthDeath(BirthDeath model, mt::Rng& rng);
inline const auto kBirthDeaths =
    mt::StructOf(BirthDeath{}, mt::Member(&BirthDeath::start, mt::Uniform(5, 20)),
                 mt::Member(&BirthDeath::birth_rate, mt::Uniform(0.05, 0.15)),
                 mt::Member(&BirthDeath::death_rate, mt::Uniform(0.05, 0.15)),
                 mt::Member(&BirthDeath::duration, mt::Uniform(2.0, 5.0)));

struct Immigration {
  double immigration_rate = 1;
  double death_rate = 0.1;
  double duration = 1;
};
int SimulateImmigration(Immigration model, mt::Rng& rng);
inline const auto kImmigrations =
    mt::StructOf(Immigration{}, mt::Member(&Immigration::immigration_rate, mt::Uniform(1.0, 3.0)),
                 mt::Member(&Immigration::death_rate, mt::Uniform(0.05, 0.4)),
                 mt::Member(&Immigration::duration, mt::Uniform(2.0, 6.0)));

struct Window {
  double width = 1;
  double height = 1;
  double intensity = 1;
};
struct Tessellation {
  int line_count = 0;
  int polygon_count = 1;
};
Tessellation SimulateLineProcess(Window window, mt::Rng& rng);
inline const auto kWindows =
    mt::StructOf(Window{}, mt::Member(&Window::width, mt::Uniform(1.0, 3.0)),
                 mt::Member(&Window::height, mt::Uniform(1.0, 3.0)),
                 mt::Member(&Window::intensity, mt::Uniform(0.3, 1.2)));

// A loss system with retries, which takes about 10 microseconds: the subject that is timed.
struct CallCenter {
  int agent_count = 3;
  int line_count = 10;
  double call_rate = 1;
  double mean_talk_time = 1;
  double wrap_up_time = 0;
  double mean_timeout = 1;
  double retry_probability = 0;
  double duration = 50;
};
struct CallStatistics {
  int offered_count = 0;
  int lost_count = 0;
  double total_wait = 0;
};
CallStatistics SimulateCallCenter(const CallCenter& center, mt::Rng& rng);
inline const auto kCallCenters =
    mt::StructOf(CallCenter{}, mt::Member(&CallCenter::agent_count, mt::Uniform(2, 6)),
                 mt::Member(&CallCenter::line_count, mt::Uniform(2, 10)),
                 mt::Member(&CallCenter::call_rate, mt::Uniform(1.5, 3.0)),
                 mt::Member(&CallCenter::mean_talk_time, mt::Uniform(1.0, 3.0)),
                 mt::Member(&CallCenter::wrap_up_time, mt::Uniform(0.1, 0.5)),
                 mt::Member(&CallCenter::mean_timeout, mt::Uniform(1.0, 4.0)),
                 mt::Member(&CallCenter::retry_probability, mt::Uniform(0.1, 0.4)),
                 mt::Member(&CallCenter::duration, mt::Uniform(50.0, 80.0)));

}  // namespace known

#endif  // METAMORPH_TESTS_BENCHMARKS_DISCOVERY_KNOWN_SUBJECTS_H_
