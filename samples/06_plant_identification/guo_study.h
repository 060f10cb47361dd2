#ifndef METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_GUO_STUDY_H_
#define METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_GUO_STUDY_H_

#include <metamorph/study.h>

#include <string>
#include <utility>
#include <vector>

#include "data_set.h"
#include "identifiers.h"

namespace plants {

using Study = metamorph::Study<Ranking(Photo)>;

inline std::string GetTopSpecies(const Ranking& ranking) { return ranking.front(); }

inline bool IsCorrect(const Ranking& ranking, const Photo& photo) {
  return GetTopSpecies(ranking) == photo.label;
}

using Context = std::pair<std::string, metamorph::Swept<metamorph::opencv::Change>>;

// The seven contexts of Guo et al. (2020). Without other views of the leaves there are six.
std::vector<Context> MakeContexts(const DataSet& photos);

// Three identifiers, trained on the data set, in each context.
Study MakeGuoStudy(const DataSet& photos);

}  // namespace plants

#endif  // METAMORPH_SAMPLES_06_PLANT_IDENTIFICATION_GUO_STUDY_H_
