#ifndef METAMORPH_SAMPLES_05_CLASSIFIER_TRANSFORMATIONS_H_
#define METAMORPH_SAMPLES_05_CLASSIFIER_TRANSFORMATIONS_H_

// The transformations of Xie et al. (2011), under their numbers. Those that take the source
// prediction go through FromOutput. "Other classes" are those that were not predicted.
// Added rows go last, in their order.

#include "classifiers.h"

namespace classifier {

// MR-0: x becomes 2x + 2, in every feature.
Problem RescaleFeatures(Problem problem);
// MR-1.1: each class takes the next one's label. With two classes, they swap.
Problem RotateLabels(Problem problem);
// MR-1.2
Problem ReverseFeatures(Problem problem);
// MR-2.1: a feature that is 1 everywhere.
Problem AddConstantFeature(Problem problem);
// MR-2.2: the label as a feature. The query gets the predicted one.
Problem AddInformativeFeature(Problem problem, const Prediction& source);
// MR-3.1: the query joins the training rows, with the predicted label.
Problem AddQueryToTraining(Problem problem, const Prediction& source);
// MR-3.2
Problem DuplicatePredictedClass(Problem problem, const Prediction& source);
// MR-4.1: copies of the other classes' rows form new classes.
Problem DuplicateOtherClassesAsNew(Problem problem, const Prediction& source);
// MR-4.2: the first half of the other classes' rows move to new classes.
Problem RelabelHalfOfOtherClasses(Problem problem, const Prediction& source);
// MR-5.1
Problem RemoveOtherClasses(Problem problem, const Prediction& source);
// MR-5.2: removes the first half of the other classes' rows.
Problem RemoveHalfOfOtherClasses(Problem problem, const Prediction& source);

// Like MR-0, but x becomes 10x + 2 in the first third of the features only.
Problem RescaleSomeFeatures(Problem problem);

// Data leakage: inserts the held-out row at its original index, with its true label.
Problem LeakQuery(Problem problem);
// MR-4.1 with that leakage: the copies are made from all rows, the held-out one included.
Problem DuplicateOtherClassesWithLeak(Problem problem, const Prediction& source);

// What RotateLabels should do to a label, and to the scores.
int GetNextLabel(int label, const Problem& problem);
std::vector<double> RotateScores(std::vector<double> scores);

}  // namespace classifier

#endif  // METAMORPH_SAMPLES_05_CLASSIFIER_TRANSFORMATIONS_H_
