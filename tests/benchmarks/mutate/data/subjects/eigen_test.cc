#include <gtest/gtest.h>

#include <Eigen/Cholesky>
#include <Eigen/Jacobi>
#include <Eigen/LU>

TEST(Cholesky, TheFactorsMultiplyBack) {
  for (const int size : {5, 40}) {
    const Eigen::MatrixXd root = Eigen::MatrixXd::Identity(size, size).array() + 0.25;
    const Eigen::MatrixXd matrix = root * root.transpose();
    const Eigen::MatrixXd lower = matrix.llt().matrixL();
    EXPECT_TRUE(matrix.isApprox(lower * lower.transpose()));
  }
}

TEST(Givens, ZeroesTheSecondElement) {
  for (Eigen::Vector2d v : {Eigen::Vector2d(3, 4), Eigen::Vector2d(-4, 3)}) {
    Eigen::JacobiRotation<double> rotation;
    rotation.makeGivens(v.x(), v.y());
    v.applyOnTheLeft(0, 1, rotation.adjoint());
    EXPECT_TRUE(v.isApprox(Eigen::Vector2d(5, 0)));
  }
}

TEST(Determinant, OfThreeByThree) {
  Eigen::Matrix3d matrix;
  matrix << 2, 3, 5, 7, 11, 13, 17, 19, 23;
  EXPECT_EQ(matrix.determinant(), -78);
}
