// What every correct classifier of its kind must do, on each row of the data in turn.

#include <metamorph/metamorph.h>

#include <iostream>

#include "transformations.h"
#include "xie_study.h"

namespace classifier {
namespace {

namespace mt = metamorph;

const DataSet& GetDataSet() {
  static const DataSet data = LoadDefaultDataSet();
  return data;
}

auto MakeInputs() { return MakeLeaveOneOutInputs(GetDataSet()); }

const auto kSameLabel = mt::Of(&Prediction::label, mt::Unchanged());
const auto kSameScores = mt::Of(&Prediction::scores, mt::Unchanged().Within(1e-6));
const auto kRotatedScores = mt::Of(&Prediction::scores, mt::MappedBy(RotateScores).Within(1e-6));

class Knn : public testing::Test {
 protected:
  // With two classes, k = 3 cannot give a tied vote. With more classes, only k = 1 cannot.
  const NearestNeighbours knn{GetDataSet().classes.size() == 2 ? 3 : 1};

  // Where two rows are equally near, rounding may pick either.
  auto AssumeNoTies() const {
    return mt::Assume([this](const Problem& problem) { return !knn.HasNearTie(problem); });
  }
};

TEST_F(Knn, IsInvariantUnderUnitsAndFeatureOrder) {
  EXPECT_METAMORPHIC(knn, MakeInputs(), RescaleFeatures, kSameScores, AssumeNoTies());
  EXPECT_METAMORPHIC(knn, MakeInputs(), ReverseFeatures, kSameScores, AssumeNoTies());
  EXPECT_METAMORPHIC(knn, MakeInputs(), AddConstantFeature, kSameScores, AssumeNoTies());
}

TEST_F(Knn, IsEquivariantUnderLabelPermutation) {
  EXPECT_METAMORPHIC(knn, MakeInputs(), RotateLabels, kRotatedScores);
}

TEST_F(Knn, KeepsPredictionWhenSupportingDataIsAdded) {
  EXPECT_METAMORPHIC(knn, MakeInputs(), mt::FromOutput(AddInformativeFeature), kSameLabel,
                     AssumeNoTies());
  EXPECT_METAMORPHIC(knn, MakeInputs(), mt::FromOutput(AddQueryToTraining), kSameLabel,
                     AssumeNoTies());
  EXPECT_METAMORPHIC(knn, MakeInputs(), mt::FromOutput(DuplicatePredictedClass), kSameLabel);
}

TEST_F(Knn, KeepsPredictionWhenOtherClassesShrink) {
  EXPECT_METAMORPHIC(knn, MakeInputs(), mt::FromOutput(RelabelHalfOfOtherClasses), kSameLabel);
  EXPECT_METAMORPHIC(knn, MakeInputs(), mt::FromOutput(RemoveOtherClasses), kSameLabel);
  EXPECT_METAMORPHIC(knn, MakeInputs(), mt::FromOutput(RemoveHalfOfOtherClasses), kSameLabel);
}

// For k > 1 the copies displace other neighbours, so MR-4.1 is necessary only for k = 1.
TEST_F(Knn, WithOneNeighbourIgnoresDuplicatedClasses) {
  EXPECT_METAMORPHIC(NearestNeighbours{1}, MakeInputs(), mt::FromOutput(DuplicateOtherClassesAsNew),
                     kSameLabel);
}

TEST(Bayes, IsInvariantUnderUnitsAndFeatureOrder) {
  EXPECT_METAMORPHIC(NaiveBayes(), MakeInputs(), RescaleFeatures, kSameScores);
  EXPECT_METAMORPHIC(NaiveBayes(), MakeInputs(), ReverseFeatures, kSameScores);
  EXPECT_METAMORPHIC(NaiveBayes(), MakeInputs(), AddConstantFeature, kSameScores);
}

TEST(Bayes, IsEquivariantUnderLabelPermutation) {
  EXPECT_METAMORPHIC(NaiveBayes(), MakeInputs(), RotateLabels, kRotatedScores);
}

TEST(Bayes, KeepsPredictionWhenSupportingDataIsAdded) {
  EXPECT_METAMORPHIC(NaiveBayes(), MakeInputs(), mt::FromOutput(AddInformativeFeature), kSameLabel);
  EXPECT_METAMORPHIC(NaiveBayes(), MakeInputs(), mt::FromOutput(AddQueryToTraining), kSameLabel);
  EXPECT_METAMORPHIC(NaiveBayes(), MakeInputs(), mt::FromOutput(DuplicatePredictedClass),
                     kSameLabel);
}

// MR-4.2 and MR-5.2 are missing: half of a class can fit the query better than all of it.
TEST(Bayes, KeepsPredictionWhenOtherClassesAreDuplicatedOrRemoved) {
  EXPECT_METAMORPHIC(NaiveBayes(), MakeInputs(), mt::FromOutput(DuplicateOtherClassesAsNew),
                     kSameLabel);
  EXPECT_METAMORPHIC(NaiveBayes(), MakeInputs(), mt::FromOutput(RemoveOtherClasses), kSameLabel);
}

// Relations that are not necessary may be violated, so a study measures the rate.
TEST(Study, CountsTheViolationsOfAllElevenRelations) {
  const mt::StudyResult result = MakeXieStudyOfAllClassifiers().Run(MakeInputs());
  std::cout << result;
  mt::RecordStudy(result);
  EXPECT_EQ(result.subject("1-NN").relation("MR-4.1").violations.count, 0);
  EXPECT_EQ(result.subject("naive Bayes").relation("MR-5.1").violations.count, 0);
}

// Which faults show depends on the data, so these tests always use the generated table.
class Faults : public testing::Test {
 protected:
  auto MakeInputs() const { return MakeLeaveOneOutInputs(data_); }

