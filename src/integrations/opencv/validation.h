#ifndef METAMORPH_INTEGRATIONS_OPENCV_VALIDATION_H_
#define METAMORPH_INTEGRATIONS_OPENCV_VALIDATION_H_

#include <opencv2/core/mat.hpp>
#include <string>

namespace metamorph::opencv {

// Throws std::invalid_argument with `message` unless `is_valid`.
void ValidateArgument(bool is_valid, const std::string& message);
// Accepts only 8-bit grey, BGR and BGRA images, for which levels and filters are defined.
void ValidateEightBitImage(const cv::Mat& image, const std::string& function_name);

}  // namespace metamorph::opencv

#endif  // METAMORPH_INTEGRATIONS_OPENCV_VALIDATION_H_
