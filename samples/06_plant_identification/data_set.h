#ifndef METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_DATA_SET_H_
#define METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_DATA_SET_H_

#include <string>
#include <vector>

#include "metamorph/opencv.h"

namespace plants {

using metamorph::opencv::Photo;

// Photos labelled with their species. No leaf is in both the training and the test set.
struct DataSet {
  // Adds the views of one leaf. Every third leaf of a species is for testing.
  void AddLeaf(int leaf_index, const std::vector<Photo>& views);
  // The minimum number of other views over the test photos.
  int GetMinOtherViewCount() const;

  std::vector<Photo> training;
  std::vector<Photo> test;
  std::vector<cv::Mat> backgrounds;
};

// Five synthetic species, each leaf in three views, with masks. They are the same on every call.
DataSet GenerateLeaves();
std::vector<cv::Mat> GenerateBackgrounds();

// Reads directory/<species>/*.jpg and other common formats. Optional extras:
//
//   directory/_backgrounds/       Images to put the leaves on, instead of synthetic ones.
//   directory/index.csv           Columns `file` and `leaf`: which photos show the same leaf.
//   directory/<species>/masks.png The masks of that species' photos, one below the other.
//
// Throws std::runtime_error, and names the file or directory, if one cannot be used.
DataSet ReadPhotos(const std::string& directory);

}  // namespace plants

#endif  // METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_DATA_SET_H_
