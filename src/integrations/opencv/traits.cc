#include <cstdint>
#include <cstring>
#include <opencv2/core.hpp>
#include <span>
#include <type_traits>

#include "metamorph/opencv.h"

namespace metamorph {
namespace {

internal::Cell::Kind GetCellKind(int depth) {
  using enum internal::Cell::Kind;
#if CV_VERSION_MAJOR >= 5
  if (depth == CV_16BF) return kFloat;
#endif
  if (depth == CV_64F) return kDouble;
  return depth == CV_32F || depth == CV_16F ? kFloat : kInteger;
}

template <class Value>
void FlattenValues(std::span<const int> shape, internal::Cell::Kind kind, const Value*& next,
                   internal::Output& output) {
  if (shape.empty()) {
    if constexpr (std::is_integral_v<Value>) {
      return output.AddWide(static_cast<long double>(*next++), kind);
    } else {
      return output.Add(*next++, kind);
    }
  }
  const std::size_t list = output.OpenList();
  for (int i = 0; i < shape[0]; ++i) FlattenValues(shape.subspan(1), kind, next, output);
  output.CloseList(list, static_cast<std::size_t>(shape[0]));
}

template <class Value>
void FlattenAs(const cv::Mat& image, internal::Output& output) {
  std::vector<int> shape(image.size.p, image.size.p + image.dims);
  if (image.channels() > 1) shape.push_back(image.channels());
  if (image.empty()) shape = {0};
  cv::Mat values;
  image.convertTo(values, cv::traits::Depth<Value>::value);
  const Value* next = values.ptr<Value>();
  FlattenValues(shape, GetCellKind(image.depth()), next, output);
}

}  // namespace

using opencv::Photo;

bool InputTraits<cv::Mat>::Equal(const cv::Mat& a, const cv::Mat& b) {
  if (a.empty() || b.empty()) return a.empty() && b.empty();
  if (a.type() != b.type() || a.size != b.size) return false;
  const cv::Mat* images[] = {&a, &b, nullptr};
  uchar* planes[2] = {};
  cv::NAryMatIterator next(images, planes);
  for (std::size_t i = 0; i < next.nplanes; ++i, ++next) {
    if (std::memcmp(planes[0], planes[1], next.size * a.elemSize()) != 0) return false;
  }
  return true;
}

std::string InputTraits<cv::Mat>::Print(const cv::Mat& image) {
  if (image.empty()) return "an empty image";
  const std::string shape = image.dims == 2
                                ? std::to_string(image.cols) + " x " + std::to_string(image.rows)
                                : std::to_string(image.dims) + "-dimensional";
  std::string text = "a " + shape + " " + cv::typeToString(image.type()) + " image";
  if (image.channels() > 4) return text;
  cv::Mat values = image;
  // cv::mean supports only some of the depths from CV_16F on.
  if (image.depth() >= CV_16F) image.convertTo(values, CV_64F);
  const cv::Scalar mean = cv::mean(values);
  for (int channel = 0; channel < image.channels(); ++channel) {
    text += cv::format(channel == 0 ? " of mean %.6g" : ", %.6g", mean[channel]);
  }
  return text;
}

void OutputTraits<cv::Mat>::Flatten(const cv::Mat& image, internal::Output& output) {
#if CV_VERSION_MAJOR >= 5
  // A double cannot hold every 64-bit integer.
  if (image.depth() == CV_64S) return FlattenAs<std::int64_t>(image, output);
  if (image.depth() == CV_64U) return FlattenAs<std::uint64_t>(image, output);
#endif
  FlattenAs<double>(image, output);
}

Photo InputTraits<Photo>::Copy(const Photo& photo) {
  return {photo.image.clone(), photo.label, photo.mask.clone(), photo.views};
}

bool InputTraits<Photo>::Equal(const Photo& a, const Photo& b) {
  return internal::IsKnownEqual(a.image, b.image) && a.label == b.label &&
         internal::IsKnownEqual(a.mask, b.mask) && internal::IsKnownEqual(a.views, b.views);
}

std::string InputTraits<Photo>::Print(const Photo& photo) {
  return (photo.label.empty() ? "" : photo.label + ": ") + internal::Print(photo.image);
}

}  // namespace metamorph
