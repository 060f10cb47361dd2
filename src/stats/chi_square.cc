#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "metamorph/stats.h"
#include "stats/argument_validator.h"
#include "stats/distributions.h"
#include "stats/sum.h"

namespace metamorph::stats {
namespace {

double ComputePearsonTerm(double observed, double expected, double correction) {
  const double deviation = std::abs(observed - expected) - correction;
  return deviation > 0 ? deviation * (deviation / expected) : 0;
}

double CountPositive(Sample values) {
  return static_cast<double>(std::ranges::count_if(values, [](double v) { return v > 0; }));
}

ChiSquareResult MakeChiSquareResult(double statistic, double df) {
  // With df = 0, only a count in a category of expected count 0 can reject the null hypothesis.
  const double p_value = df > 0 || std::isinf(statistic) ? ComputeChiSquareTail(statistic, df) : 1;
  return {{statistic, p_value, PValueMethod::kAsymptotic}, df};
}

}  // namespace

ChiSquareResult ChiSquareTest(Sample observed, Sample expected) {
  const ArgumentValidator validator("ChiSquareTest");
  const double total = validator.ValidateCounts("observed", observed, 2);
  if (total == 0) validator.ThrowInvalidArgument("the total count is 0, but must be positive");
  double statistic = 0;
  if (expected.empty()) {
    const double uniform_count = total / GetSampleSize(observed);
    const double inverse = 1 / uniform_count;
    statistic = ComputeSum(observed.size(), [=](std::size_t i) {
      return (observed[i] - uniform_count) * ((observed[i] - uniform_count) * inverse);
    });
    return MakeChiSquareResult(statistic, GetSampleSize(observed) - 1);
  }
  if (expected.size() != observed.size()) {
    validator.ThrowInvalidArgument("observed has " + std::to_string(observed.size()) +
                                   " values, but expected has " + std::to_string(expected.size()));
  }
  const double total_weight = validator.ValidateWeights("expected", expected, 2);
  if (total_weight == 0)
    validator.ThrowInvalidArgument("every expected count is 0, but at least one must be positive");
  for (std::size_t i = 0; i < observed.size(); ++i) {
    statistic += ComputePearsonTerm(observed[i], expected[i] / total_weight * total, 0);
  }
  return MakeChiSquareResult(statistic, CountPositive(expected) - 1);
}

ChiSquareResult ChiSquareTest(const Table& counts, const Options& options) {
  const ArgumentValidator validator("ChiSquareTest", options);
  if (counts.size() < 2)
    validator.ThrowInvalidArgument("counts needs at least 2 rows, but has " +
                                   std::to_string(counts.size()));
  std::vector<double> rows;
  std::vector<double> columns(counts[0].size());
  for (const std::vector<double>& row : counts) {
    const std::string name = "counts[" + std::to_string(rows.size()) + "]";
    if (row.size() != columns.size())
      validator.ThrowInvalidArgument(name + " has " + std::to_string(row.size()) +
                                     " values, but counts[0] has " +
                                     std::to_string(columns.size()));
    rows.push_back(validator.ValidateCounts(name, row, 2));
    for (std::size_t c = 0; c < row.size(); ++c) columns[c] += row[c];
  }
  const double total = validator.ValidateWeights("counts", rows, 2);
  if (total == 0) validator.ThrowInvalidArgument("the total count is 0, but must be positive");

  const double df = (CountPositive(rows) - 1) * (CountPositive(columns) - 1);
  const double correction = options.continuity && df == 1 ? 0.5 : 0;
  double statistic = 0;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const double row_fraction = rows[r] / total;
    statistic += ComputeSum(columns.size(), [&](std::size_t c) {
      return ComputePearsonTerm(counts[r][c], row_fraction * columns[c], correction);
    });
  }
  return MakeChiSquareResult(statistic, df);
}

}  // namespace metamorph::stats
