#ifndef METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_IDENTIFIERS_H_
#define METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_IDENTIFIERS_H_

#include <Eigen/Core>
#include <string>
#include <vector>

#include "metamorph/opencv.h"

namespace plants {

using metamorph::opencv::Photo;

// Every species, in descending order of score. Ties are in alphabetical order.
using Ranking = std::vector<std::string>;

// A classifier that is trained on labelled photos. It does not read masks.
class Identifier {
 public:
  // By the hue and saturation of the whole photo, and the nearest training photo of each species.
  static Identifier TrainOnColour(const std::vector<Photo>& training);
  // By local binary patterns on the leaf, and a linear least-squares SVM.
  static Identifier TrainOnTexture(const std::vector<Photo>& training);
  // By a histogram of oriented gradients, and the same kind of SVM.
  static Identifier TrainOnHog(const std::vector<Photo>& training);

  Ranking operator()(const Photo& photo) const;

 private:
  using FeatureExtractor = Eigen::VectorXd (*)(const cv::Mat&);

  Identifier(FeatureExtractor extract, const std::vector<Photo>& training);
  void FitSvm(bool standardise);
  Eigen::VectorXd ComputeScores(const Eigen::VectorXd& features) const;

  FeatureExtractor extract_;
  Ranking species_;
  std::vector<Eigen::Index> labels_;
  Eigen::MatrixXd examples_;  // One in each column.
  Eigen::MatrixXd weights_;   // One column for each species; empty without an SVM.
  Eigen::VectorXd offsets_;
};

}  // namespace plants

#endif  // METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_IDENTIFIERS_H_
