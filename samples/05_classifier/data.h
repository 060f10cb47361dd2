#ifndef METAMORPH_SAMPLES_05_CLASSIFIER_DATA_H_
#define METAMORPH_SAMPLES_05_CLASSIFIER_DATA_H_

#include <optional>
#include <string>
#include <vector>

#include "classifiers.h"

namespace classifier {

struct DataSet {
  Matrix features;
  std::vector<int> labels;           // Indices into `classes`.
  std::vector<std::string> classes;  // In ascending order.
  // How a file was read: its label column, and the lines and columns that were not used.
  std::string label_column = {};
  std::vector<std::string> ignored = {};
};

// A column is given by its heading, or by its number from 1. What is unset is detected.
struct CsvOptions {
  std::string label_column = {};
  std::vector<std::string> ignored_columns = {};
  std::optional<bool> has_header = {};
  std::optional<char> decimal_mark = {};  // '.' or ','. The other may then separate thousands.
  bool exact_labels = false;              // Every spelling of a label is a class of its own.
};

// Reads a table with one row for each example; README.md gives the rules. Throws
// std::runtime_error, and names the line and the value, if the table is invalid or ambiguous.
DataSet ReadCsv(const std::string& path, const CsvOptions& options = {});

inline constexpr int kBenign = 0;
inline constexpr int kMalignant = 1;

// Breast Cancer Wisconsin (Diagnostic), by Wolberg, Street and Mangasarian, if scikit-learn's copy
// was found when the sample was configured.
std::optional<DataSet> LoadWisconsin();

// Two overlapping Gaussian classes whose features differ in scale, the same on every call.
DataSet GenerateDataSet();

// The file in the variable CLASSIFIER_CSV, or else LoadWisconsin(), or else GenerateDataSet().
DataSet LoadDefaultDataSet();

// The problem of classifying one row, with all other rows as the training set.
Problem HoldOutRow(const DataSet& data, Eigen::Index row);

}  // namespace classifier

#endif  // METAMORPH_SAMPLES_05_CLASSIFIER_DATA_H_
