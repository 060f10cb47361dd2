// Every test against R, SciPy and exact arithmetic. reference.py generates the values.

#include <cmath>
#include <cstdint>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "metamorph/stats.h"

namespace metamorph::stats {
namespace {

using Json = nlohmann::json;
using Fields = std::map<std::string, double>;

std::vector<double> GenerateSample(const Json& parameters) {
  const auto at = [&](std::size_t i) { return parameters.at(i).get<std::int64_t>(); };
  const std::int64_t size = at(0), levels = at(2), scale = at(3), shift = at(4);
  std::vector<double> values;
  std::int64_t state = 1;
  for (std::int64_t i = -1000 * at(1); i < size; ++i, state = state * 48271 % 2147483647) {
    if (i >= 0) values.push_back(static_cast<double>(scale * (state % levels) + shift));
  }
  return values;
}

Options ParseOptions(const Json& call) {
  const std::string alternative = call.value("alternative", "");
  const std::string zeros = call.value("zeros", "");
  Options options;
  if (alternative == "less") options.alternative = Alternative::kLess;
  if (alternative == "greater") options.alternative = Alternative::kGreater;
  if (call.contains("method")) options.method = PValueMethod::kAsymptotic;
  if (zeros == "pratt") options.zeros = Zeros::kPratt;
  if (zeros == "split") options.zeros = Zeros::kSplit;
  options.continuity = call.value("continuity", true);
  options.confidence = call.value("confidence", 0.95);
  return options;
}

template <class Result>
Fields GetFields(const Result& result) {
  Fields fields;
  if constexpr (requires { result.p_value; }) {
    fields.insert({{"statistic", result.statistic}, {"p_value", result.p_value}});
  }
  if constexpr (requires { result.interval; }) {
    fields.insert({{"estimate", result.estimate},
                   {"low", result.interval.low},
                   {"high", result.interval.high}});
  }
  if constexpr (requires { result.df; }) fields["df"] = result.df;
  if constexpr (requires { result.standard_error; }) {
    fields["standard_error"] = result.standard_error;
  }
  return fields;
}

Fields CallOnSamples(const std::string& test, const Json& call) {
  const std::vector<double> x = GenerateSample(call.at("x"));
  const std::vector<double> y = GenerateSample(call.at("y"));
  const Options options = ParseOptions(call);
  if (test == "Welch") return GetFields(WelchTTest(x, y, options));
  if (test == "Student") return GetFields(StudentTTest(x, y, options));
  if (test == "PairedT") return GetFields(PairedTTest(x, y, options));
  if (test == "OneSampleT") return GetFields(OneSampleTTest(x, call.at("mean"), options));
  if (test == "RankSum") return GetFields(RankSumTest(x, y, options));
  if (test == "RankSumShift") return GetFields(RankSumShift(x, y, options));
  if (test == "SignedRank") return GetFields(SignedRankTest(x, y, options));
  if (test == "SignedRankShift") return GetFields(SignedRankShift(x, y, options));
  if (test == "Mood") return GetFields(MoodTest(x, y, options));
  if (test == "BrownForsythe") return GetFields(BrownForsytheTest(x, y, options));
  if (test == "F") return GetFields(FTest(x, y, options));
  return GetFields(KolmogorovSmirnovTest(x, y, options));
}

Fields CallOnTable(const std::string& test, const Json& call) {
  const auto table = call.at("table").get<Table>();
  const Options options = ParseOptions(call);
  if (test == "Fisher") return GetFields(FisherExactTest(table[0], table[1], options));
  if (test == "Fit") return GetFields(ChiSquareTest(table[0], table[1]));
  if (test == "Independence") return GetFields(ChiSquareTest(table, options));
  if (test == "Friedman") return GetFields(FriedmanTest(table, options));
  if (test == "Binomial") {
    return GetFields(
        BinomialTest(std::llround(table[0][0]), std::llround(table[0][1]), table[0][2], options));
  }
  Fields fields;
  for (const double adjusted : Holm(table[0])) fields[std::to_string(fields.size())] = adjusted;
  return fields;
}

class Reference : public testing::TestWithParam<std::string> {};

TEST_P(Reference, AgreesToNineDigits) {
  int comparison_count = 0;
  for (const Json& call : Json::parse(std::ifstream(REFERENCE_JSON))) {
    if (call.at("test") != GetParam()) continue;
    const Fields fields = (call.contains("table") ? CallOnTable : CallOnSamples)(GetParam(), call);
    for (const auto& [name, value] : call.at("expected").items()) {
      if (name == "source") continue;
      ++comparison_count;
      if (value.is_null()) {
        EXPECT_TRUE(std::isinf(fields.at(name))) << name << " of " << call.dump();
      } else {
        const auto expected = value.get<double>();
        EXPECT_NEAR(fields.at(name), expected, 1e-9 * std::abs(expected))
            << name << " of " << call.dump();
      }
    }
  }
  EXPECT_GT(comparison_count, 0);
}

INSTANTIATE_TEST_SUITE_P(Stats, Reference,
                         testing::Values("Welch", "Student", "PairedT", "OneSampleT", "RankSum",
                                         "RankSumShift", "SignedRank", "SignedRankShift", "Mood",
                                         "BrownForsythe", "F", "KolmogorovSmirnov", "Fisher", "Fit",
                                         "Independence", "Friedman", "Binomial", "Holm"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace metamorph::stats
