#include "check/discovery/linear_algebra.h"

#include <Eigen/Core>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <utility>

namespace metamorph::internal {
namespace {

// Entries of a null vector below this magnitude are noise.
constexpr double kNegligibleEntry = 0.01;

Eigen::Map<const Eigen::VectorXd> ViewAsEigen(const RealVector& vector) {
  return {vector.data(), std::ssize(vector)};
}

std::ptrdiff_t CountNonzeroEntries(const RealVector& vector) {
  return std::ranges::count_if(vector, [](double x) { return std::abs(x) > kNegligibleEntry; });
}

// Subtracts a multiple of `other` from `vector` if that leaves fewer nonzero entries.
bool TryEliminateEntries(RealVector& vector, const RealVector& other) {
  for (std::size_t pivot = 0; pivot < vector.size(); ++pivot) {
    if (std::abs(other[pivot]) <= kNegligibleEntry) continue;
    RealVector reduced = vector;
    for (std::size_t i = 0; i < vector.size(); ++i)
      reduced[i] -= vector[pivot] / other[pivot] * other[i];
    if (CountNonzeroEntries(reduced) < CountNonzeroEntries(vector)) {
      vector = std::move(reduced);
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<RealVector> SolveLinearSystem(const std::vector<RealVector>& columns,
                                            const RealVector& target, double tolerance) {
  const Eigen::VectorXd right_side = ViewAsEigen(target);
  Eigen::MatrixXd matrix(right_side.size(), std::ssize(columns));
  for (std::size_t i = 0; i < columns.size(); ++i)
    matrix.col(static_cast<Eigen::Index>(i)) = ViewAsEigen(columns[i]);
  Eigen::VectorXd solution = Eigen::VectorXd::Zero(matrix.cols());
  if (!columns.empty()) solution = matrix.householderQr().solve(right_side);
  if (!((matrix * solution - right_side).norm() <= tolerance * right_side.norm()))
    return std::nullopt;
  return RealVector(solution.begin(), solution.end());
}

// Each column that depends on the earlier independent ones gives one basis vector.
std::vector<RealVector> FindSparseNullSpace(const std::vector<RealVector>& columns,
                                            double tolerance) {
  std::vector<RealVector> independent_columns;
  std::vector<std::size_t> independent_indices;
  std::vector<RealVector> basis;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const auto coefficients = SolveLinearSystem(independent_columns, columns[index], tolerance);
    if (!coefficients) {
      independent_columns.push_back(columns[index]);
      independent_indices.push_back(index);
      continue;
    }
    RealVector& vector = basis.emplace_back(columns.size());
    vector[index] = 1;
    for (std::size_t i = 0; i < coefficients->size(); ++i)
      vector[independent_indices[i]] = -(*coefficients)[i];
  }
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (RealVector& vector : basis) {
      for (const RealVector& other : basis)
        has_changed = (&vector != &other && TryEliminateEntries(vector, other)) || has_changed;
    }
  }
  return basis;
}

void LinearSpan::Add(const RealVector& vector) {
  if (auto residual = ComputeResidual(vector)) orthonormal_basis_.push_back(*std::move(residual));
}

std::optional<RealVector> LinearSpan::ComputeResidual(RealVector vector) const {
  Eigen::Map<Eigen::VectorXd> residual(vector.data(), std::ssize(vector));
  const double norm = residual.norm();
  for (const RealVector& axis : orthonormal_basis_)
    residual -= residual.dot(ViewAsEigen(axis)) * ViewAsEigen(axis);
  if (residual.norm() <= 1e-9 * norm) return std::nullopt;
  residual.normalize();
  return vector;
}

}  // namespace metamorph::internal
