// Reading a directory of photos.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <string>

#include "data_set.h"

namespace plants {
namespace {

namespace fs = std::filesystem;

class PhotoDirectory : public testing::Test {
 protected:
  PhotoDirectory() {
    fs::remove_all(root);
    for (const char* species : {"ash", "elm"}) {
      for (int i = 0; i < 6; ++i)
        WriteImage(species + ("/" + std::to_string(i)) + ".PNG", 40, 40, i);
    }
  }
  ~PhotoDirectory() override { fs::remove_all(root); }

  void WriteImage(const std::string& file, int width, int height, int level) const {
    fs::create_directories((root / file).parent_path());
    cv::imwrite((root / file).string(), cv::Mat(height, width, CV_8UC1, level));
  }

  void ExpectError(const std::string& expected_text) const {
    try {
      ReadPhotos(root.string());
      ADD_FAILURE() << "Expected an error with: " << expected_text;
    } catch (const std::runtime_error& error) {
      EXPECT_PRED_FORMAT2(testing::IsSubstring, expected_text, error.what());
    }
  }

  const fs::path root = testing::UnitTest::GetInstance()->current_test_info()->name();
};

TEST_F(PhotoDirectory, NeedsOnlyPhotosBySpecies) {
  WriteImage("elm/5.PNG", 1024, 512, 5);
  std::ofstream(root / "elm/Thumbs.db") << "x";
  std::ofstream(root / "elm/.DS_Store") << "x";
  const DataSet photos = ReadPhotos(root.string());
  EXPECT_EQ(photos.training.size(), 8U);
  ASSERT_EQ(photos.test.size(), 4U);
  EXPECT_EQ(photos.test[3].label, "elm");
  EXPECT_EQ(photos.test[3].image.size(), cv::Size(256, 128));
  EXPECT_EQ(photos.test[3].image.at<cv::Vec3b>(0, 0), cv::Vec3b(5, 5, 5));
  EXPECT_EQ(photos.GetMinOtherViewCount(), 0);
  EXPECT_EQ(photos.backgrounds.size(), 6U);
}

TEST_F(PhotoDirectory, KeepsTheViewsOfALeafTogether) {
  {
    std::ofstream index(root / "index.csv");
    index << "Autumn survey\nLeaf,FILE\n";
    for (int i = 0; i < 6; ++i) {
      index << i % 3 << ",ash\\" << i << ".PNG\n"
            << i % 3 << (i < 3 ? "" : ".0") << ",./elm/" << i << ".PNG\n";
    }
  }
  WriteImage("ash/masks.png", 40, 240, 255);
  WriteImage("_backgrounds/wall.png", 10, 10, 0);
  const DataSet photos = ReadPhotos(root.string());
  ASSERT_EQ(photos.test.size(), 4U);
  ASSERT_EQ(photos.GetMinOtherViewCount(), 1);
  EXPECT_EQ(photos.test[0].image.at<cv::Vec3b>(0, 0)[0], 2);
  EXPECT_EQ(photos.test[0].views[0].at<cv::Vec3b>(0, 0)[0], 5);
  EXPECT_EQ(photos.test[0].mask.size(), cv::Size(40, 40));
  EXPECT_EQ(photos.backgrounds.size(), 1U);
}

TEST_F(PhotoDirectory, RejectsAnAmbiguousIndex) {
  std::ofstream(root / "index.csv") << "file,leaf\nash/0.PNG,A\nash/1.PNG,a\n";
  ExpectError("line 3: 'a' may or may not mean the same as 'A'");
  std::ofstream(root / "index.csv") << "file,leaf\nash/0.PNG,1\nash/0.PNG,2\n";
  ExpectError("line 3: 'ash/0.PNG' is already listed with another leaf");
  std::ofstream(root / "index.csv") << "file,leaf\nash/0.PNG,1\nash/1.PNG,1\nash/2.PNG,n/a\n";
  ExpectError("line 4: column 'leaf' holds 'n/a'");
  std::ofstream(root / "index.csv") << "file,leaf\n";
  ExpectError("no photo is listed");
  std::ofstream(root / "index.csv") << "path,leaf\nash/0.PNG,1\n";
  ExpectError("no row has the headings 'file' and 'leaf'");
}

// Each error is reported before the one above it.
TEST_F(PhotoDirectory, ReportsInvalidFiles) {
  fs::create_directory(root / "yew");
  ExpectError("yew holds no photos");
  WriteImage("yew/0.png", 40, 40, 0);
  ExpectError("yew needs photos of three leaves");
  std::ofstream(root / "elm/broken.jpg") << "no image";
  ExpectError("broken.jpg cannot be read");
  WriteImage("ash/masks.png", 40, 200, 255);
  ExpectError("masks.png has no mask of the size of");
  std::ofstream(root / "index.csv") << "file,leaf\nash/9.png,1\n";
  ExpectError("line 2: there is no file 'ash/9.png'");
  fs::remove_all(root);
  ExpectError("is not a directory");
  fs::create_directory(root);
  ExpectError("two or more species");
}

}  // namespace
}  // namespace plants
