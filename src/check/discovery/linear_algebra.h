#ifndef METAMORPH_SRC_CHECK_DISCOVERY_LINEAR_ALGEBRA_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_LINEAR_ALGEBRA_H_

// The linear algebra of a discovery. Only its source file includes Eigen.

#include <optional>
#include <vector>

namespace metamorph::internal {

using RealVector = std::vector<double>;

// The coefficients that combine the linearly independent `columns` into `target`, by least squares.
// Nothing if the norm of the residual exceeds `tolerance` times that of `target`.
std::optional<RealVector> SolveLinearSystem(const std::vector<RealVector>& columns,
                                            const RealVector& target, double tolerance);

// A basis of the combinations of `columns` that vanish, with few nonzero entries in each vector.
std::vector<RealVector> FindSparseNullSpace(const std::vector<RealVector>& columns,
                                            double tolerance);

// The span of some vectors of one size.
class LinearSpan {
 public:
  bool Contains(const RealVector& vector) const { return !ComputeResidual(vector); }
  void Add(const RealVector& vector);

 private:
  // The normalised component outside the span; nothing if there is none.
  std::optional<RealVector> ComputeResidual(RealVector vector) const;

  std::vector<RealVector> orthonormal_basis_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_LINEAR_ALGEBRA_H_
