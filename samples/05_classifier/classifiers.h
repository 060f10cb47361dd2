#ifndef METAMORPH_SAMPLES_05_CLASSIFIER_CLASSIFIERS_H_
#define METAMORPH_SAMPLES_05_CLASSIFIER_CLASSIFIERS_H_

#include <metamorph/eigen.h>

#include <Eigen/Core>
#include <iosfwd>
#include <vector>

namespace classifier {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// A training set and a query to classify. Transformations may change both.
struct Problem {
  Matrix features;
  std::vector<int> labels;  // From 0 to class_count - 1.
  int class_count = 0;
  Eigen::RowVectorXd query;

  // No classifier reads these: the query's true class, and its index in the data set.
  int true_label = 0;
  Eigen::Index row = 0;
};

std::ostream& operator<<(std::ostream& out, const Problem& problem);

struct Prediction {
  int label = 0;               // The first class with the highest score.
  std::vector<double> scores;  // For each class; they sum to 1.
};

// Seeded faults. With each, the classifier still runs and is mostly accurate.
enum class Fault {
  kNone,
  kSkipsFirstFeature,  // A loop starts at 1.
  kFavoursFirstClass,  // Its count starts at 1.
  kSkipsLastRow,       // Nearest neighbours only: a loop ends early.
  kComparesAngles,     // Nearest neighbours only: rows are normalised first.
  kUncentredVariance,  // Naive Bayes only: the mean square replaces the variance.
  kDividesByDeviation  // Naive Bayes only: the standard deviation replaces the variance.
};

// The k nearest rows by Euclidean distance vote. Of two equally near, the earlier counts.
struct NearestNeighbours {
  Prediction operator()(const Problem& problem) const;

  // Whether the k-th and (k + 1)-th nearest rows are so close that rounding could swap them.
  bool HasNearTie(const Problem& problem) const;

  int k = 3;
  Fault fault = Fault::kNone;
};

// Gaussian naive Bayes as in scikit-learn: priors from the counts, variances divided by n and
// smoothed by 1e-9 of the largest variance of any feature.
struct NaiveBayes {
  Prediction operator()(const Problem& problem) const;

  Fault fault = Fault::kNone;
};

}  // namespace classifier

#endif  // METAMORPH_SAMPLES_05_CLASSIFIER_CLASSIFIERS_H_
