#include "transformations.h"

#include <algorithm>
#include <utility>

namespace classifier {
namespace {

using RowIndices = std::vector<Eigen::Index>;

RowIndices SelectRows(const Problem& problem, bool predicted, const Prediction& source) {
  RowIndices rows;
  rows.reserve(problem.labels.size());
  for (Eigen::Index i = 0; i < std::ssize(problem.labels); ++i) {
    if ((problem.labels[i] == source.label) == predicted) rows.push_back(i);
  }
  return rows;
}

RowIndices SelectOtherClassRows(const Problem& problem, const Prediction& source) {
  return SelectRows(problem, false, source);
}

RowIndices TakeFirstHalf(RowIndices rows) {
  rows.resize(rows.size() / 2);
  return rows;
}

// `from` may be `to` itself.
void AppendCopies(const Problem& from, const RowIndices& rows, int label_offset, Problem& to) {
  Eigen::Index next = to.features.rows();
  to.features.conservativeResize(next + std::ssize(rows), Eigen::NoChange);
  for (const Eigen::Index row : rows) {
    to.features.row(next++) = from.features.row(row);
    to.labels.push_back(from.labels[row] + label_offset);
  }
}

void AppendOtherClassesAsNew(const Problem& from, const Prediction& source, Problem& to) {
  AppendCopies(from, SelectOtherClassRows(from, source), to.class_count, to);
  to.class_count *= 2;
}

Problem RemoveRows(Problem problem, const RowIndices& rows) {
  auto next_removed = rows.begin();
  Eigen::Index kept_count = 0;
  for (Eigen::Index i = 0; i < problem.features.rows(); ++i) {
    if (next_removed != rows.end() && *next_removed == i) {
      ++next_removed;
    } else {
      problem.features.row(kept_count) = problem.features.row(i);
      problem.labels[kept_count++] = problem.labels[i];
    }
  }
  problem.features.conservativeResize(kept_count, Eigen::NoChange);
  problem.labels.resize(kept_count);
  return problem;
}

Problem InsertQuery(Problem problem, Eigen::Index row, int label) {
  Matrix& features = problem.features;
  const Eigen::Index trailing_count = features.rows() - row;
  features.conservativeResize(row + 1 + trailing_count, Eigen::NoChange);
  features.bottomRows(trailing_count) = features.middleRows(row, trailing_count).eval();
  features.row(row) = problem.query;
  problem.labels.insert(problem.labels.begin() + row, label);
  return problem;
}

Problem AppendFeature(Problem problem, const std::vector<int>& values, int query_value) {
  const Eigen::Index last = problem.features.cols();
  Matrix extended(problem.features.rows(), last + 1);
  extended.leftCols(last) = problem.features;
  std::ranges::copy(values, extended.col(last).begin());
  problem.features = std::move(extended);
  problem.query.conservativeResize(last + 1);
  problem.query[last] = query_value;
  return problem;
}

Problem RescaleColumns(Problem problem, Eigen::Index columns, double factor) {
  problem.features.leftCols(columns) = factor * problem.features.leftCols(columns).array() + 2;
  problem.query.head(columns) = factor * problem.query.head(columns).array() + 2;
  return problem;
}

}  // namespace

Problem RescaleFeatures(Problem problem) {
  const Eigen::Index feature_count = problem.features.cols();
  return RescaleColumns(std::move(problem), feature_count, 2);
}

Problem RescaleSomeFeatures(Problem problem) {
  const Eigen::Index third = (problem.features.cols() + 2) / 3;
  return RescaleColumns(std::move(problem), third, 10);
}

Problem RotateLabels(Problem problem) {
  for (int& label : problem.labels) label = GetNextLabel(label, problem);
  problem.true_label = GetNextLabel(problem.true_label, problem);
  return problem;
}

Problem ReverseFeatures(Problem problem) {
  for (auto row : problem.features.rowwise()) row.reverseInPlace();
  problem.query.reverseInPlace();
  return problem;
}

Problem AddConstantFeature(Problem problem) {
  const std::vector<int> ones(problem.labels.size(), 1);
  return AppendFeature(std::move(problem), ones, 1);
}

Problem AddInformativeFeature(Problem problem, const Prediction& source) {
  const std::vector<int> labels = problem.labels;
  return AppendFeature(std::move(problem), labels, source.label);
}

Problem AddQueryToTraining(Problem problem, const Prediction& source) {
  const Eigen::Index end = problem.features.rows();
  return InsertQuery(std::move(problem), end, source.label);
}

Problem DuplicatePredictedClass(Problem problem, const Prediction& source) {
  AppendCopies(problem, SelectRows(problem, true, source), 0, problem);
  return problem;
}

Problem DuplicateOtherClassesAsNew(Problem problem, const Prediction& source) {
  AppendOtherClassesAsNew(problem, source, problem);
  return problem;
}

Problem RelabelHalfOfOtherClasses(Problem problem, const Prediction& source) {
  for (const Eigen::Index row : TakeFirstHalf(SelectOtherClassRows(problem, source))) {
    problem.labels[row] += problem.class_count;
  }
  problem.class_count *= 2;
  return problem;
}

Problem RemoveOtherClasses(Problem problem, const Prediction& source) {
  const RowIndices other_rows = SelectOtherClassRows(problem, source);
  return RemoveRows(std::move(problem), other_rows);
}

Problem RemoveHalfOfOtherClasses(Problem problem, const Prediction& source) {
  const RowIndices half = TakeFirstHalf(SelectOtherClassRows(problem, source));
  return RemoveRows(std::move(problem), half);
}

Problem LeakQuery(Problem problem) {
  const Eigen::Index row = problem.row;
  const int true_label = problem.true_label;
  return InsertQuery(std::move(problem), row, true_label);
}

Problem DuplicateOtherClassesWithLeak(Problem problem, const Prediction& source) {
  AppendOtherClassesAsNew(LeakQuery(problem), source, problem);
  return problem;
}

int GetNextLabel(int label, const Problem& problem) { return (label + 1) % problem.class_count; }

std::vector<double> RotateScores(std::vector<double> scores) {
  std::ranges::rotate(scores, scores.end() - 1);
  return scores;
}

}  // namespace classifier
