#include "data.h"

#include <metamorph/rng.h>

#include <boost/random/normal_distribution.hpp>
#include <cstdlib>
#include <filesystem>

namespace classifier {

std::optional<DataSet> LoadWisconsin() {
  if (!std::filesystem::exists(WISCONSIN_CSV)) return std::nullopt;
  DataSet data = ReadCsv(WISCONSIN_CSV);
  // That file writes 0 for malignant.
  for (int& label : data.labels) label = label == 0 ? kMalignant : kBenign;
  data.classes = {"benign", "malignant"};
  return data;
}

DataSet GenerateDataSet() {
  DataSet data{Matrix(300, 8), {}, {"first", "second"}};
  metamorph::Rng rng(1);
  boost::random::normal_distribution<double> normal;
  for (auto row : data.features.rowwise()) {
    const int label = rng() % 3 == 0 ? 1 : 0;
    data.labels.push_back(label);
    double scale = 0;
    for (double& value : row) value = ++scale * (3 + label + (1 + 0.3 * label) * normal(rng));
  }
  return data;
}

DataSet LoadDefaultDataSet() {
  if (const char* path = std::getenv("CLASSIFIER_CSV"); path != nullptr && *path != '\0') {
    return ReadCsv(path);
  }
  std::optional<DataSet> wisconsin = LoadWisconsin();
  return wisconsin ? *std::move(wisconsin) : GenerateDataSet();
}

Problem HoldOutRow(const DataSet& data, Eigen::Index row) {
  const Eigen::Index trailing_count = data.features.rows() - row - 1;
  Problem problem{.features = Matrix(row + trailing_count, data.features.cols()),
                  .labels = data.labels,
                  .class_count = static_cast<int>(data.classes.size()),
                  .query = data.features.row(row),
                  .true_label = data.labels[row],
                  .row = row};
  problem.features.topRows(row) = data.features.topRows(row);
  problem.features.bottomRows(trailing_count) = data.features.bottomRows(trailing_count);
  problem.labels.erase(problem.labels.begin() + row);
  return problem;
}

}  // namespace classifier
