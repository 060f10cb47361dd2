#include <cmath>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "format/text.h"
#include "integrations/opencv/validation.h"
#include "metamorph/opencv.h"

namespace metamorph::opencv {
namespace {

using internal::FormatPercent;
using internal::Print;
using internal::ThrowUsageError;

// Applies `warp` to the image and the mask. Results are new images, since the caller's image may
// share its pixel buffer.
template <class Warp>
Change MakeGeometricTransformation(std::string description, Warp warp) {
  return Change(std::move(description), ImageOperation([warp](Photo& photo) {
                  photo.image = warp(photo.image, cv::INTER_LINEAR);
                  if (!photo.mask.empty()) photo.mask = warp(photo.mask, cv::INTER_NEAREST);
                }));
}

// As cv::getRotationMatrix2D, which is in a different module in OpenCV 4 and 5.
cv::Matx23d MakeRotationMatrix(cv::Point2d centre, double degrees) {
  const double cosine = std::cos(degrees * (CV_PI / 180));
  const double sine = std::sin(degrees * (CV_PI / 180));
  return {cosine, sine,   (1 - cosine) * centre.x - sine * centre.y,  //
          -sine,  cosine, sine * centre.x + (1 - cosine) * centre.y};
}

std::string FormatFilter(Filter filter, int size) {
  constexpr const char* kNames[] = {"box", "Gaussian", "median", "bilateral"};
  return kNames[static_cast<int>(filter)] + (" " + std::to_string(size));
}

cv::Mat ApplyBlur(const cv::Mat& image, Filter filter, int size) {
  cv::Mat blurred;
  if (filter == Filter::kBox) {
    cv::blur(image, blurred, {size, size});
  } else if (filter == Filter::kGaussian) {
    cv::GaussianBlur(image, blurred, {size, size}, 0);
  } else if (filter == Filter::kMedian) {
    cv::medianBlur(image, blurred, size);
  } else if (image.channels() < 4) {
    cv::bilateralFilter(image, blurred, size, 75, 75);
  } else {
    // OpenCV's bilateral filter takes no alpha channel.
    cv::Mat colour;
    cv::cvtColor(image, colour, cv::COLOR_BGRA2BGR);
    blurred = image.clone();
    cv::mixChannels(ApplyBlur(colour, filter, size), blurred, {0, 0, 1, 1, 2, 2});
  }
  return blurred;
}

}  // namespace

void ValidateArgument(bool is_valid, const std::string& message) {
  if (!is_valid) throw std::invalid_argument(message);
}

void ValidateEightBitImage(const cv::Mat& image, const std::string& function_name) {
  if (image.empty() || image.depth() != CV_8U || image.channels() == 2 || image.channels() > 4) {
    ThrowUsageError(function_name + " needs a grey or colour image of 8 bits, but got " +
                    Print(image) + ".");
  }
}

Photo ImageOperation::operator()(Photo photo) const {
  if (photo.image.empty()) ThrowUsageError("The image is empty. Check that its file was read.");
  if (photo.image.dims != 2)
    ThrowUsageError("Photo::image must have 2 dimensions, but is " + Print(photo) + ".");
  if (!photo.mask.empty() &&
      (photo.mask.type() != CV_8UC1 || photo.mask.size != photo.image.size)) {
    ThrowUsageError("The mask must be CV_8UC1 and of the photo's size, but it is " +
                    Print(photo.mask) + ", for " + Print(photo.image) + ".");
  }
  apply_(photo);
  return photo;
}

Change Brighten(int levels) {
  return Change("adding " + Print(levels) + " to the brightness",
                ImageOperation([levels](Photo& photo) {
                  ValidateEightBitImage(photo.image, "Brighten");
                  cv::Mat brightened;
                  cv::add(photo.image, cv::Scalar(levels, levels, levels, 0), brightened);
                  photo.image = brightened;
                }));
}

Change Crop(double fraction) {
  ValidateArgument(fraction >= 0 && fraction < 0.5,
                   "Crop's fraction must be in [0, 0.5), but is " + Print(fraction) + ".");
  return MakeGeometricTransformation(
      "cropping " + FormatPercent(fraction) + " from each side",
      [fraction](const cv::Mat& source, int) {
        const int x = std::min(cvRound(fraction * source.cols), (source.cols - 1) / 2);
        const int y = std::min(cvRound(fraction * source.rows), (source.rows - 1) / 2);
        return source(cv::Rect(x, y, source.cols - 2 * x, source.rows - 2 * y)).clone();
      });
}

Change Shift(double right, double down) {
  ValidateArgument(std::abs(right) < 1 && std::abs(down) < 1,
                   "Shift's fractions of the width and height must be in (-1, 1), but are " +
                       Print(right) + " and " + Print(down) + ".");
  return MakeGeometricTransformation(
      "shifting " + FormatPercent(right) + " right and " + FormatPercent(down) + " down",
      [right, down](const cv::Mat& source, int) {
        const cv::Point offset(cvRound(right * source.cols), cvRound(down * source.rows));
        const cv::Rect canvas({}, source.size());
        const cv::Rect overlap = canvas & (canvas + offset);
        cv::Mat shifted = cv::Mat::zeros(source.size(), source.type());
        if (!overlap.empty()) source(overlap - offset).copyTo(shifted(overlap));
        return shifted;
      });
}

Change Rotate(double degrees) {
  ValidateArgument(std::isfinite(degrees),
                   "Rotate's angle must be finite, but is " + Print(degrees) + ".");
  return MakeGeometricTransformation(
      "rotating by " + Print(degrees) + " degrees",
      [degrees](const cv::Mat& source, int interpolation) {
        const cv::Point2f centre = cv::Point2f(source.size() - cv::Size(1, 1)) / 2;
        cv::Mat rotated;
        cv::warpAffine(source, rotated, MakeRotationMatrix(centre, degrees), source.size(),
                       interpolation);
        return rotated;
      });
}

Change Blur(Filter filter, int size) {
  ValidateArgument(size > 0 && (filter == Filter::kBox || size % 2 == 1),
                   "Blur cannot use " + FormatFilter(filter, size) +
                       ": the size must be positive, and odd for all but the box filter.");
  return Change("blurring with " + FormatFilter(filter, size),
                ImageOperation([filter, size](Photo& photo) {
                  ValidateEightBitImage(photo.image, "Blur");
                  photo.image = ApplyBlur(photo.image, filter, size);
                }));
}

Change View(int index) {
  ValidateArgument(index >= 0, "View's index must be at least 0, but is " + Print(index) + ".");
  return Change("taking view " + Print(index), ImageOperation([index](Photo& photo) {
                  if (index >= std::ssize(photo.views)) {
                    ThrowUsageError("There is no view " + Print(index) + ": the photo has " +
                                    Print(photo.views.size()) +
                                    " other views. Put them in Photo::views.");
                  }
                  photo.image = photo.views[static_cast<std::size_t>(index)].clone();
                  photo.mask.release();
                }));
}

Swept<Change> Lighting() { return Sweep(Brighten, {-60, -40, -20, 20, 40, 60}); }

Swept<Change> Distance() {
  Swept<Change> sweep;
  for (int n = 1; n <= 6; ++n) sweep.Add(Print(n) + "/32", Crop(n / 32.0));
  return sweep;
}

Swept<Change> Position() {
  Swept<Change> sweep;
  for (int pixels = 60; pixels <= 110; pixels += 10) {
    const double fraction = pixels / 800.0;
    sweep.Add(FormatPercent(fraction), Shift(fraction, fraction));
  }
  return sweep;
}

Swept<Change> Rotation() { return Sweep(Rotate, {30, 40, 50, 60, 70, 80}); }

Swept<Change> Clarity() {
  using enum Filter;
  constexpr std::pair<Filter, int> kBlurs[] = {{kBox, 5},    {kBox, 6},    {kGaussian, 7},
                                               {kMedian, 3}, {kMedian, 5}, {kBilateral, 9}};
  Swept<Change> sweep;
  for (const auto& [filter, size] : kBlurs)
    sweep.Add(FormatFilter(filter, size), Blur(filter, size));
  return sweep;
}

Swept<Change> Background(const std::vector<cv::Mat>& backgrounds) {
  ValidateArgument(!backgrounds.empty(), "Background needs at least one image.");
  Swept<Change> sweep;
  for (std::size_t i = 0; i < backgrounds.size(); ++i) sweep.Add(Print(i), PlaceOn(backgrounds[i]));
  return sweep;
}

Swept<Change> Angle(int views) {
  ValidateArgument(views > 0,
                   "Angle's view count must be at least 1, but is " + Print(views) + ".");
  Swept<Change> sweep;
  for (int i = 0; i < views; ++i) sweep.Add(Print(i), View(i));
  return sweep;
}

}  // namespace metamorph::opencv
