#ifndef METAMORPH_TESTS_BENCHMARKS_DISCOVERY_FUNCTIONS_H_
#define METAMORPH_TESTS_BENCHMARKS_DISCOVERY_FUNCTIONS_H_

// The eight functions on which AutoMR (Zhang et al., 2019) was measured, by range reduction and
// series. They are the mutated code of the benchmark.

namespace series {

double Abs(double x);
double Asinh(double x);
double Atan(double x);
double Cos(double x);
double Log1p(double x);
double Log10(double x);
double Sin(double x);
double Tan(double x);

}  // namespace series

#endif  // METAMORPH_TESTS_BENCHMARKS_DISCOVERY_FUNCTIONS_H_
