#include "classifiers.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ostream>
#include <utility>

namespace classifier {
namespace {

Prediction MakePrediction(std::vector<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const auto best = std::ranges::max_element(weights) - weights.begin();
  for (double& weight : weights) weight /= total;
  return {static_cast<int>(best), std::move(weights)};
}

Eigen::Index CountUsedFeatures(const Problem& problem, Fault fault) {
  return problem.features.cols() - (fault == Fault::kSkipsFirstFeature ? 1 : 0);
}

std::vector<double> MakeInitialCounts(const Problem& problem, Fault fault) {
  std::vector<double> counts(problem.class_count);
  if (fault == Fault::kFavoursFirstClass) counts[0] = 1;
  return counts;
}

// Squared distances with their rows, the nearest first.
std::vector<std::pair<double, Eigen::Index>> FindNearestRows(const Problem& problem, int count,
                                                             Fault fault) {
  const Eigen::Index used = CountUsedFeatures(problem, fault);
  const auto query = problem.query.tail(used);
  std::vector<std::pair<double, Eigen::Index>> nearest(problem.features.rows());
  if (fault == Fault::kSkipsLastRow) nearest.pop_back();
  for (Eigen::Index i = 0; i < std::ssize(nearest); ++i) {
    const auto row = problem.features.row(i).tail(used);
    nearest[i] = {fault == Fault::kComparesAngles ? -row.dot(query) / row.norm()
                                                  : (row - query).squaredNorm(),
                  i};
  }
  const auto end = nearest.begin() + std::min<Eigen::Index>(count, std::ssize(nearest));
  std::partial_sort(nearest.begin(), end, nearest.end());
  nearest.erase(end, nearest.end());
  return nearest;
}

// For each class and feature.
struct Moments {
  Eigen::VectorXd counts;
  Matrix means;
  Matrix squares;  // Sums of squared deviations.
};

Moments ComputeMoments(const Problem& problem) {
  const Matrix& rows = problem.features;
  const Matrix zero = Matrix::Zero(problem.class_count, rows.cols());
  Moments moments{Eigen::VectorXd::Zero(problem.class_count), zero, zero};
  auto& [counts, means, squares] = moments;
  for (Eigen::Index i = 0; i < rows.rows(); ++i) {
    counts[problem.labels[i]] += 1;
    means.row(problem.labels[i]) += rows.row(i);
  }
  means.array().colwise() /= counts.array().max(1);
  for (Eigen::Index i = 0; i < rows.rows(); ++i) {
    squares.row(problem.labels[i]) += (rows.row(i) - means.row(problem.labels[i])).cwiseAbs2();
  }
  return moments;
}

// Of any feature over all rows: the variance within the classes, plus that between them.
double ComputeMaxVariance(const Moments& moments) {
  const auto& [counts, means, squares] = moments;
  double largest = 0;
  for (Eigen::Index j = 0; j < means.cols(); ++j) {
    const double mean = counts.dot(means.col(j)) / counts.sum();
    const double between = (counts.array() * (means.col(j).array() - mean).square()).sum();
    largest = std::max(largest, (squares.col(j).sum() + between) / counts.sum());
  }
  return largest;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Problem& problem) {
  return out << "row " << problem.row << " of class " << problem.true_label << ", trained on "
             << problem.features.rows() << " rows of " << problem.features.cols() << " features";
}

Prediction NearestNeighbours::operator()(const Problem& problem) const {
  std::vector<double> votes = MakeInitialCounts(problem, fault);
  for (const auto& [distance, row] : FindNearestRows(problem, k, fault))
    votes[problem.labels[row]] += 1;
  return MakePrediction(std::move(votes));
}

bool NearestNeighbours::HasNearTie(const Problem& problem) const {
  const auto nearest = FindNearestRows(problem, k + 1, Fault::kNone);
  return std::ssize(nearest) > k &&
         nearest[k].first - nearest[k - 1].first <= 1e-9 * nearest[k].first;
}

Prediction NaiveBayes::operator()(const Problem& problem) const {
  const Moments moments = ComputeMoments(problem);
  // The floor keeps a table of constants from dividing by zero.
  const double smoothing =
      std::max(1e-9 * ComputeMaxVariance(moments), std::numeric_limits<double>::min());
  const Eigen::Index used = CountUsedFeatures(problem, fault);
  const std::vector<double> initial_counts = MakeInitialCounts(problem, fault);

  std::vector<double> weights(problem.class_count, -std::numeric_limits<double>::infinity());
  for (int c = 0; c < problem.class_count; ++c) {
    const double count = moments.counts[c];
    if (count == 0) continue;
    weights[c] = std::log(count + initial_counts[c]);
    for (Eigen::Index j = problem.features.cols() - used; j < problem.features.cols(); ++j) {
      const double mean = moments.means(c, j);
      double variance = moments.squares(c, j) / count + smoothing;
      if (fault == Fault::kUncentredVariance) variance += mean * mean;
      const double divisor = fault == Fault::kDividesByDeviation ? std::sqrt(variance) : variance;
      const double deviation = problem.query[j] - mean;
      weights[c] -= (std::log(variance) + deviation * deviation / divisor) / 2;
    }
  }
  const double highest = *std::ranges::max_element(weights);
  for (double& weight : weights) weight = std::exp(weight - highest);
  return MakePrediction(std::move(weights));
}

}  // namespace classifier
