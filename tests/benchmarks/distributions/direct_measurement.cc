// Measures each finding of docs/sampler-findings.md without metamorph: the mean of a statistic over
// 100,000 draws, beside its exact value.

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/math/special_functions/beta.hpp>
#include <boost/random.hpp>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ext/random>
#include <functional>
#include <limits>
#include <random>

#ifdef METAMORPH_HAS_GSL
#include <gsl/gsl_randist.h>
#endif

namespace {

constexpr int kDrawCount = 100'000;

// Runs in a child process with a CPU limit, because some samplers do not return.
void Measure(const char* expression, double expected, const std::function<double()>& draw) {
  std::printf("%s\n    expected %.4g, ", expression, expected);
  std::fflush(stdout);
  static auto* const shared_draw_count = static_cast<volatile int*>(
      mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  const pid_t child = fork();
  if (child == 0) {
    const rlimit cpu_seconds{2, 2};
    setrlimit(RLIMIT_CPU, &cpu_seconds);
    double sum = 0;
    for (int index = 0; index < kDrawCount; ++index) {
      *shared_draw_count = index;
      sum += draw();
    }
    std::printf("observed %.4g\n", sum / kDrawCount);
    std::fflush(stdout);
    _exit(0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) {
    std::perror("no child process");
  } else if (WIFSIGNALED(status)) {
    std::printf("%s after %d draws\n",
                WTERMSIG(status) == SIGKILL ? "used 2 s of CPU time" : "crashed",
                *shared_draw_count);
  }
}

template <class Number>
double SquareZScore(Number draw, double mean, double variance) {
  const double deviation = static_cast<double>(draw) - mean;
  return deviation * deviation / variance;
}

// P(|T| > x) is I_z(a, 1/2) for a = degrees / 2 and z = degrees / (degrees + x^2).
double ComputeStudentOverflowProbability(long double degrees) {
  const long double x = std::numeric_limits<double>::max();
  return static_cast<double>(boost::math::ibeta(degrees / 2, 0.5L, degrees / (degrees + x * x)));
}

}  // namespace

#define MEASURE(expected, ...) \
  Measure(#__VA_ARGS__, expected, [&] { return static_cast<double>(__VA_ARGS__); })

int main() {
  namespace br = boost::random;
  namespace ext = __gnu_cxx;
  using Int = std::int64_t;
  std::mt19937_64 rng(1);
  const double overflow_probability = ComputeStudentOverflowProbability(0.002L);

  MEASURE(4, ext::k_distribution<>(100, 4, 100)(rng));
  MEASURE(0.5, ext::beta_distribution<>(20, 20)(rng));
  MEASURE(0, std::isnan(ext::beta_distribution<>(1e-3, 1e-3)(rng)));
  MEASURE(0, ext::von_mises_distribution<>(0, 1e-20)(rng));
  MEASURE(0, ext::von_mises_distribution<>(0, 1e20)(rng));
  MEASURE(0, std::geometric_distribution<Int>(5e-17)(rng) < 0);
  MEASURE(1,
          SquareZScore(std::binomial_distribution<Int>(Int{1} << 59, 0.25)(rng), 0x1p57, 0x3p55));
  MEASURE(1, SquareZScore(std::poisson_distribution<Int>(1e18)(rng), 1e18, 1e18));
  MEASURE(0, std::isnan(std::fisher_f_distribution<>(2e-3, 2e-3)(rng)));
  MEASURE(overflow_probability, std::isinf(std::student_t_distribution<>(2e-3)(rng)));
  MEASURE(1, SquareZScore(std::gamma_distribution<>(1e17)(rng), 1e17, 1e17));

  MEASURE(1, SquareZScore(br::gamma_distribution<>(1e17)(rng), 1e17, 1e17));
  MEASURE(1, SquareZScore(br::chi_squared_distribution<>(2e17)(rng), 2e17, 4e17));
  MEASURE(1, SquareZScore(br::non_central_chi_squared_distribution<>(2e17, 1)(rng), 2e17, 4e17));
  MEASURE(1, SquareZScore(br::fisher_f_distribution<>(2e17, 2e17)(rng), 1, 2e-17));
  MEASURE(1, SquareZScore(br::beta_distribution<>(1e17, 1e17)(rng), 0.5, 1.25e-18));
  MEASURE(1e10, br::non_central_chi_squared_distribution<>(0.5, 1e10)(rng));
  MEASURE(1, SquareZScore(br::poisson_distribution<Int>(1e18)(rng), 1e18, 1e18));
  MEASURE(7, br::binomial_distribution<Int>(14'000'000'000'000'000, 5e-16)(rng));
  MEASURE(0, br::geometric_distribution<Int>(5e-17)(rng) < 0);
  MEASURE(0, std::isnan(br::beta_distribution<>(1e-3, 1e-3)(rng)));
  MEASURE(0, std::isnan(br::fisher_f_distribution<>(2e-3, 2e-3)(rng)));
  MEASURE(overflow_probability, std::isinf(br::student_t_distribution<>(2e-3)(rng)));

#ifdef METAMORPH_HAS_GSL
  gsl_rng* gsl = gsl_rng_alloc(gsl_rng_mt19937);
  MEASURE(0, gsl_ran_exppow(gsl, 1, 2000) == 0);
  MEASURE(1, SquareZScore(gsl_ran_gamma_knuth(gsl, 1e17, 1), 1e17, 1e17));
  MEASURE(0, std::isnan(gsl_ran_fdist(gsl, 2e-3, 2e-3)));
  MEASURE(overflow_probability, std::isinf(gsl_ran_tdist(gsl, 2e-3)));
  gsl_rng_free(gsl);
#endif
}
