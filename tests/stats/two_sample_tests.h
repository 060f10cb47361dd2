#ifndef METAMORPH_TESTS_STATS_TWO_SAMPLE_TESTS_H_
#define METAMORPH_TESTS_STATS_TWO_SAMPLE_TESTS_H_

// Every two-sample test behind one signature, for parameterized tests.

#include <array>
#include <ostream>

#include "metamorph/stats.h"

namespace metamorph::stats {

struct TwoSampleTest {
  const char* name;
  double (*p_value)(Sample x, Sample y, const Options& options);
  bool is_rank_based;  // Depends only on the order of the values or paired differences.
  bool is_paired;

  friend std::ostream& operator<<(std::ostream& out, const TwoSampleTest& test) {
    return out << test.name;
  }
};

template <auto kTest>
double GetPValue(Sample x, Sample y, const Options& options) {
  return kTest(x, y, options).p_value;
}

inline FriedmanResult RunTwoSampleFriedman(Sample x, Sample y, const Options& options) {
  return FriedmanTest({{x.begin(), x.end()}, {y.begin(), y.end()}}, options);
}

inline constexpr std::array kTwoSampleTests = {
    TwoSampleTest{"Welch", GetPValue<WelchTTest>, false, false},
    TwoSampleTest{"Student", GetPValue<StudentTTest>, false, false},
    TwoSampleTest{"PairedT", GetPValue<PairedTTest>, false, true},
    TwoSampleTest{"RankSum", GetPValue<RankSumTest>, true, false},
    TwoSampleTest{"SignedRank", GetPValue<SignedRankTest>, true, true},
    TwoSampleTest{"Mood", GetPValue<MoodTest>, true, false},
    TwoSampleTest{"BrownForsythe", GetPValue<BrownForsytheTest>, false, false},
    TwoSampleTest{"F", GetPValue<FTest>, false, false},
    TwoSampleTest{"KolmogorovSmirnov", GetPValue<KolmogorovSmirnovTest>, true, false},
    TwoSampleTest{"Friedman", GetPValue<RunTwoSampleFriedman>, true, true},
};

}  // namespace metamorph::stats

#endif  // METAMORPH_TESTS_STATS_TWO_SAMPLE_TESTS_H_
