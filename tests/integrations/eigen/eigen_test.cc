#include "metamorph/eigen.h"

#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "metamorph/metamorph.h"

namespace {

namespace mt = metamorph;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using ::testing::HasSubstr;

MatrixXd MakeTwoByThree() { return MatrixXd{{1, 2, 3}, {4, 5, 6}}; }
MatrixXd Identity(const MatrixXd& matrix) { return matrix; }

mt::Example GetCounterexample(const mt::Result& result) {
  EXPECT_EQ(result.verdict(), mt::Verdict::kViolated) << result;
  return result.findings().example.value_or(mt::Example());
}

void ExpectError(const mt::Result& result, const std::string& cause) {
  EXPECT_EQ(result.verdict(), mt::Verdict::kError);
  EXPECT_THAT(result.report(), HasSubstr(cause));
}

TEST(EigenOutput, MayBeAProductOfTheArgument) {
  EXPECT_METAMORPHIC([](const Eigen::MatrixXd& m) { return m * m.transpose(); },
                     mt::MatrixOf<Eigen::MatrixXd>(mt::Uniform(1.0, 2.0), 3, 5), mt::Multiply(3),
                     mt::ScaledBy(9));
}

// If the Map were stored, the second run would overwrite the first output and hide the difference.
TEST(EigenOutput, IsEvaluatedBeforeTheNextRun) {
  std::vector<double> buffer(2);
  const auto fill = [&](double x) {
    buffer = {x, x};
    return Eigen::Map<VectorXd>(buffer.data(), 2);
  };
  const auto equal = [](const VectorXd& a, const VectorXd& b) { return a == b; };
  EXPECT_VIOLATED(mt::Check(fill, 1.0, mt::Add(1), mt::Satisfies(equal)));
}

TEST(EigenOutput, MayBeABlockOrATupleOfExpressions) {
  const auto parts = [](const MatrixXd& m) { return std::tuple(m.row(1), m.leftCols(2) * 2); };
  const auto tail = [](const MatrixXd& m) { return m.col(0).tail(1); };
  EXPECT_METAMORPHIC(Identity, MakeTwoByThree(), mt::Negate(),
                     mt::All(mt::Of(parts, mt::ScaledBy(-1)), mt::Of(tail, mt::ShiftedBy(-8))));
}

TEST(EigenOutput, IsIndependentOfStorageOrder) {
  const auto to_row_major = [](const MatrixXd& m) {
    return Eigen::Matrix<double, 2, 3, Eigen::RowMajor>(m);
  };
  EXPECT_METAMORPHIC(Identity, MakeTwoByThree(), mt::Against(to_row_major), mt::Unchanged());
}

TEST(EigenOutput, DiffersIfOnlyShapeDiffers) {
  const auto ones = [](int rows) { return MatrixXd::Ones(rows, 6 / rows); };
  EXPECT_VIOLATED(mt::Check(ones, 2, mt::Add(1), mt::Unchanged()));
}

TEST(EigenOutput, MayBeMappedByAnExpression) {
  const auto transpose = [](const MatrixXd& m) { return m.transpose(); };
  EXPECT_METAMORPHIC([](const MatrixXd& m) { return m.array().exp().matrix(); }, MakeTwoByThree(),
                     transpose, mt::MappedBy(transpose));
}

TEST(EigenOutput, UsesFloatToleranceForFloats) {
  const auto sums = [](const Eigen::ArrayXXf& a) { return a.colwise().sum(); };
  const auto reverse_rows = [](const Eigen::ArrayXXf& a) { return a.colwise().reverse(); };
  EXPECT_METAMORPHIC(sums, mt::MatrixOf<Eigen::ArrayXXf>(mt::Uniform(1.0F, 2.0F), 30, 2),
                     reverse_rows, mt::Unchanged());
}

TEST(EigenOutput, MayBeComplex) {
  using Complex = std::complex<double>;
  const auto square = [](const Eigen::Matrix2cd& m) { return m * m; };
  const Eigen::Matrix2cd matrix{{Complex(1, 2), Complex(0, 1)}, {Complex(3, 0), Complex(1, 1)}};
  EXPECT_METAMORPHIC(square, matrix, mt::Multiply(Complex(0, 1)), mt::ScaledBy(-1));
}

TEST(EigenOutput, WithANanIsAnError) {
  const auto roots = [](const MatrixXd& m) { return m.cwiseSqrt(); };
  ExpectError(mt::Check(roots, MakeTwoByThree(), mt::Add(-2), mt::DoesNotIncrease()), "NaN");
}

TEST(EigenOutput, IsComparedPerCoefficientInDistribution) {
  const auto noisy = [](double shift, mt::Rng& rng) {
    MatrixXd m = MatrixXd::NullaryExpr(2, 3, [&] { return static_cast<double>(rng() % 100); });
    m(1, 2) += shift;
    return m;
  };
  EXPECT_STAT_METAMORPHIC(noisy, 0.0, mt::Add(20), mt::Increases());
  EXPECT_THAT(GetCounterexample(mt::CheckStat(noisy, 0.0, mt::Add(20), mt::Unchanged())).component,
              HasSubstr("[1][2]"));
}

// A dense matrix gets the same compile error in a file that does not include eigen.h.
using Diagonals = std::vector<Eigen::DiagonalMatrix<double, 2>>;
static_assert(mt::internal::DiagnoseComparison<Diagonals, Diagonals>(false, {}) ==
              mt::internal::Misuse::kEigenOutput);

TEST(EigenInput, MayBeAnExpression) {
  const auto trace = [](const MatrixXd& m) { return m.trace(); };
  EXPECT_METAMORPHIC(trace, MatrixXd::Identity(3, 3), mt::Add(1), mt::ShiftedBy(3));
  const auto constant = [](mt::Rng& rng) {
    return MatrixXd::Constant(2, 2, static_cast<double>(rng() % 9));
  };
  EXPECT_METAMORPHIC(trace, mt::Generate(constant), mt::Add(1), mt::ShiftedBy(2));
}

TEST(EigenInput, DoesNotModifyMatrixUnderView) {
  MatrixXd matrix = MakeTwoByThree();
  const auto first = [](const Eigen::Ref<const VectorXd>& v) { return v[0]; };
  EXPECT_METAMORPHIC(first, matrix.col(0), mt::Reverse(), mt::ShiftedBy(3));
  const mt::Result result = mt::Check(first, mt::InputsIn(matrix.colwise()), mt::Add(1),  //
                                      mt::ShiftedBy(1));
  EXPECT_TRUE(result.holds()) << result;
  EXPECT_EQ(result.cases(), 3);
  EXPECT_EQ(matrix, MakeTwoByThree());
}

TEST(EigenInput, IsTransformedInsideAStruct) {
  struct System {
    Eigen::Matrix2d a;
    Eigen::Vector2d x;
  };
  const auto apply = [](const System& system) { return system.a * system.x; };
  const System system = {Eigen::Matrix2d{{1, 2}, {3, 4}}, {1, 0}};
  EXPECT_METAMORPHIC(apply, system, mt::On(&System::x, mt::Add(Eigen::Vector2d(2, 0))),
                     mt::ScaledBy(3));
  const auto swap = mt::On(&System::x, mt::Permute());
  EXPECT_EQ(GetCounterexample(mt::Check(apply, system, swap, mt::Unchanged())).follow_up_input,
            "{a: 2x2 {{1, 2}, {3, 4}}, x: {0, 1}}");
}

TEST(EigenInput, ThatNeverChangesIsAnError) {
  ExpectError(mt::Check(Identity, MatrixXd::Zero(2, 2), mt::Negate(), mt::Unchanged()), "never");
}

TEST(EigenInput, OfIntegersIsNotTruncated) {
  const auto sum = [](const Eigen::Matrix2i& m) { return m.sum(); };
  ExpectError(mt::Check(sum, Eigen::Matrix2i::Ones(), mt::Multiply(1.5), mt::Increases()), "1.5");
}

TEST(EigenFailure, NamesTheCoefficientAndShowsTheInputsInFull) {
  const auto perturb = [](MatrixXd& m) { m(1, 0) = 4.0000001; };
  const mt::Example example =
      GetCounterexample(mt::Check(Identity, MakeTwoByThree(), perturb, mt::Unchanged()));
  EXPECT_THAT(example.component, HasSubstr("[1][0]"));
  EXPECT_EQ(example.source_input, "2x3 {{1, 2, 3}, {4, 5, 6}}");
  EXPECT_EQ(example.follow_up_input, "2x3 {{1, 2, 3}, {4.0000001, 5, 6}}");
}

TEST(EigenFailure, TruncatesLargeMatrix) {
  const std::string report =
      mt::Check(Identity, MatrixXd::Constant(200, 300, 1 / 3.0), mt::Add(1), mt::Unchanged())
          .report();
  EXPECT_THAT(report, HasSubstr("200x300"));
  EXPECT_LT(report.size(), 2500);
}

TEST(MatrixOf, DrawsSizesAndCoefficientsFromTheSeed) {
  const auto source = mt::MatrixOf<MatrixXd>(mt::Uniform(1, 6), mt::Uniform(0, 2), 3);
  const auto draw_all = [&] {
    std::set<std::vector<double>> recorded_inputs;
    const auto record_input = [&](const MatrixXd& m) {
      EXPECT_EQ(m.cols(), 3);
      recorded_inputs.emplace(m.data(), m.data() + m.size());
      return m.sum();
    };
    EXPECT_METAMORPHIC(record_input, source, mt::Add(6), mt::DoesNotDecrease(), mt::Seed(1));
    return recorded_inputs;
  };
  const auto recorded_inputs = draw_all();
  std::set<std::size_t> sizes;
  for (const auto& coefficients : recorded_inputs) sizes.insert(coefficients.size());
  EXPECT_THAT(sizes, ::testing::ElementsAre(0, 3, 6));
  EXPECT_GT(recorded_inputs.size(), 50);
  EXPECT_EQ(draw_all(), recorded_inputs);
}

TEST(MatrixOf, UsesFixedSizesAndRejectsOthers) {
  const auto check = [](const auto& source) {
    return mt::Check([](const VectorXd& v) { return v.sum(); }, source, mt::Add(1),
                     mt::ShiftedBy(3));
  };
  const auto unit = mt::Uniform(0.0, 1.0);
  EXPECT_TRUE(check(mt::MatrixOf<Eigen::Vector3d>(unit)).holds());
  EXPECT_TRUE(check(mt::MatrixOf<VectorXd>(unit, 3)).holds());
  ExpectError(check(mt::MatrixOf<VectorXd>(unit)), "needs a number of rows");
  ExpectError(check(mt::MatrixOf<VectorXd>(unit, 3, 2)), "2 columns, but the type has 1.");
  ExpectError(check(mt::MatrixOf<Eigen::Vector3d>(unit, 2)), "2 rows, but the type has 3.");
}

TEST(Eigen, AMatrixIsAKnownValue) {
  const auto draw_matrix = [](int scale, mt::Rng& rng) -> Eigen::Matrix2d {
    return Eigen::Matrix2d::Identity() * scale + Eigen::Matrix2d::Constant(rng() % 2 == 0 ? 1 : -1);
  };
  const Eigen::Matrix2d identity = Eigen::Matrix2d::Identity();
  EXPECT_DISTRIBUTION(draw_matrix, 1, mt::Mean(mt::EqualTo(identity)));
  EXPECT_VIOLATED(
      mt::CheckDistribution(draw_matrix, 2, mt::Mean(mt::EqualTo(identity)), mt::Detect(0.5)));
}

}  // namespace
