// Solutions to the exercises of lesson 6.

#include <metamorph/metamorph.h>

#include <vector>

#include "06_plant_identification/guo_study.h"

namespace plants {
namespace {

namespace mt = metamorph;

const auto kSameSpecies = mt::Of(GetTopSpecies, mt::Unchanged());

// With a black background in training and testing, the background carries no information.
TEST(PlantIdentificationSolution, Exercise1MaskedColourIsMoreAccurateThanGuessing) {
  const DataSet leaves = GenerateLeaves();
  const auto remove_background = mt::opencv::PlaceOn(cv::Mat::zeros(1, 1, CV_8UC3));
  std::vector<Photo> training = leaves.training;
  for (Photo& photo : training) photo = remove_background(photo);
  const Identifier identify = Identifier::TrainOnColour(training);

  Study study;
  study.AddSubject("masked",
                   [&](const Photo& photo) { return identify(remove_background(photo)); });
  study.AddRelation("background", mt::opencv::Background(leaves.backgrounds), kSameSpecies);
  const mt::StudyResult result = study.Truth(IsCorrect).Run(mt::InputsIn(leaves.test));
  EXPECT_EQ(result.subject("masked").violations.count, 0) << result;
  EXPECT_GT(result.subject("masked").accuracy->low, 1.0 / 5) << result;
}

TEST(PlantIdentificationSolution, Exercise2HogToleratesOnlySmallRotations) {
  const DataSet leaves = GenerateLeaves();
  Study study;
  study.AddSubject("HOG", Identifier::TrainOnHog(leaves.training));
  study.AddRelation("rotation", mt::Sweep(mt::opencv::Rotate, {2, 10, 20, 45}), kSameSpecies);
  const mt::StudyResult result = study.Run(mt::InputsIn(leaves.test));
  const auto& strengths = result.subject("HOG").relation("rotation").strengths;
  EXPECT_LT(strengths.front().violations.high, 0.2) << result;
  EXPECT_GT(strengths.back().violations.low, 0.4) << result;
}

// The training angles differ from those of the relation, so that the gain is not memorisation.
TEST(PlantIdentificationSolution, Exercise3AugmentationLowersTheViolationRate) {
  const DataSet leaves = GenerateLeaves();
  std::vector<Photo> augmented = leaves.training;
  for (const Photo& photo : leaves.training) {
    for (const double degrees : {35, 55, 75})
      augmented.push_back(mt::opencv::Rotate(degrees)(photo));
  }
  Study study;
  study.AddSubject("plain", Identifier::TrainOnHog(leaves.training));
  study.AddSubject("augmented", Identifier::TrainOnHog(augmented));
  study.AddRelation("rotation", mt::opencv::Rotation(), kSameSpecies);
  const mt::StudyResult result = study.Run(mt::InputsIn(leaves.test));
  EXPECT_LT(result.subject("augmented").violations.high, result.subject("plain").violations.low)
      << result;
}

}  // namespace
}  // namespace plants
