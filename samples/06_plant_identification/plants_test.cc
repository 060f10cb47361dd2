// Each identifier is least robust in a different context.

#include <metamorph/metamorph.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "guo_study.h"

namespace plants {
namespace {

namespace mt = metamorph;

// The whole interval of its rate lies above those of the other identifiers.
void ExpectHighestViolationRate(const mt::StudyResult& result, const char* name,
                                const char* context) {
  const mt::Rate& rate = result.subject(name).relation(context).violations;
  for (const mt::SubjectFindings& other : result.subjects) {
    if (other.name == name) continue;
    EXPECT_GT(rate.low, other.relation(context).violations.high) << context;
  }
}

void ExpectWeakestContexts(const mt::StudyResult& result) {
  std::cout << result;
  mt::RecordStudy(result);

  // A constant identifier would violate no relation.
  for (const mt::SubjectFindings& subject : result.subjects)
    EXPECT_GT(subject.accuracy->value, 0.6);

  EXPECT_EQ(result.subject("colour").weakest().name, "background");

  // Blur removes the patterns that texture counts.
  EXPECT_EQ(result.subject("texture").weakest().name, "clarity");
  ExpectHighestViolationRate(result, "texture", "clarity");

  // HOG encodes the position and orientation of edges.
  const std::string weakest = result.subject("HOG").weakest().name;
  EXPECT_TRUE(weakest == "position" || weakest == "rotation") << weakest;
  ExpectHighestViolationRate(result, "HOG", "position");
}

TEST(SyntheticLeaves, ShowWeakestContextOfEachIdentifier) {
  const DataSet leaves = GenerateLeaves();
  const mt::StudyResult result = MakeGuoStudy(leaves).Run(mt::InputsIn(leaves.test));
  ExpectWeakestContexts(result);
}

// What holds for every photo needs no study.
TEST(SyntheticLeaves, ColourRankingIsInvariantUnderReflection) {
  const DataSet leaves = GenerateLeaves();
  EXPECT_METAMORPHIC(
      Identifier::TrainOnColour(leaves.training), mt::InputsIn(leaves.test),
      [](Photo& photo) { cv::flip(photo.image, photo.image, 1); }, mt::Unchanged());
}

TEST(Photos, ShowWeakestContextOfEachIdentifier) {
  const char* directory = std::getenv("PLANT_PHOTOS_DIR");
  if (directory == nullptr || !std::filesystem::exists(directory)) {
    GTEST_SKIP()
        << "Set PLANT_PHOTOS_DIR to a directory with one directory of photos for each species.";
  }
  const DataSet photos = ReadPhotos(directory);
  // Sixty photos show the pattern in a few seconds. The program study_plants takes them all.
  std::vector<Photo> subsample;
  const std::size_t step = (photos.test.size() + 59) / 60;
  for (std::size_t i = 0; i < photos.test.size(); i += step) subsample.push_back(photos.test[i]);
  const mt::StudyResult result = MakeGuoStudy(photos).Run(mt::InputsIn(subsample), mt::Threads(2));
  ExpectWeakestContexts(result);
}

}  // namespace
}  // namespace plants
