// Reads two equally long samples from standard input, and prints each test's CPU seconds a call.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <functional>
#include <iostream>
#include <vector>

#include <boost/math/statistics/t_test.hpp>
#include <boost/version.hpp>

#include "metamorph/stats.h"

namespace {

namespace stats = metamorph::stats;
using Values = std::vector<double>;

volatile double sink = 0;

double MeasureSeconds(const std::function<double()>& call, std::int64_t call_count) {
  const std::clock_t start = std::clock();
  for (std::int64_t i = 0; i < call_count; ++i) sink = call();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void PrintTimePerCall(const char* name, const std::function<double()>& call) {
  std::int64_t call_count = 1;
  double min_seconds = 0;
  while ((min_seconds = MeasureSeconds(call, call_count)) < 0.01) call_count *= 2;
  for (int repetition = 0; repetition < 2; ++repetition)
    min_seconds = std::min(min_seconds, MeasureSeconds(call, call_count));
  std::cout << name << '\t' << min_seconds / static_cast<double>(call_count) << '\n';
}

Values ReadValues(std::size_t size) {
  Values values(size);
  std::cin.read(reinterpret_cast<char*>(values.data()),
                static_cast<std::streamsize>(size * sizeof(double)));
  return values;
}

Values TransformValues(Values values, double (*function)(double)) {
  std::ranges::transform(values, values.begin(), function);
  return values;
}

}  // namespace

int main() {
  const auto size = static_cast<std::size_t>(ReadValues(1)[0]);
  const Values x = ReadValues(size);
  const Values y = ReadValues(size);
  const auto count = [](double value) { return std::floor(20 + 3 * std::abs(value)); };
  const stats::Table counts = {TransformValues(x, count), TransformValues(y, count)};
  const stats::Table treatments = {x, y, counts[0]};
  const auto n = static_cast<double>(size);
  const Values top = {n, n + std::floor(std::sqrt(n))};
  const Values bottom = {n + 3, n};

  PrintTimePerCall("Welch", [&] { return stats::WelchTTest(x, y).p_value; });
  PrintTimePerCall("Student", [&] { return stats::StudentTTest(x, y).p_value; });
  PrintTimePerCall("paired t", [&] { return stats::PairedTTest(x, y).p_value; });
  PrintTimePerCall("one-sample t", [&] { return stats::OneSampleTTest(x).p_value; });
  PrintTimePerCall("rank sum", [&] { return stats::RankSumTest(x, y).p_value; });
  PrintTimePerCall("rank sum, ties",
                   [&] { return stats::RankSumTest(counts[0], counts[1]).p_value; });
  PrintTimePerCall("signed rank", [&] { return stats::SignedRankTest(x, y).p_value; });
  PrintTimePerCall("Mood", [&] { return stats::MoodTest(x, y).p_value; });
  PrintTimePerCall("Brown-Forsythe", [&] { return stats::BrownForsytheTest(x, y).p_value; });
  PrintTimePerCall("F", [&] { return stats::FTest(x, y).p_value; });
  PrintTimePerCall("Kolmogorov-Smirnov",
                   [&] { return stats::KolmogorovSmirnovTest(x, y).p_value; });
  PrintTimePerCall("Kolmogorov-Smirnov, ties",
                   [&] { return stats::KolmogorovSmirnovTest(counts[0], counts[1]).p_value; });
  PrintTimePerCall("Friedman", [&] { return stats::FriedmanTest(treatments).p_value; });
  PrintTimePerCall("chi-square fit", [&] { return stats::ChiSquareTest(counts[0]).p_value; });
  PrintTimePerCall("chi-square table", [&] { return stats::ChiSquareTest(counts).p_value; });
  PrintTimePerCall("Fisher", [&] { return stats::FisherExactTest(top, bottom).p_value; });
  PrintTimePerCall("binomial", [&] {
    return stats::BinomialTest(std::llround(top[0]), std::llround(top[0] + top[1])).p_value;
  });

  namespace peer = boost::math::statistics;
  PrintTimePerCall("Boost one-sample t", [&] { return peer::one_sample_t_test(x, 0.0).second; });
#if BOOST_VERSION >= 107600
  PrintTimePerCall("Boost Student", [&] { return peer::two_sample_t_test(x, y).second; });
  PrintTimePerCall("Boost paired t", [&] { return peer::paired_samples_t_test(x, y).second; });
#endif
}
