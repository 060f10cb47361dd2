// Synthetic leaves, so that the sample needs no photos.

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "data_set.h"

namespace plants {
namespace {

constexpr int kImageSize = 128;
constexpr double kPi = std::numbers::pi;

struct Species {
  const char* name;
  double width;       // Relative to the length.
  double taper;       // Above 0 the leaf is widest near its stalk, below 0 near its tip.
  int lobes;          // On each side.
  double lobe_depth;  // As a fraction of the width.
  int veins;          // On each side.
  double grain;       // The correlation length of the texture, in pixels.
  cv::Scalar colour;

  cv::Scalar background;
};

// Blurred noise whose standard deviation is `strength`, the same in all three channels.
cv::Mat GenerateNoise(double grain, double strength, cv::RNG& rng) {
  cv::Mat noise(kImageSize, kImageSize, CV_32FC1);
  rng.fill(noise, cv::RNG::NORMAL, 0, 1);
  cv::GaussianBlur(noise, noise, {}, grain);
  cv::normalize(noise, noise, strength * kImageSize, 0, cv::NORM_L2);
  cv::cvtColor(noise, noise, cv::COLOR_GRAY2BGR);
  return noise;
}

cv::Mat GenerateTexture(const cv::Scalar& colour, double grain, double strength, cv::RNG& rng) {
  cv::Mat surface;
  cv::add(GenerateNoise(grain, strength, rng), colour, surface, cv::noArray(), CV_8U);
  return surface;
}

cv::Scalar PerturbColour(cv::Scalar colour, double max_offset, cv::RNG& rng) {
  for (int channel = 0; channel < 3; ++channel)
    colour[channel] += rng.uniform(-max_offset, max_offset);
  return colour;
}

// One leaf, upright to within a few degrees.
Photo RenderLeaf(const Species& species, cv::RNG& rng) {
  const double tilt = rng.uniform(-0.15, 0.15);
  const double length = kImageSize * rng.uniform(0.7, 0.8);
  cv::Point2d centre;
  centre.x = kImageSize * rng.uniform(0.47, 0.53);
  centre.y = kImageSize * rng.uniform(0.47, 0.53);
  // `along` runs from 0 at the stalk to 1 at the tip, and `across` from -1 to 1.
  const auto to_pixel = [&](double along, double across) {
    const double lobe = std::abs(std::cos(kPi * species.lobes * along));
    const double x = across * species.width / 2 * std::sin(kPi * along) *
                     (1 + species.taper * (0.5 - along)) * (1 - species.lobe_depth * lobe);
    const double y = 0.5 - along;
    return cv::Point(centre + length * cv::Point2d(x * std::cos(tilt) - y * std::sin(tilt),
                                                   x * std::sin(tilt) + y * std::cos(tilt)));
  };

  std::vector<cv::Point> outline;
  for (int i = -100; i < 100; ++i) outline.push_back(to_pixel(std::abs(i) / 100.0, i < 0 ? -1 : 1));
  Photo photo{GenerateTexture(PerturbColour(species.background, 5, rng), 1, 4, rng), species.name,
              cv::Mat::zeros(kImageSize, kImageSize, CV_8UC1)};
  cv::fillPoly(photo.mask, outline, 255);

  cv::Mat blade = GenerateTexture(species.colour, species.grain, 9, rng);
  const cv::Scalar vein_colour = species.colour + cv::Scalar::all(35);
  cv::line(blade, to_pixel(0, 0), to_pixel(1, 0), vein_colour, 1, cv::LINE_AA);
  for (int vein = 0; vein < species.veins; ++vein) {
    const double along = 0.05 + 0.8 * vein / species.veins;
    for (const int side : {-1, 1}) {
      cv::line(blade, to_pixel(along, 0), to_pixel(along + 0.15, side), vein_colour, 1,
               cv::LINE_AA);
    }
  }
  blade.copyTo(photo.image, photo.mask);
  return photo;
}

}  // namespace

DataSet GenerateLeaves() {
  const Species all_species[] = {
      {"beech", 0.60, 0.0, 0, 0.0, 8, 0.5, {50, 135, 75}, {165, 160, 180}},
      {"birch", 0.70, 1.2, 9, 0.1, 5, 0.8, {45, 145, 100}, {180, 160, 165}},
      {"laurel", 0.45, -0.4, 0, 0.0, 0, 2.0, {50, 105, 50}, {150, 160, 180}},
      {"oak", 0.70, -0.8, 4, 0.5, 3, 1.2, {40, 115, 70}, {175, 155, 175}},
      {"willow", 0.28, 0.4, 0, 0.0, 0, 0.4, {80, 135, 90}, {160, 160, 165}},
  };
  cv::RNG rng(1);
  DataSet data_set{.training = {}, .test = {}, .backgrounds = GenerateBackgrounds()};
  for (const Species& species : all_species) {
    for (int leaf_index = 0; leaf_index < 9; ++leaf_index) {
      Species leaf = species;
      leaf.width *= rng.uniform(0.85, 1.15);
      leaf.colour = PerturbColour(leaf.colour, 10, rng);
      data_set.AddLeaf(leaf_index,
                       {RenderLeaf(leaf, rng), RenderLeaf(leaf, rng), RenderLeaf(leaf, rng)});
    }
  }
  return data_set;
}

std::vector<cv::Mat> GenerateBackgrounds() {
  cv::RNG rng(2);
  return {GenerateTexture({60, 75, 150}, 3, 15, rng),      // Brick.
          GenerateTexture({60, 85, 110}, 0.8, 20, rng),    // Soil.
          GenerateTexture({130, 130, 130}, 1.5, 30, rng),  // Gravel.
          GenerateTexture({150, 185, 210}, 0.5, 10, rng),  // Sand.
          GenerateTexture({225, 180, 150}, 10, 10, rng),   // Sky.
          GenerateTexture({240, 240, 240}, 1, 2, rng)};    // Paper.
}

}  // namespace plants
