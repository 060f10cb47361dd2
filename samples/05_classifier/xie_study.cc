#include "xie_study.h"

#include <string>

#include "transformations.h"

namespace classifier {

namespace mt = metamorph;

Study MakeXieStudy(Protocol protocol) {
  const bool leaky = protocol == Protocol::kLeaky;
  const auto leak = [leaky](Problem p) { return leaky ? LeakQuery(std::move(p)) : std::move(p); };
  const auto duplicate_other_classes =
      leaky ? DuplicateOtherClassesWithLeak : DuplicateOtherClassesAsNew;

  const auto same_label = mt::Of(&Prediction::label, mt::Unchanged());
  Study study;
  study.AddRelation("MR-0", RescaleFeatures, same_label);
  study.AddRelation("MR-1.1", RotateLabels, mt::Of(&Prediction::label, mt::MappedBy(GetNextLabel)));
  study.AddRelation("MR-1.2", ReverseFeatures, same_label);
  study.AddRelation("MR-2.1", AddConstantFeature, same_label);
  study.AddRelation("MR-2.2", mt::FromOutput(AddInformativeFeature), same_label);
  study.AddRelation("MR-3.1", mt::FromOutput(AddQueryToTraining), same_label);
  study.AddRelation("MR-3.2", mt::FromOutput(DuplicatePredictedClass), same_label);
  study.AddRelation("MR-4.1", mt::FromOutput(duplicate_other_classes), same_label);
  study.AddRelation("MR-4.2", mt::FromOutput(RelabelHalfOfOtherClasses), same_label);
  study.AddRelation("MR-5.1", mt::FromOutput(RemoveOtherClasses), same_label);
  study.AddRelation("MR-5.2", mt::Then(leak, mt::FromOutput(RemoveHalfOfOtherClasses)), same_label);
  study.Truth([](const Prediction& out, const Problem& in) { return out.label == in.true_label; });
  return study;
}

Study MakeXieStudyOfAllClassifiers() {
  Study study = MakeXieStudy();
  for (const int k : {1, 3, 5}) study.AddSubject(std::to_string(k) + "-NN", NearestNeighbours{k});
  study.AddSubject("naive Bayes", NaiveBayes());
  return study;
}

}  // namespace classifier
