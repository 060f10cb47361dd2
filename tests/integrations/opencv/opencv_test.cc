#include "metamorph/opencv.h"

#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "metamorph/metamorph.h"

namespace metamorph::opencv {
namespace {

using Grey = cv::Mat_<std::uint8_t>;
using Strings = std::vector<std::string>;

bool AreEqual(const cv::Mat& a, const cv::Mat& b) { return InputTraits<cv::Mat>::Equal(a, b); }
double SumPixels(const cv::Mat& image) { return cv::sum(image.reshape(1))[0]; }
Grey MakeThreeByThree() { return Grey({3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9}); }

void ExpectError(const Result& result, const char* message) {
  EXPECT_EQ(result.verdict(), Verdict::kError);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, message, result.report());
}

// A green ellipse on noisy grey.
Photo MakeLeaf(cv::Size size = {96, 64}) {
  Photo photo{cv::Mat(size, CV_8UC3), "leaf", cv::Mat::zeros(size, CV_8UC1)};
  cv::RNG(1).fill(photo.image, cv::RNG::NORMAL, 150, 10);
  cv::ellipse(photo.mask, cv::Point(size / 2), size / 3, 20, 0, 360, 255, cv::FILLED);
  cv::subtract(photo.image, cv::Scalar(100, 20, 90), photo.image, photo.mask);
  return photo;
}

TEST(Mat, IsCopiedBeforeInPlaceModification) {
  const cv::Mat image = MakeThreeByThree();
  const auto destructive = [](cv::Mat pixels) {
    const double total = SumPixels(pixels);
    pixels.setTo(0);
    return total;
  };
  EXPECT_METAMORPHIC(destructive, image, [](cv::Mat& pixels) { pixels *= 2; }, ScaledBy(2));
  EXPECT_METAMORPHIC([&](const Photo& photo) { return destructive(photo.image); }, Photo{image},
                     [](Photo& photo) { photo.image *= 2; }, ScaledBy(2));
  EXPECT_METAMORPHIC(
      destructive, MakeThreeByThree(), [](Grey& pixels) { pixels(0, 0) += 3; }, ShiftedBy(3));
  EXPECT_TRUE(AreEqual(image, MakeThreeByThree()));
  ExpectError(Check(SumPixels, image, [](cv::Mat&) {}, Unchanged()), "never changed");
}

TEST(Mat, ComparesByTypeShapeAndPixels) {
  const cv::Mat part = MakeThreeByThree()(cv::Rect(1, 1, 2, 2));
  EXPECT_TRUE(AreEqual(part, Grey({2, 2}, {5, 6, 8, 9})));
  EXPECT_FALSE(AreEqual(part, Grey({2, 2}, {5, 6, 8, 0})));
  EXPECT_FALSE(AreEqual(part, Grey({1, 4}, {5, 6, 8, 9})));
  EXPECT_FALSE(AreEqual(part, cv::Mat_<std::int8_t>(part)));
  EXPECT_FALSE(AreEqual(part, cv::Mat()));
  EXPECT_EQ(internal::Print(Photo{part, "oak"}), "oak: a 2 x 2 CV_8UC1 image of mean 7");
}

TEST(Mat, AppliesArithmeticToEveryChannelWithoutSaturating) {
  const cv::Mat colour(2, 2, CV_8UC3, cv::Scalar(1, 2, 250));
  EXPECT_METAMORPHIC(SumPixels, colour, Add(5), ShiftedBy(60));
  ExpectError(Check(SumPixels, colour, Add(6), Increases()), "256");
  EXPECT_METAMORPHIC(SumPixels, cv::Mat(2, 2, CV_32FC2, cv::Scalar(1, 2)), Multiply(0.5),
                     ScaledBy(0.5));
}

TEST(Mat, IsComparedPerPixelAsOutput) {
  const auto blur = [](const cv::Mat& image) {
    cv::Mat blurred;
    cv::GaussianBlur(image, blurred, {5, 5}, 0);
    return blurred;
  };
  cv::Mat image;
  MakeLeaf({12, 8}).image.convertTo(image, CV_32F, 0.1);
  // The rounding error of float exceeds the tolerance for double.
  EXPECT_METAMORPHIC(blur, image, Multiply(3), ScaledBy(3));
  EXPECT_VIOLATED(Check(blur, image, Multiply(3.01), ScaledBy(3)));
  EXPECT_METAMORPHIC([](const cv::Mat& m) { return m.t(); }, cv::Mat(MakeThreeByThree()), Add(1),
                     ShiftedBy(1));
  EXPECT_VIOLATED(Check([](const cv::Mat& m) { return m; }, cv::Mat(MakeThreeByThree()),
                        [](const cv::Mat& m) { return m.reshape(1, 1); }, Unchanged()));
}

#if CV_VERSION_MAJOR >= 5
// Each value is too large for a float, or a double, to resolve a difference of 1.
TEST(Mat, ComparesTheIntegerDepthsOfOpenCv5Exactly) {
  const auto identity = [](const cv::Mat& image) { return image; };
  for (const cv::Mat& image : {cv::Mat(cv::Mat_<std::uint32_t>(2, 2, 4'000'000'000U)),
                               cv::Mat(cv::Mat_<std::int64_t>(2, 2, -(std::int64_t{1} << 60))),
                               cv::Mat(cv::Mat_<std::uint64_t>(2, 2, std::uint64_t{1} << 63))}) {
    EXPECT_METAMORPHIC(identity, image, Add(1), ShiftedBy(1));
    EXPECT_VIOLATED(Check(identity, image, Add(1), Unchanged()));
  }
}

TEST(Mat, ComparesTheBoolAndBfloatDepthsOfOpenCv5) {
  for (const int depth : {CV_Bool, CV_16BF}) {
    const auto convert = [depth](const cv::Mat& image) {
      cv::Mat converted;
      image.convertTo(converted, depth);
      return converted;
    };
    const cv::Mat zeros = cv::Mat::zeros(2, 2, CV_8UC1);
    EXPECT_METAMORPHIC(convert, zeros, Add(1), ShiftedBy(1));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "of mean 1",
                        InputTraits<cv::Mat>::Print(convert(zeros + 1)));
  }
}
#endif

TEST(Contexts, ProduceExpectedPixels) {
  EXPECT_TRUE(
      AreEqual(Brighten(-5)(MakeThreeByThree()), Grey({3, 3}, {0, 0, 0, 0, 0, 1, 2, 3, 4})));
  const cv::Mat with_alpha(1, 1, CV_8UC4, cv::Scalar(1, 2, 250, 9));
  EXPECT_EQ(Brighten(10)(with_alpha).at<cv::Vec4b>(0), cv::Vec4b(11, 12, 255, 9));
  EXPECT_TRUE(AreEqual(Crop(0.3)(MakeThreeByThree()), Grey(1, 1, 5)));
  EXPECT_TRUE(AreEqual(Crop(0.49)(Grey(2, 2, 7)), Grey(2, 2, 7)));
  EXPECT_TRUE(
      AreEqual(Shift(0.3, -0.6)(MakeThreeByThree()), Grey({3, 3}, {0, 7, 8, 0, 0, 0, 0, 0, 0})));
  EXPECT_TRUE(AreEqual(Rotate(90)(MakeThreeByThree()), Grey({3, 3}, {3, 6, 9, 2, 5, 8, 1, 4, 7})));
  EXPECT_TRUE(AreEqual(Blur(Filter::kMedian, 3)(MakeThreeByThree()),
                       Grey({3, 3}, {2, 3, 3, 4, 5, 6, 7, 7, 8})));
  EXPECT_TRUE(AreEqual(Blur(Filter::kBox, 3)(Grey({1, 3}, {0, 9, 0})), Grey({1, 3}, {6, 3, 6})));
  EXPECT_TRUE(AreEqual(Blur(Filter::kGaussian, 3)(Grey({1, 3}, {0, 8, 0})), Grey(1, 3, 4)));
  EXPECT_TRUE(
      AreEqual(View(1)(Photo{.image = Grey(1, 1, 1), .views = {{}, MakeThreeByThree()}}).image,
               MakeThreeByThree()));
}

TEST(Contexts, HaveThePapersStrengths) {
  EXPECT_EQ(Lighting().strengths, (Strings{"-60", "-40", "-20", "20", "40", "60"}));
  EXPECT_EQ(Rotation().strengths, (Strings{"30", "40", "50", "60", "70", "80"}));
  const Grey white(800, 800, 255);
  EXPECT_EQ(Distance().changes.back()(white).size(), cv::Size(500, 500));
  EXPECT_EQ(cv::countNonZero(Position().changes.front()(white)), 740 * 740);
  EXPECT_EQ(cv::countNonZero(Position().changes.back()(white)), 690 * 690);
}

TEST(Contexts, AcceptGreyAndAlphaWithoutModifyingSource) {
  for (const int code : {cv::COLOR_BGR2GRAY, cv::COLOR_BGR2RGB, cv::COLOR_BGR2BGRA}) {
    Photo photo = MakeLeaf();
    cv::cvtColor(photo.image, photo.image, code);
    const cv::Mat before = photo.image.clone();
    for (const auto& context : {Lighting(), Distance(), Position(), Rotation(), Clarity(),
                                Background({MakeThreeByThree(), MakeLeaf({200, 300}).image})}) {
      for (const Change& transformation : context.changes) {
        const Photo transformed = transformation(photo);
        EXPECT_EQ(transformed.image.type(), before.type());
        EXPECT_EQ(transformed.mask.size(), transformed.image.size());
        EXPECT_FALSE(AreEqual(transformed.image, before));
        ASSERT_TRUE(AreEqual(photo.image, before));
      }
    }
  }
}

TEST(Background, PreservesObjectUnderTranslatedMask) {
  const auto mean_on_object = [](const Photo& photo) {
    return cv::mean(photo.image, photo.mask)[1];
  };
  EXPECT_METAMORPHIC(mean_on_object, MakeLeaf(), Then(Shift(0.1, 0), PlaceOn(MakeThreeByThree())),
                     Unchanged());
  const Photo composite = PlaceOn(Grey(1, 1, 7))(MakeLeaf());
  const cv::Mat flat(composite.image.size(), CV_8UC3, cv::Scalar::all(7));
  EXPECT_EQ(cv::norm(composite.image, flat, cv::NORM_INF, ~composite.mask), 0);
}

TEST(Background, FindsTheObjectWithoutAMask) {
  for (const cv::Size size : {cv::Size(96, 64), cv::Size(300, 400)}) {
    const Photo leaf = MakeLeaf(size);
    const std::uint64_t state = ++cv::theRNG().state;
    const cv::Mat found = FindObject(leaf.image);
    EXPECT_EQ(cv::theRNG().state, state);
    EXPECT_LT(cv::countNonZero(found != leaf.mask), cv::countNonZero(leaf.mask) / 20);
    EXPECT_TRUE(AreEqual(PlaceOn(MakeThreeByThree())(leaf.image),
                         PlaceOn(MakeThreeByThree())(Photo{leaf.image, "", found}).image));
  }
}

TEST(Contexts, ReportUnsupportedImagesAndArguments) {
  const auto total = [](const Photo& photo) { return SumPixels(photo.image); };
  ExpectError(Check(SumPixels, cv::Mat(), Rotation(), Unchanged()), "image is empty");
  ExpectError(Check(SumPixels, cv::Mat(2, 2, CV_32F, 0.5), Lighting(), Unchanged()), "CV_32FC1");
  ExpectError(Check(total, MakeLeaf(), Angle(2), Unchanged()), "no view 0");
  ExpectError(Check(total, Photo{MakeThreeByThree(), "", Grey(2, 2, 1)}, Crop(0.3), Unchanged()),
              "mask must");
  ExpectError(Check(total, Photo{MakeThreeByThree(), "", Grey::zeros(3, 3)},
                    PlaceOn(MakeThreeByThree()), Unchanged()),
              "mask is zero");
  ExpectError(Check(total, Photo{MakeThreeByThree()}, PlaceOn(MakeThreeByThree()), Unchanged()),
              "under 8 pixels");
  ExpectError(Check(total, Photo{Grey(32, 32, 9)}, PlaceOn(MakeThreeByThree()), Unchanged()),
              "no object");
  EXPECT_THROW(Crop(0.5), std::invalid_argument);
  EXPECT_THROW(Shift(60, 60), std::invalid_argument);
  EXPECT_THROW(Blur(Filter::kMedian, 4), std::invalid_argument);
  EXPECT_THROW(Background({}), std::invalid_argument);
  EXPECT_THROW(PlaceOn({}), std::invalid_argument);
}

}  // namespace
}  // namespace metamorph::opencv