 private:
  const DataSet data_ = GenerateDataSet();
};

TEST_F(Faults, AreDetectedInKnn) {
  const auto knn = [](Fault fault) { return NearestNeighbours{3, fault}; };
  EXPECT_VIOLATED(
      mt::Check(knn(Fault::kSkipsFirstFeature), MakeInputs(), ReverseFeatures, kSameScores));
  EXPECT_VIOLATED(
      mt::Check(knn(Fault::kFavoursFirstClass), MakeInputs(), RotateLabels, kRotatedScores));
  EXPECT_VIOLATED(
      mt::Check(knn(Fault::kComparesAngles), MakeInputs(), RescaleFeatures, kSameScores));
}

TEST_F(Faults, AreDetectedInBayes) {
  const auto bayes = [](Fault fault) { return NaiveBayes{fault}; };
  EXPECT_VIOLATED(
      mt::Check(bayes(Fault::kSkipsFirstFeature), MakeInputs(), ReverseFeatures, kSameScores));
  EXPECT_VIOLATED(
      mt::Check(bayes(Fault::kFavoursFirstClass), MakeInputs(), RotateLabels, kRotatedScores));
  EXPECT_VIOLATED(
      mt::Check(bayes(Fault::kUncentredVariance), MakeInputs(), RescaleFeatures, kSameScores));
  EXPECT_VIOLATED(
      mt::Check(bayes(Fault::kDividesByDeviation), MakeInputs(), RescaleFeatures, kSameScores));
}

TEST_F(Faults, CanChangeScoresWithoutChangingLabels) {
  const NaiveBayes biased{Fault::kFavoursFirstClass};
  EXPECT_METAMORPHIC(biased, MakeInputs(), RotateLabels,
                     mt::Of(&Prediction::label, mt::MappedBy(GetNextLabel)));
  EXPECT_VIOLATED(mt::Check(biased, MakeInputs(), RotateLabels, kRotatedScores));
}

}  // namespace
}  // namespace classifier
