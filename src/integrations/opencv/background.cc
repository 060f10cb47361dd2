#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "integrations/opencv/validation.h"
#include "metamorph/opencv.h"

namespace metamorph::opencv {
namespace {

// GrabCut's cost grows with the area, and this resolution suffices for a mask.
constexpr double kMaxWorkingSize = 128;

cv::Mat ConvertChannels(const cv::Mat& image, int channels) {
  if (image.channels() == channels) return image;
  cv::Mat converted;
  if (image.channels() != 3) {
    cv::cvtColor(image, converted, image.channels() == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_BGRA2BGR);
    return ConvertChannels(converted, channels);
  }
  cv::cvtColor(image, converted, channels == 1 ? cv::COLOR_BGR2GRAY : cv::COLOR_BGR2BGRA);
  return converted;
}

cv::Mat ResizeImage(const cv::Mat& image, cv::Size size) {
  if (image.size() == size) return image;
  cv::Mat resized;
  cv::resize(image, resized, size, 0, 0,
             size.width < image.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  return resized;
}

// GrabCut's k-means uses the thread's generator, so the mask would depend on earlier calls.
class ScopedRngReset {
 public:
  ScopedRngReset() : saved_(std::exchange(cv::theRNG(), cv::RNG())) {}
  ScopedRngReset(const ScopedRngReset&) = delete;
  ScopedRngReset& operator=(const ScopedRngReset&) = delete;
  ~ScopedRngReset() { cv::theRNG() = saved_; }

 private:
  cv::RNG saved_;
};

// A sweep composites one image over several backgrounds in sequence, so the last mask is cached.
cv::Mat FindObjectCached(const cv::Mat& image) {
  thread_local Photo cache;
  if (!internal::IsKnownEqual(image, cache.image)) {
    cache = {.image = image.clone(), .mask = FindObject(image)};
  }
  return cache.mask;
}

}  // namespace

cv::Mat FindObject(const cv::Mat& image) {
  ValidateEightBitImage(image, "FindObject");
  const double scale = std::min(1.0, kMaxWorkingSize / std::max(image.cols, image.rows));
  const cv::Size size(cvRound(scale * image.cols), cvRound(scale * image.rows));
  if (std::min(size.width, size.height) < 8) {
    internal::ThrowUsageError(
        "FindObject cannot segment " + internal::Print(image) +
        ": its shorter side is under 8 pixels at the working resolution. Set Photo::mask.");
  }
  const cv::Mat downscaled = ConvertChannels(ResizeImage(image, size), 3);

  const int border = std::max(1, std::min(size.width, size.height) / 32);
  const cv::Rect object_bounds(border, border, size.width - 2 * border, size.height - 2 * border);
  cv::Mat labels;
  cv::Mat background_model;
  cv::Mat object_model;
  const ScopedRngReset rng_reset;
  cv::grabCut(downscaled, labels, object_bounds, background_model, object_model, 3,
              cv::GC_INIT_WITH_RECT);
  return ResizeImage(labels == cv::GC_PR_FGD, image.size()) > 127;
}

Change PlaceOn(const cv::Mat& background) {
  ValidateArgument(!background.empty(), "The background is empty. Check that its file was read.");
  return Change(
      "changing the background",
      ImageOperation([background_copy = background.clone()](Photo& photo) {
        ValidateEightBitImage(photo.image, "PlaceOn");
        ValidateEightBitImage(background_copy, "PlaceOn's background");
        const cv::Mat mask = photo.mask.empty() ? FindObjectCached(photo.image) : photo.mask;
        if (cv::countNonZero(mask) == 0) {
          internal::ThrowUsageError(photo.mask.empty()
                                        ? "GrabCut found no object in the photo. Set Photo::mask."
                                        : "The photo's mask is zero everywhere.");
        }
        cv::Mat composite = ConvertChannels(ResizeImage(background_copy, photo.image.size()),
                                            photo.image.channels())
                                .clone();
        photo.image.copyTo(composite, mask);
        photo.image = composite;
      }));
}

}  // namespace metamorph::opencv
