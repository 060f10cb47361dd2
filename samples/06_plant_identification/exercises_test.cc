// Starter code for README.md. Run it with `./run lesson 6 exercises`. In each exercise, delete the
// GTEST_SKIP line and complete the TODO. No other file depends on this one.

#include <metamorph/metamorph.h>

#include <vector>

#include "guo_study.h"

namespace plants {
namespace {

namespace mt = metamorph;

const auto kSameSpecies = mt::Of(GetTopSpecies, mt::Unchanged());

// Applied to every training and test photo. The planted bug is a step that is missing here.
Photo Preprocess(const Photo& photo) { return photo; }

auto TrainColourPipeline(std::vector<Photo> training) {
  for (Photo& photo : training) photo = Preprocess(photo);
  return [identify = Identifier::TrainOnColour(training)](const Photo& photo) {
    return identify(Preprocess(photo));
  };
}

TEST(FindTheBug, SpeciesIsIndependentOfBackground) {
  const DataSet leaves = GenerateLeaves();
  EXPECT_METAMORPHIC(TrainColourPipeline(leaves.training), mt::InputsIn(leaves.test),
                     mt::opencv::Background(leaves.backgrounds), kSameSpecies);
}

TEST(Exercise1, AccuracyOfTheFixedPipeline) {
  GTEST_SKIP() << "Not solved yet.";
  const DataSet leaves = GenerateLeaves();
  Study study;
  study.AddSubject("colour", TrainColourPipeline(leaves.training));
  study.AddRelation("background", mt::opencv::Background(leaves.backgrounds), kSameSpecies);
  const mt::StudyResult result = study.Run(mt::InputsIn(leaves.test));
  ADD_FAILURE() << "TODO: measure the accuracy, and compare it with random guessing.\n" << result;
}

TEST(Exercise2, HogUnderSmallRotations) {
  GTEST_SKIP() << "Not solved yet.";
  const DataSet leaves = GenerateLeaves();
  Study study;
  study.AddSubject("HOG", Identifier::TrainOnHog(leaves.training));
  study.AddRelation("rotation", mt::opencv::Rotation(), kSameSpecies);
  const mt::StudyResult result = study.Run(mt::InputsIn(leaves.test));
  ADD_FAILURE() << "TODO: sweep smaller angles, and assert on the rate at each.\n" << result;
}

TEST(Exercise3, HogWithDataAugmentation) {
  GTEST_SKIP() << "Not solved yet.";
  const DataSet leaves = GenerateLeaves();
  Study study;
  study.AddSubject("HOG", Identifier::TrainOnHog(leaves.training));
  study.AddRelation("rotation", mt::opencv::Rotation(), kSameSpecies);
  const mt::StudyResult result = study.Run(mt::InputsIn(leaves.test));
  ADD_FAILURE() << "TODO: add a subject that is also trained on rotated photos.\n" << result;
}

}  // namespace
}  // namespace plants
