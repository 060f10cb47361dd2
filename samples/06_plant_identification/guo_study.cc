#include "guo_study.h"

namespace plants {

namespace mt = metamorph;

std::vector<Context> MakeContexts(const DataSet& photos) {
  std::vector<Context> contexts = {
      {"lighting", mt::opencv::Lighting()},
      {"distance", mt::opencv::Distance()},
      {"position", mt::opencv::Position()},
      {"rotation", mt::opencv::Rotation()},
      {"clarity", mt::opencv::Clarity()},
      {"background", mt::opencv::Background(photos.backgrounds)},
  };
  if (const int views = photos.GetMinOtherViewCount(); views > 0) {
    contexts.emplace_back("angle", mt::opencv::Angle(views));
  }
  return contexts;
}

Study MakeGuoStudy(const DataSet& photos) {
  Study study;
  study.AddSubject("colour", Identifier::TrainOnColour(photos.training));
  study.AddSubject("texture", Identifier::TrainOnTexture(photos.training));
  study.AddSubject("HOG", Identifier::TrainOnHog(photos.training));
  for (const auto& [name, context] : MakeContexts(photos)) {
    study.AddRelation(name, context, mt::Of(GetTopSpecies, mt::Unchanged()));
  }
  study.Truth(IsCorrect).TopK(3);
  return study;
}

}  // namespace plants
