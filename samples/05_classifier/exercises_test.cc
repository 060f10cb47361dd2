// Starter code for README.md. Run it with `./run lesson 5 exercises`. In each exercise, delete the
// GTEST_SKIP line and complete the TODO. No other file depends on this one.

#include <metamorph/metamorph.h>

#include "transformations.h"
#include "xie_study.h"

namespace classifier {
namespace {

namespace mt = metamorph;

// The distance from the query to the mean of each class, with a planted bug. A nearest-centroid
// classifier predicts the class with the smallest.
Eigen::VectorXd ComputeCentroidDistances(const Problem& problem) {
  Matrix centroids = Matrix::Zero(problem.class_count, problem.features.cols());
  Eigen::ArrayXd row_counts = Eigen::ArrayXd::Ones(problem.class_count);
  for (Eigen::Index i = 0; i < problem.features.rows(); ++i) {
    centroids.row(problem.labels[i]) += problem.features.row(i);
    row_counts[problem.labels[i]] += 1;
  }
  centroids.array().colwise() /= row_counts;
  return (centroids.rowwise() - problem.query).rowwise().norm();
}

TEST(FindTheBug, DistancesAreInvariantUnderFeatureOrder) {
  const DataSet data = GenerateDataSet();
  EXPECT_METAMORPHIC(ComputeCentroidDistances, MakeLeaveOneOutInputs(data), ReverseFeatures,
                     mt::Unchanged());
}

TEST(FindTheBug, RescalingTheFeaturesScalesTheDistances) {
  const DataSet data = GenerateDataSet();
  EXPECT_METAMORPHIC(ComputeCentroidDistances, MakeLeaveOneOutInputs(data), RescaleFeatures,
                     mt::ScaledBy(2));
}

TEST(Exercise1, RescalingSomeFeatures) {
  GTEST_SKIP() << "Not solved yet.";
  const DataSet data = GenerateDataSet();
  Study study;
  study.AddSubject("kNN", NearestNeighbours{3});  // TODO: add naive Bayes.
  study.AddRelation("rescale", RescaleSomeFeatures, mt::Of(&Prediction::label, mt::Unchanged()));
  const mt::StudyResult result = study.Run(MakeLeaveOneOutInputs(data));
  ADD_FAILURE() << "TODO: assert which violation rate is higher.\n" << result;
}

TEST(Exercise2, RowOrderDetectsTheSkippedRow) {
  GTEST_SKIP() << "Not solved yet.";
  const DataSet data = GenerateDataSet();
  const auto reorder_rows = [](Problem problem) { return problem; };  // TODO: reorder the rows.
  const auto relation = mt::Of(&Prediction::scores, mt::Unchanged());
  EXPECT_METAMORPHIC(NearestNeighbours{3}, MakeLeaveOneOutInputs(data), reorder_rows, relation);
  EXPECT_VIOLATED(mt::Check(NearestNeighbours{3, Fault::kSkipsLastRow}, MakeLeaveOneOutInputs(data),
                            reorder_rows, relation));
}

TEST(Exercise3, CorrectNaiveBayesViolatesMr52) {
  GTEST_SKIP() << "Not solved yet.";
  // TODO: change the six feature values and the query.
  const Problem problem{.features = Matrix{{0.0}, {1.0}, {2.0}, {3.0}, {4.0}, {5.0}},
                        .labels = {0, 0, 1, 1, 1, 1},
                        .class_count = 2,
                        .query = Eigen::RowVectorXd::Constant(1, 0.5)};
  EXPECT_VIOLATED(mt::Check(NaiveBayes(), problem, mt::FromOutput(RemoveHalfOfOtherClasses),
                            mt::Of(&Prediction::label, mt::Unchanged())));
}

}  // namespace
}  // namespace classifier
