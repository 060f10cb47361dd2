#ifndef METAMORPH_OPENCV_H_
#define METAMORPH_OPENCV_H_

// Images as inputs and outputs, and the seven contexts in which Guo et al. (2020) photographed
// plants, as transformations. Link metamorph::opencv.
//
//   EXPECT_METAMORPHIC(Identify, mt::InputsIn(images), mt::opencv::Lighting(), mt::Unchanged());

#include <cstdint>
#include <functional>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "metamorph/sweep.h"
#include "metamorph/traits.h"
#include "metamorph/transformations.h"

namespace metamorph {
namespace opencv {

// An image with optional metadata. Every context accepts this or a plain cv::Mat.
struct Photo {
  cv::Mat image;
  std::string label = {};  // User-defined, such as the species.
  cv::Mat mask = {};       // CV_8UC1, non-zero on the object. Transformed with the image.
  // The same object from other angles. Copies of a Photo share these, so do not change them.
  std::vector<cv::Mat> views = {};
};

// One operation on an image. An argument out of range throws std::invalid_argument. An unsupported
// image makes the check report an error.
class ImageOperation {
 public:
  explicit ImageOperation(std::function<void(Photo&)> apply) : apply_(std::move(apply)) {}

  Photo operator()(Photo photo) const;
  cv::Mat operator()(const cv::Mat& image) const { return (*this)(Photo{image}).image; }

 private:
  std::function<void(Photo&)> apply_;
};

// An ImageOperation with a description for failure messages. It can be called directly.
struct Change : internal::NamedTransformation<ImageOperation> {
  Change(std::string description, ImageOperation operation)
      : NamedTransformation{{}, std::move(description), std::move(operation)} {}

  Photo operator()(Photo photo) const { return inner(std::move(photo)); }
  cv::Mat operator()(const cv::Mat& image) const { return inner(image); }
};

// Adds to each colour channel of an 8-bit image, saturating at 0 and 255.
Change Brighten(int levels);
// Removes this fraction of the width and height from every side, and does not resize.
Change Crop(double fraction);
// Translates the image by these fractions of its width and height, and fills with black.
Change Shift(double right, double down);
// Rotates the image anticlockwise about its centre, keeping its size, and fills with black.
Change Rotate(double degrees);

enum class Filter { kBox, kGaussian, kMedian, kBilateral };
// Blurs an 8-bit image. The size is in pixels, and odd for all but kBox.
Change Blur(Filter filter, int size);

// Composites the object over `background`, which is resized to fit. Without a mask, FindObject
// computes one.
Change PlaceOn(const cv::Mat& background);
// Replaces the image with Photo::views[index].
Change View(int index);

// The contexts, at the paper's strengths. For others, use Sweep: Sweep(Rotate, {90.0, 180.0}).

Swept<Change> Lighting();  // Brighten by -60 to 60, in steps of 20.
Swept<Change> Distance();  // Crop 1/32 to 6/32.
Swept<Change> Position();  // Shift by 7.5% to 13.75%: 60 to 110 pixels of the paper's 800.
Swept<Change> Rotation();  // Rotate by 30 to 80 degrees.
Swept<Change> Clarity();   // Box 5 and 6, Gaussian 7, median 3 and 5, bilateral 9.
Swept<Change> Background(const std::vector<cv::Mat>& backgrounds);
Swept<Change> Angle(int views);  // Each of a photo's first `views` other views.

// The mask of the object in an 8-bit image, by GrabCut (Rother et al., 2004). The object must lie
// mostly clear of the border. It is all zero if no foreground is found.
cv::Mat FindObject(const cv::Mat& image);

}  // namespace opencv

template <>
struct InputTraits<cv::Mat> {
  static cv::Mat Copy(const cv::Mat& image) { return image.clone(); }
  static bool Equal(const cv::Mat& a, const cv::Mat& b);
  static std::string Print(const cv::Mat& image);

  template <class Visit>
  static void ForEach(cv::Mat& image, Visit visit) {
    cv::Mat values = image.reshape(1);
    const auto visit_all = [&visit](auto&& typed) {
      for (auto& value : typed) visit(value);
    };
    // clang-format off
    switch (image.depth()) {
      // NOLINTNEXTLINE(bugprone-branch-clone): the branches differ in their types.
      case CV_8U: return visit_all(cv::Mat_<std::uint8_t>(values));
      case CV_8S: return visit_all(cv::Mat_<std::int8_t>(values));
      case CV_16U: return visit_all(cv::Mat_<std::uint16_t>(values));
      case CV_16S: return visit_all(cv::Mat_<std::int16_t>(values));
      case CV_32S: return visit_all(cv::Mat_<int>(values));
      case CV_32F: return visit_all(cv::Mat_<float>(values));
      case CV_64F: return visit_all(cv::Mat_<double>(values));
#if CV_VERSION_MAJOR >= 5
      case CV_32U: return visit_all(cv::Mat_<std::uint32_t>(values));
      case CV_64S: return visit_all(cv::Mat_<std::int64_t>(values));
      case CV_64U: return visit_all(cv::Mat_<std::uint64_t>(values));
#endif
      default: internal::ThrowUsageError("Arithmetic is not supported on " + Print(image) + ".");
    }
    // clang-format on
  }
};

template <class Element>
struct InputTraits<cv::Mat_<Element>> : InputTraits<cv::Mat> {};

template <>
struct InputTraits<opencv::Photo> {
  static opencv::Photo Copy(const opencv::Photo& photo);
  static bool Equal(const opencv::Photo& a, const opencv::Photo& b);
  static std::string Print(const opencv::Photo& photo);
};

// An output is read as [row][column], or as [row][column][channel].
template <>
struct OutputTraits<cv::Mat> {
  static void Flatten(const cv::Mat& image, internal::Output& output);
};

template <class Element>
struct OutputTraits<cv::Mat_<Element>> : OutputTraits<cv::Mat> {};

template <>
struct OutputTraits<cv::MatExpr> {
  static cv::Mat Own(const cv::MatExpr& expression) { return cv::Mat(expression).clone(); }
};

}  // namespace metamorph

#endif  // METAMORPH_OPENCV_H_
