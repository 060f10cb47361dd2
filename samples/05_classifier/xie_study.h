#ifndef METAMORPH_SAMPLES_05_CLASSIFIER_XIE_STUDY_H_
#define METAMORPH_SAMPLES_05_CLASSIFIER_XIE_STUDY_H_

#include <metamorph/study.h>

#include <ranges>

#include "classifiers.h"
#include "data.h"

namespace classifier {

using Study = metamorph::Study<Prediction(Problem)>;

// Leave-one-out: one problem for each row. Each is made when it is needed.
inline auto MakeLeaveOneOutInputs(const DataSet& data) {
  const auto hold_out = [&data](int row) { return HoldOutRow(data, row); };
  const int rows = static_cast<int>(data.labels.size());
  return metamorph::InputsIn(std::views::iota(0, rows) | std::views::transform(hold_out));
}

enum class Protocol {
  kSound,
  kLeaky,  // The held-out row gets into the follow-up training sets of MR-4.1 and MR-5.2.
};

// The eleven relations, on the predicted label, with accuracy. It has no subjects yet.
Study MakeXieStudy(Protocol protocol = Protocol::kSound);

// With kNN for k = 1, 3 and 5, and naive Bayes.
Study MakeXieStudyOfAllClassifiers();

}  // namespace classifier

#endif  // METAMORPH_SAMPLES_05_CLASSIFIER_XIE_STUDY_H_
