// Solutions to the exercises of lesson 5.

#include <metamorph/metamorph.h>

#include <algorithm>
#include <optional>
#include <string>

#include "05_classifier/transformations.h"
#include "05_classifier/xie_study.h"

namespace classifier {
namespace {

namespace mt = metamorph;

// Scaling some features changes the distances, so it is no property of kNN. Naive Bayes scales
// each feature by its own variance, and only its smoothing term is affected.
TEST(ClassifierSolution, Exercise1RescalingSomeFeaturesAffectsKnnMoreThanBayes) {
  const DataSet data = GenerateDataSet();
  Study study;
  study.AddSubject("kNN", NearestNeighbours{3}).AddSubject("Bayes", NaiveBayes());
  study.AddRelation("rescale", RescaleSomeFeatures, mt::Of(&Prediction::label, mt::Unchanged()));
  const mt::StudyResult result = study.Run(MakeLeaveOneOutInputs(data));
  EXPECT_GT(result.subject("kNN").violations.low, result.subject("Bayes").violations.high)
      << result;
}

// The expected counts are from scikit-learn 1.2.
TEST(ClassifierSolution, Exercise1MatchesScikitLearnOnWisconsin) {
  const std::optional<DataSet> data = LoadWisconsin();
  if (!data) GTEST_SKIP() << "The Wisconsin table is missing: install python3-sklearn.";
  Study study;
  for (const int k : {1, 3, 5}) study.AddSubject(std::to_string(k), NearestNeighbours{k});
  study.AddSubject("Bayes", NaiveBayes());
  study.AddRelation("rescale", RescaleSomeFeatures, mt::Of(&Prediction::label, mt::Unchanged()));
  const mt::StudyResult result = study.Run(MakeLeaveOneOutInputs(*data));
  EXPECT_EQ(result.subject("1").violations.count, 28);
  EXPECT_EQ(result.subject("3").violations.count, 33);
  EXPECT_EQ(result.subject("5").violations.count, 25);
  EXPECT_EQ(result.subject("Bayes").violations.count, 13);
}

// Xie et al. have no relation on the order of the rows, and this fault needs one.
TEST(ClassifierSolution, Exercise2ReversingTheRowsDetectsTheSkippedRow) {
  const DataSet data = GenerateDataSet();
  const auto reverse_rows = [](Problem& problem) {
    problem.features.colwise().reverseInPlace();
    std::ranges::reverse(problem.labels);
  };
  const auto same_scores = mt::Of(&Prediction::scores, mt::Unchanged());
  EXPECT_METAMORPHIC(NearestNeighbours{3}, MakeLeaveOneOutInputs(data), reverse_rows, same_scores);
  EXPECT_VIOLATED(mt::Check(NearestNeighbours{3, Fault::kSkipsLastRow}, MakeLeaveOneOutInputs(data),
                            reverse_rows, same_scores));
}

// Class 1 has a large variance and so a low likelihood, until its distant half is removed.
TEST(ClassifierSolution, Exercise3RemovingRowsCanChangeTheBayesPrediction) {
  const Problem problem{.features = Matrix{{-2.0}, {2.0}, {20.0}, {21.0}, {0.0}, {1.0}},
                        .labels = {0, 0, 1, 1, 1, 1},
                        .class_count = 2,
                        .query = Eigen::RowVectorXd::Constant(1, 0.5)};
  EXPECT_VIOLATED(mt::Check(NaiveBayes(), problem, mt::FromOutput(RemoveHalfOfOtherClasses),
                            mt::Of(&Prediction::label, mt::Unchanged())));
}

}  // namespace
}  // namespace classifier
