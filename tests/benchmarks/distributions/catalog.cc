// Each distribution with its parameter ranges, its reference and its samplers. A vector-valued
// sampler is reduced to one number. Counts are ToCount(a), and probabilities ToProbability(odds).

#include "catalog.h"

#include <array>
#include <boost/random.hpp>
#include <cmath>
#include <cstdint>
#include <ext/random>
#include <numbers>
#include <random>

#include "reference.h"

#ifdef METAMORPH_HAS_GSL
#include <gsl/gsl_randist.h>
#endif

// A DrawFunction that evaluates an expression of a, b, c and rng.
#define DRAW(Number, ...)                                                               \
  [](Parameters parameters, metamorph::Rng& rng) {                                      \
    [[maybe_unused]] const Number a = parameters.a, b = parameters.b, c = parameters.c; \
    [[maybe_unused]] Reference ref(rng);                                                \
    return static_cast<double>(__VA_ARGS__);                                            \
  }
#define REF(...) DRAW(Real, __VA_ARGS__)
#define CALL(...) \
  Sampler { #__VA_ARGS__, DRAW(double, __VA_ARGS__) }
#define STD(...) CALL(std::__VA_ARGS__(rng))
#define EXT(...) CALL(__gnu_cxx::__VA_ARGS__(rng))
#define BOOST(...) CALL(boost::random::__VA_ARGS__(rng))
#define STD_AND_BOOST(...) STD(__VA_ARGS__), BOOST(__VA_ARGS__)
#ifdef METAMORPH_HAS_GSL
#define GSL_CALL(function, ...)                                         \
  Sampler {                                                             \
    #function "(" #__VA_ARGS__ ")",                                     \
        DRAW(double, function(SeedGsl(rng) __VA_OPT__(, ) __VA_ARGS__)) \
  }
#else
#define GSL_CALL(...) \
  Sampler {}
#endif
#define GSL(name, ...) GSL_CALL(gsl_ran_##name, __VA_ARGS__)

namespace distributions {
namespace {

using Int = std::int64_t;
using Pair = std::array<double, 2>;

Int ToCount(Real x) { return static_cast<Int>(x); }
unsigned ToUnsigned(double x) { return static_cast<unsigned>(x); }
double ToProbability(Real odds) { return static_cast<double>(odds / (1 + odds)); }
// Maps the range kLocation to -230 .. 230.
double ToLocation(Real x) { return std::log(static_cast<double>(x)); }

template <class Distribution>
double DrawPiecewise(const std::vector<double>& weights, double scale, metamorph::Rng& rng) {
  const std::array<double, 3> bounds{0, scale, 2 * scale};
  return Distribution(bounds.begin(), bounds.end(), weights.begin())(rng);
}

#ifdef METAMORPH_HAS_GSL

// Has the 32-bit resolution of GSL's default generator, without the cost of seeding that one.
const gsl_rng* SeedGsl(metamorph::Rng& rng) {
  static constexpr auto kDrawBits = [](void* state) -> unsigned long {
    return (*static_cast<metamorph::Rng*>(state))() >> 32;
  };
  static const gsl_rng_type type{
      "metamorph", 0xffffffff, 0, 0, nullptr, kDrawBits, [](void* state) {
        return static_cast<double>(kDrawBits(state)) * 0x1p-32;
      }};
  static gsl_rng generator{&type, nullptr};
  generator.state = &rng;
  return &generator;
}

double DrawGslDirichlet(const gsl_rng* rng, double a, double b) {
  const double shapes[] = {b / 2, a, b / 2};
  double shares[3];
  gsl_ran_dirichlet(rng, 3, shapes, shares);
  return shares[1];
}

unsigned DrawGslMultinomial(const gsl_rng* rng, unsigned trial_count, double odds) {
  const double weights[] = {0.5, odds, 0.5};
  unsigned counts[3];
  gsl_ran_multinomial(rng, 3, trial_count, weights, counts);
  return counts[1];
}

double DrawGslBivariateSum(const gsl_rng* rng, double deviation, double correlation) {
  double x = 0, y = 0;
  gsl_ran_bivariate_gaussian(rng, deviation, deviation, correlation, &x, &y);
  return x + y;
}

double DrawGslDirection(const gsl_rng* rng, unsigned dimension, bool is_trigonometric) {
  std::vector<double> x(dimension);
  if (dimension == 2) {
    (is_trigonometric ? gsl_ran_dir_2d_trig_method : gsl_ran_dir_2d)(rng, &x[0], &x[1]);
  } else if (dimension == 3) {
    gsl_ran_dir_3d(rng, &x[0], &x[1], &x[2]);
  } else {
    gsl_ran_dir_nd(rng, dimension, x.data());
  }
  return x[0];
}

// The second variable of a multivariate normal, or the last element of a Wishart matrix, whose
// covariance has the Cholesky factor {{1, 0}, {a, b}}.
double DrawGslCorrelated(const gsl_rng* rng, double a, double b, double wishart_degrees = 0) {
  double factor[] = {1, 0, a, b}, zeros[4] = {}, output[4] = {};
  const gsl_matrix_view cholesky = gsl_matrix_view_array(factor, 2, 2);
  if (wishart_degrees == 0) {
    const gsl_vector_view mean = gsl_vector_view_array(zeros, 2);
    gsl_vector_view vector = gsl_vector_view_array(output, 2);
    gsl_ran_multivariate_gaussian(rng, &mean.vector, &cholesky.matrix, &vector.vector);
    return output[1];
  }
  gsl_matrix_view matrix = gsl_matrix_view_array(output, 2, 2);
  gsl_matrix_view workspace = gsl_matrix_view_array(zeros, 2, 2);
  gsl_ran_wishart(rng, wishart_degrees, &cholesky.matrix, &matrix.matrix, &workspace.matrix);
  return output[3];
}

std::size_t DrawGslDiscrete(const gsl_rng* rng, double a, double b) {
  const double weights[] = {a, b};
  gsl_ran_discrete_t* table = gsl_ran_discrete_preproc(2, weights);
  const std::size_t index = gsl_ran_discrete(rng, table);
  gsl_ran_discrete_free(table);
  return index;
}
#endif

}  // namespace

std::vector<Family> ListFamilies() {
  using std::abs, std::exp, std::floor, std::hypot, std::log, std::pow, std::sqrt, std::tan;
  constexpr Real kPi = std::numbers::pi_v<Real>;
  constexpr Range kScale{1e-100, 1e100}, kLocation = kScale, kModerate{1e-3, 1e3};
  constexpr Range kSmall{1e-3, 0.1}, kMedium{0.1, 1e6}, kLarge{1e6, 1e20};
  constexpr Range kOdds{1e-18, 1e15};
  const std::vector<Domain> scales{{kScale}};
  const std::vector<Domain> locations{{kLocation, {1e-6, 1e100}}};
  const std::vector<Domain> shapes{{kSmall, kModerate}, {kMedium, kScale}, {kLarge, kScale}};
  const std::vector<Domain> shape_pairs{{kSmall, kSmall}, {kMedium, {0.5, 1e6}}, {kLarge, kLarge}};
  const std::vector<Domain> powers{{{1e-2, 1e10}, kScale}};
  // clang-format off
  return {
    // Location and scale families.
    {locations, REF(ToLocation(a) + b * ref.DrawUniform()),
     {STD_AND_BOOST(uniform_real_distribution<>(ToLocation(a), ToLocation(a) + b)), GSL(flat, ToLocation(a), ToLocation(a) + b)}},
    {{{}}, REF(ref.DrawUniform()), {BOOST(uniform_01<>())}},
    {locations, REF(ToLocation(a) + b * ref.DrawNormal()), {STD_AND_BOOST(normal_distribution<>(ToLocation(a), b))}},
    {scales, REF(a * ref.DrawNormal()), {GSL(gaussian, a), GSL(gaussian_ziggurat, a), GSL(gaussian_ratio_method, a)}},
    {{{{1e-6, 1e5}, kScale}}, REF(b * ref.DrawNormalTail(a)), {GSL(gaussian_tail, a * b, b)}},
    {{{kScale, kModerate}}, REF(a * sqrt(4.0L * ToProbability(b)) * ref.DrawNormal()),
     {GSL_CALL(DrawGslBivariateSum, a, 2 * ToProbability(b) - 1)}},
    {{{kLocation, {1e-6, 100}}}, REF(exp(ToLocation(a) + b * ref.DrawNormal())),
     {STD_AND_BOOST(lognormal_distribution<>(ToLocation(a), b)), GSL(lognormal, ToLocation(a), b)}},
    {scales, REF(ref.DrawExponential() / a), {STD_AND_BOOST(exponential_distribution<>(a)), GSL(exponential, 1 / a)}},
    {{{kScale, kScale, kOdds}}, REF(ref.DrawExponential() / (ref.DrawUniform() < c / (1 + c) ? a : b)),
     {BOOST(hyperexponential_distribution<>(Pair{c, 1}, Pair{a, b}))}},
    {locations, REF(ToLocation(a) + b * tan(kPi * ref.DrawUniform())),
     {STD_AND_BOOST(cauchy_distribution<>(ToLocation(a), b))}},
    {scales, REF(a * tan(kPi * ref.DrawUniform())), {GSL(cauchy, a)}},
    {locations, REF(ToLocation(a) + b * ref.DrawSign() * ref.DrawExponential()), {BOOST(laplace_distribution<>(ToLocation(a), b))}},
    {scales, REF(a * ref.DrawSign() * ref.DrawExponential()), {GSL(laplace, a)}},
    {locations, REF(ToLocation(a) - b * log(ref.DrawExponential())), {STD_AND_BOOST(extreme_value_distribution<>(ToLocation(a), b))}},
    {{{kScale, kScale}}, REF(log(b / ref.DrawExponential()) / a), {GSL(gumbel1, a, b)}},
    {scales, REF(a * log(1 / ref.DrawUniform() - 1)), {EXT(logistic_distribution<>(0, a)), GSL(logistic, a)}},
    {scales, REF(a * sqrt(2 * ref.DrawExponential())), {GSL(rayleigh, a)}},
    {{{{1e-6, 1e5}, kScale}}, REF(b * sqrt(a * a + 2 * ref.DrawExponential())), {GSL(rayleigh_tail, a * b, b)}},
    {locations, REF(ToLocation(a) + b * ref.DrawBeta(0.5, 0.5)), {EXT(arcsine_distribution<>(ToLocation(a), ToLocation(a) + b))}},
    {{{kScale, kOdds}}, REF(a * (ref.DrawUniform() < b / (1 + b) ? sqrt(ref.DrawUniform()) * b / (1 + b) : 1 - sqrt(ref.DrawUniform()) / (1 + b))),
     {BOOST(triangle_distribution<>(0, a * ToProbability(b), a)), EXT(triangular_distribution<>(0, a * ToProbability(b), a))}},
    {{{}}, REF(kPi / 2 * ref.DrawStable(1, 1) + log(kPi / 2)), {GSL(landau)}},

    // Shape families.
    {shapes, REF(b * ref.DrawGamma(a)),
     {STD_AND_BOOST(gamma_distribution<>(a, b)), GSL(gamma, a, b), GSL(gamma_knuth, a, b), GSL(erlang, b, a)}},
    {shapes, REF(2 * ref.DrawGamma(a / 2)), {STD_AND_BOOST(chi_squared_distribution<>(a)), GSL(chisq, a)}},
    {{{kSmall, kModerate}, {kMedium, {1e-6, 1e12}}, {kLarge, kModerate}}, REF(2 * ref.DrawGamma(a / 2 + ref.DrawPoisson(b / 2))),
     {BOOST(non_central_chi_squared_distribution<>(a, b))}},
    {shapes, REF(ref.DrawNormal() * sqrt(a / 2 / ref.DrawGamma(a / 2))), {STD_AND_BOOST(student_t_distribution<>(a)), GSL(tdist, a)}},
    {shape_pairs, REF(ref.DrawGamma(a / 2) * b / a / ref.DrawGamma(b / 2)), {STD_AND_BOOST(fisher_f_distribution<>(a, b)), GSL(fdist, a, b)}},
    {shape_pairs, REF(ref.DrawBeta(a, b)),
     {EXT(beta_distribution<>(a, b)), BOOST(beta_distribution<>(a, b)), GSL(beta, a, b), GSL_CALL(DrawGslDirichlet, a, b)}},
    {powers, REF(b * pow(ref.DrawExponential(), 1 / a)), {STD_AND_BOOST(weibull_distribution<>(a, b)), GSL(weibull, b, a)}},
    {powers, REF(b * exp(ref.DrawExponential() / a)), {EXT(pareto_distribution<>(a, b)), GSL(pareto, a, b)}},
    {{{{1e-2, 1e10}, kModerate}}, REF(pow(b / ref.DrawExponential(), 1 / a)), {GSL(gumbel2, a, b)}},
    {{{{1e-2, 4}, kModerate}, {{4, 1e6}, kScale}}, REF(b * (2 * ref.DrawUniform() - 1) * pow(ref.DrawGamma(1 + 1 / a), 1 / a)), {GSL(exppow, b, a)}},
    {{{{0.05, 2}, kScale}}, REF(b * ref.DrawStable(a, 0)), {GSL(levy, b, a)}},
    {{{{0.05, 2}, kScale, kModerate}}, REF(b * ref.DrawStable(a, 2 * ToProbability(c) - 1) + (a == 1 ? (2 * ToProbability(c) - 1) * b * log(b) * 2 / kPi : 0)),
     {GSL(levy_skew, b, a, 2 * ToProbability(c) - 1)}},
    {{{{0.5, 1e20}, kScale}}, REF(sqrt(ref.DrawGamma(a) * b / a)), {EXT(nakagami_distribution<>(a, b))}},
    {{{{1e-10, 1e10}, kScale}}, REF(b * hypot(a + ref.DrawNormal(), ref.DrawNormal())), {EXT(rice_distribution<>(a * b, b))}},
    {{{{1e-6, 0.999}, kScale}}, REF(sqrt(b / (1 + a * a)) * hypot(ref.DrawNormal(), a * ref.DrawNormal())), {EXT(hoyt_distribution<>(a, b))}},
    {{{kMedium, kScale, kMedium}}, REF(ref.DrawGamma(a) / a * b * ref.DrawGamma(c) / c), {EXT(k_distribution<>(a, b, c))}},
    {{{{1e-20, 1e-3}}, {kMedium}, {kLarge}}, REF(ref.DrawVonMises(a)), {EXT(von_mises_distribution<>(0, a))}},

    // Correlated variables, by their last element.
    {{{kScale, kScale}}, REF(hypot(a, b) * ref.DrawNormal()), {GSL_CALL(DrawGslCorrelated, a, b)}},
    {{{kScale, kScale, {1.001, 1e20}}}, REF((a * a + b * b) * 2 * ref.DrawGamma(c / 2)), {GSL_CALL(DrawGslCorrelated, a, b, c)}},
    {{{kModerate, kModerate}}, REF(hypot(a, b) * ref.DrawNormal()),
     {CALL(__gnu_cxx::normal_mv_distribution<2>({0.0, 0.0}, {1.0, a, a, a * a + b * b})(rng)[1])}},

    // Directions, by their first coordinate.
    {{{{2, 50}}}, REF(ref.DrawSign() * sqrt(ref.DrawBeta(0.5, (floor(a) - 1) / 2))),
     {CALL(boost::random::uniform_on_sphere<>(static_cast<int>(a))(rng)[0]), GSL_CALL(DrawGslDirection, ToUnsigned(a), b > 1.5)}},
    {{{}}, REF(2 * ref.DrawUniform() - 1), {CALL(__gnu_cxx::uniform_on_sphere_distribution<3>()(rng)[0])}},
    {scales, REF(a * (2 * ref.DrawBeta(2, 2) - 1)), {CALL(__gnu_cxx::uniform_inside_sphere_distribution<3>(a)(rng)[0])}},

    // Weighted distributions.
    {{{kScale, kScale}}, REF(ref.DrawUniform() < b / (a + b)), {STD_AND_BOOST(discrete_distribution<>({a, b})), GSL_CALL(DrawGslDiscrete, a, b)}},
    {{{kScale, kScale, kScale}}, REF(c * (ref.DrawUniform() + (ref.DrawUniform() < b / (a + b) ? 1 : 0))),
     {CALL(DrawPiecewise<std::piecewise_constant_distribution<>>({a, b}, c, rng)),
      CALL(DrawPiecewise<boost::random::piecewise_constant_distribution<>>({a, b}, c, rng))}},
    {{{kScale, kScale, kScale}}, REF(c * (1 + ref.DrawSign() * (ref.DrawUniform() < a / (a + b) ? ref.DrawBeta(2, 1) : ref.DrawBeta(1, 2)))),
     {CALL(DrawPiecewise<std::piecewise_linear_distribution<>>({a, b, a}, c, rng)),
      CALL(DrawPiecewise<boost::random::piecewise_linear_distribution<>>({a, b, a}, c, rng))}},

    // Counts. The ranges keep a draw within its type, which for GSL has 32 bits.
    {{{{1, 9e18}}}, REF(floor(floor(a) * ref.DrawUniform())), {STD_AND_BOOST(uniform_int_distribution<Int>(0, ToCount(a) - 1))}},
    {{{{1, 1e9}}}, REF(floor(floor(a) * ref.DrawUniform())), {BOOST(uniform_smallint<Int>(0, ToCount(a) - 1))}},
    {{{kOdds}}, REF(ref.DrawUniform() < ToProbability(a)), {STD_AND_BOOST(bernoulli_distribution(ToProbability(a))), GSL(bernoulli, ToProbability(a))}},
    {{{{1e-17, 1e-12}}, {{1e-12, 1e15}}}, REF(ref.DrawGeometric(ToProbability(a))), {STD_AND_BOOST(geometric_distribution<Int>(ToProbability(a)))}},
    {{{{1e-8, 1e15}}}, REF(1 + ref.DrawGeometric(ToProbability(a))), {GSL(geometric, ToProbability(a))}},
    {{{{1e-8, 1e8}}}, REF(1 + ref.DrawGeometric(pow(1.0L - ToProbability(a), ref.DrawUniform()))), {GSL(logarithmic, ToProbability(a))}},
    {{{{1e-10, 1e9}}, {{1e9, 1e18}}}, REF(ref.DrawPoisson(a)), {STD_AND_BOOST(poisson_distribution<Int>(a))}},
    {{{{1e-10, 4e9}}}, REF(ref.DrawPoisson(a)), {GSL(poisson, a)}},
    {{{{1, 1e9}, kOdds}, {{1e9, 1e18}, {1e-18, 1}}}, REF(ref.DrawBinomial(floor(a), ToProbability(b))),
     {STD_AND_BOOST(binomial_distribution<Int>(ToCount(a), ToProbability(b)))}},
    {{{{1, 2e9}, kOdds}, {{2e9, 4e9}, kOdds}}, REF(ref.DrawBinomial(floor(a), ToProbability(b))),
     {GSL(binomial, ToProbability(b), ToUnsigned(a)), GSL(binomial_knuth, ToProbability(b), ToUnsigned(a)), GSL_CALL(DrawGslMultinomial, ToUnsigned(a), b)}},
    {{{{1, 1e6}, {1e-6, 1e15}}, {{1e6, 1e15}, {1e-3, 1e15}}}, REF(ref.DrawPoisson(ref.DrawGamma(floor(a)) * (1.0L / ToProbability(b) - 1))),
     {STD_AND_BOOST(negative_binomial_distribution<Int>(ToCount(a), ToProbability(b)))}},
    {{{{1e-3, 1e6}, {1e-3, 1e15}}}, REF(ref.DrawPoisson(ref.DrawGamma(a) * (1.0L / ToProbability(b) - 1))), {GSL(negative_binomial, ToProbability(b), a)}},
    {{{{1, 1e6}, {1e-3, 1e15}}}, REF(ref.DrawPoisson(ref.DrawGamma(floor(a)) * (1.0L / ToProbability(b) - 1))), {GSL(pascal, ToProbability(b), ToUnsigned(a))}},
    {{{{1, 2e9}, {100, 2e9}, {1, 100}}}, REF(ref.DrawHypergeometric(floor(a), floor(b), floor(c))),
     {EXT(hypergeometric_distribution<unsigned>(ToUnsigned(a) + ToUnsigned(b), ToUnsigned(a), ToUnsigned(c))), GSL(hypergeometric, ToUnsigned(a), ToUnsigned(b), ToUnsigned(c))}},
  };
  // clang-format on
}

}  // namespace distributions
