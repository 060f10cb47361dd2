#include "identifiers.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <limits>
#include <numeric>
#include <set>
#include <stdexcept>
#include <utility>

#include "descriptors.h"

namespace plants {

Identifier Identifier::TrainOnColour(const std::vector<Photo>& training) {
  return {ComputeColourHistogram, training};
}

Identifier Identifier::TrainOnTexture(const std::vector<Photo>& training) {
  Identifier identifier(ComputeLocalBinaryPatterns, training);
  identifier.FitSvm(true);
  return identifier;
}

Identifier Identifier::TrainOnHog(const std::vector<Photo>& training) {
  Identifier identifier(ComputeOrientedGradients, training);
  identifier.FitSvm(false);
  return identifier;
}

Identifier::Identifier(FeatureExtractor extract, const std::vector<Photo>& training)
    : extract_(extract) {
  if (training.empty()) throw std::invalid_argument("there are no training photos");
  std::set<std::string> species;
  for (const Photo& photo : training) species.insert(photo.label);
  species_.assign(species.begin(), species.end());

  examples_.resize(extract(training[0].image).size(), std::ssize(training));
  for (const Photo& photo : training) {
    examples_.col(std::ssize(labels_)) = extract(photo.image);
    labels_.push_back(std::ranges::find(species_, photo.label) - species_.begin());
  }
}

// One species against the rest: ridge regression on targets of +1 and -1.
void Identifier::FitSvm(bool standardise) {
  const Eigen::VectorXd mean = examples_.rowwise().mean();
  Eigen::MatrixXd centred = examples_.colwise() - mean;
  Eigen::VectorXd scale = Eigen::VectorXd::Ones(mean.size());
  for (Eigen::Index i = 0; standardise && i < scale.size(); ++i) {
    const double variance = centred.row(i).squaredNorm() / static_cast<double>(centred.cols());
    if (variance > 0) scale[i] = 1 / std::sqrt(variance);
    centred.row(i) *= scale[i];
  }

  Eigen::MatrixXd targets = Eigen::MatrixXd::Constant(centred.cols(), std::ssize(species_), -1);
  for (Eigen::Index i = 0; i < targets.rows(); ++i) targets(i, labels_[i]) = 1;
  // Since the features are centred, the targets need not be.
  Eigen::MatrixXd gram = Eigen::MatrixXd::Identity(mean.size(), mean.size());
  gram.selfadjointView<Eigen::Lower>().rankUpdate(centred);
  weights_ = gram.llt().solve(centred * targets);
  weights_.array().colwise() *= scale.array();
  offsets_ = targets.colwise().mean().transpose() - weights_.transpose().lazyProduct(mean);
  examples_.resize(0, 0);
}

Eigen::VectorXd Identifier::ComputeScores(const Eigen::VectorXd& features) const {
  if (weights_.size() > 0) return weights_.transpose().lazyProduct(features) + offsets_;
  Eigen::VectorXd scores =
      Eigen::VectorXd::Constant(std::ssize(species_), -std::numeric_limits<double>::infinity());
  for (Eigen::Index i = 0; i < examples_.cols(); ++i) {
    scores[labels_[i]] = std::max(scores[labels_[i]], -(examples_.col(i) - features).squaredNorm());
  }
  return scores;
}

Ranking Identifier::operator()(const Photo& photo) const {
  const Eigen::VectorXd scores = ComputeScores(extract_(photo.image));
  std::vector<Eigen::Index> order(species_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Eigen::Index i) { return std::pair(-scores[i], i); });
  Ranking ranking;
  ranking.reserve(order.size());
  for (const Eigen::Index i : order) ranking.push_back(species_[i]);
  return ranking;
}

}  // namespace plants
