// The parts of mutation analysis that need no compiler. targets_test.py has the end-to-end tests.
#include <gtest/gtest.h>
#include <metamorph/rng.h>

#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include "cli/mutate/plan.h"
#include "cli/mutate/sensitivity.h"

namespace metamorph::mutate {
namespace {

using Values = std::vector<double>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double ComputeS(const Values& original, const Values& mutant, bool elementwise = false) {
  return ComputeSensitivity(original, mutant, elementwise);
}

TEST(Sensitivity, IsTheRelativeChangeOfAScalar) {
  EXPECT_EQ(ComputeS({-4}, {-5}), 0.25);
  EXPECT_EQ(ComputeS({-4}, {4}), 2);
  EXPECT_EQ(ComputeS({-4}, {-4}), 0);
}

TEST(Sensitivity, UsesTheMaxNormOrElementwiseRatios) {
  EXPECT_DOUBLE_EQ(ComputeS({100, 0.01}, {100, 0.03}), 0.0002);
  EXPECT_DOUBLE_EQ(ComputeS({100, 0.01}, {100, 0.03}, true), 2);
  EXPECT_EQ(ComputeS({2, 0}, {3, 0}, true), 0.5);
  EXPECT_EQ(ClassifySensitivity(ComputeS({2, 0}, {2, 1e-9}, true)), SensitivityClass::kLarge);
}

TEST(Sensitivity, ClassifiesEdgeCases) {
  EXPECT_EQ(ClassifySensitivity(ComputeS({3}, {3})), SensitivityClass::kEquivalent);
  EXPECT_EQ(ClassifySensitivity(ComputeS({3}, {std::nextafter(3.0, 4.0)})),
            SensitivityClass::kSilent);
  EXPECT_EQ(ClassifySensitivity(ComputeS({3}, {0})), SensitivityClass::kLarge);
  EXPECT_EQ(ComputeS({3}, {kInfinity}), std::numeric_limits<double>::max());
  EXPECT_EQ(ComputeS({1e-300}, {1e300}), std::numeric_limits<double>::max());
  EXPECT_EQ(ClassifySensitivity(ComputeS({3, 3}, {9, NAN})), SensitivityClass::kErrorSensitivity);
  EXPECT_EQ(ClassifySensitivity(ComputeS({3, 3}, {3})), SensitivityClass::kErrorSensitivity);
}

TEST(Sensitivity, AnErrorOverridesAnyChange) {
  EXPECT_EQ(GetMaxSensitivity(Values{0.5, 7, 0}), 7);
  EXPECT_TRUE(std::isnan(GetMaxSensitivity(Values{7, NAN, 0})));
}

TEST(Sensitivity, RequiresAFiniteNonzeroOriginal) {
  EXPECT_EQ(ValidateReferenceOutput(Values{0, 0}), "the original is zero");
  EXPECT_EQ(ValidateReferenceOutput(Values{1, NAN}), "the original is not finite");
  EXPECT_EQ(ValidateReferenceOutput(Values{kInfinity}), "the original is not finite");
  EXPECT_EQ(ValidateReferenceOutput(Values{0, 1e-300}), std::nullopt);
}

TEST(ComputeDetectionRate, ExcludesEquivalentMutantsAndCountsErrors) {
  const Values max_sensitivities = {0, 1e-6, 0.5, 1, NAN};
  EXPECT_EQ(ComputeDetectionRate(max_sensitivities, 1e-9), 1);
  EXPECT_EQ(ComputeDetectionRate(max_sensitivities, 0.1), 0.75);
  EXPECT_EQ(ComputeDetectionRate(max_sensitivities, 1), 0.5);
  EXPECT_EQ(ComputeDetectionRate(max_sensitivities, 100), 0.25);
  EXPECT_EQ(ComputeDetectionRate(Values{0, 0}, 1), std::nullopt);
}

TEST(ComputeGreedySetCover, SelectsTheLargestGainAndTheLowestIndexOnATie) {
  const std::vector<SelectedSet> selected_sets =
      ComputeGreedySetCover({{1}, {1, 2, 3}, {3, 4}, {4}, {}});
  ASSERT_EQ(selected_sets.size(), 2U);
  EXPECT_EQ(selected_sets[0].index, 1U);
  EXPECT_EQ(selected_sets[1].index, 2U);
  EXPECT_EQ(selected_sets[1].added_count, 1U);
}

TEST(ComputeGreedySetCover, CoversRandomSets) {
  Rng rng(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::vector<std::size_t>> sets(rng() % 8);
    std::set<std::size_t> all;
    for (auto& set : sets) {
      for (std::size_t item = 0; item < 20; ++item) {
        if (rng() % 4 == 0) set.push_back(item);
      }
      all.insert(set.begin(), set.end());
    }
    std::set<std::size_t> covered;
    for (const SelectedSet& selected : ComputeGreedySetCover(sets)) {
      const std::size_t before = covered.size();
      covered.insert(sets[selected.index].begin(), sets[selected.index].end());
      EXPECT_EQ(covered.size() - before, selected.added_count);
    }
    EXPECT_EQ(covered, all);
  }
}

TEST(Source, CountsColumnsInCharacters) {
  const std::string text = "\xef\xbb\xbfint a;\r\nf(\"\xcf\x80\", x);";
  const Source source("a.cc", "a.cc", text);
  EXPECT_EQ(source.GetPosition(text.find('a')).column, 5U);
  EXPECT_EQ(source.GetPosition(text.find('x')).line, 2U);
  EXPECT_EQ(source.GetPosition(text.find('x')).column, 8U);
}

TEST(AbbreviateCode, CollapsesWhitespaceAndTruncatesAtACharacterBoundary) {
  EXPECT_EQ(AbbreviateCode("  a +\r\n\t b ", 20), "a + b");
  EXPECT_EQ(AbbreviateCode("ab\xcf\x80xyz", 3), "ab...");
}

}  // namespace
}  // namespace metamorph::mutate
