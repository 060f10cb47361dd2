#ifndef METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_DESCRIPTORS_H_
#define METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_DESCRIPTORS_H_

// Three ways to describe an 8-bit BGR image of any size by a fixed number of values.

#include <Eigen/Core>
#include <opencv2/core/mat.hpp>

namespace plants {

// 30 hues by 8 saturations.
Eigen::VectorXd ComputeColourHistogram(const cv::Mat& image);
// Uniform patterns (Ojala et al., 2002) at distances 1, 2 and 4, on the greener part of the image.
Eigen::VectorXd ComputeLocalBinaryPatterns(const cv::Mat& image);
// After Dalal and Triggs (2005), on 96 x 96 pixels.
Eigen::VectorXd ComputeOrientedGradients(const cv::Mat& image);

}  // namespace plants

#endif  // METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_DESCRIPTORS_H_
