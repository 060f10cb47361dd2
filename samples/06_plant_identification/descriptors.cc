#include "descriptors.h"

#include <array>
#include <bit>
#include <cstdint>
#include <opencv2/imgproc.hpp>
#include <vector>

#if CV_VERSION_MAJOR >= 5
#include <opencv2/xobjdetect.hpp>
#else
#include <opencv2/objdetect.hpp>
#endif

namespace plants {
namespace {

constexpr int kPatternCount = 10;

cv::Mat ConvertColour(const cv::Mat& image, cv::ColorConversionCodes code) {
  cv::Mat converted;
  cv::cvtColor(image, converted, code);
  return converted;
}

Eigen::VectorXd ToVector(const float* values, std::size_t size) {
  return Eigen::VectorXf::Map(values, static_cast<Eigen::Index>(size)).cast<double>();
}

// Square roots of proportions, so that the Euclidean distance is Hellinger's.
Eigen::VectorXd ComputeRootProportions(const Eigen::VectorXd& counts) {
  return (counts / std::max(counts.sum(), 1.0)).cwiseSqrt();
}

cv::Mat SegmentGreenRegion(const cv::Mat& image) {
  cv::Mat green_red_channel;
  cv::extractChannel(ConvertColour(image, cv::COLOR_BGR2Lab), green_red_channel, 1);
  cv::GaussianBlur(green_red_channel, green_red_channel, {5, 5}, 0);
  cv::threshold(green_red_channel, green_red_channel, 0, 255,
                cv::THRESH_BINARY_INV | cv::THRESH_OTSU);
  return green_red_channel;
}

// A ring with at most two changes counts by its ones, whichever way it is turned.
int ClassifyPattern(std::uint8_t ring) {
  const auto changes = static_cast<std::uint8_t>(ring ^ std::rotl(ring, 1));
  return std::popcount(changes) <= 2 ? std::popcount(ring) : kPatternCount - 1;
}

Eigen::VectorXd CountPatterns(const cv::Mat& grey, const cv::Mat& leaf, int distance) {
  const std::array<cv::Point, 8> ring = {
      {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}}};
  const cv::Rect inner(distance, distance, grey.cols - 2 * distance, grey.rows - 2 * distance);
  cv::Mat bits = cv::Mat::zeros(inner.size(), CV_8UC1);
  cv::Mat brighter;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    cv::compare(grey(inner + distance * ring[i]), grey(inner), brighter, cv::CMP_GE);
    cv::bitwise_or(bits, cv::Scalar(1 << i), bits, brighter);
  }
  cv::Mat rings;
  cv::calcHist(std::vector{bits}, {0}, leaf(inner), rings, {256}, {0, 256});
  Eigen::VectorXd counts = Eigen::VectorXd::Zero(kPatternCount);
  for (int i = 0; i < 256; ++i)
    counts[ClassifyPattern(static_cast<std::uint8_t>(i))] += rings.at<float>(i);
  return counts;
}

}  // namespace

Eigen::VectorXd ComputeColourHistogram(const cv::Mat& image) {
  cv::Mat counts;
  cv::calcHist(std::vector{ConvertColour(image, cv::COLOR_BGR2HSV)}, {0, 1}, cv::noArray(), counts,
               {30, 8}, {0, 180, 0, 256});
  return ComputeRootProportions(ToVector(counts.ptr<float>(), counts.total()));
}

Eigen::VectorXd ComputeLocalBinaryPatterns(const cv::Mat& image) {
  const cv::Mat grey = ConvertColour(image, cv::COLOR_BGR2GRAY);
  const cv::Mat leaf = SegmentGreenRegion(image);
  Eigen::VectorXd features(3 * kPatternCount);
  features << ComputeRootProportions(CountPatterns(grey, leaf, 1)),
      ComputeRootProportions(CountPatterns(grey, leaf, 2)),
      ComputeRootProportions(CountPatterns(grey, leaf, 4));
  return features;
}

Eigen::VectorXd ComputeOrientedGradients(const cv::Mat& image) {
  const cv::HOGDescriptor hog({96, 96}, {32, 32}, {16, 16}, {16, 16}, 9);
  cv::Mat resized;
  cv::resize(ConvertColour(image, cv::COLOR_BGR2GRAY), resized, hog.winSize, 0, 0, cv::INTER_AREA);
  std::vector<float> values;
  hog.compute(resized, values);
  return ToVector(values.data(), values.size());
}

}  // namespace plants
